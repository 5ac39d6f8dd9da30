#include "core/live/shadow_twin.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "core/base/text.h"
#include "core/load/demand.h"

namespace twinbench {
namespace {

constexpr double maxBridgedGap = 2;      // s; after a longer silence the twin starts again.
constexpr double waitForPosition = 0.1;  // s, in case positions come in messages of their own.

}  // namespace

ShadowTwin::ShadowTwin(Experiment experiment, const std::vector<PerSignal<double>>& bands, ShadowTimes times,
                       EventSink onEvent)
    : experiment_(unscored(std::move(experiment))),
      times_(times),
      onEvent_(std::move(onEvent)),
      latest_(experiment_.joints.size()) {
  for (std::size_t i = 0; i < latest_.size(); ++i) {
    const JointSetup& joint = experiment_.joints[i];
    commanded_.push_back(commandOf(commandedAt(joint)));
    for (const Signal signal : measuredSignals) {
      residuals_.push_back({i, signal, channelName(joint.name, nameOf(signal)),
                            std::string(unitOf(signal).on(experiment_.mechanism->joint(joint.name).motion)),
                            bands.at(i)[signal], Persistence(times.persist),
                            ChannelWatch(times.timeout, times.persist)});
    }
  }
}

std::vector<std::string> ShadowTwin::uncommanded() const {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < latest_.size(); ++i) {
    if (!latest_[i].has(commanded_[i])) {
      names.push_back(experiment_.joints[i].name);
    }
  }
  return names;
}

std::optional<Frame> ShadowTwin::take(const RigFrame& frame) {
  if (std::exchange(begins_, false)) {
    ++starts_;
    for (Residual& residual : residuals_) {
      residual.heard = frame.time;
      residual.coverage.beginAt(frame.time + times_.settle);
    }
  }
  std::optional<Frame> known = follow(frame);
  checkCoverage(frame);
  return known;
}

void ShadowTwin::restart() {
  if (run_) {
    stop();
  }
  ready_.reset();
  for (JointSignals& joint : latest_) {
    joint[Signal::Position] = joint[Signal::Velocity] = noValue;
  }
  begins_ = true;
}

std::optional<Frame> ShadowTwin::follow(const RigFrame& frame) {
  bridge(frame);
  last_ = frame.time;
  bool hasPositions = true;
  for (std::size_t i = 0; i < latest_.size(); ++i) {
    latest_[i].update(frame.joints[i]);
    hasPositions = hasPositions && latest_[i].has(Signal::Position);
  }
  if (!ready_ && !uncommanded().empty()) {
    return std::nullopt;
  }
  ready_ = ready_.value_or(frame.time);
  Frame known = frame;
  for (std::size_t i = 0; i < latest_.size(); ++i) {
    known.joints[i].setCommand(latest_[i].command());
  }
  if (!run_ && (hasPositions || frame.time >= *ready_ + waitForPosition)) {
    start(frame.time);
  }
  if (run_) {
    run_->advanceTo(frame.time);
    if (run_->hasFailed()) {
      onEvent_({frame.time, LiveEvent::Kind::Alarm,
                "The twin cannot follow the rig's commands. " + run_->outcome().failure});
      stop();
      return known;
    }
    compare(frame, run_->read());
    run_->send(known);
  }
  return known;
}

void ShadowTwin::bridge(const RigFrame& frame) {
  const double silence = frame.time - last_;
  if (run_ && silence > maxBridgedGap) {
    onEvent_(
        {last_, LiveEvent::Kind::Gap,
         fmt::format("Nothing came for {:.3g} s. The twin starts again from the rig's state.", silence)});
    stop();
  } else if (run_ && frame.gap > times_.persist) {
    onEvent_(
        {last_, LiveEvent::Kind::Gap,
         fmt::format("Nothing came for {:.3g} s. The twin kept the last command, and gets {:g} s to settle.",
                     frame.gap, times_.settle)});
    quietUntil_ = frame.time + times_.settle;
  }
}

