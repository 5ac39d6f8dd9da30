#pragma once

#include <span>
#include <vector>

namespace twinbench {

/// An angle's steps of more than half a turn, by the index of the sample after each.
struct Jumps {
  std::vector<std::size_t> wraps;
  std::vector<std::size_t> moves;  ///< The joint, or its command, really went so far.
};

/// Whether all values lie from 0 to `turn`, or within half of it from 0, and fill more than half of that.
bool fillsOneTurn(std::span<const double> angle, double turn);

/// `angle` is in order of time, and may have missing values. A jump is a wrap only if the angle fills one
/// turn, and if taking the turn away leaves a step like those around it.
Jumps findJumps(std::span<const double> angle, double turn);

/// Adds whole turns from each of `wraps` on.
void unwrapAt(std::span<double> angle, double turn, const std::vector<std::size_t>& wraps);

}  // namespace twinbench
