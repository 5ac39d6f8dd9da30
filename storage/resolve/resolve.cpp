#include "storage/resolve/resolve.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/actuator/actuator.h"
#include "core/analysis/log_start.h"
#include "core/base/text.h"
#include "core/load/gravity_load.h"
#include "core/loop/stability.h"
#include "core/mechanism/body_parameters.h"
#include "core/metrics/tolerances.h"
#include "core/simulation/channels.h"
#include "core/simulation/clock.h"
#include "core/simulation/setup.h"
#include "storage/resolve/resolve_actuators.h"
#include "storage/resolve/resolve_checks.h"
#include "storage/resolve/resolve_recording.h"
#include "storage/resolve/resolve_robot.h"
#include "storage/resolve/set_bodies.h"

namespace twinbench {
namespace {

Series within(const Series& series, const TimeWindow& window) {
  Series kept;
  for (std::size_t i = 0; i < series.size(); ++i) {
    if (window.contains(series.time[i])) {
      kept.append(series.time[i], series.value[i]);
    }
  }
  kept.time.shrink_to_fit();
  kept.value.shrink_to_fit();
  return kept;
}

double startOf(const ExperimentSpec& spec) {
  if (!spec.simulation.startAtWindow) {
    return 0.0;
  }
  double start = unlimited;
  for (const JointSpec& joint : spec.joints) {
    if (joint.measured && joint.measured->window) {
      start = std::min(start, joint.measured->window->from);
    }
  }
  if (std::isinf(start)) {
    throw InputError("simulation.start_at_window = true: needs a joint whose `measured` has a `window`");
  }
  return start;
}

/// At time zero a joint is at rest at its first measured position. At a window it takes the measured state.
void setInitialState(const JointSpec& joint, const ChosenSignals& measured, double start, bool atWindow,
                     JointSetup& setup) {
  const Series position = measured.channels[Quantity::Position].withoutMissing();
  const Series velocity = measured.channels[Quantity::Velocity].withoutMissing();
  const auto at = [](const Series& series, double time) {
    return series.empty() ? 0.0 : interpolate(series.time, series.value, time);
  };
  setup.initialPosition = joint.initialPosition.value_or(position.empty() ? setup.initialPosition
                                                                          : startingValueOf(position, start));
  setup.initialVelocity = joint.initialVelocity.value_or(0.0);
  if (!atWindow || (position.empty() && (joint.initialPosition || joint.homePosition))) {
    return;
  }
  if (position.size() < 2) {
    throw InputError("simulation.start_at_window = true: needs a measured position, or an initial_position");
  }
  setup.initialPosition = startingValueOf(position, start);
  // With no measured velocity, a central difference over one sampling period each way.
  const double period =
      (position.time.back() - position.time.front()) / static_cast<double>(position.size() - 1);
  const double from = std::max(start - period, position.time.front());
  const double to = std::min(start + period, position.time.back());
  const double slope = to > from ? (at(position, to) - at(position, from)) / (to - from) : 0.0;
  setup.initialVelocity = velocity.empty() ? slope : at(velocity, start);
}

/// So that a shelved one is read once, and not for each joint.
std::vector<std::shared_ptr<const Recording>> borrowRecordings(const ExperimentBundle& bundle) {
  std::vector<std::shared_ptr<const Recording>> held;
  std::ranges::transform(recordingUsesIn(bundle.spec), std::back_inserter(held),
                         [&](const RecordingUse* use) { return bundle.recordings.at(use->file)->borrow(); });
  return held;
}

/// Builds an Experiment in two passes, because generated references need the duration that recordings decide.
class Resolver {
 public:
  explicit Resolver(const ExperimentBundle& bundle) : bundle_(bundle), simulation_(bundle.spec.simulation) {}

