#include "core/simulation/batch.h"

#include <algorithm>
#include <atomic>
#include <map>

#include "core/base/parallel.h"
#include "core/engine/vector_engines.h"
#include "core/mechanism/body_parameters.h"
#include "core/simulation/batch_samples.h"
#include "core/simulation/channels.h"
#include "core/simulation/runner.h"
#include "core/simulation/simulation.h"

namespace twinbench {
namespace {

// Of the samples that lanes hold: on all threads together, and the least that one thread may have.
constexpr std::size_t mostSampleBytes = 128'000'000;
constexpr std::size_t leastThreadBytes = 24'000'000;

BatchResult runAlone(const Experiment& experiment, const Variant& variant, const BatchOptions& options) {
  try {
    Experiment varied = withVariant(experiment, variant);
    varied.recordRate = 1 / (varied.end - varied.start);
    Simulation simulation(varied, EngineKind::Auto, options.vectorPath);
    simulation.advance(simulation.clock().last + 1 - simulation.tick());
    RunOutcome outcome = simulation.outcome();
    const bool keeps = options.keepsErrors && outcome.failure.empty();
    return {std::move(outcome.failure), std::move(outcome.scores),
            keeps ? simulation.scorer().errors() : std::vector<double>()};
  } catch (const InputError& error) {
    return {error.what()};
  }
}

RunOutcome recordAlone(const Experiment& varied, const BatchOptions& options, Trace& trace) {
  try {
    return runExperiment(varied, {.vectorPath = options.vectorPath, .trace = &trace});
  } catch (const InputError& error) {
    return {.status = RunStatus::Diverged, .failure = error.what()};
  }
}

/// Runs variants of a single-joint experiment side by side. It belongs to one thread.
class LaneRunner {
 public:
  /// Given a variant's number, and its lane's scorer and number.
  using LaneTaker = std::function<void(std::size_t, const Scorer&, std::size_t)>;

  /// `recorded` may be null.
  LaneRunner(const Experiment& experiment, const BatchOptions& options, BatchSamples* recorded)
      : experiment_(experiment),
        joint_(experiment.joints.front()),
        clock_(Clock::of(experiment)),
        options_(options),
        recorded_(recorded),
        rig_{.mechanism = experiment.mechanism,
             .bodyValues = experiment.bodyValues,
             .joints = {{joint_.name, joint_.actuatorKind, joint_.parameters, joint_.initialPosition,
                         joint_.initialVelocity}},
             .fittings = experiment.fittings},
        rate_(firmwareRateOf(makeActuator(joint_.actuatorKind, joint_.parameters))) {}

  /// Of the variants from `first` up to `end`. It returns those that no lane took to the end.
  std::vector<std::size_t> run(const std::vector<Variant>& variants, std::size_t first, std::size_t end,
                               const LaneTaker& take) {
    std::map<std::size_t, std::pair<std::vector<JointLane>, std::vector<std::size_t>>> byKernel;
    std::vector<std::size_t> left;
    for (std::size_t place = first; place < end; ++place) {
      if (const std::optional<JointLane> lane = laneFor(variants[place])) {
        auto& [lanes, places] = byKernel[lane->drive.actuator().index()];
        lanes.reserve(end - first);
        lanes.push_back(*lane);
        places.push_back(place);
      } else {
        left.push_back(place);
      }
    }
    for (auto& entry : byKernel) {
      auto& [lanes, places] = entry.second;
      std::vector<Telemetry<double>> samples(lanes.size());
      std::vector<Scorer> scorers;
      scorers.reserve(lanes.size());
      for (const Telemetry<double>& sample : samples) {
        scorers.emplace_back(experiment_, clock_, std::span(&sample, 1));
      }
      const std::unique_ptr<LaneGroup> group = simulate(lanes, samples, scorers);
      for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
        group->hasDroppedOut(lane) ? left.push_back(places[lane]) : take(places[lane], scorers[lane], lane);
      }
    }
    return left;
  }

 private:
  /// Nothing if the variant needs a clock or channels of its own, or is not valid.
  std::optional<JointLane> laneFor(const Variant& variant) {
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
      const JointState<double> start{joint_.initialPosition, joint_.initialVelocity};
      return JointLane{{fittedToStep(actuator, apparentInertia_, clock_.step()), start, clock_.step()},
                       LoneJointTerms::of(*plant_),
                       start};
    } catch (const InputError&) {
      return std::nullopt;
    }
  }

