#include "core/actuator/actuator.h"

#include <algorithm>
#include <cmath>

#include "core/actuator/consistency.h"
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
  static const std::vector<Kind> all = [] {
    std::vector<Kind> listed = listKinds(ActuatorParameters());
    listed.pop_back();
    return listed;
  }();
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

template <class... Kinds>
bool isAnyOf(const ActuatorParameters& actuator) {
  return (std::holds_alternative<Kinds>(actuator) || ...);
}

bool enablesAnEffect(const Kind& kind, const ParameterValues& values) {
  return std::any_of(kind.parameters.begin(), kind.parameters.end(), [&](const ParameterInfo& info) {
    const auto found = info.is(Effect) ? values.find(info.path) : values.end();
    return found != values.end() && found->second != info.defaultValue;
  });
}

}  // namespace

std::vector<std::string> actuatorKinds() {
  return namesOf(kinds());
}

const std::vector<ParameterInfo>& parametersOf(std::string_view kind) {
  return findKind(kind).parameters;
}

ActuatorParameters makeActuator(std::string_view kind, const ParameterValues& values) {
  const Kind& found = findKind(kind);
  const ActuatorParameters actuator = found.make(values);
  checkActuator(actuator);
  return enablesAnEffect(found, values) ? withEffects(actuator) : actuator;
}

ActuatorParameters withEffects(const ActuatorParameters& actuator) {
  const auto* plain = std::get_if<PmsmParameters>(&actuator);
  return plain != nullptr ? DetailedPmsmParameters{*plain} : actuator;
}

bool hasEffects(const ActuatorParameters& actuator) {
  return std::visit([]<class Parameters>(const Parameters& /*kind*/) { return HasEffects<Parameters>; },
                    actuator);
}

const PmsmParameters* pmsmOf(const ActuatorParameters& actuator) {
  const PmsmParameters* detailed = std::get_if<DetailedPmsmParameters>(&actuator);
  return detailed != nullptr ? detailed : std::get_if<PmsmParameters>(&actuator);
}

ServoParts partsOf(const ActuatorParameters& actuator) {
  return std::visit([](const auto& parameters) { return parameters.parts(); }, actuator);
}

bool isBaseline(const ActuatorParameters& actuator) {
  return isAnyOf<IdealPdParameters, DcmotorParameters>(actuator);
}

bool isCylinder(const ActuatorParameters& actuator) {
  return isAnyOf<HydraulicParameters, PneumaticParameters>(actuator);
}

bool has(const ActuatorParameters& actuator, Feature feature) {
  switch (feature) {
    case Feature::Integrator:
      return !isBaseline(actuator);
    case Feature::Phases:
      return pmsmOf(actuator) != nullptr;
    case Feature::Brushes:
      return hasMotor(actuator) && pmsmOf(actuator) == nullptr;
    case Feature::Drivetrain:
      return hasEffects(actuator);
    case Feature::Mount:
      return partsOf(actuator).mount.isOn();
    case Feature::Meter:
      return hasEffects(actuator) && hasMotor(actuator);
    case Feature::Sag:
      return partsOf(actuator).supply.resistance > 0;
    case Feature::Heat:
      return partsOf(actuator).heat.isOn();
    case Feature::Fluid:
      return isCylinder(actuator);
    default:
      return true;
  }
}

std::optional<EquivalentMotor> equivalentMotorOf(const ActuatorParameters& actuator) {
  return std::visit(
      []<class Parameters>(const Parameters& kind) -> std::optional<EquivalentMotor> {
        if constexpr (std::is_base_of_v<PmsmParameters, Parameters>) {  // Three phases make 1.5·v·i.
          return EquivalentMotor{
              kind.torqueConstant(), 1.5 * (kind.motor.resistance + kind.drive.dutyResistance),
              1.5 * kind.motor.inductanceQ, 1.5 * kind.drive.busVoltage / std::numbers::sqrt3};
        } else if constexpr (Parameters::hasMotor) {
          return EquivalentMotor{kind.torqueConstant(), kind.motor.resistance + kind.drive.dutyResistance,
                                 kind.motor.inductance, kind.drive.busVoltage};
        }
        return std::nullopt;
      },
      actuator);
}

double torqueLagOf(const ActuatorParameters& actuator) {
  const std::optional<EquivalentMotor> motor = equivalentMotorOf(actuator);
  if (isAnyOf<DcServoParameters, DcmotorParameters>(actuator)) {
    return motor->inductance / motor->resistance;
  }
  return motor ? 1 / (2 * std::numbers::pi * partsOf(actuator).drive.currentBandwidth) : 0.0;
}

ControlMode modeOf(const ActuatorParameters& actuator) {
  return std::visit([](const auto& parameters) { return parameters.control.mode; }, actuator);
}

double firmwareRateOf(const ActuatorParameters& actuator) {
  return std::visit([](const auto& parameters) { return parameters.drive.rate; }, actuator);
}

ShaftLoad shaftLoadOf(const ActuatorParameters& actuator) {
  return partsOf(actuator).shaftLoad();
}

bool hasMotor(const ActuatorParameters& actuator) {
  return std::visit([](const auto& parameters) { return parameters.hasMotor; }, actuator);
}

double encoderStepOf(const ActuatorParameters& actuator) {
  const ServoParts parts = partsOf(actuator);
  const Sensors& sensor = parts.sensor;
  return std::max(sensor.outputStep > 0 ? sensor.outputStep : encoderResolution(sensor.outputBits),
                  encoderResolution(sensor.motorBits) / parts.gear.ratio);
}

}  // namespace twinbench
