#include "core/simulation/batch/lane_runner.h"

#include <algorithm>
#include <map>

#include "core/simulation/batch/batch_samples.h"
#include "core/simulation/gatherer.h"
#include "core/simulation/simulation.h"

namespace twinbench {

/// Variants with one kind of kernel. Each list has an entry for each lane, unless it says otherwise.
struct LaneRunner::Group {
  std::vector<JointLane> lanes;
  std::vector<std::size_t> places;  ///< Among the variants.
  std::vector<Warnings> plantWarnings;
  std::vector<Telemetry<double>> samples;
  std::vector<Scorer> scorers;
  std::vector<DriveWatch> watches;
  std::vector<CommandStream> streams;  ///< One for all, unless their buses differ.
  std::vector<Command<double>> commands;
  std::optional<Gatherer> gatherer;
  std::unique_ptr<LaneGroup> engine;

  void score() {
    engine->report(commands.front(), samples);
    std::for_each(scorers.begin(), scorers.end(), [](Scorer& scorer) { scorer.observe(); });
  }

  void checkDrives(double time) {
    constexpr std::size_t count = DriveWatch::watched.size();
    std::array<std::size_t, count> members{};
    std::transform(DriveWatch::watched.begin(), DriveWatch::watched.end(), members.begin(), placeOf);
    seen.resize(lanes.size() * count);
    engine->record(members, seen.data(), 1);
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
      for (std::size_t i = 0; i < count; ++i) {
        samples[lane].*DriveWatch::watched.at(i) = seen[lane * count + i];
      }
      watches[lane].observe(time, samples[lane]);
    }
  }

  std::vector<double> seen;  ///< What `checkDrives` reads.
};

LaneRunner::LaneRunner(const Experiment& experiment, const BatchOptions& options, BatchSamples* recorded)
    : experiment_(experiment),
      joint_(experiment.joints.front()),
      clock_(Clock::of(experiment)),
      sheet_(experiment, clock_),
      options_(options),
      recorded_(recorded),
      rig_{.mechanism = experiment.mechanism,
           .bodyValues = experiment.bodyValues,
           .joints = {{joint_.name, joint_.actuatorKind, joint_.parameters, joint_.initialPosition,
                       joint_.initialVelocity}},
           .fittings = experiment.fittings},
      rate_(firmwareRateOf(makeActuator(joint_.actuatorKind, joint_.parameters))) {}

std::vector<std::size_t> LaneRunner::run(const std::vector<Variant>& variants, std::size_t first,
                                         std::size_t end, const LaneTaker& take) {
  std::map<std::size_t, Group> byKernel;
  std::vector<std::size_t> left;
  for (std::size_t place = first; place < end; ++place) {
    if (const std::optional<JointLane> lane = laneFor(variants[place])) {
      Group& group = byKernel[lane->drive.actuator().index()];
      group.lanes.reserve(end - first);
      group.lanes.push_back(*lane);
      group.places.push_back(place);
      group.plantWarnings.push_back(plant_->warnings());
    } else {
      left.push_back(place);
    }
  }
  for (auto& entry : byKernel) {
    Group& group = entry.second;
    simulate(group);
    for (std::size_t lane = 0; lane < group.lanes.size(); ++lane) {
      if (group.engine->hasDroppedOut(lane)) {
        left.push_back(group.places[lane]);
      } else {
        take(group.places[lane], outcomeOf(group, lane), group.scorers[lane], lane);
      }
    }
  }
  return left;
}

std::optional<JointLane> LaneRunner::laneFor(const Variant& variant) {
  try {
    const Experiment rig = withVariant(rig_, variant);
    const ActuatorParameters actuator = actuatorOf(joint_, rig.joints.front().parameters);
    if (firmwareRateOf(actuator) != rate_ || (recorded_ != nullptr && !recorded_->suits(actuator))) {
      return std::nullopt;
    }
    // Setting a plant up takes as long as some thousand ticks, so one is kept for as long as it fits.
    const ShaftLoad load = engineLoadOf(actuator);
    if (!plant_ || load.inertia != plantInertia_ || rig.bodyValues != plantBodies_) {
      plant_.emplace(makeRunPlant(rig, clock_.step()));
      plantInertia_ = load.inertia;
      apparentInertia_ = plant_->apparentInertias().front();
      plantBodies_ = rig.bodyValues;
    }
    plant_->setFriction(0, load.friction.coulomb, load.friction.viscous);
    const JointState<double> start{rig.joints.front().initialPosition, rig.joints.front().initialVelocity};
    return JointLane{{fittedToStep(actuator, apparentInertia_, clock_.step()), start, clock_.step()},
                     LoneJointTerms::of(*plant_),
                     start};
  } catch (const InputError&) {
    return std::nullopt;
  }
}

