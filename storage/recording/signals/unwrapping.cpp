#include "storage/recording/signals/unwrapping.h"

#include <algorithm>
#include <cmath>

namespace twinbench {
namespace {

/// In turns: π printed as 3.142 is still half a turn.
constexpr double roundingMargin = 2e-4;

// The thresholds of the rules of `findJumps`, which are heuristic.
constexpr double exactTurnTolerance = 1e-9;  // Turns.
constexpr std::size_t nearbySteps = 10;      // On each side.
constexpr double maxStepRatio = 3;           // How much larger than its neighbours a remainder may be.
constexpr double minStepDivisor = 10;        // How much smaller it may be, in a fast spin.
constexpr double slowStepsPerTurn = 20;      // Motion is slow if a turn takes more steps than this.
constexpr double noiseStepsPerTurn = 50;     // In slow motion, a remainder up to turn/50 is noise.
constexpr double minCountsPerTurn = 200;  // A coarser resolution is that of commands, and not an encoder's.

/// The steps between an angle's values, with the shorter way round for each.
struct Steps {
  std::vector<std::size_t> ends;
  std::vector<double> shortWay;
  std::vector<bool> isJump;
  double resolution = HUGE_VAL;  ///< The smallest ordinary step that is not zero: one encoder count.

  Steps(std::span<const double> angle, double turn) {
    double last = std::nan("");
    for (std::size_t i = 0; i < angle.size(); ++i) {
      if (const double step = angle[i] - last; !std::isnan(step)) {
        ends.push_back(i);
        isJump.push_back(std::abs(step) > turn / 2);
        shortWay.push_back(isJump.back() ? step - std::copysign(turn, step) : step);
        if (!isJump.back() && step != 0) {
          resolution = std::min(resolution, std::abs(step));
        }
      }
      if (!std::isnan(angle[i])) {
        last = angle[i];
      }
    }
  }

  /// The size of a step that is no jump, and otherwise 0.
  [[nodiscard]] double ordinarySize(std::size_t index) const {
    return index < ends.size() && !isJump[index] ? std::abs(shortWay[index]) : 0.0;
  }

  [[nodiscard]] bool isWrap(std::size_t index, double turn) const {
    const double remainder = std::abs(shortWay[index]);
    if (remainder < exactTurnTolerance * turn &&
        (ordinarySize(index - 1) == 0 || ordinarySize(index + 1) == 0)) {
      return false;  // Rule 1: exactly a turn, from rest or to it.
    }
    double nearby = 0.0;
    for (std::size_t i = index - std::min(index, nearbySteps); i <= index + nearbySteps; ++i) {
      nearby = std::max(nearby, ordinarySize(i));
    }
    if (nearby > 0 && nearby < turn / slowStepsPerTurn) {
      // Rule 2. Noise at the wrap leaves few ordinary steps.
      return remainder <= std::max(maxStepRatio * nearby, turn / noiseStepsPerTurn);
    }
    if (nearby == 0) {
      // Rule 3: a last digit that flickers.
      return resolution < turn / minCountsPerTurn && remainder > resolution / 2 &&
             remainder < maxStepRatio * resolution;
    }
    // Rule 4. Large steps are a fast spin if they follow one another, and otherwise commands.
    const double adjacent = std::max(ordinarySize(index - 1), ordinarySize(index + 1));
    return remainder <= maxStepRatio * adjacent &&
           (remainder > adjacent / minStepDivisor || adjacent < turn / slowStepsPerTurn);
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
  const bool fromZero = (low >= 0 && high <= 1 + roundingMargin) || (high <= 0 && low >= -1 - roundingMargin);
  return high - low > 0.5 && (fromZero || std::max(-low, high) <= 0.5 + roundingMargin);
}

Jumps findJumps(std::span<const double> angle, double turn) {
  const bool mayWrap = fillsOneTurn(angle, turn);
  const Steps steps(angle, turn);
  Jumps jumps;
  for (std::size_t i = 0; i < steps.ends.size(); ++i) {
    if (!steps.isJump[i]) {
      continue;
    }
    if (mayWrap && steps.isWrap(i, turn)) {
      jumps.wraps.push_back(steps.ends[i]);
    } else {
      jumps.moves.push_back(steps.ends[i]);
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
    if (!std::isnan(angle[i])) {
      last = angle[i];
    }
    angle[i] += turns * turn;
  }
}

}  // namespace twinbench
