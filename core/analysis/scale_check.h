#pragma once

#include <optional>
#include <string>

#include "core/base/quantity.h"
#include "core/base/series.h"

namespace twinbench {

/// The factor by which `measured` is a copy of `commanded`, which is held between its samples. Nothing if it
/// is no copy: the two correlate by less than 0.9, or a constant command meets a signal that does not settle.
std::optional<double> scaleBetween(const Series& commanded, const Series& measured);

/// The factor by which a measured `velocity` is a copy of the slope of the measured `position`, as
/// `scaleBetween` gives it. Both are averaged over spans, so that noise and coarse counts do not hide it.
std::optional<double> scaleToSlope(const Series& position, const Series& velocity);

/// The whole turns by which a measured angle lies above its command for most of the time.
long turnsBetween(const Series& commanded, const Series& measured);

/// What such a factor suggests was mixed up, as a sentence with the `scale` that would undo it. Empty unless
/// it is within 12 % of −1, or its size of a conversion of units, of the gear ratio, or of their inverses.
std::string explainScale(double factor, Quantity quantity, Motion motion, double gearRatio,
                         std::string_view comparedWith = "the commanded one");

}  // namespace twinbench
