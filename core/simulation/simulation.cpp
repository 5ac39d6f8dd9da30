#include "core/simulation/simulation.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/base/text.h"
#include "core/simulation/channels.h"
#include "core/simulation/gatherer.h"
#include "core/simulation/settle.h"

namespace twinbench {
namespace {

Plant plantWith(const Experiment& experiment, double step, ShaftLoad (*loadOf)(const ActuatorParameters&)) {
  std::vector<DrivenJoint> joints;
  joints.reserve(experiment.joints.size());
  for (const JointSetup& joint : experiment.joints) {
    const ShaftLoad load = loadOf(actuatorOf(joint));
    joints.push_back({experiment.mechanism->joint(joint.name), load.inertia, load.friction.coulomb,
                      load.friction.viscous, joint.initialPosition, joint.initialVelocity,
                      OwnDynamics::statedIn(joint.parameters)});
  }
  return {*experiment.mechanism, experiment.bodyValues, joints, step, experiment.fittings};
}

std::string failureText(double time, const MujocoError& error) {
  return fmt::format("The run failed soon after {:.4f} s. {}", time, error.what());
}

}  // namespace

ActuatorParameters actuatorOf(const JointSetup& joint) {
  return actuatorOf(joint, joint.parameters);
}

ActuatorParameters actuatorOf(const JointSetup& joint, const ParameterValues& values) {
  const ActuatorParameters actuator = makeActuator(joint.actuatorKind, values);
  return joint.reference.disturbance.empty() && joint.reference.load.empty() ? actuator
                                                                             : withEffects(actuator);
}

Plant makePlant(const Experiment& experiment, double step) {
  return plantWith(experiment, step, shaftLoadOf);
}

Plant makeRunPlant(const Experiment& experiment, double step) {
  return plantWith(experiment, step, engineLoadOf);
}

Warnings setUpWarnings(const Experiment& experiment) {
  Warnings warnings = makeRunPlant(experiment, experiment.maxTimeStep).warnings();
  for (const JointSetup& joint : experiment.joints) {
    addUnique(warnings, foundIn(joint.name, warningsAbout(actuatorOf(joint))));
  }
  return warnings;
}

Simulation::Simulation(const Experiment& experiment, EngineKind engine, VectorPath path)
    : experiment_(experiment),
      clock_(Clock::of(experiment)),
      tick_(clock_.first),
      choice_(chooseEngine(experiment, engine)),
      path_(path),
      plant_(makeRunPlant(experiment, clock_.step())),
      inertias_(plant_.apparentInertias()),
      samples_(experiment.joints.size()),
      loadCells_(hasLoadCells(experiment) ? experiment.joints.size() : 0),
      bodyValues_(experiment.bodyValues),
      sheet_(experiment, clock_),
      scorer_(experiment, sheet_, clock_, samples_, loadCells_),
      recorder_(clock_, experiment.recordRate) {
  for (const JointSetup& joint : experiment.joints) {
    const NoiseSeeds seeds{experiment.seed, static_cast<std::uint32_t>(drives_.size())};
    drives_.emplace_back(fittedActuator(drives_.size(), joint.parameters),
                         JointState<double>{joint.initialPosition, joint.initialVelocity}, clock_.step());
    drives_.back().seed(seeds.seed, seeds.stream);
    commands_.emplace_back(joint.reference, clock_, drives_.back().ticksPerPeriod(),
                           partsOf(drives_.back().actuator()).bus, seeds);
    values_.push_back(joint.parameters);
    watches_.emplace_back(drives_.back().actuator());
  }
  if (experiment.fittings.tool) {
    tracker_.emplace(experiment, clock_);
  }
  declareChannels();
}

Simulation::~Simulation() = default;

ActuatorParameters Simulation::fittedActuator(std::size_t joint, const ParameterValues& values) const {
  const JointSetup& setup = experiment_.joints[joint];
  return locateErrors("joint " + setup.name, [&] {
    return fittedToStep(actuatorOf(setup, values), inertias_[joint], clock_.step());
  });
}

const double* Simulation::sourceOf(const RunChannel& channel) const {
  switch (channel.source) {
    case RunChannel::Source::Joint:
      return &(samples_[channel.index].*channel.member);
    case RunChannel::Source::Tool:
      return &tracker_->channels()[channel.index];
    case RunChannel::Source::Coordinate:
      return &plant_.coordinates()[channel.index];
    case RunChannel::Source::LoadCell:
      return &loadCells_[channel.index];
    case RunChannel::Source::LoopGap:
      return &loopGap_;
    case RunChannel::Source::Solver:
      break;
  }
  return &solverLoad_[channel.index];
}

void Simulation::declareChannels() {
  for (const RunChannel& channel : recordedChannels(experiment_)) {
    recorder_.addChannel(channel.name, channel.unit, sourceOf(channel));
  }
}

void Simulation::advance(std::int64_t ticks) {
  const std::int64_t last = std::min(tick_ + ticks - 1, clock_.last);
  recorder_.reserve(last + 1 - tick_);
  const FlushToZero flush;
  try {
    if (tick_ == clock_.first && tick_ <= last && !failure_) {
      begin();
    }
    while (tick_ <= last && !failure_) {
      const std::int64_t observed =
          std::min({clock_.nextCheck(tick_), recorder_.nextTick(), scorer_.nextTick(),
                    tracker_ ? tracker_->nextTick() : last + 1});
      std::int64_t stop = tickHasBegun_ ? tick_ : std::min(last, observed);
      for (std::size_t joint = 0; joint < drives_.size(); ++joint) {
        drives_[joint].command = commands_[joint].at(tick_);
        stop = std::min(stop, commands_[joint].nextChange() - 1);
      }
      advanceTo(stop);
      if (tick_ > observed) {
        observe(observed);
      }
    }
  } catch (const MujocoError& error) {
    failure_ = failureText(clock_.timeOf(tick_), error);
  }
}

void Simulation::begin() {
  if (gathers_) {
    gatherer_ = std::make_unique<Gatherer>(experiment_, clock_);
    for (std::size_t joint = 0; joint < drives_.size(); ++joint) {
      gatherer_->retune(joint, drives_[joint].actuator());
    }
  }
  if (!experiment_.startsAtRest) {
    return;
  }
  for (std::size_t joint = 0; joint < drives_.size(); ++joint) {
    drives_[joint].command = commands_[joint].at(tick_);
  }
  cameToRest_ = settle(plant_, drives_, clock_, [&](std::int64_t tick, std::int64_t count) {
    for (const std::int64_t end = tick + count; tick < end && !failure_;) {
      if (tick += engine().advance(tick, end - tick, {}); tick < end) {
        explainStop();
      }
    }
    return !failure_;
  });
}

Engine& Simulation::engine() {
  if (!engine_) {
    engine_ = makeEngine(handedOver_ ? EngineKind::Exact : choice_.kind, path_, plant_, drives_);
  }
  return *engine_;
}

/// The first tick is always recorded, so it comes here alone. It has no step, unless the joints have settled.
void Simulation::advanceTo(std::int64_t stop) {
  const TickLog log = gatherer_ ? gatherer_->log() : TickLog();
  std::int64_t taken = 1;
  if (std::exchange(tickHasBegun_, false) || (tick_ == clock_.first && !cameToRest_.has_value())) {
    for (std::size_t joint = 0; joint < drives_.size(); ++joint) {
      drives_[joint].control(tick_ - clock_.first, {plant_.position(joint), plant_.velocity(joint)});
    }
    if (gatherer_) {
      logTick(plant_, drives_, log);
    }
  } else {
    taken = engine().advance(tick_ - clock_.first, stop + 1 - tick_, log);
  }
  tick_ += taken;
  if (gatherer_) {
    gatherer_->take(taken);
  }
  if (tick_ <= stop) {
    explainStop();
  }
}

void Simulation::send(std::size_t joint, double time, const Command<double>& command) {
  gathers_ = false;  // The figures would be against a reference that is not played.
  gatherer_.reset();
  commands_.at(joint).send(time, command);
}

void Simulation::beginTick() {
  if (tickHasBegun_ || tick_ == clock_.first || finished()) {
    return;
  }
  const FlushToZero flush;
  try {
    tickHasBegun_ = engine().stepPhysics();
    if (!tickHasBegun_) {
      explainStop();
    }
  } catch (const MujocoError& error) {
    failure_ = failureText(clock_.timeOf(tick_), error);
  }
}

Telemetry<double> Simulation::present(std::size_t joint) const {
  Telemetry<double> sample;
  drives_.at(joint).report({plant_.position(joint), plant_.velocity(joint)}, sample);
  return sample;
}

std::vector<double> Simulation::presentLoadCells() {
  std::vector<double> readings(loadCells_.size());
  if (!readings.empty()) {
    plant_.readLoadCells(readings);
  }
  return readings;
}

void Simulation::explainStop() {
  if (plant_.hasRunAway()) {
    failure_ = fmt::format(
        "The run diverged at joint {}, at {:.4f} s: its speed grew without bound. Lower the gains, or set a "
        "torque or current limit.",
        plant_.runawayJoint(), clock_.timeOf(tick_));
    return;
  }
  std::size_t joint = 0;
  while (joint + 1 < drives_.size() && plant_.termsOf(joint).allows(plant_.position(joint))) {
    ++joint;
  }
  choice_.reason +=
      fmt::format("; exact took over at {:.4f} s, when {} reached a joint limit",
                  clock_.timeOf(std::max(tick_ - 1, clock_.first)), experiment_.joints[joint].name);
  handedOver_ = true;
  engine_.reset();
}

void Simulation::observe(std::int64_t tick) {
  const double time = clock_.timeOf(tick);
  for (std::size_t joint = 0; joint < drives_.size(); ++joint) {
    drives_[joint].report({plant_.position(joint), plant_.velocity(joint)}, samples_[joint]);
  }
  if (tick == clock_.nextCheck(tick)) {
    for (std::size_t joint = 0; joint < drives_.size(); ++joint) {
      watches_[joint].observe(time, samples_[joint]);
    }
  }
  const bool records = tick == recorder_.nextTick();
  if (!loadCells_.empty() && (records || tick == scorer_.nextTick())) {
    plant_.readLoadCells(loadCells_);
  }
  if (tick == scorer_.nextTick()) {
    scorer_.observe();
  }
  if (tracker_ && (records || tick == tracker_->nextTick())) {
    tracker_->locate(plant_.coordinates());
    if (tick == tracker_->nextTick()) {
      tracker_->observe();
    }
  }
  if (records) {
    const SolverLoad load = plant_.solverLoad();
    solverLoad_ = {static_cast<double>(load.contacts), static_cast<double>(load.constraints),
                   static_cast<double>(load.iterations)};
    loopGap_ = plant_.takeLoopGap();
    recorder_.record();
  }
}

void Simulation::edit(const std::string& joint, const std::string& path, double value) {
  const std::size_t index = experiment_.jointIndex(joint);
  if (tickHasBegun_) {
    advance(1);
  }
  if (const ParameterInfo* info = findParameter(experiment_.mechanism->parameters(), path);
      info != nullptr && info->range.contains(value)) {
    ParameterValues values = bodyValues_;
    values[path] = value;
    plant_.setBodyValues(*experiment_.mechanism, values, experiment_.fittings);
    bodyValues_ = std::move(values);
  } else {
    editActuator(index, path, value);
  }
  engine_.reset();
  edits_.push_back({tick_, clock_.timeOf(tick_), joint, path, value});
}

void Simulation::editActuator(std::size_t index, const std::string& path, double value) {
  const std::string& joint = experiment_.joints[index].name;
  const std::string& kind = experiment_.joints[index].actuatorKind;
  const ParameterInfo* info = findParameter(parametersOf(kind), path);
  if (info == nullptr || info->is(FixedInRun) || !info->range.contains(value)) {
    throw InputError(fmt::format("{}: {} cannot become {:g} during a run", joint, path, value));
  }
  ParameterValues values = values_[index];
  values[path] = value;
  drives_[index].retune(fittedActuator(index, values));
  values_[index] = std::move(values);
  if (gatherer_) {
    gatherer_->retune(index, drives_[index].actuator());
  }
  if (path == "drive.current_limit") {
    watches_[index].allowCurrent(value);
  }
  const Friction friction = engineLoadOf(drives_[index].actuator()).friction;
  plant_.setFriction(index, friction.coulomb, friction.viscous);
}

RunOutcome Simulation::outcome() const {
  RunOutcome outcome{.status = RunStatus::Cancelled,
                     .engine = std::string(nameOf(choice_.kind)),
                     .engineReason = choice_.reason,
                     .step = clock_.step(),
                     .simulatedSeconds = clock_.timeOf(std::min(tick_, clock_.last) - clock_.first),
                     .edits = edits_,
                     .warnings = plant_.warnings(),
                     .loopGap = plant_.largestLoopGap()};
  for (std::size_t joint = 0; joint < drives_.size(); ++joint) {
    addUnique(outcome.warnings, watches_[joint].findings(experiment_.joints[joint].name, drives_[joint],
                                                         clock_.timeOf(clock_.first)));
  }
  if (cameToRest_ == false && !failure_) {
    outcome.warnings.push_back(Finding::warning(
        "not-at-rest", "",
        fmt::format(
            "The run was to start at rest, but its joints still moved after holding their pose for {:g} s.",
            maxSettlingTime)));
  }

  if (failure_) {
    outcome.status = RunStatus::Diverged;
    outcome.failure = *failure_;
  } else if (finished()) {
    outcome.status = RunStatus::Completed;
    outcome.scores = scorer_.scores(outcome.warnings);
    if (tracker_) {
      outcome.accuracy = tracker_->assess(outcome.warnings);
    }
    if (gatherer_) {
      auto figures = std::make_shared<RunFigures>();
      for (std::size_t joint = 0; joint < drives_.size(); ++joint) {
        figures->joints.push_back(gatherer_->figuresOf(joint));
      }
      outcome.figures = std::move(figures);
    }
  }
  outcome.warnings = experiment_.with(std::move(outcome.warnings));
  return outcome;
}

}  // namespace twinbench
