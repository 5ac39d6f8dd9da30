#pragma once

#include <string>
#include <vector>

#include "core/base/trace.h"

namespace twinbench {

/// The channels of one joint, of the tool or of the solver, under names that both MATLAB and ROS accept.
struct ExportGroup {
  std::string name;
  std::vector<std::string> fields;
  std::vector<std::size_t> channels;  ///< For each field, an index into the trace's.
};

/// All channels but the time, by what comes before the last dot of their names. No group gets a name that is
/// `taken`.
std::vector<ExportGroup> exportGroupsOf(const Trace& trace, std::vector<std::string> taken);

}  // namespace twinbench
