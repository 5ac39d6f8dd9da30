#include "core/simulation/run_observer.h"

#include <algorithm>

#include "core/simulation/channels.h"

namespace twinbench {

RunObserver::RunObserver(const RunPlan& plan, Engine& engine, std::size_t index, const Rig& rig,
                         Keeping keeping, TickLog log)
    : plan_(plan),
      engine_(engine),
      index_(index),
      rig_(rig),
      records_(keeping.samples),
      scoresSamples_(std::ranges::any_of(plan.sheet.channels,
                                         [](const ScoreSheet::Channel& channel) {
                                           return channel.id != Quantity::Position &&
                                                  channel.id != Quantity::Velocity;
                                         })),
      loadCells_(hasLoadCells(plan.experiment) ? rig.drives.size() : 0),
      scorer_(plan.sheet, plan.clock, scoredValues()),
      recorder_(plan.clock, plan.experiment.recordRate) {
  const Experiment& experiment = plan.experiment;
  std::vector<ActuatorParameters> actuators;
  std::vector<std::size_t> slots;
  for (const JointDrive& drive : rig.drives) {
    slots.push_back(engine.slotOf(index, slots.size()));
    watches_.emplace_back(drive.parts(), engine.drives(), slots.back());
    actuators.push_back(drive.actuator());
  }
  if (keeping.figures) {
    gatherer_.emplace(experiment, plan.clock, actuators, slots, log);
  }
  if (!records_) {
    return;
  }
  const std::vector<RunChannel> channels = recordedChannels(experiment, actuators);
  if (experiment.fittings.tool &&
      (experiment.task || std::ranges::count(channels, RunChannel::Source::Tool, &RunChannel::source) > 0)) {
    tracker_.emplace(experiment, plan.clock);
  }
  for (const RunChannel& channel : channels) {
    recorder_.addChannel(channel.name, channel.unit, sourceOf(channel));
  }
}

std::vector<const double*> RunObserver::scoredValues() const {
  std::vector<const double*> values;
  for (const auto& [joint, id, recorded] : plan_.sheet.channels) {
    const std::size_t slot = engine_.slotOf(index_, joint);
    const bool atLoadCell = plan_.experiment.joints[joint].measured.atLoadCell && !loadCells_.empty();
    if (id == Quantity::Position || id == Quantity::Velocity) {
      values.push_back(&engine_.port(id == Quantity::Position ? Ports::Position : Ports::Velocity, slot));
    } else {
      values.push_back(atLoadCell && id == Quantity::Torque
                           ? &loadCells_[joint]
                           : &engine_.drives().sample(slot, id.info().member));
    }
  }
  return values;
}

const double* RunObserver::sourceOf(const RunChannel& channel) {
  switch (channel.source) {
    case RunChannel::Source::Joint:
      return &engine_.drives().sample(engine_.slotOf(index_, channel.index), channel.member);
    case RunChannel::Source::Tool:
      return tracker_ ? &tracker_->channels()[channel.index] : nullptr;
    case RunChannel::Source::Coordinate:
      recordsPose_ = true;
      return &engine_.mechanics().pose(index_)[channel.index];
    case RunChannel::Source::LoadCell:
      return &loadCells_[channel.index];
    case RunChannel::Source::LoopGap:
      return &loopGap_;
    case RunChannel::Source::Solver:
      break;
  }
  return &solverLoad_[channel.index];
}

std::int64_t RunObserver::nextTick() const {
  const std::int64_t next =
      records_ ? std::min(recorder_.nextTick(), scorer_.nextTick()) : scorer_.nextTick();
  return tracker_ ? std::min(next, tracker_->nextTick()) : next;
}

bool RunObserver::needsSamples(std::int64_t tick) const {
  return (records_ && tick == recorder_.nextTick()) || (scoresSamples_ && tick == scorer_.nextTick());
}

void RunObserver::observe(std::int64_t tick) {
  const bool records = records_ && tick == recorder_.nextTick();
  if (!loadCells_.empty() && (records || tick == scorer_.nextTick())) {
    engine_.mechanics().readLoadCells(loadCells_);
  }
  if (tick == scorer_.nextTick()) {
    scorer_.observe();
  }
  if (tracker_ && (records || tick == tracker_->nextTick())) {
    tracker_->locate(engine_.mechanics().pose(index_));
    if (tick == tracker_->nextTick()) {
      tracker_->observe();
    }
  } else if (records && recordsPose_) {
    engine_.mechanics().pose(index_);
  }
  if (!records) {
    return;
  }
  if (rig_.limbs.empty()) {
    const SolverLoad load = rig_.plant->solverLoad();
    solverLoad_ = {static_cast<double>(load.contacts), static_cast<double>(load.constraints),
                   static_cast<double>(load.iterations)};
    loopGap_ = rig_.plant->takeLoopGap();
  }
  recorder_.record();
}

void RunObserver::check(std::int64_t tick) {
  const double time = plan_.clock.timeOf(tick);
  for (DriveWatch& watch : watches_) {
    watch.observe(time);
  }
}

void RunObserver::gather(std::int64_t count) {
  if (gatherer_) {
    gatherer_->take(count);
  }
}

void RunObserver::retune(std::size_t joint) {
  if (gatherer_) {
    gatherer_->retune(joint, rig_.drives[joint].actuator());
  }
  watches_[joint].allowCurrent(rig_.drives[joint].parts().drive.currentLimit);
}

Warnings RunObserver::findings() const {
  Warnings found;
  for (std::size_t joint = 0; joint < watches_.size(); ++joint) {
    addUnique(found, watches_[joint].findings(plan_.experiment.joints[joint].name, rig_.drives[joint],
                                              plan_.clock.timeOf(plan_.clock.first)));
  }
  return found;
}

void RunObserver::conclude(RunOutcome& outcome) const {
  outcome.scores = scorer_.scores(outcome.warnings);
  if (tracker_) {
    outcome.accuracy = tracker_->assess(outcome.warnings);
  }
  if (gatherer_) {
    auto figures = std::make_shared<RunFigures>();
    for (std::size_t joint = 0; joint < watches_.size(); ++joint) {
      figures->joints.push_back(gatherer_->figuresOf(joint));
    }
    outcome.figures = std::move(figures);
  }
}

}  // namespace twinbench
