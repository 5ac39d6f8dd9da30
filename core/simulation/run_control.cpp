#include "core/simulation/run_control.h"

#include <utility>

namespace twinbench {

void RunControl::cancel() {
  const std::lock_guard lock(mutex_);
  requests_.cancelled = true;
  changed_.notify_all();
}

void RunControl::setPaused(bool paused) {
  const std::lock_guard lock(mutex_);
  paused_ = paused;
  changed_.notify_all();
}

void RunControl::setSpeed(double speed) {
  const std::lock_guard lock(mutex_);
  requests_.speed = speed;
}

void RunControl::edit(std::string joint, std::string path, double value) {
  const std::lock_guard lock(mutex_);
  requests_.edits.push_back({.joint = std::move(joint), .path = std::move(path), .value = value});
}

RunControl::Requests RunControl::waitUntil(std::chrono::steady_clock::time_point deadline) {
  std::unique_lock lock(mutex_);
  if (deadline > std::chrono::steady_clock::now()) {
    changed_.wait_until(lock, deadline, [this] { return requests_.cancelled; });
  }
  changed_.wait(lock, [this] { return requests_.cancelled || !paused_; });
  return {requests_.cancelled, requests_.speed, std::exchange(requests_.edits, {})};
}

}  // namespace twinbench
