#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace twinbench {

/// Runs jobs in their order, on a thread of its own. A job must not throw.
class WorkQueue {
 public:
  WorkQueue() : thread_(&WorkQueue::work, this) {}
  /// Jobs that have not begun are dropped.
  ~WorkQueue();
  WorkQueue(const WorkQueue&) = delete;
  WorkQueue& operator=(const WorkQueue&) = delete;

  /// It never waits.
  void post(std::function<void()> job);
  /// The number of jobs, with the one that is running.
  [[nodiscard]] std::size_t size() const;
  void waitUntilSizeIsAtMost(std::size_t size);

 private:
  void work();

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> jobs_;  ///< The first is being done.
  bool closing_ = false;
  std::thread thread_;
};

}  // namespace twinbench
