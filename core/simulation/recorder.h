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
  [[nodiscard]] std::int64_t nextTick() const { return nextTick_; }
  /// Call it at `nextTick`.
  void record();

  /// The samples since the last call. They stay valid until the next, which uses their memory again.
  const Trace& takeChunk();
  /// Empties `trace`, and gives it the channels, with room for the whole run. Throws InputError if that is
  /// too much.
  void prepare(Trace& trace) const;
  /// As `takeChunk`, but into a trace that has been prepared.
  void appendTo(Trace& trace);
  /// Throws InputError if the whole run's samples would take more.
  void requireAtMost(double bytes) const;

  /// In the whole run, give or take one.
  [[nodiscard]] std::int64_t totalSamples() const;
  /// How many ticks make a chunk that still fits the processor's cache.
  [[nodiscard]] std::int64_t ticksPerChunk() const;

 private:
  Clock clock_;
  double ticksPerSample_;
  std::int64_t samples_ = 0;
  std::int64_t nextTick_;
  std::vector<const double*> sources_;
  std::vector<double> rows_;  ///< One sample after another, which is faster to write than a column each.
  std::size_t filled_ = 0;
  Trace chunk_;
};

}  // namespace twinbench
