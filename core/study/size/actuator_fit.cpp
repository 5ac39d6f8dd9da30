#include "core/study/size/actuator_fit.h"

#include <algorithm>

#include "core/actuator/capability.h"

namespace twinbench {
namespace {

constexpr double minSaturationHeadroom = 1e-3;  // Keeps the loss finite at and beyond saturation.

/// P = R·i²/(1 − (i/saturationCurrent)²) with i = τ/Kt, in W, at the temperature at which the motor's
/// constants are stated.
std::vector<double> windingLossesOf(const ActuatorParameters& actuator, const std::vector<double>& torques) {
  const EquivalentMotor motor = *equivalentMotorOf(actuator);
  const ServoParts parts = partsOf(actuator);
  const double resistance =
      motor.resistance - parts.drive.dutyResistance * (motor.hasPhases() ? threePhasePowerFactor : 1.0);
  std::vector<double> losses;
  losses.reserve(torques.size());
  for (const double torque : torques) {
    const double current = torque / motor.torqueConstant;  // If the iron did not saturate.
    const double headroom =
        std::max(1 - std::pow(current / parts.iron.saturationCurrent, 2), minSaturationHeadroom);
    losses.push_back(resistance * current * current / headroom);
  }
  return losses;
}

void judgeHeat(const ActuatorParameters& actuator, const JointCycle& cycle,
               const std::vector<double>& torques, ActuatorFit& fit) {
  const Heat heat = partsOf(actuator).heat;
  if (heat.isOn() && hasMotor(actuator) && std::isfinite(heat.limit)) {
    fit.repeated = repeatCycle(heat, cycle.time, windingLossesOf(actuator, torques),
                               std::vector(torques.size(), heat.reference));
    fit.thermalMargin = (heat.limit - std::min(fit.repeated->peak, runawayTemperature)) /
                        std::max(heat.limit - heat.ambient, 1.0);
  } else if (const double rating = continuousTorqueOf(actuator); std::isfinite(rating)) {
    fit.thermalMargin = 1 - fit.rmsTorque / rating;
  }
}

}  // namespace

std::optional<double> ActuatorFit::minMargin() const {
  const double smallest = std::min(
      {torqueMargin.value_or(unlimited), speedMargin.value_or(unlimited), thermalMargin.value_or(unlimited)});
  return smallest < unlimited ? std::optional(smallest) : std::nullopt;
}

std::string ActuatorFit::bottleneck() const {
  if (minMargin() == torqueMargin) {
    return "torque";
  }
  return minMargin() == speedMargin ? "speed" : "heat";
}

ActuatorFit fitOf(const ActuatorParameters& actuator, const JointCycle& cycle) {
  const std::vector<double> torques = motorTorquesOf(actuator, cycle);
  ActuatorFit fit;
  double squares = 0.0;
  double peakSpeed = 0.0;
  const TorqueEnvelope envelope(actuator);
  for (std::size_t i = 0; i < torques.size(); ++i) {
    const double speed = cycle.velocity[i];
    if (envelope.isLimited()) {
      fit.torqueMargin = std::min(fit.torqueMargin.value_or(unlimited), envelope.margin(speed, torques[i]));
    }
    peakSpeed = std::max(peakSpeed, std::abs(speed));
    fit.peakTorque = std::max(fit.peakTorque, std::abs(torques[i]));
    squares += torques[i] * torques[i];
  }
  fit.rmsTorque = std::sqrt(squares / static_cast<double>(torques.size()));
  if (const double top = std::min(topSpeedOf(actuator), partsOf(actuator).limit.speed); std::isfinite(top)) {
    fit.speedMargin = 1 - peakSpeed / top;
  }
  judgeHeat(actuator, cycle, torques, fit);
  return fit;
}

std::optional<double> gearRatioOf(const ParameterSet& set) {
  const ActuatorParameters actuator = makeActuator(set.kind, set.values);
  return hasMotor(actuator) || set.values.contains("gear.ratio") ? std::optional(partsOf(actuator).gear.ratio)
                                                                 : std::nullopt;
}

ParameterSet withGearRatio(ParameterSet set, double ratio) {
  const double factor = ratio / *gearRatioOf(set);
  for (const auto& [path, power] : {std::pair{"friction.coulomb", 1},
                                    {"friction.breakaway", 1},
                                    {"friction.viscous", 2},
                                    {"friction.stribeck_speed", -1},
                                    {"limit.torque", 1},
                                    {"control.torque_limit", 1},
                                    {"limit.speed", -1}}) {
    if (const auto found = set.values.find(path); found != set.values.end()) {
      found->second *= std::pow(factor, power);
    }
  }
  set.values["gear.ratio"] = ratio;
  return set;
}

}  // namespace twinbench
