#include "storage/resolve/resolve_checks.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/actuator/actuator.h"
#include "core/actuator/capability.h"
#include "core/analysis/coverage.h"
#include "core/analysis/scale_check.h"
#include "core/base/text.h"

namespace twinbench {
namespace {

void dropMissing(const std::string& file, const std::string& joint, std::string_view what, Series& series,
                 Warnings& warnings) {
  const std::size_t all = series.size();
  const double coverage =
      all > 0 ? coverageOf(series, {.from = series.time.front(), .to = series.time.back()}) : 1;
  series = series.withoutMissing();
  if (series.size() == all) {
    return;  // A log that is written only when a command changes has gaps too, and lacks nothing.
  }
  const std::string text = fmt::format("{}: {} of the {} {} commands in {} are missing", joint,
                                       all - series.size(), all, what, file);
  if (series.empty()) {
    warnings.push_back(Finding::error("no-reference", joint, text + '.'));
  } else if (coverage < 1) {
    warnings.push_back(Finding::warning(
        "commands-missing", joint,
        fmt::format(
            "{}. For {:.3g} % of the time the one before is held, which the real drive may not have done.",
            text, 100 * (1 - coverage))));
  } else {
    warnings.push_back(Finding::note("commands-held", joint, text + ", and the one before is held."));
  }
}

/// Forward differences: v[i] = (q[i+1] − q[i]) / (t[i+1] − t[i]), and 0 at the last sample.
Series velocitiesOf(const Series& positions) {
  Series velocities{positions.time, std::vector<double>(positions.size())};
  for (std::size_t i = 0; i + 1 < positions.size(); ++i) {
    const double interval = positions.time[i + 1] - positions.time[i];
    velocities.value[i] = interval > 0 ? (positions.value[i + 1] - positions.value[i]) / interval : 0.0;
  }
  return velocities;
}

/// Integrates with a zero-order hold: q[i] = q[i−1] + v[i−1]·(t[i] − t[i−1]), from q[0] = `start`.
Series positionsOf(const Series& velocities, double start) {
  Series positions{velocities.time, std::vector<double>(velocities.size(), start)};
  for (std::size_t i = 1; i < velocities.size(); ++i) {
    positions.value[i] =
        positions.value[i - 1] + velocities.value[i - 1] * (velocities.time[i] - velocities.time[i - 1]);
  }
  return positions;
}

/// Whether the drive would act on the quantity that its mode follows.
bool actsOnCommand(const JointSetup& joint, const ActuatorParameters& actuator) {
  const FirmwareModel control = partsOf(actuator).control;
  const std::vector<double>& enable = joint.reference.enable.value;
  const bool isOff =
      !enable.empty() && std::all_of(enable.begin(), enable.end(), [](double on) { return on == 0; });
  const bool hasNoStiffness = commandedQuantity(control.mode) == Quantity::Position &&
                              control.law.stiffness + control.law.velocityKp + control.law.velocityKi == 0;
  return !isOff && !hasNoStiffness;
}

/// Whether the measured velocity is the slope of the measured position.
void checkSlope(const JointSetup& joint, Motion motion, double gearRatio, Warnings& warnings) {
  constexpr double maxFactor = 3;  // Heuristic. A filter may take much of a fast motion's speed.
  const PerQuantity<Series>& measured = joint.measured.series;
  const std::optional<double> factor =
      scaleToSlope(measured[Quantity::Position], measured[Quantity::Velocity]);
  if (!factor || (*factor<maxFactor&& * factor> 1 / maxFactor)) {
    return;
  }
  constexpr std::string_view slope = "the slope of the measured position";
  const std::string cause = explainScale(*factor, Quantity::Velocity, motion, gearRatio, slope);
  warnings.push_back(Finding::error(
      "wrong-scale", joint.name,
      fmt::format("{}: {}. Or else the position or the time has the wrong unit.", joint.name,
                  cause.empty()
                      ? fmt::format("the measured velocity is about {:.3g} times {} (undone by scale {:.3g})",
                                    *factor, slope, 1 / *factor)
                      : cause)));
}

/// Whether the actuator could give the measured torque and speed. A load or an impact may exceed either for a
/// while, but not by so much for a tenth of the time.
void checkReach(const JointSetup& joint, const ActuatorParameters& actuator, Motion motion,
                Warnings& warnings) {
  constexpr double maxFactor = 5;  // Heuristic.
  constexpr std::ptrdiff_t timeDivisor = 10;
  for (const auto& [quantity, reach] : {std::pair{Quantity::Velocity, topSpeedOf(actuator)},
                                        {Quantity::Torque, TorqueEnvelope(actuator).ceiling()}}) {
    const std::vector<double>& values = joint.measured.series[quantity].value;
    const double limit = maxFactor * reach;
    const auto beyond = std::ranges::count_if(values, [&](double value) { return std::abs(value) > limit; });
    if (reach > 0 && timeDivisor * beyond > std::ssize(values) &&
        (quantity != Quantity::Torque || !joint.measured.atLoadCell)) {
      const std::string_view unit = unitOf(quantity).on(motion);
      warnings.push_back(Finding::error(
          "implausible-unit", joint.name,
          fmt::format(
              "{}: the measured {} is often above {}, and the actuator reaches {}. If the channel is not "
              "in {}, give its `unit`.",
              joint.name, nameOf(quantity), formatQuantity(limit, unit, 3), formatQuantity(reach, unit, 3),
              displayUnit(unit))));
    }
  }
}

}  // namespace

void completeReference(const std::string& file, JointSetup& joint, Warnings& warnings) {
  PerQuantity<Series>& series = joint.reference.series;
  const ActuatorParameters actuator = makeActuator(joint.actuatorKind, joint.parameters);
  const Quantity needed = commandedQuantity(modeOf(actuator));
  const bool isNamed = !series[needed].empty();
  for (const Quantity quantity : quantities) {
    dropMissing(file, joint.name, nameOf(quantity), series[quantity], warnings);
  }
  dropMissing(file, joint.name, "enable", joint.reference.enable, warnings);
  if (isNamed || !actsOnCommand(joint, actuator)) {
    return;
  }
  const std::string lack =
      fmt::format("{0}: the control mode follows a {1}, but the reference has no {1} channel", joint.name,
                  nameOf(needed));
  const Quantity other = needed == Quantity::Position ? Quantity::Velocity : Quantity::Position;
  if (needed == Quantity::Torque || series[other].empty()) {
    warnings.push_back(Finding::error("no-reference", joint.name,
                                      lack + ". Name one, or set the control.mode that the drive had."));
    return;
  }
  series[needed] = needed == Quantity::Position ? positionsOf(series[other], joint.initialPosition)
                                                : velocitiesOf(series[other]);
  warnings.push_back(Finding::note("reference-derived", joint.name,
                                   fmt::format("{}, so it is worked out from the {}.", lack, nameOf(other))));
}

void checkScale(const JointSetup& joint, Motion motion, Warnings& warnings) {
  const long turns =
      turnsBetween(joint.reference.series[Quantity::Position], joint.measured.series[Quantity::Position]);
  if (turns != 0 && motion == Motion::Rotary) {
    warnings.push_back(Finding::error(
        "wrong-scale", joint.name,
        fmt::format("{}: the measured position stays {} whole turns from the commanded one (undone by offset "
                    "\"{} rev\").",
                    joint.name, turns, -turns)));
    return;
  }
  const auto ratio = joint.parameters.find("gear.ratio");
  const double gearRatio = ratio == joint.parameters.end() ? 1.0 : ratio->second;
  const ActuatorParameters actuator = makeActuator(joint.actuatorKind, joint.parameters);
  const Quantity followed = commandedQuantity(modeOf(actuator));
  const std::size_t known = warnings.size();
  for (const Quantity quantity : quantities) {
    const auto factor = scaleBetween(joint.reference.series[quantity], joint.measured.series[quantity]);
    const std::string cause = factor ? explainScale(*factor, quantity, motion, gearRatio) : "";
    // A torque that is only fed forward may well be any fraction of the whole.
    if (const std::string text = fmt::format("{}: {}.", joint.name, cause); !cause.empty()) {
      warnings.push_back(quantity == Quantity::Torque && followed != quantity
                             ? Finding::warning("doubtful-scale", joint.name, text)
                             : Finding::error("wrong-scale", joint.name, text));
    }
  }
  // One wrong unit would show in each check.
  if (warnings.size() == known) {
    checkSlope(joint, motion, gearRatio, warnings);
  }
  if (warnings.size() == known) {
    checkReach(joint, actuator, motion, warnings);
  }
}

void checkOverrides(const JointSpec& spec, const JointSetup& joint, Warnings& warnings) {
  const std::vector<ParameterInfo>& known = parametersOf(joint.actuatorKind);
  const ParameterInfo& modes = *findParameter(known, "control.mode");
  const auto chosen = joint.parameters.find(modes.path);
  const std::string mode =
      modes.format(chosen != joint.parameters.end() ? chosen->second : modes.defaultValue, Motion::Rotary);
  std::vector<std::string> ignored;
  for (const auto& [path, value] : spec.overrides) {
    if (const ParameterInfo* info = findParameter(known, path);
        info != nullptr && !info->isUsedInMode(mode) && value != info->defaultValue) {
      ignored.push_back(path);
    }
  }
  std::vector<std::string> used;
  for (const ParameterInfo& info : known) {
    if (!info.modes.empty() && info.isUsedInMode(mode) && info.path.starts_with("control.")) {
      used.push_back(info.path);
    }
  }
  if (!ignored.empty()) {
    warnings.push_back(Finding::warning(
        "ignored-parameter", joint.name,
        fmt::format("{}: {} mode does not use {}. {}", joint.name, mode, join(ignored),
                    used.empty() ? "It has no gains." : "Its gains are " + join(used) + '.')));
  }
}

}  // namespace twinbench
