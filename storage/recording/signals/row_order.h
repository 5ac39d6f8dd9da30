#pragma once

// Putting a recording's rows in order of time. `stamps` has a time in s for each row, or NaN.

#include <vector>

#include "storage/recording/recording.h"

namespace twinbench {

/// The rows that have a time, in the file's order, without any filler at the end.
std::vector<std::size_t> timedRows(const Recording& recording, const std::vector<double>& stamps,
                                   Warnings& warnings);

/// The places in `rows` at which the clock starts again.
std::vector<std::size_t> restartsIn(const std::vector<std::size_t>& rows, const std::vector<double>& stamps,
                                    bool shortRunsToo = true);

/// Sorts the rows of one run, and warns of any that were out of order, of repeated times and of gaps.
void putInOrder(std::vector<std::size_t>& rows, const std::vector<double>& stamps, const Recording& recording,
                Warnings& warnings);

}  // namespace twinbench
