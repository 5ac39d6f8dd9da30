#pragma once

#include <string>
#include <vector>

namespace twinbench {

/// Ways to part these joints into groups by their names, each as a pattern for every group: by all but their
/// first word, as "*_calf_joint" and "*_hip_joint"; by their first, as "FL_*"; and likewise by their last.
/// Each joint matches one pattern of a way, which has more than one group and fewer than there are joints.
std::vector<std::vector<std::string>> groupingsOf(const std::vector<std::string>& joints);

}  // namespace twinbench
