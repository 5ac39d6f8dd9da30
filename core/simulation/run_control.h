#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <vector>

#include "core/simulation/outcome.h"

namespace twinbench {

/// Steers a run from another thread. Every function may be called from any thread.
class RunControl {
 public:
  struct Requests {
    bool cancelled = false;
    double speed = unlimited;  ///< Simulated seconds per second.
    std::vector<LiveEdit> edits;
  };

  void cancel();
  void setPaused(bool paused);
  void setSpeed(double speed);
  void edit(std::string joint, std::string path, double value);

  /// For the runner: waits until `deadline` and for as long as the run is paused, unless it is cancelled.
  /// The edits are handed over once.
  Requests waitUntil(std::chrono::steady_clock::time_point deadline);

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  Requests requests_;
  bool paused_ = false;
};

}  // namespace twinbench
