#pragma once

#include "storage/recording/recording.h"

namespace twinbench {

/// A channel for each joint, whose names follow one pattern. In it, {n} stands for a joint's place from 0,
/// {n+1} for its place from 1, and {joint} for its name.
struct ChannelFamily {
  std::string pattern;
  std::vector<std::string> members;  ///< In the order of the joints.
};

/// The joints that a log is matched to, and all of the model's hinges and slides.
struct JointOrder {
  std::vector<std::string> listed;
  std::vector<std::string> all;
  bool isStated = false;  ///< The user has listed them.
  std::vector<std::string> withoutFingers;
};

/// Every family among these names. Numbers count only if there is one for each listed joint and no more, or
/// one for each of the model's. For one joint, any name is a family.
std::vector<ChannelFamily> familiesIn(const std::vector<std::string>& names, const JointOrder& joints);

/// Throws InputError if the recording lacks one of the channels, if two joints would share one,
/// or if its numbers go on beyond joints that the user has not listed.
ChannelFamily familyOf(const std::string& pattern, const Recording& recording, const JointOrder& order);

}  // namespace twinbench
