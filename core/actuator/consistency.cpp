#include "core/actuator/consistency.h"

#include <fmt/core.h>

#include "core/actuator/parts/fluid_law.h"

namespace twinbench {
namespace {

constexpr double suggestedStepFactor = 0.6;  // Keeps a suggested step stable after rounding to one digit.

void require(bool condition, const char* fault) {
  if (!condition) {
    throw InputError(fault);
  }
}

void checkTiming(const ServoParts& parts) {
  constexpr double periodTolerance = 1e-6;  // Firmware periods; for rounding.
  if (const double periods = parts.drive.rate / parts.outerRate();
      std::abs(periods - std::round(periods)) > periodTolerance) {
    throw InputError(
        fmt::format("firmware.outer_rate is {:g} Hz, and must divide drive.rate, which is {:g} Hz",
                    parts.firmware.rate, parts.drive.rate));
  }
  const double maxLatency = maxLatencyPeriods / parts.drive.rate;
  for (const auto& [path, latency] : {std::pair{"sensor.latency", parts.sensor.latency},
                                      {"sensor.current_latency", parts.sensor.currentLatency}}) {
    if (latency > maxLatency * (1 + 1e-12)) {
      throw InputError(fmt::format("{} is {:g} s, and at this drive.rate the maximum is {:g} s", path,
                                   latency, maxLatency));
    }
  }
}

/// Throws unless h ≤ √(J/k) and h ≤ J/c, so that semi-implicit Euler follows the spring and the damper well.
void requireStableStep(const char* group, double stiffness, double damping, double inertia, double step) {
  const double maxStep = std::min(std::sqrt(inertia / stiffness), inertia / damping);
  if (step > maxStep) {
    throw InputError(
        fmt::format("{0}.stiffness and {0}.damping are too high for a step of {1:g} s. Set simulation.step "
                    "to {2:.1g} s or less, or "
                    "leave the stiffness out, for a rigid {0}",
                    group, step, suggestedStepFactor * maxStep));
  }
}

/// Throws unless h ≤ √(m/k), with k = β·A/dead_length: the fluid is stiffest where one chamber has only its
/// dead volume.
template <class Fluid>
void checkFluidStiffness(const CylinderParameters<Fluid>& kind, double mass, double step) {
  const double modulus = FluidLaw<Fluid, double>(kind.fluid).modulusAt(kind.fluid.supplyPressure);
  if (const double maxStep = std::sqrt(mass * kind.cylinder.deadLength / (modulus * kind.cylinder.areaA()));
      step > maxStep) {
    throw InputError(
        fmt::format("the cylinder's fluid is too stiff for a step of {:g} s with this mass. Set "
                    "simulation.step to {:.1g} s or less",
                    step, suggestedStepFactor * maxStep));
  }
}

}  // namespace

void checkActuator(const ActuatorParameters& actuator) {
  const ServoParts parts = partsOf(actuator);
  const bool hasVoltage = std::isfinite(parts.drive.busVoltage);
  const bool setsDuty = std::holds_alternative<DcServoParameters>(actuator);
  checkTiming(parts);
  require(parts.limit.positionMin <= parts.limit.positionMax && parts.limit.positionMin < unlimited &&
              parts.limit.positionMax > -unlimited,
          "limit.position_min must be below limit.position_max");
  require(!parts.isLoose() || parts.rotorInertia > 0,
          "backlash, a gear's stiffness or a compliant mount needs a motor.inertia above 0");
  require(!parts.mount.isOn() || parts.mount.inertia > 0, "mount.stiffness needs a mount.inertia above 0");
  require(
      !parts.firmware.controlsSpring() || std::isfinite(parts.gear.stiffness),
      "firmware.torque_kp, torque_ki and torque_kd control a series spring, and so need a gear.stiffness");
  require(hasVoltage || (!setsDuty && parts.supply.resistance == 0 && parts.drive.dutyResistance == 0),
          "a duty cycle, or a supply that sags, needs a drive.bus_voltage");
  require(parts.heat.deratingSpan == 0 ||
              (std::isfinite(parts.heat.limit) && (setsDuty || std::isfinite(parts.drive.currentLimit))),
          "heat.derating_span needs a heat.limit and a drive.current_limit");
  require(parts.iron.cogging == 0 || parts.iron.coggingPeriods > 0,
          "motor.cogging needs motor.cogging_periods");
  std::visit(
      [](const auto& kind) {
        if constexpr (requires { kind.cylinder; }) {
          require(kind.cylinder.rod < kind.cylinder.bore, "cylinder.rod must be less than cylinder.bore");
        }
      },
      actuator);
}

ActuatorParameters fittedToStep(ActuatorParameters actuator, double inertia, double step) {
  const ServoParts parts = partsOf(actuator);
  if (const auto* oil = std::get_if<HydraulicParameters>(&actuator)) {
    checkFluidStiffness(*oil, inertia, step);
  } else if (const auto* air = std::get_if<PneumaticParameters>(&actuator)) {
    checkFluidStiffness(*air, inertia, step);
  }
  if (!parts.isLoose()) {
    return actuator;
  }
  const double reduced = 1 / (1 / inertia + 1 / parts.shaftLoad().inertia);
  Gear gear = parts.gear;
  if (std::isinf(gear.stiffness)) {
    // With a damping ratio of a half, this stays stable until the inertia is a fifth of what it is at the
    // start.
    constexpr double radiansPerStep = 0.35;  // ω·h of the gear's resonance.
    const double frequency = radiansPerStep / step;
    gear.stiffness = reduced * frequency * frequency;
    gear.damping = reduced * frequency;
  }
  requireStableStep("gear", gear.stiffness, gear.damping, reduced, step);
  if (parts.mount.isOn()) {
    requireStableStep("mount", parts.mount.stiffness, parts.mount.damping, parts.mount.inertia, step);
  }
  std::visit(
      [&]<class Parameters>(Parameters& kind) {
        if constexpr (HasEffects<Parameters>) {
          kind.gear = gear;
        }
      },
      actuator);
  return actuator;
}

Warnings warningsAbout(const ActuatorParameters& actuator) {
  Warnings warnings;
  if (isBaseline(actuator)) {
    return warnings;
  }
  const ServoParts parts = partsOf(actuator);
  const bool setsDuty = std::holds_alternative<DcServoParameters>(actuator);
  // The sampled current loop has its pole near 1 − ωc·T. Latency adds to the half period that holding takes.
  const double maxBandwidth = 1 / (std::numbers::pi / parts.drive.rate + 4 * parts.sensor.currentLatency);
  if (hasMotor(actuator) && !setsDuty && parts.drive.currentBandwidth > maxBandwidth) {
    warnings.push_back(
        Finding::warning("unstable", "",
                         fmt::format("drive.current_bandwidth is {:g} Hz, but a current loop that runs at "
                                     "{:g} Hz is unstable above about "
                                     "{:.0f} Hz.",
                                     parts.drive.currentBandwidth, parts.drive.rate, maxBandwidth)));
  }
  const Control& control = parts.control;
  const bool cascade = isCascade(control.mode);
  if ((cascade && control.velocityKp == 0 && control.velocityKi == 0) ||
      (control.mode == ControlMode::Impedance && control.stiffness == 0 && control.damping == 0)) {
    const char* gains =
        cascade ? "control.velocity_kp and control.velocity_ki" : "control.stiffness and control.damping";
    warnings.push_back(
        Finding::warning("no-feedback", "",
                         fmt::format("{} are both zero, so this mode has no feedback.",
                                     setsDuty ? "control.duty_kp and control.duty_kd" : gains)));
  }
  if (parts.gear.damping > 0 && std::isinf(parts.gear.stiffness)) {
    warnings.push_back(
        Finding::warning("ignored-parameter", "", "gear.damping does nothing without a gear.stiffness."));
  }
  if (!parts.mount.isOn() && parts.mount.damping + parts.mount.inertia > 0) {
    warnings.push_back(
        Finding::warning("ignored-parameter", "", "the mount is rigid without a mount.stiffness."));
  }
  if (!parts.heat.isOn() &&
      parts.heat.windingCapacity + parts.heat.housingResistance + parts.heat.deratingSpan > 0) {
    warnings.push_back(
        Finding::warning("ignored-parameter", "", "nothing heats up without a heat.winding_resistance."));
  }
  return warnings;
}

}  // namespace twinbench
