#pragma once

#include "core/actuator/parts/encoder.h"
#include "core/actuator/servo/sensor_model.h"
#include "core/actuator/servo/timing.h"

namespace twinbench {

/// α = 1 − exp(−2π·corner·T), for a low-pass filter that is sampled every T.
inline double smoothingOf(double corner, double period) {
  return -std::expm1(-2 * std::numbers::pi * corner * period);
}

/// The speed from the differences d of an encoder's readings:
///
///     ω̂ ← ω̂ + α·((d + lead·(d − the d before))/T − ω̂)
/// It is late by T·(1/2 − lead + (1 − α)/α).
struct SpeedEstimate {
  double smoothing = 1.0;  ///< α
  double lead = 0.0;
  bool observes = false;  ///< A tracking observer runs in its place, which has the filter's lag twice.

  /// An averaged loop gets an estimate that is as late as the real one.
  static SpeedEstimate of(const ServoParts& parts, const Timing& timing) {
    const double period = 1 / parts.outerRate();
    const SpeedEstimate real{smoothingOf(parts.control.velocityFilter, period),
                             parts.firmware.estimator == Estimator::TwoStep ? -0.5 : 0.0,
                             parts.firmware.estimator == Estimator::Observer};
    if (!timing.averagesOuterLoop) {
      return real;
    }
    const double filterLag = (real.observes ? 2 : 1) * (1 - real.smoothing) / real.smoothing;
    const double excess = (0.5 - real.lead + filterLag) * period / timing.step - 0.5;
    return {1 / (1 + std::max(excess, 0.0)), std::max(-excess, 0.0)};
  }
};

/// The two encoders, and what the firmware makes of them. All of its results are at the output.
template <class T>
class Feedback {
 public:
  /// What changes only when the outer loops run.
  struct Estimate {
    JointState<T> sensed;
    T previous;  ///< The velocity encoder's reading one outer period ago.
    T earlier;   ///< The velocity encoder's reading two outer periods ago.
    T tracked;   ///< The observer's position.
  };

  struct Readings {
    T motor;
    T output;
  };

  struct State {
    typename SensorModel<T>::State motorSensor;
    typename SensorModel<T>::State outputSensor;
  };

  Feedback(const ServoParts& parts, const Timing& timing)
      : Feedback(parts, timing, SpeedEstimate::of(parts, timing)) {}

  /// `start` and `startEstimate` agree with the joint's motion so far.
  [[nodiscard]] State start(JointState<T> joint) const {
    const T step = joint.velocity * period_;
    return {{.past = SensorModel<T>::leadingTo(ratio_ * joint.position, ratio_ * step)},
            {.past = SensorModel<T>::leadingTo(joint.position, step)}};
  }

  [[nodiscard]] Estimate startEstimate(JointState<T> joint) const {
    const auto readBefore = [&](double outerPeriods) {
      const T position =
          joint.position - joint.velocity * (period_ * motorSensor_.periods + T(outerPeriods) * outerPeriod_);
      return Readings{motorEncoder_.read(ratio_ * position + motorSensor_.offset) * perRatio_,
                      outputEncoder_.read(position + outputSensor_.offset)};
    };
    const T previous = forSpeed(readBefore(1));
    return {{forPosition(readBefore(0)), joint.velocity}, previous, forSpeed(readBefore(2)), previous};
  }

  /// In every firmware period. Both positions are at the output, and relative to the housing.
  [[nodiscard]] Readings read(State& state, T rotor, T joint, Stages on) const {
    T motor = ratio_ * rotor;
    if (on[Stage::EncoderErrors]) {
      motor = motorSensor_.read(state.motorSensor, motor, on);
      joint = outputSensor_.read(state.outputSensor, joint, on);
    }
    if (on[Stage::EncoderCounts]) {
      motor = motorEncoder_.read(motor);
      joint = outputEncoder_.read(joint);
    }
    return {motor * perRatio_, joint};
  }

  /// In every outer period. The observer is an alpha-beta filter with a double pole at the filter's corner.
  /// With r = θ − (θ̂ + T·ω̂):  ω̂ ← ω̂ + α²·r/T,  θ̂ ← θ − (1 − α)²·r.
  void update(Estimate& state, Readings readings, JointState<T> truth, Stages on) const {
    JointState<T> sensed{readings.output, state.sensed.velocity};
    T now = readings.motor;
    if (on[Stage::EncoderChoice]) {
      sensed.position = forPosition(readings);
      now = forSpeed(readings);
    }
    T travel = now - state.previous;
    if (on[Stage::OtherEstimator]) {
      const T innovation = now - (state.tracked + outerPeriod_ * sensed.velocity);
      travel = select(isOn(observes_), outerPeriod_ * sensed.velocity + smoothing_ * innovation,
                      travel + lead_ * (travel - (state.previous - state.earlier)));
      state.tracked = now - retention_ * retention_ * innovation;
      state.earlier = state.previous;
    }
    state.previous = now;
    sensed.velocity = retention_ * sensed.velocity + smoothingPerPeriod_ * travel;
    state.sensed = sensed;
    if (on[Stage::TrueState]) {
      state.sensed = selectEach<T>(isOn(seesTrueState_), truth, sensed);
    }
  }

 private:
  Feedback(const ServoParts& parts, const Timing& timing, const SpeedEstimate& estimate)
      : ratio_(parts.gear.ratio),
        perRatio_(1 / parts.gear.ratio),
        retention_(1 - estimate.smoothing),
        smoothingPerPeriod_(estimate.smoothing / timing.outerPeriod),
        motorEncoder_(parts.sensor.motorBits),
        outputEncoder_(parts.sensor.outputBits, parts.sensor.outputStep),
        motorSensor_(parts.sensor.latency / timing.period, parts.sensor.motorOffset, parts.sensor.motorNoise),
        outputSensor_(parts.sensor.latency / timing.period, parts.sensor.outputOffset,
                      parts.sensor.outputNoise),
        smoothing_(estimate.smoothing),
        lead_(estimate.lead),
        period_(timing.period),
        outerPeriod_(timing.outerPeriod),
        positionFromMotor_(flagOf(parts.firmware.positionEncoder == PositionEncoder::Motor)),
        speedFromOutput_(flagOf(parts.firmware.velocityEncoder == VelocityEncoder::Output)),
        observes_(flagOf(estimate.observes)),
        seesTrueState_(flagOf(parts.control.seesTrueState)) {}

  [[nodiscard]] T forPosition(Readings readings) const {
    return select(isOn(positionFromMotor_), readings.motor, readings.output);
  }
  [[nodiscard]] T forSpeed(Readings readings) const {
    return select(isOn(speedFromOutput_), readings.output, readings.motor);
  }

  T ratio_;
  T perRatio_;
  T retention_;  ///< 1 − α
  T smoothingPerPeriod_;
  Encoder<T> motorEncoder_;
  Encoder<T> outputEncoder_;
  SensorModel<T> motorSensor_;
  SensorModel<T> outputSensor_;
  T smoothing_;
  T lead_;
  T period_;
  T outerPeriod_;
  T positionFromMotor_;
  T speedFromOutput_;
  T observes_;
  T seesTrueState_;
};

}  // namespace twinbench
