#include "core/simulation/batch.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <map>
#include <thread>

#include "core/engine/vector_engines.h"
#include "core/mechanism/body_parameters.h"
#include "core/simulation/simulation.h"

namespace twinbench {
namespace {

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

/// Runs variants of a single-joint experiment side by side. It belongs to one thread.
class LaneRunner {
 public:
  LaneRunner(const Experiment& experiment, const BatchOptions& options)
      : experiment_(experiment),
        joint_(experiment.joints.front()),
        clock_(Clock::of(experiment)),
        options_(options),
        rig_{.mechanism = experiment.mechanism,
             .bodyValues = experiment.bodyValues,
             .joints = {{joint_.name, joint_.actuatorKind, joint_.parameters, joint_.initialPosition,
                         joint_.initialVelocity}},
             .fittings = experiment.fittings},
        rate_(firmwareRateOf(makeActuator(joint_.actuatorKind, joint_.parameters))) {}

  void run(std::span<const Variant> variants, std::span<BatchResult> results) {
    std::map<std::size_t, std::pair<std::vector<JointLane>, std::vector<std::size_t>>> byKernel;
    for (std::size_t place = 0; place < variants.size(); ++place) {
      if (const std::optional<JointLane> lane = laneFor(variants[place])) {
        auto& [lanes, places] = byKernel[lane->drive.actuator().index()];
        lanes.reserve(variants.size());
        lanes.push_back(*lane);
        places.push_back(place);
      } else {
        results[place] = runAlone(experiment_, variants[place], options_);
      }
    }
    for (auto& entry : byKernel) {
      auto& [lanes, places] = entry.second;
      const std::vector<std::optional<BatchResult>> scored = score(lanes);
      for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
        results[places[lane]] =
            scored[lane] ? *scored[lane] : runAlone(experiment_, variants[places[lane]], options_);
      }
    }
  }

 private:
  /// Nothing if the variant needs a clock of its own, or is not valid.
  std::optional<JointLane> laneFor(const Variant& variant) {
    try {
      const Experiment rig = withVariant(rig_, variant);
      const ActuatorParameters actuator = actuatorOf(joint_, rig.joints.front().parameters);
      if (firmwareRateOf(actuator) != rate_) {
        return std::nullopt;
      }
      // Setting a plant up takes as long as some thousand ticks, so one is kept for as long as it fits.
      const ShaftLoad load = engineLoadOf(actuator);
      if (!plant_ || load.inertia != plantInertia_ || rig.bodyValues != plantBodies_) {
        plant_ = makeRunPlant(rig, clock_.step());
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

  /// Nothing for a lane that dropped out.
  std::vector<std::optional<BatchResult>> score(std::vector<JointLane>& lanes) const {
    std::vector<Telemetry<double>> samples(lanes.size());
    std::vector<Scorer> scorers;
    scorers.reserve(lanes.size());
    for (const Telemetry<double>& sample : samples) {
      scorers.emplace_back(experiment_, clock_, std::span(&sample, 1));
    }
    const std::unique_ptr<LaneGroup> group = simulate(lanes, samples, scorers);

    std::vector<std::optional<BatchResult>> results(lanes.size());
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
      if (Warnings ignored; !group->hasDroppedOut(lane)) {
        results[lane] = {.scores = scorers[lane].scores(ignored),
                         .errors = options_.keepsErrors ? scorers[lane].errors() : std::vector<double>()};
      }
    }
    return results;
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
    for (std::int64_t tick = clock_.first; tick <= clock_.last;) {
      std::int64_t stop = std::min(clock_.last, scorers.front().nextTick());
      for (std::size_t i = 0; i < streams.size(); ++i) {
        commands[i] = streams[i].at(tick);
        stop = std::min(stop, streams[i].nextChange() - 1);
      }
      if (const std::int64_t count = stop + 1 - tick; tick > clock_.first) {
        commands.size() == 1 ? group->advance(commands.front(), tick - clock_.first, count)
                             : group->advanceEach(commands, tick - clock_.first, count);
      }
      if (stop == scorers.front().nextTick()) {
        group->report(commands.front(), samples);
        for (std::size_t lane = 1; lane < commands.size(); ++lane) {
          reportJoint(commands[lane], {samples[lane].position, samples[lane].velocity}, samples[lane]);
        }
        std::for_each(scorers.begin(), scorers.end(), [](Scorer& scorer) { scorer.observe(); });
      }
      tick = stop + 1;
    }
    return group;
  }

  const Experiment& experiment_;
  const JointSetup& joint_;
  Clock clock_;
  BatchOptions options_;
  Experiment rig_;  ///< Without its signals, so that it is cheap to copy.
  double rate_;
  std::optional<Plant> plant_;
  double plantInertia_ = 0.0;
  double apparentInertia_ = 0.0;
  ParameterValues plantBodies_;
};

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
  const bool inLanes = chooseEngine(experiment, EngineKind::Auto).kind == EngineKind::SingleJoint;
  const std::size_t groupSize = inLanes ? vectorEngines(options.vectorPath).lanesPerGroup : 1;
  std::vector<BatchResult> results(variants.size());
  std::atomic<std::size_t> next = 0;

  const auto work = [&] {
    LaneRunner lanes(experiment, options);
    for (std::size_t first = 0; (first = next.fetch_add(groupSize)) < variants.size();) {
      if (const std::size_t count = std::min(groupSize, variants.size() - first); inLanes) {
        lanes.run(std::span(variants).subspan(first, count), std::span(results).subspan(first, count));
      } else {
        results[first] = runAlone(experiment, variants[first], options);
      }
    }
  };
  const unsigned threads = options.threads > 0 ? options.threads : std::thread::hardware_concurrency();
  std::vector<std::future<void>> helpers;
  while (helpers.size() + 1 < threads && (helpers.size() + 1) * groupSize < variants.size()) {
    helpers.push_back(std::async(std::launch::async, work));
  }
  work();
  std::for_each(helpers.begin(), helpers.end(), [](std::future<void>& helper) { helper.get(); });
  return results;
}

}  // namespace twinbench
