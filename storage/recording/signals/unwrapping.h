#pragma once

#include <span>
#include <vector>

namespace twinbench {

/// An angle's steps of more than half a turn, by the index of the sample after each.
struct Jumps {
  std::vector<std::size_t> wraps;
  std::vector<std::size_t> moves;  ///< Real motion of the joint, or of its command.
};

/// Whether all values lie from 0 to `turn`, or within half of it from 0, and fill more than half of that.
bool fillsOneTurn(std::span<const double> angle, double turn);

/// `angle` is in order of time, and may have missing values. A jump is a wrap only if the angle fills one
/// turn, and its remainder r = |step ∓ turn| is like the ordinary steps around it. With `nearby` the largest
/// ordinary step within 10 steps, and `adjacent` the larger of the two next to the jump, the first rule that
/// applies decides. All are heuristic.
///
/// 1. r = 0, from rest or to rest: no wrap, but a command of one whole turn.
/// 2. Slow, 0 < nearby < turn/20: a wrap if r ≤ max(3·nearby, turn/50).
/// 3. At rest, nearby = 0: a wrap if r is between 0.5 and 3 encoder counts, and a count is under turn/200.
/// 4. Fast: a wrap if r ≤ 3·adjacent, and either r > adjacent/10 or adjacent < turn/20.
Jumps findJumps(std::span<const double> angle, double turn);

/// Adds whole turns from each of `wraps` on.
void unwrapAt(std::span<double> angle, double turn, const std::vector<std::size_t>& wraps);

}  // namespace twinbench
