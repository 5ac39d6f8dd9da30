#pragma once

// What a robot's joints are for, as far as its model tells. docs/tasks/robots.md gives the rules.

#include "core/mechanism/mechanism.h"

namespace twinbench {

/// The frame that is most likely the tool: by its name, or else the end of the longest chain, short of any
/// fingers.
std::string guessToolFrame(const Mechanism& mechanism);

/// Hinges and slides by name. Those in neither list are best locked, or follow a joint that they mimic.
struct Anatomy {
  std::vector<std::string> driven;
  std::vector<std::string> passive;
  /// The tool, and the like frames of any other arms. It is empty for legs, wheels and the like.
  std::vector<std::string> hands;
  bool stands = false;          ///< Its base is free, and is to stay so: there is ground, or no gravity.
  bool lacksGround = false;     ///< Its base is free, and would fall for ever.
  bool hasLooseBodies = false;  ///< The model has a free body, and ground for it to lie on.
};

/// Throws InputError if there is no frame `tool`, or no joint moves it.
Anatomy anatomyOf(const Mechanism& mechanism, const std::string& tool);

/// Whether `carrier` lies between the base and `joint`.
bool carries(const Mechanism& mechanism, const std::string& carrier, const std::string& joint);

/// The keyframes to start from: "home", or else that of each attached model, such as "left/home". A robot
/// with a free base and none of these gets "stand", or its only one.
std::vector<std::string> homeKeyframes(const Mechanism& mechanism);

}  // namespace twinbench