void ShadowTwin::start(double time) {
  Experiment from = experiment_;
  from.start = time;
  for (std::size_t i = 0; i < latest_.size(); ++i) {
    const JointSignals& rig = latest_[i];
    if (rig.has(Signal::Position) || commanded_[i] == Signal::ReferencePosition) {
      from.joints[i].initialPosition = rig[rig.has(Signal::Position) ? Signal::Position : commanded_[i]];
    }
    from.joints[i].initialVelocity = rig.has(Signal::Velocity) ? rig[Signal::Velocity] : 0.0;
  }
  run_ = locateErrors("the twin cannot start in the rig's state",
                      [&] { return std::make_unique<SteeredRun>(from); });
  quietUntil_ = time + times_.settle;
}

void ShadowTwin::stop() {
  samples_.append(run_->takeChunk());
  earlier_ = run_->outcome().warnings;
  run_.reset();
}

Warnings ShadowTwin::warnings() const {
  Warnings all = earlier_;
  if (run_) {
    addUnique(all, run_->outcome().warnings);
  }
  return all;
}

Trace ShadowTwin::takeChunk() {
  if (run_) {
    samples_.append(run_->takeChunk());
  }
  return std::exchange(samples_, {});
}

std::string ShadowTwin::whyUnwatched(const Residual& residual) const {
  if (const std::vector<std::string> joints = uncommanded(); !joints.empty()) {
    return "the twin has had no command for " + join(joints);
  }
  if (residual.isMissing) {
    return fmt::format("there has been no value since {:.3f} s", residual.heard);
  }
  return "gaps, and the time to settle after each, leave too little to compare";
}

/// Channels that go unwatched together, for one reason, make one alarm.
void ShadowTwin::checkCoverage(const Frame& rig) {
  const bool isSuppressed = std::exchange(isGapAlarmSuppressed_, false);
  std::map<std::string, std::vector<std::string>> lost;
  std::vector<std::string> found;
  for (Residual& residual : residuals_) {
    if (rig.joints[residual.joint].has(residual.signal)) {
      residual.heard = rig.time;
    }
    residual.isMissing = rig.time - residual.heard > std::min(times_.timeout, maxBridgedGap) / 2;
    if (isSuppressed) {
      residual.coverage.beginAt(std::max(quietUntil_, rig.time));
    }
    if (residual.band > 0 && residual.coverage.changesAt(rig.time)) {
      if (residual.coverage.isBlind()) {
        lost[whyUnwatched(residual)].push_back(residual.channel);
      } else {
        found.push_back(residual.channel);
      }
    }
  }
  for (const auto& [why, channels] : lost) {
    onEvent_({rig.time, LiveEvent::Kind::Alarm,
              fmt::format("The shadow cannot watch {}: {}.", join(channels), why)});
  }
  if (!found.empty()) {
    onEvent_({rig.time, LiveEvent::Kind::Note, fmt::format("The shadow watches {} again.", join(found))});
  }
}

void ShadowTwin::compare(const Frame& rig, const Frame& twin) {
  for (Residual& residual : residuals_) {
    const double error =
        twin.joints[residual.joint][residual.signal] - rig.joints[residual.joint][residual.signal];
    if (rig.time < quietUntil_) {
      residual.coverage.noteSettling(rig.time);
      continue;
    }
    if (std::isnan(error)) {
      continue;
    }
    residual.coverage.noteComparison(rig.time);
    residual.latest = error;
    residual.largest = std::max(residual.largest, std::abs(error));
    residual.squares += error * error;
    ++residual.samples;
    const Persistence::Change change =
        residual.beyond.observe(rig.time, residual.band > 0 && std::abs(error) > residual.band);
    if (change == Persistence::Change::Raised) {
      ++residual.alarms;
      onEvent_({rig.time, LiveEvent::Kind::Alarm,
                fmt::format("{} is {} {} the twin's, and has been beyond its band of {} since {:.3f} s.",
                            residual.channel, formatQuantity(std::abs(error), residual.unit, 3),
                            error < 0 ? "above" : "below", formatQuantity(residual.band, residual.unit, 3),
                            residual.beyond.since())});
    } else if (change == Persistence::Change::Cleared) {
      onEvent_({rig.time, LiveEvent::Kind::Note, residual.channel + " is back within its band."});
    }
  }
}

}  // namespace twinbench
