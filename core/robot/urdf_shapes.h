#pragma once

#include <mujoco/mujoco.h>

#include <map>

#include "core/robot/mesh_reader.h"

namespace twinbench {

/// Geoms of this group and above are not drawn.
inline constexpr int hiddenGroup = 3;

/// Makes the geom a small, brightly coloured box. It does not collide, since its size is made up.
void makePlaceholder(mjsGeom& geom);

/// Says that a placeholder stands for the mesh, "which `clause`". That changes no result unless it
/// `collides`.
Finding missingMesh(const std::string& mesh, const std::string& clause, bool collides);

/// Puts a placement into one of MuJoCo's `pos` and `quat` pairs.
void writePlacement(const Placement& placement, double* position, double* quaternion);

/// Turns the shapes of a URDF's links into geoms, which have no mass. It reads each mesh once.
class ShapeBuilder {
 public:
  ShapeBuilder(mjSpec& spec, const UrdfRobot& robot, const AssetFinder& find, Warnings& warnings);

  void addShapesOf(const UrdfLink& link, mjsBody& body);

  /// The <visual> elements whose mesh has been read.
  [[nodiscard]] int visualMeshes() const { return visualMeshes_; }

 private:
  mjsGeom& addGeom(const UrdfShape& shape, mjsBody& body, bool collides) const;
  void addPrimitive(const UrdfShape& shape, mjsBody& body, bool collides) const;
  void addMesh(const UrdfShape& shape, mjsBody& body, bool collides);
  void addSkeleton(const UrdfLink& link, mjsBody& body) const;
  const std::vector<MeshPart>& partsOf(const std::string& mesh);
  mjsGeom& addPart(const UrdfShape& shape, const MeshPart& part, mjsBody& body, bool collides);

  mjSpec& spec_;
  const UrdfRobot& robot_;
  const AssetFinder& find_;
  Warnings& warnings_;
  bool hasVisuals_ = false;
  bool hasShapes_ = false;
  std::map<std::string, std::vector<MeshPart>> meshes_;  ///< With no parts if it could not be read.
  int assets_ = 0;
  int visualMeshes_ = 0;
};

}  // namespace twinbench
