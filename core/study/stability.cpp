#include "core/study/stability.h"

#include <fmt/core.h>

#include <complex>

#include "core/simulation/simulation.h"

namespace twinbench {
namespace {

using Complex = std::complex<double>;

constexpr double pi = std::numbers::pi;
constexpr double slowestGrowth =
    0.05;  // 1/s. The contour passes this far to the right of the poles on the axis.

/// The loop's gain, cut at the demanded torque.
class OpenLoop {
 public:
  OpenLoop(const ActuatorParameters& actuator, double inertia, double viscous)
      : parts_(partsOf(actuator)),
        period_(1 / parts_.outerRate()),
        gains_(parts_.control, period_),
        load_(inertia),
        viscous_(viscous + parts_.friction.viscous),
        lag_(torqueLagOf(actuator)),
        seesTruth_(isBaseline(actuator)),
        hasCurrentLoop_(pmsmOf(actuator) != nullptr || std::holds_alternative<DcParameters>(actuator)) {
    if (const auto* servo = std::get_if<DcServoParameters>(&actuator)) {
      viscous_ += std::pow(servo->torqueConstant(), 2) / servo->motor.resistance;
    }
  }

  [[nodiscard]] double nyquistFrequency() const { return pi / period_; }

  [[nodiscard]] Complex at(double frequency) const {
    // Sampling warps the frequency that the mechanism shows.
    const Complex s(slowestGrowth, 2 / period_ * std::sin(frequency * period_ / 2));
    const auto delay = [&](double time) { return std::polar(1.0, -frequency * time); };
    const auto [motor, output] = mechanics(s);
    const Firmware& firmware = parts_.firmware;
    const Complex speedGain = gains_.velocityKp + gains_.integralPerTick / period_ / s;
    const double integral = parts_.control.mode == ControlMode::Impedance ? firmware.integral : 0.0;
    const Complex onPosition = speedGain * gains_.positionKp + gains_.stiffness + integral / s;
    // What a torque that is held over a period of n physics steps does to the sampled position.
    const double steps = std::max(period_ / 1e-4, 1.0);
    const Complex hold = (steps + 1 + (steps - 1) * delay(period_)) / (2 * steps);
    const Complex derivative = s * delay(period_ / 2) * (seesTruth_ ? 1.0 / hold : estimator(delay(period_)));
    const Complex onTorque = firmware.torqueKp + firmware.torqueKi / s;
    Complex gain = (1.0 + onTorque) *
                   (onPosition * (firmware.positionEncoder == PositionEncoder::Motor ? motor : output) +
                    (speedGain + gains_.damping) * derivative *
                        (firmware.velocityEncoder == VelocityEncoder::Motor ? motor : output));
    if (firmware.controlsSpring()) {
      gain += (onTorque + firmware.torqueKd * derivative) * parts_.gear.stiffness * (motor - output);
    }
    return gain * hold * delay(parts_.sensor.latency) * torqueResponse(frequency, s);
  }

 private:
  /// A current loop is sampled too, and closes the share ωc·T of its error in each period.
  [[nodiscard]] Complex torqueResponse(double frequency, Complex s) const {
    if (!hasCurrentLoop_) {
      return 1.0 / (1.0 + lag_ * s);
    }
    const double period = 1 / parts_.drive.rate;
    const double share = std::min(period / lag_, 1.0);
    return share * std::polar(1.0, -frequency * (period + std::min(period, 1e-4)) / 2) /
           (1.0 - (1 - share) * std::polar(1.0, -frequency * period));
  }

  /// The positions of the rotor and of the joint, per unit of the motor's torque.
  [[nodiscard]] std::pair<Complex, Complex> mechanics(Complex s) const {
    const Complex rotor = (parts_.shaftLoad().inertia * s + viscous_) * s;
    const Complex load = load_ * s * s;
    const Complex following = std::isinf(parts_.gear.stiffness)
                                  ? 1.0
                                  : 1.0 / (1.0 + load / (parts_.gear.stiffness + parts_.gear.damping * s));
    return {1.0 / (rotor + load * following), following / (rotor + load * following)};
  }

  /// What follows the first difference. `back` is one period's delay.
  [[nodiscard]] Complex estimator(Complex back) const {
    const double alpha = -std::expm1(-2 * pi * parts_.control.velocityFilter * period_);
    const Complex filter = alpha / (1.0 - (1 - alpha) * back);
    if (parts_.firmware.estimator == Estimator::Difference) {
      return filter;
    }
    return filter * (parts_.firmware.estimator == Estimator::Observer ? filter : (1.0 + back) / 2.0);
  }

  ServoParts parts_;
  double period_;
  MotionLoop<double> gains_;
  double load_;
  double viscous_;
  double lag_;
  bool seesTruth_;
  bool hasCurrentLoop_;
};

}  // namespace

bool isUnstable(const ActuatorParameters& actuator, double inertia, double viscous) {
  if (isCylinder(actuator)) {
    return false;
  }
  const OpenLoop loop(actuator, inertia, viscous);
  // Each pair of growing poles turns 1 + L once clockwise about zero. Steps shrink where it turns fast.
  constexpr double widest = 0.2;
  double frequency = slowestGrowth / 10;
  double stride = widest;
  Complex last = 1.0 + loop.at(frequency);
  double turned = std::arg(last);
  for (int steps = 0; frequency < loop.nyquistFrequency() && steps < 20'000; ++steps) {
    const double next = std::min(frequency * (1 + stride), loop.nyquistFrequency());
    const Complex value = 1.0 + loop.at(next);
    const double turn = std::arg(value / last);
    if ((std::abs(turn) > 0.5 || std::abs(std::abs(value / last) - 1) > 0.5) && stride > 1e-7) {
      stride /= 4;
      continue;
    }
    turned += turn;
    frequency = next;
    last = value;
    stride = std::min(2 * stride, widest);
  }
  return !(turned > -pi / 2);
}

Warnings stabilityWarnings(const Experiment& experiment) {
  const std::size_t count = experiment.joints.size();
  Plant plant = makePlant(experiment, experiment.longestStep);
  const std::vector<double> free = plant.apparentInertias();
  std::vector<double> held(count * count);
  std::vector<double> forces(count);
  plant.rigidBodyTerms(held, forces);
  Warnings warnings;
  for (std::size_t i = 0; i < count; ++i) {
    const JointSetup& joint = experiment.joints[i];
    const ActuatorParameters actuator = actuatorOf(joint);
    const ShaftLoad own = shaftLoadOf(actuator);
    const Motion motion = experiment.mechanism->joint(joint.name).motion;
    for (const double inertia : {held[i * count + i], free[i]}) {
      if (isUnstable(actuator, inertia - own.inertia, plant.termsOf(i).viscous - own.friction.viscous)) {
        warnings.push_back(
            fmt::format("{}: these gains are unstable with an inertia of {} and this firmware's delays. "
                        "Unless friction hides it, the "
                        "joint will oscillate.",
                        joint.name, formatQuantity(inertia, unit::load.on(motion), 3)));
        break;
      }
    }
  }
  return warnings;
}

}  // namespace twinbench
