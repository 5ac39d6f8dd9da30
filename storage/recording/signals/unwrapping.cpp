#include "storage/recording/signals/unwrapping.h"

#include <algorithm>
#include <cmath>

namespace twinbench {
namespace {

/// Of a turn: π printed as 3.142 is still half of one.
constexpr double rounding = 2e-4;
constexpr std::size_t neighbours = 10;

/// The steps between an angle's values, with the shorter way round for each.
struct Steps {
  std::vector<std::size_t> ends;
  std::vector<double> shortWay;
  std::vector<bool> isJump;
  double finest = HUGE_VAL;  ///< Of the others that are not zero: the encoder's count.

  Steps(std::span<const double> angle, double turn) {
    double last = std::nan("");
    for (std::size_t i = 0; i < angle.size(); ++i) {
      if (const double step = angle[i] - last; !std::isnan(step)) {
        ends.push_back(i);
        isJump.push_back(std::abs(step) > turn / 2);
        shortWay.push_back(isJump.back() ? step - std::copysign(turn, step) : step);
        finest = isJump.back() || step == 0 ? finest : std::min(finest, std::abs(step));
      }
      last = std::isnan(angle[i]) ? last : angle[i];
    }
  }

  /// The size of a step that is no jump, and otherwise 0.
  [[nodiscard]] double ordinary(std::size_t index) const {
    return index < ends.size() && !isJump[index] ? std::abs(shortWay[index]) : 0.0;
  }

  [[nodiscard]] bool isWrap(std::size_t index, double turn) const {
    const double left = std::abs(shortWay[index]);
    if (left < 1e-9 * turn && (ordinary(index - 1) == 0 || ordinary(index + 1) == 0)) {
      return false;  // Exactly a turn, from rest or to it.
    }
    double nearby = 0.0;
    for (std::size_t i = index - std::min(index, neighbours); i <= index + neighbours; ++i) {
      nearby = std::max(nearby, ordinary(i));
    }
    if (nearby > 0 && nearby < turn / 20) {
      return left <= std::max(3 * nearby, turn / 50);  // Noise at the wrap leaves few ordinary steps.
    }
    if (nearby == 0) {
      return finest < turn / 200 && left > finest / 2 && left < 3 * finest;  // A last digit that flickers.
    }
    // Large steps are a fast spin if they follow one another, and otherwise commands.
    const double beside = std::max(ordinary(index - 1), ordinary(index + 1));
    return left <= 3 * beside && (left > beside / 10 || beside < turn / 20);
  }
};

}  // namespace

bool fillsOneTurn(std::span<const double> angle, double turn) {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (const double value : angle) {
    low = std::fmin(low, value / turn);
    high = std::fmax(high, value / turn);
  }
  const bool fromZero = (low >= 0 && high <= 1 + rounding) || (high <= 0 && low >= -1 - rounding);
  return high - low > 0.5 && (fromZero || std::max(-low, high) <= 0.5 + rounding);
}

Jumps findJumps(std::span<const double> angle, double turn) {
  const bool mayWrap = fillsOneTurn(angle, turn);
  const Steps steps(angle, turn);
  Jumps jumps;
  for (std::size_t i = 0; i < steps.ends.size(); ++i) {
    if (steps.isJump[i]) {
      (mayWrap && steps.isWrap(i, turn) ? jumps.wraps : jumps.moves).push_back(steps.ends[i]);
    }
  }
  return jumps;
}

void unwrapAt(std::span<double> angle, double turn, const std::vector<std::size_t>& wraps) {
  double turns = 0.0;
  double last = 0.0;
  auto next = wraps.begin();
  for (std::size_t i = 0; i < angle.size(); ++i) {
    if (next != wraps.end() && *next == i) {
      turns += angle[i] < last ? 1 : -1;
      ++next;
    }
    last = std::isnan(angle[i]) ? last : angle[i];
    angle[i] += turns * turn;
  }
}

}  // namespace twinbench
