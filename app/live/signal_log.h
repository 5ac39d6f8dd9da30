#pragma once

#include "core/live/joint_signals.h"
#include "core/simulation/experiment.h"
#include "storage/experiment/bundle.h"

namespace twinbench {

/// The experiment with no program, recording or score, and every joint holding its initial position: what is
/// left of it when its commands come from outside. `resolved` is `resolve(bundle)`.
ExperimentBundle withoutPlan(ExperimentBundle bundle, const Experiment& resolved);

/// Frames that crossed the wire, to become a recording. A signal that never does takes no memory.
class SignalLog {
 public:
  /// `bundle` is `withoutPlan`.
  explicit SignalLog(ExperimentBundle bundle);

  /// Every joint has its commands.
  void append(const Frame& frame);
  void dropBefore(double time);

  [[nodiscard]] std::size_t rows() const { return time_.size(); }
  /// How many numbers it holds.
  [[nodiscard]] std::size_t size() const;
  /// In s, from the first frame to the last.
  [[nodiscard]] double span() const { return time_.empty() ? 0.0 : time_.back() - time_.front(); }

  /// An experiment of this name that plays the commands, and is scored against the measurements. Where there
  /// are any, it starts from the first. It needs two frames.
  [[nodiscard]] ExperimentBundle experiment(const std::string& name, bool synthetic) const;

 private:
  [[nodiscard]] std::string csv(bool synthetic) const;
  void takeInitialState(std::size_t joint, JointSpec& spec) const;

  ExperimentBundle bundle_;
  std::vector<Signal> commanded_;
  std::vector<JointSignals> usual_;  ///< What a signal with no column is.
  std::vector<double> time_;
  std::vector<PerSignal<std::vector<double>>> columns_;
};

}  // namespace twinbench
