#pragma once

#include <string_view>

#include "core/accuracy/observations.h"
#include "core/base/error.h"

namespace twinbench {

/// Poses and paths, in all tables together; and cycles of one path.
inline constexpr std::size_t maxSubjects = 1000;

/// Adds a tracker's table of poses or of paths, as docs/tasks/accuracy.md describes them. Returns whether the
/// file says that it is synthetic. Throws InputError.
bool readTrackerTable(std::string_view bytes, Observations& observations, Warnings& warnings);

}  // namespace twinbench
