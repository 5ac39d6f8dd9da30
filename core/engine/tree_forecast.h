#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace twinbench {

class Plant;

/// The parts of a plain tree's motion that change slowly, extrapolated by a quadratic through MuJoCo's last
/// three evaluations. With h the step and D the damping, a tick is
///
///     ω' = ω + R·(force + every torque at the joints),   R = h·(M + h·D)⁻¹
///
/// where `force` is that of gravity and of the Coriolis and centrifugal effects. Row j of the table is R's
/// for joint j, and the last row is `force`. At s ticks after the last evaluation, an entry is
///
///     value + s·slope + s·(s + previousInterval)·curvature
///
/// The interval between evaluations adapts to the last forecast's error.
class TreeForecast {
 public:
  /// Rows are padded with zeros to `stride` entries.
  TreeForecast(Plant& plant, std::size_t joints, std::size_t stride);
  ~TreeForecast();
  TreeForecast(const TreeForecast&) = delete;
  TreeForecast& operator=(const TreeForecast&) = delete;

  /// Asks MuJoCo about the plant's state, `elapsed` ticks after the last time; 0 is the first. `torques` is
  /// the bracket above, as it was in the last tick, and `saturated` says that a drive is at a limit. Returns
  /// how many ticks the forecast is good for.
  std::int64_t refresh(std::int64_t elapsed, std::span<const double> torques, bool saturated);

  std::vector<double> value;
  std::vector<double> slope;
  std::vector<double> curvature;
  double previousInterval = 0.0;
  /// The velocity that each joint lacks, because of the last forecast's error.
  std::vector<double> velocityCorrection;

 private:
  void evaluateDynamics();
  double findVelocityCorrection(double elapsed, std::span<const double> torques);

  Plant& plant_;
  std::size_t joints_;
  std::size_t stride_;
  std::vector<double> damping_;
  std::vector<double> matrix_;
  std::vector<double> fresh_;  ///< The next `value`.
  std::vector<double> errors_;
  double interval_ = 1.0;
  double timeSaturated_ = 0.0;  ///< s; it runs down again while no drive is at a limit.
};

}  // namespace twinbench
