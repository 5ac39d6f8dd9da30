#include "core/loop/open_loop.h"

#include "core/actuator/servo/feedback.h"

namespace twinbench {
namespace {

using Complex = OpenLoop::Complex;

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
      law_(linearised(parts_.control.law)),
      load_(load.inertia),
      viscous_(load.viscous + parts_.friction.viscous + parts_.source.damping),
      stiffness_(load.stiffness),
      growth_(growth) {}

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
  const auto gainOn = [&](double LinearGains::*signal) {
    return law_.proportional.*signal + law_.integral.*signal / s;
  };
  // What a torque that is held over a period of n physics steps does to the sampled position.
  const double steps = std::max(period_ / maxShortStep, 1.0);
  const Complex hold = (steps + 1 + (steps - 1) * delay(period_)) / (2 * steps);
  const Complex derivative =
      s * delay(period_ / 2) * (parts_.control.seesTrueState ? 1.0 / hold : estimator(delay(period_)));
  const SpringLaw<Complex> spring{firmware.torqueKp, firmware.torqueKi, firmware.torqueKd};
  const Complex onTorque = spring.proportional(1.0, 0.0) + spring.integrand(1.0) / s;
  Complex gain =
      (1.0 + onTorque) * (gainOn(&LinearGains::position) *
                              (firmware.positionEncoder == PositionEncoder::Motor ? motor : output) +
                          gainOn(&LinearGains::velocity) * derivative *
                              (firmware.velocityEncoder == VelocityEncoder::Motor ? motor : output));
  if (firmware.controlsSpring()) {
    gain += (onTorque - spring.proportional(0.0, derivative)) * parts_.gear.stiffness * (motor - output);
  }
  const Complex onReference = parts_.control.mode == ControlMode::Velocity
                                  ? gainOn(&LinearGains::referenceVelocity) * s
                                  : gainOn(&LinearGains::position);
  const Complex drive = hold * torqueResponse(frequency, s);
  return {gain * drive * delay(parts_.sensor.latency), (1.0 + onTorque) * onReference * drive * output};
}

/// A current loop is sampled too, and closes the fraction ωc·T of its error in each period.
Complex OpenLoop::torqueResponse(double frequency, Complex s) const {
  if (!parts_.source.hasCurrentLoop) {
    return 1.0 / (1.0 + parts_.source.lag * s);
  }
  const double period = 1 / parts_.drive.rate;
  const double fraction = std::min(period / parts_.source.lag, 1.0);
  return fraction * std::polar(1.0, -frequency * (period + std::min(period, maxShortStep)) / 2) /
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
  const double alpha = smoothingOf(parts_.control.velocityFilter, period_);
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