/// Takes the first tick, which has no step.
void LaneRunner::begin(Group& group) const {
  std::vector<ActuatorParameters> actuators;
  std::vector<CommandBus> buses;
  group.samples.resize(group.lanes.size());
  for (std::size_t lane = 0; lane < group.lanes.size(); ++lane) {
    const ActuatorParameters& actuator = actuators.emplace_back(group.lanes[lane].drive.actuator());
    buses.push_back(partsOf(actuator).bus);
    group.watches.emplace_back(actuator);
    group.scorers.emplace_back(experiment_, sheet_, clock_, std::span(&group.samples[lane], 1));
  }
  if (std::count(buses.begin(), buses.end(), buses.front()) == std::ssize(buses)) {
    buses.resize(1);
  }
  for (const CommandBus& bus : buses) {
    group.streams.emplace_back(joint_.reference, clock_, group.lanes.front().drive.ticksPerPeriod(), bus,
                               NoiseSeeds{experiment_.seed, 0});
  }
  group.commands.resize(buses.size());
  if (recorded_ != nullptr) {
    recorded_->begin(group.lanes.size());
    group.gatherer.emplace(experiment_, clock_, actuators);
  }
  for (std::size_t lane = 0; lane < group.lanes.size(); ++lane) {
    auto& [drive, terms, start] = group.lanes[lane];
    drive.seed(experiment_.seed, 0);
    drive.command = group.streams[lane % buses.size()].at(clock_.first);
    drive.control(0, start);
    if (group.gatherer) {
      drive.write(group.gatherer->log(), lane, start);
    }
  }
  group.engine = vectorEngines(options_.vectorPath).makeLanes(group.lanes);
}

void LaneRunner::simulate(Group& group) const {
  const FlushToZero flush;
  begin(group);
  const TickLog log = group.gatherer ? group.gatherer->log() : TickLog();
  for (std::int64_t tick = clock_.first; tick <= clock_.last;) {
    const std::int64_t nextCheck = clock_.nextCheck(tick);
    const std::int64_t nextSample = recorded_ != nullptr ? recorded_->nextTick() : clock_.last + 1;
    std::int64_t stop = std::min({nextCheck, group.scorers.front().nextTick(), nextSample});
    for (std::size_t i = 0; i < group.streams.size(); ++i) {
      group.commands[i] = group.streams[i].at(tick);
      stop = std::min(stop, group.streams[i].nextChange() - 1);
    }
    const std::int64_t count = tick > clock_.first ? stop + 1 - tick : 0;
    if (group.commands.size() == 1) {
      group.engine->advance(group.commands.front(), tick - clock_.first, count, log);
    } else {
      group.engine->advanceEach(group.commands, tick - clock_.first, count, log);
    }
    if (group.gatherer) {
      group.gatherer->take(stop + 1 - tick);
    }
    if (stop == nextCheck) {
      group.checkDrives(clock_.timeOf(stop));
    }
    if (stop == group.scorers.front().nextTick()) {
      group.score();
    }
    if (stop == nextSample) {
      recorded_->take(*group.engine);
    }
    tick = stop + 1;
  }
}

RunOutcome LaneRunner::outcomeOf(const Group& group, std::size_t lane) const {
  RunOutcome outcome{.engine = std::string(nameOf(EngineKind::SingleJoint)),
                     .step = clock_.step(),
                     .simulatedSeconds = clock_.timeOf(clock_.last - clock_.first),
                     .warnings = group.plantWarnings[lane]};
  addUnique(outcome.warnings,
            group.watches[lane].findings(joint_.name, group.lanes[lane].drive, clock_.timeOf(clock_.first)));
  outcome.scores = group.scorers[lane].scores(outcome.warnings);
  outcome.warnings = experiment_.with(std::move(outcome.warnings));
  if (group.gatherer) {
    outcome.figures = std::make_shared<RunFigures>(RunFigures{{group.gatherer->figuresOf(lane)}});
  }
  return outcome;
}

}  // namespace twinbench
