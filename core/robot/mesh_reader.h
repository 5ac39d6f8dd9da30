#pragma once

#include <functional>
#include <memory>

#include "core/robot/urdf.h"

namespace twinbench {

/// What a search for a robot's mesh, or for a file that the mesh names, has come to.
struct FoundAsset {
  std::shared_ptr<const std::string> bytes;  ///< Null if it was not found.
  std::string remark;  ///< Where it was looked for in vain; or a warning about the file that was found.
};

/// Takes a name as a URDF file has it, such as "package://arm/meshes/base.stl", and UrdfRobot::meshFolder.
using AssetFinder = std::function<FoundAsset(const std::string& name, const std::string& meshFolder)>;

/// The triangles of one colour.
struct MeshPart {
  std::vector<float> vertices;  ///< x, y and z of each, in m.
  std::vector<int> faces;       ///< Three vertices each.
  std::optional<Colour> colour;
};

inline constexpr std::size_t maxTriangles = 5'000'000;

/// Reads STL, OBJ or DAE, with a DAE's unit and its nodes' transforms. Its up axis is ignored, as ROS does.
/// Throws InputError, with a clause such as "was not found".
std::vector<MeshPart> readMesh(const std::string& name, const std::string& meshFolder,
                               const AssetFinder& find, Warnings& warnings);

}  // namespace twinbench
