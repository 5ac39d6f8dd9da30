#include "core/simulation/recorder.h"

#include <algorithm>
#include <cmath>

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
  for (Channel& channel : chunk_.channels) {
    channel.values.reserve(channel.values.size() + more);
  }
}

void Recorder::record(std::int64_t tick) {
  chunk_.channels.front().values.push_back(clock_.timeOf(tick));
  for (std::size_t i = 0; i < sources_.size(); ++i) {
    chunk_.channels[i + 1].values.push_back(*sources_[i]);
  }
  const std::int64_t offset = std::llround(static_cast<double>(++samples_) * ticksPerSample_);
  nextTick_ = std::min(clock_.first + offset, clock_.last);
}

Trace Recorder::takeChunk() {
  Trace taken;
  taken.channels.reserve(chunk_.channels.size());
  for (Channel& channel : chunk_.channels) {
    taken.channels.push_back({channel.name, channel.unit, std::move(channel.values)});
    channel.values.clear();
  }
  return taken;
}

double Recorder::totalBytes() const {
  const double samples = static_cast<double>(clock_.last - clock_.first) / ticksPerSample_ + 1;
  return samples * static_cast<double>(chunk_.channels.size() * sizeof(double));
}

}  // namespace twinbench
