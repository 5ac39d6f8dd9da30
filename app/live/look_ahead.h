#pragma once

#include "app/live/connection.h"
#include "core/live/forecast.h"

namespace twinbench {

/// Keeps a `Forecast` ahead of a rig that follows the experiment's own references.
class LookAhead {
 public:
  /// It runs up to 2 s of the trajectory at once, so that it starts ahead. Throws InputError.
  LookAhead(const ExperimentBundle& bundle, const Connection& connection, EventSink onEvent);

  /// Takes note of how far the rig is. A joint whose commands it never sends gets the plan's.
  void follow(RigFrame& frame);
  /// Does a little of the work that is due, and returns whether there is more.
  bool work();

  struct FirstPrediction {
    Prediction prediction;
    double lead = 0.0;  ///< s by which it was known before the rig got there.
  };
  [[nodiscard]] const std::optional<FirstPrediction>& first() const { return first_; }
  /// s by which the twin is ahead; `unlimited` once it has been through the whole trajectory.
  [[nodiscard]] double lead() const;
  [[nodiscard]] bool isSuspended() const { return suspended_; }

 private:
  void restart();

  Experiment plan_;
  std::vector<double> overloads_;
  double ahead_;
  double planStart_;
  double persist_;
  EventSink onEvent_;
  std::unique_ptr<Forecast> forecast_;
  std::vector<bool> sendsCommands_;
  std::vector<Prediction> unreported_;
  std::optional<FirstPrediction> first_;
  std::optional<double> rigTime_;  ///< On the twin's clock; nothing before the first frame.
  double planTime_ = 0.0;
  bool suspended_ = false;
};

}  // namespace twinbench
