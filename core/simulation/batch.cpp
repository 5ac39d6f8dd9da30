#include "core/simulation/batch.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>

#include "core/engine/vector_engines.h"
#include "core/mechanism/body_parameters.h"
#include "core/simulation/runner.h"
#include "core/simulation/simulation.h"

namespace twinbench {
namespace {

BatchResult runAlone(const Experiment& experiment, const Variant& variant, VectorPath path) {
  try {
    Experiment varied = withVariant(experiment, variant);
    varied.recordRate = 1 / (varied.end - varied.start);
    RunOutcome outcome = runExperiment(varied, {.vectorPath = path});
    return {std::move(outcome.failure), std::move(outcome.scores)};
  } catch (const InputError& error) {
    return {error.what()};
  }
}

/// Runs variants of a single-joint experiment side by side. It belongs to one thread.
class LaneRunner {
 public:
  LaneRunner(const Experiment& experiment, VectorPath path)
      : experiment_(experiment),
        joint_(experiment.joints.front()),
        clock_(Clock::of(experiment)),
        path_(path),
        rig_{.mechanism = experiment.mechanism,
             .bodyValues = experiment.bodyValues,
             .joints = {{joint_.name, joint_.actuatorKind, joint_.parameters, joint_.initialPosition,
                         joint_.initialVelocity}},
             .fittings = experiment.fittings},
        rate_(firmwareRateOf(makeActuator(joint_.actuatorKind, joint_.parameters))) {}

  void run(std::span<const Variant> variants, std::span<BatchResult> results) {
    std::vector<JointLane> lanes;
    std::vector<std::size_t> places;
    for (std::size_t place = 0; place < variants.size(); ++place) {
      if (const std::optional<JointLane> lane = laneFor(variants[place])) {
        lanes.push_back(*lane);
        places.push_back(place);
      } else {
        results[place] = runAlone(experiment_, variants[place], path_);
      }
    }
    const std::vector<std::optional<BatchResult>> scored = lanes.empty() ? decltype(scored)() : score(lanes);
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
      results[places[lane]] =
          scored[lane] ? *scored[lane] : runAlone(experiment_, variants[places[lane]], path_);
    }
  }

 private:
  /// Nothing if the variant needs a clock of its own, or is not valid.
  std::optional<JointLane> laneFor(const Variant& variant) {
    try {
      const Experiment rig = withVariant(rig_, variant);
      const ActuatorParameters actuator = makeActuator(joint_.actuatorKind, rig.joints.front().parameters);
      if (firmwareRateOf(actuator) != rate_) {
        return std::nullopt;
      }
      // Setting a plant up takes as long as some thousand ticks, so one is kept for as long as it fits.
      const ShaftLoad load = shaftLoadOf(actuator);
      if (!plant_ || load.inertia != plantInertia_ || rig.bodyValues != plantBodies_) {
        plant_ = makePlant(rig, clock_.step());
        plantInertia_ = load.inertia;
        plantBodies_ = rig.bodyValues;
      }
      plant_->setFriction(0, load.friction.coulomb, load.friction.viscous);
      const JointState<double> start{joint_.initialPosition, joint_.initialVelocity};
      return JointLane{{actuator, start, clock_.step()}, LoneJointTerms::of(*plant_), start};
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
        results[lane] = {.scores = scorers[lane].scores(ignored)};
      }
    }
    return results;
  }

  std::unique_ptr<LaneGroup> simulate(std::vector<JointLane>& lanes, std::span<Telemetry<double>> samples,
                                      std::span<Scorer> scorers) const {
    const FlushToZero flush;
    CommandStream commands(joint_.reference, clock_, lanes.front().drive.ticksPerPeriod());
    for (JointLane& lane : lanes) {
      lane.drive.seed(experiment_.seed, 0);
      lane.drive.command = commands.at(clock_.first);
      lane.drive.control(0, lane.start);
    }
    std::unique_ptr<LaneGroup> group = vectorEngines(path_).makeLanes(lanes);
    for (std::int64_t tick = clock_.first; tick <= clock_.last;) {
      const Command<double>& command = commands.at(tick);
      const std::int64_t stop =
          std::min({clock_.last, scorers.front().nextTick(), commands.nextChange() - 1});
      if (tick > clock_.first) {
        group->advance(command, tick - clock_.first, stop + 1 - tick);
      }
      if (stop == scorers.front().nextTick()) {
        group->report(command, samples);
        std::for_each(scorers.begin(), scorers.end(), [](Scorer& scorer) { scorer.observe(); });
      }
      tick = stop + 1;
    }
    return group;
  }

  const Experiment& experiment_;
  const JointSetup& joint_;
  Clock clock_;
  VectorPath path_;
  Experiment rig_;  ///< Without its signals, so that it is cheap to copy.
  double rate_;
  std::optional<Plant> plant_;
  double plantInertia_ = 0.0;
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
    LaneRunner lanes(experiment, options.vectorPath);
    for (std::size_t first = 0; (first = next.fetch_add(groupSize)) < variants.size();) {
      if (const std::size_t count = std::min(groupSize, variants.size() - first); inLanes) {
        lanes.run(std::span(variants).subspan(first, count), std::span(results).subspan(first, count));
      } else {
        results[first] = runAlone(experiment, variants[first], options.vectorPath);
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
