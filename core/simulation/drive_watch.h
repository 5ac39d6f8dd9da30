#pragma once

#include <optional>

#include "core/actuator/actuator.h"
#include "core/base/error.h"

namespace twinbench {

class JointDrive;

/// Notices a joint that goes where its actuator's limits should have kept it from, at each
/// `Clock::nextCheck`.
class DriveWatch {
 public:
  explicit DriveWatch(const ActuatorParameters& actuator);

  /// The members of a sample that `observe` reads.
  static constexpr std::array watched{&Telemetry<double>::position, &Telemetry<double>::currentQ,
                                      &Telemetry<double>::current, &Telemetry<double>::windingTemperature};

  void observe(double time, const Telemetry<double>& sample) {
    note(overcurrent_, std::abs(sample.currentQ + sample.current) > maxCurrent_, time);
    note(overheated_, sample.windingTemperature > maxTemperature_, time);
    note(overtravel_, sample.position < low_ || sample.position > high_, time);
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

  double maxCurrent_ = unlimited;
  double maxTemperature_ = unlimited;
  double low_ = -unlimited;
  double high_ = unlimited;
  std::optional<double> overcurrent_;  ///< The time at which each fault first happened.
  std::optional<double> overheated_;
  std::optional<double> overtravel_;
};

}  // namespace twinbench
