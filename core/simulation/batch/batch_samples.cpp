#include "core/simulation/batch/batch_samples.h"

#include <algorithm>

#include "core/engine/vector_engines.h"
#include "core/simulation/channels.h"
#include "core/simulation/simulation.h"

namespace twinbench {
std::size_t placeOf(double Telemetry<double>::*member) {
  const Telemetry<double> sample;
  return static_cast<std::size_t>(reinterpret_cast<const char*>(&(sample.*member)) -
                                  reinterpret_cast<const char*>(&sample)) /
         sizeof(double);
}

BatchSamples::BatchSamples(const Experiment& experiment, const Clock& clock) {
  Recorder recorder(clock, experiment.recordRate);
  recorder.reserve(clock.last + 1 - clock.first);
  for (; recorder.nextTick() <= clock.last; recorder.record()) {
    ticks_.push_back(recorder.nextTick());
  }
  ticks_.push_back(clock.last + 1);
  trace_ = recorder.takeChunk();
  // An odd number of cache lines, so that the columns do not evict each other as they are written.
  constexpr std::size_t line = 64 / sizeof(double);
  stride_ = ((trace_.size() / line + 1) | 1U) * line;

  for (const RunChannel& channel : recordedChannels(experiment)) {
    trace_.channels.push_back({channel.name, channel.unit, std::vector<double>(trace_.size())});
    members_.push_back(placeOf(channel.member));
  }
  const JointSetup& joint = experiment.joints.front();
  const ActuatorParameters actuator = actuatorOf(joint);
  for (const ChannelInfo& info : jointChannels) {
    if (RunChannel{channelName(joint.name, info.name)}.isAmong(experiment.channels)) {
      features_.emplace_back(info.needs, has(actuator, info.needs));
    }
  }
}

bool BatchSamples::suits(const ActuatorParameters& actuator) const {
  return std::all_of(features_.begin(), features_.end(),
                     [&](const auto& feature) { return has(actuator, feature.first) == feature.second; });
}

void BatchSamples::begin(std::size_t lanes) {
  taken_ = 0;
  if (const std::size_t size = (lanes * members_.size() + 1) * stride_; size > values_.size()) {
    values_ = std::vector<double>();  // So that the old and the new are not held at once.
    values_.resize(size);
  }
}

void BatchSamples::take(const LaneGroup& group) {
  group.record(members_, &values_[taken_++], stride_);
}

const Trace& BatchSamples::traceOf(std::size_t lane) {
  for (std::size_t i = 0; i < members_.size(); ++i) {
    std::copy_n(&values_[(lane * members_.size() + i) * stride_], trace_.size(),
                trace_.channels[i + 1].values.begin());
  }
  return trace_;
}

}  // namespace twinbench
