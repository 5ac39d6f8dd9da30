#pragma once

#include <span>
#include <vector>

namespace twinbench {

double meanOf(std::span<const double> values);
/// The sample standard deviation, with n − 1. There must be two values.
double deviationOf(std::span<const double> values);
/// Interpolated between the sorted values. There must be one.
double quantileOf(std::vector<double> values, double probability);
/// The value that Student's t stays below with this probability.
double studentQuantile(double probability, double degreesOfFreedom);

}  // namespace twinbench
