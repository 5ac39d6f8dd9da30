#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace twinbench {

/// `wanted`, or one for each core if that is 0.
inline unsigned threadCount(unsigned wanted) {
  return wanted > 0 ? wanted : std::max(std::thread::hardware_concurrency(), 1U);
}

/// Calls `work(index)` for each index below `count`, in no fixed order, on this thread and others. It passes
/// on an exception.
template <class Work>
void forEachInParallel(std::size_t count, unsigned threads, const Work& work) {
  std::atomic<std::size_t> next = 0;
  const auto worker = [&] {
    for (std::size_t index = next++; index < count; index = next++) {
      work(index);
    }
  };
  std::vector<std::future<void>> others;
  while (others.size() + 1 < std::min<std::size_t>(threadCount(threads), count)) {
    others.push_back(std::async(std::launch::async, worker));
  }
  worker();
  std::for_each(others.begin(), others.end(), [](std::future<void>& other) { other.get(); });
}

/// What `work(index)` gives for each index below `count`. It passes on the exception of the lowest index, as
/// a plain loop would.
template <class Work>
auto inParallel(std::size_t count, unsigned threads, const Work& work) {
  std::vector<decltype(work(count))> results(count);
  std::vector<std::exception_ptr> errors(count);
  std::atomic<std::size_t> failed = count;
  forEachInParallel(count, threads, [&](std::size_t index) {
    try {
      if (index < failed) {
        results[index] = work(index);
      }
    } catch (...) {
      errors[index] = std::current_exception();
      failed = index;
    }
  });
  for (const std::exception_ptr& error : errors) {
    if (error) {
      std::rethrow_exception(error);
    }
  }
  return results;
}

}  // namespace twinbench
