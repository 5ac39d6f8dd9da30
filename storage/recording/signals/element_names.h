#pragma once

#include "storage/recording/recording.h"

namespace twinbench {

/// Whether a field of this name lists the names of the elements of the arrays beside it.
bool isListOfNames(std::string_view field);

/// Names the elements of lists: "position[0]" becomes "hip/position" if a list of names as long as it stands
/// beside it, in the same rows or among the `settings`, and "joints[0]/q" becomes "joints/hip/q" if the
/// element has a name of its own. Each value follows its name, in whatever order a row has them. The numbered
/// name still finds the element that had that place first.
void nameElements(Recording& part, const std::vector<Setting>& settings);

/// Only lets "`prefix`NAME/q" find each "`prefix`q[i]" of as many elements as there are `names`.
void aliasElements(Recording& part, const std::vector<std::string>& names, const std::string& prefix);

}  // namespace twinbench
