#pragma once

#include <optional>

#include "core/actuator/actuator.h"
#include "core/base/error.h"

namespace twinbench {

class Drives;
class JointDrive;

/// Notices a joint that goes where its actuator's limits should have kept it from, at each
/// `Clock::nextCheck`.
class DriveWatch {
 public:
  /// Watches the drive's samples in this slot. `drives` outlives this.
  DriveWatch(const ServoParts& parts, const Drives& drives, std::size_t slot);

  void observe(double time) {
    note(overcurrent_, std::abs(*currentQ_ + *current_) > maxCurrent_, time);
    note(overheated_, *temperature_ > maxTemperature_, time);
    note(overtravel_, *position_ < low_ || *position_ > high_, time);
  }

  /// For a limit that changes during the run. The current takes time to follow a lower one.
  void allowCurrent(double limit) { maxCurrent_ = std::max(maxCurrent_, overcurrentRatio * limit); }

  /// The watch's findings and the drive's own, in a run from `start` s on.
  [[nodiscard]] Warnings findings(const std::string& joint, const JointDrive& drive, double start) const;

 private:
  static constexpr double overcurrentRatio =
      1.5;  ///< Over the limit, above a current loop's overshoot. A heuristic.

  static void note(std::optional<double>& first, bool happens, double time) {
    if (happens && !first) [[unlikely]] {
      first = time;
    }
  }

  const double* position_;
  const double* currentQ_;
  const double* current_;
  const double* temperature_;
  double maxCurrent_;
  double maxTemperature_;
  double low_ = -unlimited;
  double high_ = unlimited;
  std::optional<double> overcurrent_;  ///< The time at which each fault first happened.
  std::optional<double> overheated_;
  std::optional<double> overtravel_;
};

}  // namespace twinbench
