#include "core/actuator/actuator.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "core/base/text.h"

namespace twinbench {
namespace {

struct Kind {
  std::string_view name;
  std::vector<ParameterInfo> parameters;
  ActuatorParameters (*make)(const ParameterValues&);
};

template <class... Parameters>
std::vector<Kind> listKinds(const std::variant<Parameters...>& /*list*/) {
  return {Kind{Parameters::kind, describeFields<Parameters>(), [](const ParameterValues& values) {
                 return ActuatorParameters(fillFields<Parameters>(values));
               }}...};
}

const std::vector<Kind>& kinds() {
  static const std::vector<Kind> all = listKinds(ActuatorParameters());
  return all;
}

const Kind& findKind(std::string_view name) {
  for (const Kind& kind : kinds()) {
    if (kind.name == name) {
      return kind;
    }
  }
  throw InputError("must be one of " + join(actuatorKinds()));
}

IdealPdParameters counterpartOf(const IdealPdParameters& ideal) {
  return ideal;
}

IdealPdParameters counterpartOf(const PmsmParameters& twin) {
  const Control& control = twin.control;
  const bool impedance = control.mode == ControlMode::Impedance;
  return {.control = {.mode = control.mode,
                      .stiffness = impedance ? control.stiffness : control.positionKp * control.velocityKp,
                      .damping = impedance ? control.damping : control.velocityKp,
                      .torqueLimit = twin.torqueConstant() * twin.drive.currentLimit}};
}

}  // namespace

std::vector<std::string> actuatorKinds() {
  return namesOf(kinds());
}

const std::vector<ParameterInfo>& parametersOf(std::string_view kind) {
  return findKind(kind).parameters;
}

ActuatorParameters makeActuator(std::string_view kind, const ParameterValues& values) {
  return findKind(kind).make(values);
}

ControlMode modeOf(const ActuatorParameters& actuator) {
  return std::visit([](const auto& parameters) { return parameters.control.mode; }, actuator);
}

double firmwareRateOf(const ActuatorParameters& actuator) {
  return std::visit([](const auto& parameters) { return parameters.drive.rate; }, actuator);
}

ShaftLoad shaftLoadOf(const ActuatorParameters& actuator) {
  return std::visit([](const auto& parameters) { return parameters.shaftLoad(); }, actuator);
}

bool hasMotor(const ActuatorParameters& actuator) {
  return std::visit([](const auto& parameters) { return parameters.hasMotor; }, actuator);
}

double stallTorqueOf(const ActuatorParameters& actuator) {
  const auto* twin = std::get_if<PmsmParameters>(&actuator);
  if (twin == nullptr) {
    return std::get<IdealPdParameters>(actuator).control.torqueLimit;
  }
  return twin->torqueConstant() *
         std::min(twin->drive.currentLimit,
                  twin->drive.busVoltage / std::numbers::sqrt3 / twin->motor.resistance);
}

double dampingRatioOf(const ActuatorParameters& actuator, double inertia, double viscous) {
  PdControl control =
      std::visit([](const auto& parameters) { return counterpartOf(parameters).control; }, actuator);
  const auto* twin = std::get_if<PmsmParameters>(&actuator);
  if (commandedQuantity(control.mode) != Quantity::Position || control.stiffness == 0) {
    return 0.0;
  }
  if (twin != nullptr && control.mode == ControlMode::Position) {
    // In J·s³ + kv·s² + (kv·kp + ki)·s + ki·kp, the last term eats damping, and all of it at Routh's limit.
    control.stiffness += twin->control.velocityKi;
    control.damping -= inertia * twin->control.velocityKi * twin->control.positionKp / control.stiffness;
  }
  return (control.damping + viscous) / (2 * std::sqrt(control.stiffness * inertia));
}

double encoderStepOf(const ActuatorParameters& actuator) {
  const auto* twin = std::get_if<PmsmParameters>(&actuator);
  return twin == nullptr ? 0.0
                         : std::max(Encoder<double>(twin->sensor.outputBits).resolution,
                                    Encoder<double>(twin->sensor.motorBits).resolution / twin->gear.ratio);
}

Warnings doubtsAbout(const ActuatorParameters& actuator) {
  Warnings doubts;
  const auto* twin = std::get_if<PmsmParameters>(&actuator);
  if (twin == nullptr) {
    return doubts;
  }
  // The sampled current loop has its pole near 1 − ωc·T.
  const double highestBandwidth = twin->drive.rate / std::numbers::pi;
  if (twin->drive.currentBandwidth > highestBandwidth) {
    doubts.push_back(fmt::format(
        "drive.current_bandwidth is {:g} Hz, but a current loop that runs at {:g} Hz is unstable above about "
        "{:.0f} Hz.",
        twin->drive.currentBandwidth, twin->drive.rate, highestBandwidth));
  }
  const Control& control = twin->control;
  const bool cascade = control.mode == ControlMode::Position || control.mode == ControlMode::Velocity;
  if ((cascade && control.velocityKp == 0 && control.velocityKi == 0) ||
      (control.mode == ControlMode::Impedance && control.stiffness == 0 && control.damping == 0)) {
    doubts.push_back(fmt::format(
        "{} are both zero, so this mode has no feedback.",
        cascade ? "control.velocity_kp and control.velocity_ki" : "control.stiffness and control.damping"));
  }
  return doubts;
}

ParameterSet idealCounterpart(const ActuatorParameters& actuator) {
  const IdealPdParameters ideal =
      std::visit([](const auto& parameters) { return counterpartOf(parameters); }, actuator);
  ParameterSet set{.name = "Ideal PD, same gains", .kind = std::string(IdealPdParameters::kind)};
  forEachField(ideal, [&](const std::string& path, const FieldInfo& /*info*/, auto value) {
    set.values[path] = static_cast<double>(value);
    set.sources[path] = {Origin::Assumed, "derived from the twin's gains and limits"};
  });
  return set;
}

}  // namespace twinbench
