#pragma once

#include <array>

#include "core/actuator/firmware/motion_loop.h"
#include "core/actuator/parts/encoder.h"
#include "core/actuator/parts/noise.h"
#include "core/actuator/servo/servo_parts.h"

namespace twinbench {

/// Gives a signal as it was some firmware periods ago, along a straight line between two samples.
template <class T>
struct DelayLine {
  static constexpr std::size_t length = maxLatencyPeriods + 1;
  using Samples = std::array<T, length>;  ///< The newest first.

  T periods;  ///< At most `length` − 1.

  /// As if the signal had been changing by `step` in each period, and will be at `next`.
  static Samples leadingTo(T next, T step) {
    Samples samples;
    for (std::size_t age = 0; age < length; ++age) {
      samples[age] = next - T(static_cast<double>(age + 1)) * step;
    }
    return samples;
  }

  [[nodiscard]] T pass(Samples& samples, T value) const {
    if (!inAnyLane(isOn(periods))) {
      return value;
    }
    T delayed(0.0);
    for (std::size_t age = length; age-- > 0;) {
      samples[age] = age > 0 ? samples[age - 1] : value;
      delayed =
          delayed + larger(T(1.0) - magnitude(periods - T(static_cast<double>(age))), T(0.0)) * samples[age];
    }
    return delayed;
  }
};

/// A reading of a signal: late, then offset, then noisy.
template <class T>
struct SensorModel {
  struct State {
    typename DelayLine<T>::Samples past;
    T generator;
  };

  DelayLine<T> line;
  T offset;
  T noise;

  SensorModel(double latencyInPeriods, double bias, double deviation)
      : line{T(latencyInPeriods)}, offset(bias), noise(deviation) {}

  [[nodiscard]] T read(State& state, T value) const {
    const T reading = line.pass(state.past, value) + offset;
    return inAnyLane(isOn(noise)) ? reading + noise * drawNoise(state.generator) : reading;
  }
};

/// The two encoders, and what the firmware makes of them. All of its results are at the output.
template <class T>
class Feedback {
 public:
  struct State {
    typename SensorModel<T>::State motorSensor;
    typename SensorModel<T>::State outputSensor;
    T motor;     ///< The motor encoder's latest reading.
    T output;    ///< The output encoder's latest reading.
    T previous;  ///< The velocity encoder's reading one outer period ago.
    T earlier;   ///< The velocity encoder's reading two outer periods ago.
    T tracked;   ///< The observer's position.
    JointState<T> sensed;
  };

  explicit Feedback(const ServoParts& parts)
      : motorSensor_(parts.sensor.latency * parts.drive.rate, parts.sensor.motorOffset,
                     parts.sensor.motorNoise),
        outputSensor_(parts.sensor.latency * parts.drive.rate, parts.sensor.outputOffset,
                      parts.sensor.outputNoise),
        motorEncoder_(parts.sensor.motorBits),
        outputEncoder_(parts.sensor.outputBits, parts.sensor.outputStep),
        estimator_(parts.control.velocityFilter, 1, 1 / parts.outerRate()),
        ratio_(parts.gear.ratio),
        perRatio_(1 / parts.gear.ratio),
        period_(1 / parts.drive.rate),
        outerPeriod_(1 / parts.outerRate()),
        positionFromMotor_(flagOf(parts.firmware.positionEncoder == PositionEncoder::Motor)),
        speedFromOutput_(flagOf(parts.firmware.velocityEncoder == VelocityEncoder::Output)),
        twoStep_(flagOf(parts.firmware.estimator == Estimator::TwoStep)),
        observes_(flagOf(parts.firmware.estimator == Estimator::Observer)) {}

  /// With readings that agree with the joint's motion so far.
  [[nodiscard]] State start(JointState<T> joint) const {
    State state{};
    const T step = joint.velocity * period_;
    state.motorSensor.past = DelayLine<T>::leadingTo(ratio_ * joint.position, ratio_ * step);
    state.outputSensor.past = DelayLine<T>::leadingTo(joint.position, step);
    const auto readBefore = [&](double outerPeriods) {
      const T position =
          joint.position - step * motorSensor_.line.periods - T(outerPeriods) * outerPeriod_ * joint.velocity;
      state.motor = motorEncoder_.read(ratio_ * position + motorSensor_.offset) * perRatio_;
      state.output = outputEncoder_.read(position + outputSensor_.offset);
      return forSpeed(state);
    };
    state.earlier = readBefore(2);
    state.previous = state.tracked = readBefore(1);
    readBefore(0);
    state.sensed = {forPosition(state), joint.velocity};
    return state;
  }

  /// In every firmware period. Both positions are at the output, and relative to the housing.
  void read(State& state, T rotor, T joint) const {
    state.motor = motorEncoder_.read(motorSensor_.read(state.motorSensor, ratio_ * rotor)) * perRatio_;
    state.output = outputEncoder_.read(outputSensor_.read(state.outputSensor, joint));
  }

  /// In the lanes whose outer loops are `due`. The observer is an alpha-beta filter with a double pole
  /// at the filter's corner. With r = θ − (θ̂ + T·ω̂):  ω̂ ← ω̂ + α²·r/T,  θ̂ ← θ − (1 − α)²·r.
  template <class Mask>
  void estimate(State& state, Mask due) const {
    const T now = forSpeed(state);
    const T speed = state.sensed.velocity;
    const T travel = select(isOn(twoStep_), T(0.5) * (now - state.earlier), now - state.previous);
    const T innovation = now - (state.tracked + outerPeriod_ * speed);
    const T alpha = estimator_.smoothing;
    const T estimate = select(isOn(observes_), speed + alpha * alpha * estimator_.speedPerRadian * innovation,
                              estimator_.update(speed, travel));
    state.tracked = select(due, now - (T(1.0) - alpha) * (T(1.0) - alpha) * innovation, state.tracked);
    state.earlier = select(due, state.previous, state.earlier);
    state.previous = select(due, now, state.previous);
    state.sensed = {select(due, forPosition(state), state.sensed.position), select(due, estimate, speed)};
  }

 private:
  [[nodiscard]] T forPosition(const State& state) const {
    return select(isOn(positionFromMotor_), state.motor, state.output);
  }
  [[nodiscard]] T forSpeed(const State& state) const {
    return select(isOn(speedFromOutput_), state.output, state.motor);
  }

  SensorModel<T> motorSensor_;
  SensorModel<T> outputSensor_;
  Encoder<T> motorEncoder_;
  Encoder<T> outputEncoder_;
  SpeedEstimator<T> estimator_;
  T ratio_;
  T perRatio_;
  T period_;
  T outerPeriod_;
  T positionFromMotor_;
  T speedFromOutput_;
  T twoStep_;
  T observes_;
};

}  // namespace twinbench