  /// One for all, unless their links differ.
  [[nodiscard]] std::vector<CommandStream> streamsFor(const std::vector<JointLane>& lanes) const {
    std::vector<Link> links(lanes.size());
    std::transform(lanes.begin(), lanes.end(), links.begin(),
                   [](const JointLane& lane) { return partsOf(lane.drive.actuator()).link; });
    links.resize(std::count(links.begin(), links.end(), links.front()) == std::ssize(links) ? 1
                                                                                            : links.size());
    std::vector<CommandStream> streams;
    streams.reserve(links.size());
    for (const Link& link : links) {
      streams.emplace_back(joint_.reference, clock_, lanes.front().drive.ticksPerPeriod(), link,
                           NoiseSeeds{experiment_.seed, 0});
    }
    return streams;
  }

  static void score(const LaneGroup& group, std::span<const Command<double>> commands,
                    std::span<Telemetry<double>> samples, std::span<Scorer> scorers) {
    group.report(commands.front(), samples);
    for (std::size_t lane = 1; lane < commands.size(); ++lane) {
      reportJoint(commands[lane], {samples[lane].position, samples[lane].velocity}, samples[lane]);
    }
    std::for_each(scorers.begin(), scorers.end(), [](Scorer& scorer) { scorer.observe(); });
  }

  std::unique_ptr<LaneGroup> simulate(std::vector<JointLane>& lanes, std::span<Telemetry<double>> samples,
                                      std::span<Scorer> scorers) const {
    const FlushToZero flush;
    std::vector<CommandStream> streams = streamsFor(lanes);
    std::vector<Command<double>> commands(streams.size());
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
      JointDrive& drive = lanes[lane].drive;
      drive.seed(experiment_.seed, 0);
      drive.command = streams[lane % streams.size()].at(clock_.first);
      drive.control(0, lanes[lane].start);
    }
    std::unique_ptr<LaneGroup> group = vectorEngines(options_.vectorPath).makeLanes(lanes);
    if (recorded_ != nullptr) {
      recorded_->begin(lanes.size());
    }
    for (std::int64_t tick = clock_.first; tick <= clock_.last;) {
      const std::int64_t nextSample = recorded_ != nullptr ? recorded_->nextTick() : clock_.last + 1;
      std::int64_t stop = std::min({clock_.last, scorers.front().nextTick(), nextSample});
      for (std::size_t i = 0; i < streams.size(); ++i) {
        commands[i] = streams[i].at(tick);
        stop = std::min(stop, streams[i].nextChange() - 1);
      }
      const std::int64_t count = tick > clock_.first ? stop + 1 - tick : 0;  // The first tick is no step.
      commands.size() == 1 ? group->advance(commands.front(), tick - clock_.first, count)
                           : group->advanceEach(commands, tick - clock_.first, count);
      if (stop == scorers.front().nextTick()) {
        score(*group, commands, samples, scorers);
      }
      if (stop == nextSample) {
        recorded_->take(*group);
      }
      tick = stop + 1;
    }
    return group;
  }

  const Experiment& experiment_;
  const JointSetup& joint_;
  Clock clock_;
  BatchOptions options_;
  BatchSamples* recorded_;
  Experiment rig_;  ///< Without its signals, so that it is cheap to copy.
  double rate_;
  std::optional<Plant> plant_;
  double plantInertia_ = 0.0;
  double apparentInertia_ = 0.0;
  ParameterValues plantBodies_;
};

/// Hands out the numbers below `count` to threads, in groups.
class Groups {
 public:
  Groups(std::size_t count, std::size_t size) : count_(count), size_(size) {}

  /// Calls `work()` once on each thread that there is a group for.
  template <class Work>
  void share(unsigned threads, const Work& work) const {
    forEachInParallel(std::min<std::size_t>(threadCount(threads), (count_ + size_ - 1) / size_), threads,
                      [&](std::size_t /*thread*/) { work(); });
  }

  /// A group's first and end, while there is one.
  std::optional<std::pair<std::size_t, std::size_t>> next() {
    const std::size_t first = next_.fetch_add(size_);
    return first < count_ ? std::optional(std::pair(first, std::min(first + size_, count_))) : std::nullopt;
  }

