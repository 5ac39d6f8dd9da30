#include "core/simulation/recorder.h"

#include <algorithm>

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
  const std::size_t width = chunk_.channels.size();
  for (std::size_t column = 0; column < width; ++column) {
    std::vector<double>& values = chunk_.channels[column].values;
    values.resize(filled_ / width);
    for (std::size_t row = 0; row < values.size(); ++row) {
      values[row] = rows_[row * width + column];
    }
  }
  filled_ = 0;
  return chunk_;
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
