#pragma once

namespace twinbench {

/// Notices a controller that swings from one of its torque or current limits to the other, over and over.
/// That is an unstable loop which the limits keep bounded: a finding, and not a numerical fault.
class ChatterDetector {
 public:
  /// Call it when the demand is beyond the limit. `time` is in s.
  void observe(double time, double demand) {
    const int side = demand > 0 ? 1 : -1;
    if (side == -lastSide_ && time - arrived_ < maxSwingTime) {
      if (reversals_++ == 0) {
        began_ = time;
      }
    }
    if (side != lastSide_) {
      arrived_ = time;
    }
    lastSide_ = side;
  }

  [[nodiscard]] bool chatters() const { return reversals_ >= minReversals; }
  [[nodiscard]] long reversals() const { return reversals_; }
  [[nodiscard]] double began() const { return began_; }

 private:
  // Heuristics.
  static constexpr double maxSwingTime = 0.02;  // s from reaching one limit to reaching the other.
  static constexpr long minReversals = 50;

  int lastSide_ = 0;
  double arrived_ = 0.0;
  double began_ = 0.0;
  long reversals_ = 0;
};

}  // namespace twinbench
