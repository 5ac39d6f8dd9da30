#pragma once

#include <functional>

#include "core/base/series.h"

namespace twinbench {

/// A function of time at `rate` Hz, from 0 to `until` s. It keeps only the samples that differ from the one
/// before, since each is held anyway. Throws InputError if that is more samples than a run can hold.
Series sampleAndHold(const std::function<double(double)>& valueAt, double rate, double until);

}  // namespace twinbench
