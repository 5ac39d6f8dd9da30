#include "core/loop/open_loop.h"

namespace twinbench {
namespace {

using Complex = OpenLoop::Complex;

constexpr double assumedPhysicsStep = 1e-4;  // s: an experiment's default.

// The adaptive frequency steps of the Nyquist curve. The values are heuristics.
constexpr double maxStride = 0.2;  // As a fraction of the frequency.
constexpr double minStride = 1e-7;
constexpr double maxPhaseChange = 0.5;      // rad, in one step.
constexpr double maxMagnitudeChange = 0.5;  // Relative, in one step.
constexpr int maxCurveSteps = 20'000;

using std::numbers::pi;

bool changesFast(Complex from, Complex to) {
  const Complex ratio = to / from;
  return std::abs(std::arg(ratio)) > maxPhaseChange || std::abs(std::abs(ratio) - 1) > maxMagnitudeChange;
}

}  // namespace

OpenLoop::OpenLoop(const ActuatorParameters& actuator, const LinearLoad& load, double growth)
    : parts_(partsOf(actuator)),
      period_(1 / parts_.outerRate()),
      gains_(parts_.control, period_),
      load_(load.inertia),
      viscous_(load.viscous + parts_.friction.viscous),
      stiffness_(load.stiffness),
      growth_(growth),
      lag_(torqueLagOf(actuator)),
      hasIdealSensing_(isBaseline(actuator)),
      hasCurrentLoop_(pmsmOf(actuator) != nullptr || std::holds_alternative<DcParameters>(actuator)),
      followsSpeed_(modeOf(actuator) == ControlMode::Velocity) {
  if (const auto* servo = std::get_if<DcServoParameters>(&actuator)) {
    viscous_ += std::pow(servo->torqueConstant(), 2) / servo->motor.resistance;
  }
}

Complex OpenLoop::closedAt(double frequency) const {
  const Paths paths = pathsAt(frequency);
  return paths.forward / (1.0 + paths.loop);
}

std::vector<OpenLoop::Point> OpenLoop::curve() const {
  double stride = maxStride;
  std::vector<Point> points{{growth_ / 10, at(growth_ / 10)}};
  for (int steps = 0; points.back().frequency < nyquistFrequency() && steps < maxCurveSteps; ++steps) {
    const Point last = points.back();
    const double next = std::min(last.frequency * (1 + stride), nyquistFrequency());
    const Complex gain = at(next);
    if ((changesFast(last.gain, gain) || changesFast(1.0 + last.gain, 1.0 + gain)) && stride > minStride) {
      stride /= 4;
      continue;
    }
    points.push_back({next, gain});
    stride = std::min(2 * stride, maxStride);
  }
  return points;
}

OpenLoop::Paths OpenLoop::pathsAt(double frequency) const {
  // Sampling warps the frequency that the mechanism shows.
  const Complex s(growth_, 2 / period_ * std::sin(frequency * period_ / 2));
  const auto delay = [&](double time) { return std::polar(1.0, -frequency * time); };
  const auto [motor, output] = mechanics(s);
  const Firmware& firmware = parts_.firmware;
  const Complex speedGain = gains_.velocityKp + gains_.integralPerTick / period_ / s;
  const double integral = parts_.control.mode == ControlMode::Impedance ? firmware.integral : 0.0;
  const Complex onPosition = speedGain * gains_.positionKp + gains_.stiffness + integral / s;
  // What a torque that is held over a period of n physics steps does to the sampled position.
  const double steps = std::max(period_ / assumedPhysicsStep, 1.0);
  const Complex hold = (steps + 1 + (steps - 1) * delay(period_)) / (2 * steps);
  const Complex derivative =
      s * delay(period_ / 2) * (hasIdealSensing_ ? 1.0 / hold : estimator(delay(period_)));
  const Complex onTorque = firmware.torqueKp + firmware.torqueKi / s;
  Complex gain =
      (1.0 + onTorque) * (onPosition * (firmware.positionEncoder == PositionEncoder::Motor ? motor : output) +
                          (speedGain + gains_.damping) * derivative *
                              (firmware.velocityEncoder == VelocityEncoder::Motor ? motor : output));
  if (firmware.controlsSpring()) {
    gain += (onTorque + firmware.torqueKd * derivative) * parts_.gear.stiffness * (motor - output);
  }
  const Complex onReference = followsSpeed_ ? (speedGain + gains_.damping) * s : onPosition;
  const Complex drive = hold * torqueResponse(frequency, s);
  return {gain * drive * delay(parts_.sensor.latency), (1.0 + onTorque) * onReference * drive * output};
}

/// A current loop is sampled too, and closes the fraction ωc·T of its error in each period.
Complex OpenLoop::torqueResponse(double frequency, Complex s) const {
  if (!hasCurrentLoop_) {
    return 1.0 / (1.0 + lag_ * s);
  }
  const double period = 1 / parts_.drive.rate;
  const double fraction = std::min(period / lag_, 1.0);
  return fraction * std::polar(1.0, -frequency * (period + std::min(period, assumedPhysicsStep)) / 2) /
         (1.0 - (1 - fraction) * std::polar(1.0, -frequency * period));
}

/// The positions of the rotor and of the joint, per unit of the motor's torque.
std::pair<Complex, Complex> OpenLoop::mechanics(Complex s) const {
  const Complex rotor = (parts_.shaftLoad().inertia * s + viscous_) * s;
  const Complex load = load_ * s * s + stiffness_;
  const Complex following = std::isinf(parts_.gear.stiffness)
                                ? 1.0
                                : 1.0 / (1.0 + load / (parts_.gear.stiffness + parts_.gear.damping * s));
  return {1.0 / (rotor + load * following), following / (rotor + load * following)};
}

/// The velocity estimator's filter, after its first difference. `unitDelay` is z⁻¹.
Complex OpenLoop::estimator(Complex unitDelay) const {
  const double alpha = -std::expm1(-2 * pi * parts_.control.velocityFilter * period_);
  const Complex filter = alpha / (1.0 - (1 - alpha) * unitDelay);
  if (parts_.firmware.estimator == Estimator::Difference) {
    return filter;
  }
  return filter * (parts_.firmware.estimator == Estimator::Observer ? filter : (1.0 + unitDelay) / 2.0);
}

bool OpenLoop::isUnstable(const std::vector<Point>& curve) const {
  // Z = P − (the turn of 1 + L)/π over this half of the contour. A load that topples has one growing pole,
  // and so a negative compliance where the contour leaves the real axis.
  const double growingPoles = mechanics(growth_).second.real() < 0 ? 1 : 0;
  double turned = std::remainder(std::arg(1.0 + curve.front().gain), pi);
  for (std::size_t i = 1; i < curve.size(); ++i) {
    turned += std::arg((1.0 + curve[i].gain) / (1.0 + curve[i - 1].gain));
  }
  return !(growingPoles - turned / pi < 0.5);
}

}  // namespace twinbench
