#pragma once

#include <span>
#include <vector>

namespace twinbench {

double meanOf(std::span<const double> values);
/// With n − 1. There must be two values.
double deviationOf(std::span<const double> values);
/// Interpolated between the sorted values. There must be one.
double quantileOf(std::vector<double> values, double share);

}  // namespace twinbench
