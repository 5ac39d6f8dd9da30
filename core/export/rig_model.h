#pragma once

#include <map>

#include "core/mechanism/plant/joint_dynamics.h"
#include "core/simulation/experiment.h"

namespace twinbench {

/// Contents by their paths in a folder.
using FolderFiles = std::map<std::string, std::string>;

/// The keyframe that has the experiment's initial state.
inline constexpr const char* startKey = "start";

/// An experiment's mechanism as a run steps it, as MJCF that needs nothing of Twinbench. The driven joints
/// have no actuator yet.
struct RigModel {
  std::string text;
  FolderFiles files;                ///< What it includes, and their meshes and textures.
  Warnings warnings;                ///< Of the model's own parts that had to go.
  std::vector<JointDynamics> kept;  ///< What each driven joint has from the model, beside its actuator's.
  std::size_t controls = 0;         ///< Of the model's own actuators that are left.
  int actuatorGroup = 0;            ///< One that the model does not disable.

  /// Throws InputError.
  static RigModel of(const Experiment& experiment);
};

}  // namespace twinbench
