#pragma once

#include <span>

#include "core/base/series.h"

namespace twinbench {

/// The few samples that draw the same line as all of them do between `from` and `to`, on a plot that is
/// `columns` pixels wide: the first, lowest, highest and last of each column, and one beyond each edge.
/// A column with nothing but missing values keeps one, so that a gap stays a gap.
Series envelope(std::span<const double> time, std::span<const double> value, double from, double to,
                int columns);

}  // namespace twinbench
