#pragma once

#include "core/mechanism/model_compiler.h"
#include "core/robot/mesh_reader.h"

namespace twinbench {

struct CompiledRobot {
  CompiledModel model;
  int visualMeshes = 0;  ///< Those that were read; placeholders do not count.
};

/// Compiles the MJCF or URDF file `name`, whichever its content is. A URDF's meshes come through `find`, and
/// all other files through `read`. docs/tasks/robots.md says what is repaired. Throws InputError.
CompiledRobot compileRobot(const std::string& name, const ModelFileReader& read, const AssetFinder& find,
                           Warnings& warnings);

}  // namespace twinbench
