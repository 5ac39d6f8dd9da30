#pragma once

// Putting a recording's rows in order of time. `stamps` has a time in s for each row, or NaN.

#include <vector>

#include "storage/recording/recording.h"

namespace twinbench {

/// The rows that have a time and for which `passes` holds, in the file's order, without a logger's unfilled
/// buffer at the end: two or more rows of one time, which is no later than the first.
std::vector<std::size_t> timedRows(const Recording& recording, const std::vector<double>& stamps,
                                   const std::vector<bool>& passes, Warnings& warnings);

/// The places in `rows` at which the clock starts again. A step back is a restart, and not late samples, if:
/// - 8 or more rising rows follow that are no later than the time before the step; or
/// - it goes back by more than twice the recording's length, taken as rows × median step; or
/// - with `shortRunsToo`, it returns to within a median step of the run's start, the run has 3 or more rows,
///   and 3 or more such rising rows follow.
std::vector<std::size_t> restartsIn(const std::vector<std::size_t>& rows, const std::vector<double>& stamps,
                                    bool shortRunsToo = true);

/// Sorts the rows of one run, and warns of any that were out of order, of repeated times and of gaps.
void putInOrder(std::vector<std::size_t>& rows, const std::vector<double>& stamps, const Recording& recording,
                Warnings& warnings);

}  // namespace twinbench
