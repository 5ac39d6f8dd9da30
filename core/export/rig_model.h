#pragma once

#include <map>

#include "core/mechanism/model_compiler.h"
#include "core/simulation/experiment.h"

namespace twinbench {

/// Contents by their paths in a folder.
using FolderFiles = std::map<std::string, std::string>;

/// The keyframe that has the experiment's initial state.
inline constexpr const char* startKey = "start";

/// An experiment's mechanism as MJCF that needs nothing of Twinbench, with its body values, payload, idle
/// joints and step. The driven joints have no actuator yet.
struct RigModel {
  std::string text;
  FolderFiles files;  ///< What it includes, and their meshes and textures.
  Warnings warnings;  ///< Of the model's own parts that had to go.

  /// `spec` and `read` are those from which the experiment's mechanism was compiled. Throws InputError.
  static RigModel of(const Experiment& experiment, mjSpec_& spec, const ModelFileReader& read);
};

}  // namespace twinbench
