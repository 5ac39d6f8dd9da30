#pragma once

#include <deque>
#include <future>

#include "app/live/live.h"
#include "app/live/signal_log.h"
#include "app/workflow/identify/study_setup.h"

namespace twinbench {

/// Refits some parameters on a shadow's latest data, now and then and on a thread of its own. It only ever
/// proposes: the twin that raises alarms keeps its values.
class DriftWatch {
 public:
  /// `bundle` is `withoutPlan`. Each fit leaves out its first `settle` s. Throws InputError.
  DriftWatch(const ExperimentBundle& bundle, Refit refit, double settle, EventSink onEvent);
  ~DriftWatch();
  DriftWatch(const DriftWatch&) = delete;
  DriftWatch& operator=(const DriftWatch&) = delete;

  /// The frame has the commands that are in force. It begins a fit if one is due, and none is under way.
  void take(const Frame& frame, bool synthetic);
  /// Forgets the data so far, since the commands of a long gap are unknown.
  void restart() { recent_.dropBefore(unlimited); }
  /// Takes a fit that has ended.
  void collect();
  /// Waits for a fit that is under way and takes it, but only for some seconds once `isEnding` holds.
  void finish(const std::function<bool()>& isEnding);

  void addTable(StudyResult& result) const;
  /// The charts and the proposal.
  void conclude(LiveResult& result) const;

 private:
  struct Fit {
    double time = 0.0;
    StudySetup setup;
    Identification result;
  };
  struct Point {
    double time = 0.0;
    std::vector<Estimate> estimates;
  };

  [[nodiscard]] bool hasDrifted(std::size_t parameter) const;

  std::string name_;
  Refit refit_;
  double settle_;
  EventSink onEvent_;
  std::vector<double> twinValues_;  ///< The twin's values.
  SignalLog recent_;
  double begun_ = -unlimited;
  std::optional<Fit> latest_;
  std::deque<Point> history_;
  std::atomic<bool> cancelled_ = false;
  std::future<Fit> running_;
};

}  // namespace twinbench
