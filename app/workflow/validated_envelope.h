#pragma once

#include "core/base/trace.h"
#include "core/simulation/outcome.h"
#include "storage/experiment/bundle.h"

namespace twinbench {

/// "speeds up to 3 rad/s, torques up to 2 N·m, control.stiffness from 5 to 20 N·m/rad". The set has a record.
std::string describeEnvelope(const ParameterSet& set, Motion motion);

/// Watches a run's samples for joints that leave the envelope in which their sets were identified.
class EnvelopeWatch {
 public:
  /// `bundle` must outlive this.
  explicit EnvelopeWatch(const ExperimentBundle& bundle);

  /// False if no joint has an identified set.
  [[nodiscard]] bool isNeeded() const { return !joints_.empty(); }
  void take(const Trace& chunk);
  /// One for each joint that left it. `edits` are the run's.
  [[nodiscard]] Warnings warnings(const std::vector<LiveEdit>& edits) const;

 private:
  struct Peaks {
    const JointSpec* joint = nullptr;
    double speed = 0.0;
    double torque = 0.0;
  };

  const ExperimentBundle& bundle_;
  std::vector<Peaks> joints_;
};

}  // namespace twinbench
