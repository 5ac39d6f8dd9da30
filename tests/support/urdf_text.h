#pragma once

// Pieces of URDF, and experiments on them.

#include <string>

#include "storage/experiment/bundle.h"

namespace twinbench::test {

/// A link of `mass` kg at `centre`, with 0.01 kg·m² about each axis. `rest` adds elements.
std::string urdfLink(const std::string& name, double mass = 1, const std::string& centre = "0 0 0",
                     const std::string& rest = "");

/// A joint that has the name of its child with "_joint". Its range is ±`limit`, and its axis is y unless
/// `rest` says.
std::string urdfJoint(const std::string& type, const std::string& parent, const std::string& child,
                      const std::string& origin = "0 0 0", const std::string& rest = "", double limit = 3);

std::string urdfRobot(const std::string& content);

/// Links of 0.3 m and 1 kg that lie along x and turn about z: link1_joint, link2_joint and so on, and then
/// "tip".
std::string planarArm(int links, double limit = 3);

/// Three slides of ±0.5 m along x, y and z, that carry "z" about the point (0, 0, 1).
std::string gantry();

/// A [[joint]] table with a PULSE115, and any more of its `lines`.
std::string driven(const std::string& joint, const std::string& lines = "");

/// `text` follows the line that names the model.
ExperimentBundle onRobot(const std::string& model, const std::string& text);

/// The model by itself.
std::shared_ptr<const LoadedModel> modelOf(const std::string& text);

}  // namespace twinbench::test
