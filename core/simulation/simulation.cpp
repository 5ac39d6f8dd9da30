#include "core/simulation/simulation.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/actuator/gain_forms.h"
#include "core/simulation/settle.h"

namespace twinbench {
namespace {

std::vector<PreparedRun> onlyRunOf(const RunPlan& plan) {
  std::vector<PreparedRun> runs;
  if (std::optional<PreparedRun> run = RunPreparer(plan).prepare({})) {
    runs.push_back(std::move(*run));
  }
  return runs;
}

std::vector<Rig> takeRigs(std::vector<PreparedRun>& runs) {
  std::vector<Rig> rigs;
  rigs.reserve(runs.size());
  for (PreparedRun& run : runs) {
    rigs.push_back(std::move(run.rig));
  }
  return rigs;
}

/// After its plant has changed. The joints keep their state.
void renewLimbs(Rig& rig) {
  const std::vector<Limb> before = std::exchange(rig.limbs, rig.plant->limbs());
  for (std::size_t limb = 0; limb < before.size(); ++limb) {
    for (std::size_t joint = 0; joint < before[limb].joints.size(); ++joint) {
      rig.limbs[limb].joints[joint].position = before[limb].joints[joint].position;
      rig.limbs[limb].joints[joint].velocity = before[limb].joints[joint].velocity;
    }
  }
}

}  // namespace

Simulation::Simulation(const Experiment& experiment, EngineKind engine, VectorPath path, Keeping keeping)
    : Simulation(std::make_shared<RunPlan>(experiment, engine, path), keeping) {}

Simulation::Simulation(const std::shared_ptr<const RunPlan>& plan, Keeping keeping)
    : Simulation(plan, onlyRunOf(*plan), keeping) {}

Simulation::Simulation(const std::shared_ptr<const RunPlan>& plan, std::vector<PreparedRun> runs,
                       Keeping keeping)
    : plan_(plan),
      runs_(std::move(runs)),
      rigs_(takeRigs(runs_)),
      engine_(plan->choice.kind, plan->path, rigs_, plan->clock.step()),
      keeping_(keeping),
      logRows_(keeping.figures ? clock().ticksPerCheck() * TickLog::sizeFor(engine_.slotCount()) : 0, 1, 0.0),
      log_{{keeping.figures ? logRows_.data() : nullptr}, {}, TickLog::sizeFor(engine_.slotCount())},
      failures_(rigs_.size()),
      tick_(clock().first),
      nextCommand_(tick_),
      nextCheck_(clock().nextCheck(tick_)),
      nextObserved_(tick_) {
  for (std::size_t run = 0; run < rigs_.size(); ++run) {
    observers_.emplace_back(*plan_, engine_, run, rigs_[run], keeping, log_);
    running_.push_back(run);
  }
  addFeeds();
}

void Simulation::addFeeds() {
  const Experiment& experiment = plan_->experiment;
  for (std::size_t joint = 0; joint < experiment.joints.size(); ++joint) {
    const auto first = std::ssize(feeds_);
    for (std::size_t run = 0; run < rigs_.size(); ++run) {
      const JointDrive& drive = rigs_[run].drives[joint];
      const CommandBus& bus = drive.parts().bus;
      auto feed = std::ranges::find(feeds_.begin() + first, feeds_.end(), bus, &Feed::bus);
      if (feed == feeds_.end()) {
        const double period = clock().rate / drive.parts().drive.rate;
        feed = feeds_.insert(
            feed, {joint, bus,
                   CommandStream(experiment.joints[joint].reference, clock(),
                                 period < 1 ? period : std::round(period), bus,
                                 {experiment.seed, static_cast<std::uint32_t>(joint)}, drive.isAveraged())});
      }
      feed->runs.push_back(run);
      feed->driveSlots.push_back(engine_.slotOf(run, joint));
    }
  }
}

void Simulation::feed() {
  nextCommand_ = clock().last + 1;
  for (Feed& each : feeds_) {
    if (each.stream.nextChange() <= tick_) {
      engine_.drives().setCommand(each.driveSlots, each.stream.at(tick_));
    }
    nextCommand_ = std::min(nextCommand_, each.stream.nextChange());
  }
}

void Simulation::advance(std::int64_t ticks) {
  const std::int64_t last = std::min(tick_ + ticks - 1, clock().last);
  for (std::size_t run = 0; run < observers_.size() && keeping_.samples; ++run) {
    recorder(run).reserve(last + 1 - tick_);
  }
  const FlushToZero flush;
  try {
    if (tick_ == clock().first && tick_ <= last && !running_.empty()) {
      begin();
    }
    while (tick_ <= last && !running_.empty()) {
      if (tick_ >= nextCommand_) {
        feed();
      }
      advanceTo(std::min({last, nextObserved_, nextCommand_ - 1}));
      if (tick_ > nextObserved_) {
        observe(nextObserved_);
      }
    }
  } catch (const MujocoError& error) {
    fail(error);
  }
}

/// The first tick has no step, unless the joints have settled.
void Simulation::begin() {
  tickHasBegun_ = !plan_->experiment.startsAtRest;
  if (tickHasBegun_) {
    feed();
    return;
  }
  for (Feed& each : feeds_) {
    for (const std::size_t run : each.runs) {
      rigs_[run].drives[each.joint].command = each.stream.at(tick_);
    }
  }
  cameToRest_ = settle(engine_, rigs_, clock());
  retireRunaways(tick_);
  for (std::size_t run = 0; run < rigs_.size(); ++run) {
    for (std::size_t joint = 0; joint < rigs_[run].drives.size(); ++joint) {
      engine_.drives().setCommand(engine_.slotOf(run, joint), rigs_[run].drives[joint].command);
    }
  }
}

void Simulation::advanceTo(std::int64_t stop) {
  const TickLog log = log_.after(logged_);
  Engine::Progress progress{.ticks = 1};
  if (std::exchange(tickHasBegun_, false)) {
    engine_.runFirmware(log);
  } else {
    progress = engine_.advance(stop + 1 - tick_, log);
  }
  tick_ += progress.ticks;
  logged_ += progress.ticks;
  if (progress.hasRunaway) {
    retireRunaways(tick_ - 1);
  }
}

void Simulation::retireRunaways(std::int64_t tick) {
  std::erase_if(running_, [&](std::size_t run) {
    if (const std::optional<std::string>& joint = rigs_[run].runaway) {
      failures_[run] = {
          tick,
          fmt::format("The run diverged at joint {}, at {:.4f} s: its speed grew without bound. Lower the "
                      "gains, or set a torque or current limit.",
                      *joint, clock().timeOf(tick))};
    }
    return failures_[run].has_value();
  });
}

/// MuJoCo steps one rig at most.
void Simulation::fail(const MujocoError& error) {
  failures_.front() = {
      tick_, fmt::format("The run failed soon after {:.4f} s. {}", clock().timeOf(tick_), error.what())};
  running_.clear();
}

void Simulation::observe(std::int64_t tick) {
  const bool checks = tick == nextCheck_;
  if (checks || (!running_.empty() && observers_[running_.front()].needsSamples(tick))) {
    engine_.drives().report();
  }
  if (checks) {
    gather();
    nextCheck_ = clock().nextCheck(tick + 1);
  }
  nextObserved_ = nextCheck_;
  for (const std::size_t run : running_) {
    RunObserver& observer = observers_[run];
    if (checks) {
      observer.check(tick);
    }
    if (tick == observer.nextTick()) {
      observer.observe(tick);
    }
    nextObserved_ = std::min(nextObserved_, observer.nextTick());
  }
}

void Simulation::gather() {
  for (std::size_t i = 0; i < running_.size() && log_.values != nullptr; ++i) {
    observers_[running_[i]].gather(logged_);
  }
  logged_ = 0;
}

void Simulation::send(std::size_t joint, double time, const Command<double>& command) {
  observers_.front().dropFigures();  // They would be against a reference that is not played.
  log_.values = nullptr;
  feeds_.at(joint).stream.send(time, command);
  nextCommand_ = tick_;
}

void Simulation::beginTick() {
  if (tickHasBegun_ || tick_ == clock().first || finished()) {
    return;
  }
  const FlushToZero flush;
  try {
    engine_.stepPhysics();
    tickHasBegun_ = true;
    retireRunaways(tick_);
  } catch (const MujocoError& error) {
    fail(error);
  }
}

std::vector<Telemetry<double>> Simulation::present() {
  engine_.drives().report();
  std::vector<Telemetry<double>> samples(rigs_.front().drives.size());
  for (std::size_t joint = 0; joint < samples.size(); ++joint) {
    for (const ChannelInfo& channel : jointChannels) {
      samples[joint].*channel.member = engine_.drives().sample(engine_.slotOf(0, joint), channel.member);
    }
  }
  return samples;
}

std::vector<double> Simulation::presentLoadCells() {
  std::vector<double> readings(hasLoadCells(plan_->experiment) ? rigs_.front().drives.size() : 0);
  if (!readings.empty()) {
    engine_.mechanics().readLoadCells(readings);
  }
  return readings;
}

void Simulation::edit(const std::string& joint, const std::string& path, double value) {
  const Experiment& experiment = plan_->experiment;
  const std::size_t index = experiment.jointIndex(joint);
  if (tickHasBegun_) {
    advance(1);
  }
  gather();
  engine_.save(0);
  Rig& rig = rigs_.front();
  if (const ParameterInfo* info = findParameter(experiment.mechanism->parameters(), path);
      info != nullptr && info->range.contains(value)) {
    ParameterValues values = runs_.front().values.bodyValues;
    values[path] = value;
    rig.plant->setBodyValues(*experiment.mechanism, values, experiment.fittings);
    runs_.front().values.bodyValues = std::move(values);
  } else {
    editActuator(index, path, value);
  }
  if (!rig.limbs.empty()) {
    renewLimbs(rig);
  }
  engine_.load();
  edits_.push_back({tick_, clock().timeOf(tick_), joint, path, value});
}

void Simulation::editActuator(std::size_t index, const std::string& path, double value) {
  const JointSetup& joint = plan_->experiment.joints[index];
  const ParameterInfo* info = findParameter(parametersOf(joint.actuatorKind), path);
  if (info == nullptr || info->is(FixedInRun) || !info->range.contains(value)) {
    throw InputError(fmt::format("{}: {} cannot become {:g} during a run", joint.name, path, value));
  }
  PreparedRun& run = runs_.front();
  ParameterValues values = run.values.joints[index].parameters;
  stateValue(values, joint.actuatorKind, path, value);
  JointDrive& drive = rigs_.front().drives[index];
  drive.retune(fittedActuator(joint.name, actuatorOf(joint, values), run.inertias[index], clock().step()));
  run.values.joints[index].parameters = std::move(values);
  observers_.front().retune(index);
  const Friction friction = engineLoadOf(drive.actuator()).friction;
  rigs_.front().plant->setFriction(index, friction.coulomb, friction.viscous);
}

RunOutcome Simulation::outcome(std::size_t run) const {
  const std::optional<Failure>& failure = failures_[run];
  const Rig& rig = rigs_[run];
  RunOutcome outcome{.status = RunStatus::Cancelled,
                     .engine = std::string(nameOf(plan_->choice.kind)),
                     .engineReason = plan_->choice.reason,
                     .step = clock().step(),
                     .simulatedSeconds = clock().timeOf(
                         (failure ? failure->tick : std::min(tick_, clock().last)) - clock().first),
                     .edits = edits_,
                     .warnings = rig.limbs.empty() ? rig.plant->warnings() : runs_[run].plantWarnings,
                     .loopGap = rig.plant->largestLoopGap()};
  addUnique(outcome.warnings, observers_[run].findings());
  if (!cameToRest_.empty() && !cameToRest_[run] && !failure) {
    outcome.warnings.push_back(Finding::warning(
        "not-at-rest", "",
        fmt::format(
            "The run was to start at rest, but its joints still moved after holding their pose for {:g} s.",
            maxSettlingTime)));
  }
  if (failure) {
    outcome.status = RunStatus::Diverged;
    outcome.failure = failure->text;
  } else if (finished()) {
    outcome.status = RunStatus::Completed;
    observers_[run].conclude(outcome);
  }
  outcome.warnings = plan_->experiment.with(std::move(outcome.warnings));
  return outcome;
}

}  // namespace twinbench