 private:
  std::size_t count_;
  std::size_t size_;
  std::atomic<std::size_t> next_ = 0;
};

bool isLoneJoint(const Experiment& experiment) {
  return chooseEngine(experiment, EngineKind::Auto).kind == EngineKind::SingleJoint;
}

}  // namespace

Experiment withVariant(Experiment experiment, const Variant& variant) {
  for (const Override& change : variant) {
    ParameterValues& values = isBodyPath(change.path)
                                  ? experiment.bodyValues
                                  : experiment.joints[experiment.jointIndex(change.joint)].parameters;
    values[change.path] = change.value;
  }
  return experiment;
}

std::vector<BatchResult> runBatch(const Experiment& experiment, const std::vector<Variant>& variants,
                                  const BatchOptions& options) {
  std::vector<BatchResult> results(variants.size());
  const auto alone = [&](std::size_t place) {
    results[place] = runAlone(experiment, variants[place], options);
  };
  if (!isLoneJoint(experiment)) {
    forEachInParallel(variants.size(), options.threads, alone);
    return results;
  }
  const auto take = [&](std::size_t place, const Scorer& scorer, std::size_t /*lane*/) {
    Warnings ignored;
    results[place] = {.scores = scorer.scores(ignored),
                      .errors = options.keepsErrors ? scorer.errors() : std::vector<double>()};
  };
  Groups groups(variants.size(), vectorEngines(options.vectorPath).lanesPerGroup);
  groups.share(options.threads, [&] {
    LaneRunner lanes(experiment, options, nullptr);
    while (const auto group = groups.next()) {
      const std::vector<std::size_t> left = lanes.run(variants, group->first, group->second, take);
      std::for_each(left.begin(), left.end(), alone);
    }
  });
  return results;
}

std::size_t recordedLanes(const Experiment& experiment, const BatchOptions& options) {
  const std::vector<RunChannel> channels = recordedChannels(experiment);
  const auto isOfJoint = [](const RunChannel& channel) {
    return channel.source == RunChannel::Source::Joint;
  };
  if (experiment.task || !std::all_of(channels.begin(), channels.end(), isOfJoint) ||
      !isLoneJoint(experiment)) {
    return 1;
  }
  const auto samples =
      static_cast<std::size_t>(Recorder(Clock::of(experiment), experiment.recordRate).totalSamples());
  const std::size_t bytes = samples * std::max<std::size_t>(channels.size(), 1) * sizeof(double);
  return std::clamp<std::size_t>(
      std::max(mostSampleBytes / threadCount(options.threads), leastThreadBytes) / bytes, 1,
      vectorEngines(options.vectorPath).lanesPerGroup);
}

void recordBatch(const Experiment& experiment, const std::vector<Variant>& variants, const RunVisitor& visit,
                 const BatchOptions& options) {
  const auto alone = [&](std::size_t place) {
    const Experiment varied = withVariant(experiment, variants[place]);
    Trace trace;
    const RunOutcome outcome = recordAlone(varied, options, trace);
    visit(place, varied, outcome, trace);
  };
  // A visit may take longer than its run, so no thread is left idle for the sake of full lanes.
  const unsigned threads = threadCount(options.threads);
  const std::size_t size =
      std::min(recordedLanes(experiment, options), (variants.size() + threads - 1) / threads);
  if (size <= 1) {
    forEachInParallel(variants.size(), threads, alone);
    return;
  }
  const Clock clock = Clock::of(experiment);
  Groups groups(variants.size(), size);
  groups.share(threads, [&] {
    BatchSamples recorded(experiment, clock);
    LaneRunner lanes(experiment, options, &recorded);
    const auto take = [&](std::size_t place, const Scorer& scorer, std::size_t lane) {
      Warnings ignored;
      visit(place, withVariant(experiment, variants[place]),
            {.engine = std::string(nameOf(EngineKind::SingleJoint)),
             .step = clock.step(),
             .simulatedSeconds = clock.timeOf(clock.last - clock.first),
             .scores = scorer.scores(ignored)},
            recorded.traceOf(lane));
    };
    while (const auto group = groups.next()) {
      const std::vector<std::size_t> left = lanes.run(variants, group->first, group->second, take);
      std::for_each(left.begin(), left.end(), alone);
    }
  });
}

}  // namespace twinbench