  Experiment resolve() {
    const ExperimentSpec& spec = bundle_.spec;
    experiment_ = {.name = spec.name,
                   .mechanism = bundle_.model->mechanism,
                   .bodyValues = spec.bodyValues,
                   .start = startOf(spec),
                   .maxTimeStep = simulation_.step,
                   .recordRate = simulation_.recordRate,
                   .channels = simulation_.channels,
                   .seed = simulation_.seed,
                   .windows = spec.windows,
                   .warnings = bundle_.model->warnings,
                   .fittings = fittingsOf(bundle_),
                   .tolerances = spec.tolerances,
                   .accepted = spec.accepted};
    addUnique(experiment_.warnings, bundle_.notes);
    addJoints();
    addBodyValuesOfSets(bundle_, experiment_.bodyValues, experiment_.warnings);
    referenceEnd_ = std::max(referenceEnd_, resolveProgram(bundle_, experiment_));
    experiment_.end = simulation_.duration.value_or(measuredEnd_.value_or(referenceEnd_));
    checkDuration();
    for (std::size_t i = 0; i < spec.joints.size(); ++i) {
      if (const auto* generated = std::get_if<GeneratedReference>(&spec.joints[i].reference);
          generated != nullptr && spec.joints[i].hasOwnReference()) {
        locateErrors("joint " + spec.joints[i].name,
                     [&] { sampleReference(withSamples(*generated, i), experiment_.joints[i]); });
      }
      checkOverrides(spec.joints[i], experiment_.joints[i], experiment_.warnings);
      checkScale(experiment_.joints[i], bundle_.motionOf(spec.joints[i]), experiment_.warnings);
    }
    resolveInputs(bundle_, experiment_);
    for (const std::string& channel : simulation_.channels) {
      locateErrors("simulation.channels", [&] { checkChannelName(experiment_, channel); });
    }
    for (const Tolerance& tolerance : spec.tolerances) {
      locateErrors("tolerance on " + tolerance.metric, [&] { return unitOf(tolerance, experiment_); });
    }
    static_cast<void>(Clock::of(experiment_));
    checkBodyValues(simulatedMechanismOf(experiment_).model(), experiment_.bodyValues);
    checkTable(experiment_);
    addUnique(experiment_.warnings, gravityWarnings(experiment_));
    addUnique(experiment_.warnings, rangeWarnings(experiment_));
    addUnique(experiment_.warnings, modelNotes(experiment_));
    shortenLongStep(experiment_);
    checkActuators(experiment_);
    addUnique(experiment_.warnings, stabilityWarnings(experiment_));
    addUnique(experiment_.warnings, setUpWarnings(experiment_));
    experiment_.startsAtRest = startsAtRest();
    experiment_.isSteered = simulation_.isSteered;
    acceptErrors(experiment_.warnings, experiment_.accepted);
    return std::move(experiment_);
  }

  /// The first pass alone, which gives all that was recorded.
  std::vector<JointSetup> joints() {
    experiment_ = {.mechanism = bundle_.model->mechanism,
                   .start = startOf(bundle_.spec),
                   .fittings = fittingsOf(bundle_)};
    addJoints();
    return std::move(experiment_.joints);
  }

 private:
  void addJoints() {
    for (const JointSpec& joint : bundle_.spec.joints) {
      locateErrors("joint " + joint.name, [&] { addJoint(joint); });
    }
  }

  static Quantity commanded(const JointSetup& setup) {
    return commandedQuantity(modeOf(makeActuator(setup.actuatorKind, setup.parameters)));
  }

  void addJoint(const JointSpec& joint) {
    JointSetup& setup = experiment_.joints.emplace_back(JointSetup{.name = joint.name,
                                                                   .actuatorKind = bundle_.setOf(joint).kind,
                                                                   .parameters = bundle_.valuesOf(joint)});
    locateErrors(joint.actuator, [&] { return makeActuator(setup.actuatorKind, setup.parameters); });
    if (const auto* recorded = std::get_if<RecordingUse>(&joint.reference)) {
      locateErrors("reference", [&] { addRecordedReference(*recorded, bundle_.motionOf(joint), setup); });
    } else {
      const auto& profile = std::get<GeneratedReference>(joint.reference).profile;
      referenceEnd_ =
          std::max(referenceEnd_, std::visit([](const auto& each) { return each.duration(); }, profile));
    }
    ChosenSignals measured;
    if (joint.measured) {
      measured = locateErrors(
          "measured", [&] { return addMeasurement(*joint.measured, bundle_.motionOf(joint), setup); });
    }
    setup.initialPosition = homePositionOf(bundle_, joint, setup.reference);
    setInitialState(joint, measured, experiment_.start, simulation_.startAtWindow, setup);
    if (const auto* recorded = std::get_if<RecordingUse>(&joint.reference)) {
      completeReference(recorded->file, setup, experiment_.warnings);
    }
  }

  void addRecordedReference(const RecordingUse& use, Motion motion, JointSetup& setup) {
    const ChosenSignals signals = readSignals(bundle_, use, motion, experiment_.warnings);
    setup.reference.series.values = signals.channels.values;
    setup.reference.enable = signals.enable;
    takeSentGains(use.file, signals, setup, experiment_.warnings);
    referenceEnd_ = std::max(referenceEnd_, signals.end);
  }

