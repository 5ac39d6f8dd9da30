#include "core/simulation/recorder.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace twinbench {

Recorder::Recorder(const Clock& clock, double recordRate)
    : clock_(clock),
      ticksPerSample_(
          std::clamp(clock.rate / recordRate, 1.0, static_cast<double>(clock.last - clock.first + 1))),
      nextTick_(clock.first) {
  chunk_.channels.push_back({"time", "s"});
}

void Recorder::addChannel(std::string name, std::string unit, const double* source) {
  chunk_.channels.push_back({std::move(name), std::move(unit)});
  sources_.push_back(source);
}

void Recorder::reserve(std::int64_t ticks) {
  const auto more = static_cast<std::size_t>(static_cast<double>(ticks) / ticksPerSample_) + 3;
  rows_.resize(std::max(rows_.size(), filled_ + more * chunk_.channels.size()));
}

void Recorder::record() {
  double* row = &rows_[filled_];
  *row++ = clock_.timeOf(nextTick_);
  for (const double* source : sources_) {
    *row++ = *source;
  }
  filled_ += sources_.size() + 1;
  const auto halfTicks = static_cast<std::int64_t>(2 * static_cast<double>(++samples_) * ticksPerSample_);
  nextTick_ =
      nextTick_ == clock_.last ? clock_.last + 1 : std::min(clock_.first + (halfTicks + 1) / 2, clock_.last);
}

const Trace& Recorder::takeChunk() {
  for (Channel& channel : chunk_.channels) {
    channel.values.clear();
  }
  appendTo(chunk_);
  return chunk_;
}

void Recorder::prepare(Trace& trace) const {
  constexpr double maxBytesInMemory = 4e9;
  requireAtMost(maxBytesInMemory);
  trace.channels.resize(chunk_.channels.size());
  for (std::size_t i = 0; i < chunk_.channels.size(); ++i) {
    Channel& channel = trace.channels[i];
    channel.name = chunk_.channels[i].name;
    channel.unit = chunk_.channels[i].unit;
    channel.values.clear();
    channel.values.reserve(totalSamples() + 1);
  }
}

void Recorder::appendTo(Trace& trace) {
  const std::size_t width = chunk_.channels.size();
  const std::size_t rows = std::exchange(filled_, 0) / width;
  for (std::size_t column = 0; column < width; ++column) {
    std::vector<double>& values = trace.channels[column].values;
    values.resize(values.size() + rows);
    double* const added = values.data() + values.size() - rows;
    for (std::size_t row = 0; row < rows; ++row) {
      added[row] = rows_[row * width + column];
    }
  }
}

void Recorder::requireAtMost(double bytes) const {
  const auto needed =
      static_cast<double>(totalSamples() + 1) * static_cast<double>(chunk_.channels.size() * sizeof(double));
  if (needed > bytes) {
    throw InputError(fmt::format(
        "the run's samples would take {:.1f} GB, and the limit is {:g} GB; lower simulation.record_rate, or "
        "choose fewer simulation.channels",
        needed / 1e9, bytes / 1e9));
  }
}

std::int64_t Recorder::totalSamples() const {
  return static_cast<std::int64_t>(static_cast<double>(clock_.last - clock_.first) / ticksPerSample_) + 1;
}

std::int64_t Recorder::ticksPerChunk() const {
  constexpr double valuesPerChunk = 16'384;
  return static_cast<std::int64_t>(ticksPerSample_ * valuesPerChunk /
                                   static_cast<double>(chunk_.channels.size())) +
         1;
}

}  // namespace twinbench
