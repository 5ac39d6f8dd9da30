#pragma once

#include <cstdint>
#include <vector>

#include "core/base/trace.h"
#include "core/simulation/clock.h"

namespace twinbench {

/// Copies values into a chunk of samples, at the ticks nearest to the recording rate, and at the last tick.
class Recorder {
 public:
  Recorder(const Clock& clock, double recordRate);

  /// `source` is read at every sample, so it must outlive this.
  void addChannel(std::string name, std::string unit, const double* source);

  /// Makes room for the samples of the next `ticks` ticks, so that `record` does not allocate.
  void reserve(std::int64_t ticks);

  [[nodiscard]] bool isDue(std::int64_t tick) const { return tick >= nextTick_; }
  void record(std::int64_t tick);

  /// The samples since the last call.
  Trace takeChunk();

  /// About how many bytes the whole run's samples take.
  [[nodiscard]] double totalBytes() const;

 private:
  Clock clock_;
  double ticksPerSample_;
  std::int64_t samples_ = 0;
  std::int64_t nextTick_;
  std::vector<const double*> sources_;
  Trace chunk_;
};

}  // namespace twinbench