  ChosenSignals addMeasurement(const RecordingUse& use, Motion motion, JointSetup& setup) {
    ChosenSignals signals = readSignals(bundle_, use, motion, experiment_.warnings);
    TimeWindow scored = use.window.value_or(TimeWindow{});
    scored.from = std::max(scored.from, experiment_.start);
    setup.measured = {.recording = use.file,
                      .synthetic = bundle_.isSynthetic(use),
                      .shift = use.clock.shift,
                      .atLoadCell = use.atLoadCell,
                      .tolerance = use.tolerance,
                      .window = scored};
    if (use.atLoadCell && !experiment_.mechanism->loadCellOf(setup.name)) {
      throw InputError(fmt::format("load_cell: the model has no force or torque sensor named {}.{}",
                                   setup.name, loadCellChannel));
    }
    for (const ChannelId id : use.chosen()) {
      setup.measured.series[id] = within(signals.channels[id], scored);
      if (const ActuatorParameters actuator = actuatorOf(setup); !has(partsOf(actuator), id.info().needs)) {
        const std::string channel = channelName(setup.name, nameOf(id));
        const std::string text =
            fmt::format("{} is not scored, since an actuator of kind {} has no such channel as it is set up.",
                        channel, setup.actuatorKind);
        experiment_.warnings.push_back(isBaseline(actuator)
                                           ? Finding::note("channel-lacking", channel, text)
                                           : Finding::warning("channel-lacking", channel, text));
        setup.measured.series.others.erase(id);
        continue;
      }
      if (setup.measured.series[id].empty()) {
        throw InputError(
            fmt::format("{} covers {:g} to {:g} s, and has no sample from {:g} to {:g} s; check `window` "
                        "and `shift`",
                        use.file, use.clock.shift, signals.end, scored.from, scored.to));
      }
    }
    measuredEnd_ = std::max(measuredEnd_.value_or(0.0), signals.end);
    return signals;
  }

  [[nodiscard]] bool startsAtRest() const {
    const bool moves = simulation_.startAtWindow ||
                       std::any_of(experiment_.joints.begin(), experiment_.joints.end(),
                                   [](const JointSetup& joint) { return joint.initialVelocity != 0; });
    if (moves && simulation_.startAtRest == true) {
      throw InputError(
          "simulation.start_at_rest = true: goes with neither an initial_velocity nor start_at_window");
    }
    return simulation_.startAtRest.value_or(experiment_.task && !moves);
  }

  void checkDuration() const {
    if (experiment_.end > maxRunDuration) {
      throw InputError(
          fmt::format("the run would last {:g} s, and the maximum is {:g} s. If a recording's time is not in "
                      "seconds, say so: "
                      "time = {{ channel = \"time\", unit = \"ms\" }}",
                      experiment_.end, maxRunDuration));
    }
    if (experiment_.end <= experiment_.start) {
      throw InputError(
          fmt::format("the run would start at {:g} s and end at {:g} s; give a later simulation.duration",
                      experiment_.start, experiment_.end));
    }
  }

  /// Reads what its recorded segments play.
  GeneratedReference withSamples(GeneratedReference generated, std::size_t joint) {
    if (auto* segments = std::get_if<Segments>(&generated.profile)) {
      readRecordedSegments(*segments, generated.recordings, bundle_, commanded(experiment_.joints[joint]),
                           bundle_.motionOf(bundle_.spec.joints[joint]), experiment_.warnings);
    }
    return generated;
  }

  void sampleReference(const GeneratedReference& generated, JointSetup& setup) const {
    const Quantity quantity = commanded(setup);
    if (generated.quantity && generated.quantity != quantity) {
      throw InputError(
          fmt::format("control.mode follows a {}, but the reference's values have the unit of a {}",
                      nameOf(quantity), nameOf(*generated.quantity)));
    }
    setup.reference = std::visit(
        [&](const auto& profile) {
          return sampleProfile(profile, quantity, simulation_.referenceRate, experiment_.end);
        },
        generated.profile);
  }

  const ExperimentBundle& bundle_;
  const SimulationSpec& simulation_;
  Experiment experiment_;
  std::optional<double> measuredEnd_;
  double referenceEnd_ = 0.0;
};

}  // namespace

Experiment resolve(const ExperimentBundle& bundle) {
  const auto held = borrowRecordings(bundle);
  return Resolver(bundle).resolve();
}

Experiment resolveShelved(const ExperimentBundle& bundle) {
  Experiment experiment = resolve(bundle);
  const auto isRecorded = [](const JointSpec& joint) {
    return std::holds_alternative<RecordingUse>(joint.reference);
  };
  if (std::ranges::none_of(bundle.recordings, [](const auto& entry) { return entry.second->isShelved(); }) ||
      !std::ranges::all_of(bundle.spec.joints, isRecorded)) {
    return experiment;
  }
  experiment = withoutSignals(std::move(experiment));
  experiment.shelvedJoints = [&bundle] {
    const auto held = borrowRecordings(bundle);
    return Resolver(bundle).joints();
  };
  return experiment;
}

}  // namespace twinbench
