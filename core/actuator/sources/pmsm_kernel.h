#pragma once

#include "core/actuator/firmware/current_loop.h"
#include "core/actuator/firmware/motion_loop.h"
#include "core/actuator/parts/encoder.h"
#include "core/actuator/parts/noise.h"
#include "core/actuator/sources/pmsm.h"

namespace twinbench {

/// A geared PMSM with its encoders and firmware. It holds constants alone; all that changes is in `State`.
///
/// In each physics step an engine calls `control` if the firmware is due, applies `torque` to the joint,
/// steps the joint, and calls `advance` with the joint's new velocity. Under semi-implicit Euler that
/// velocity is the mean over the step, so the windings and the joint leapfrog each other, to second order.
template <class T>
class Pmsm {
 public:
  /// Nothing but numbers of type T, so that it can be copied into a lane or into another simulator's state.
  struct State {
    Dq<T> current;
    Dq<T> voltage;
    Dq<T> currentIntegrator;
    T speedIntegrator;
    T motorReading;
    JointState<T> sensed;
    T torqueDemand;
    T limit;
    T enable;
    T motorNoise;   ///< The state of the motor encoder's noise generator.
    T outputNoise;  ///< The state of the output encoder's noise generator.
  };

  /// `step` is the physics step, in s.
  Pmsm(const PmsmParameters& parameters, double step)
      : windings_(parameters.motor, step),
        motorEncoder_(parameters.sensor.motorBits),
        outputEncoder_(parameters.sensor.outputBits),
        speedEstimator_(parameters.control.velocityFilter, parameters.gear.ratio, 1 / parameters.drive.rate),
        motionLoop_(parameters.control, 1 / parameters.drive.rate),
        currentLoop_(parameters.motor, parameters.drive),
        period_(1 / parameters.drive.rate),
        ratio_(parameters.gear.ratio),
        electricalRatio_(parameters.motor.polePairs * parameters.gear.ratio),
        currentPerTorque_(1 / parameters.torqueConstant()),
        currentLimit_(parameters.drive.currentLimit),
        motorNoise_(parameters.sensor.motorNoise),
        outputNoise_(parameters.sensor.outputNoise) {}

  /// No current and empty integrators, with the sensors agreeing with the joint's motion.
  [[nodiscard]] State start(JointState<T> joint) const {
    State state{};
    state.motorReading = motorEncoder_.read(ratio_ * (joint.position - joint.velocity * period_));
    state.sensed = {outputEncoder_.read(joint.position), joint.velocity};
    seed(state, 0, 0);
    return state;
  }

  /// Each `stream` of a seed has noise of its own.
  static void seed(State& state, std::uint32_t seed, std::uint32_t stream) {
    state.motorNoise = T(noiseState(seed, 2 * stream));
    state.outputNoise = T(noiseState(seed, 2 * stream + 1));
  }

  /// One tick of the firmware. The joint reaches it through the encoders alone.
  void control(State& state, const Command<T>& command, JointState<T> joint) const {
    readEncoders(state, joint.position);

    const T demand = motionLoop_.demand(command, state.sensed, state.speedIntegrator);
    const T wantedCurrent = demand * currentPerTorque_;
    const T speedIntegrator = integrateUnlessClamped(
        state.speedIntegrator, motionLoop_.integralPerTick * motionLoop_.speedError(command, state.sensed),
        wantedCurrent, currentLimit_);

    Dq<T> integrator = state.currentIntegrator;
    const auto [voltage, voltageLimited] = currentLoop_.update(
        integrator, {-state.current.d, clip(wantedCurrent, currentLimit_) - state.current.q},
        windings_.speedVoltage(state.current, electricalRatio_ * state.sensed.velocity));
    const T limit = select(exceeds(wantedCurrent, currentLimit_), flagOf<T>(Limit::Current), T(0.0)) +
                    voltageLimited * flagOf<T>(Limit::Voltage);

    // A drive that is off keeps reading its encoders, and starts afresh when it is switched on.
    state.enable = command.enable;
    state.torqueDemand = ifEnabled(state, demand);
    state.speedIntegrator = ifEnabled(state, speedIntegrator);
    state.currentIntegrator = ifEnabled(state, integrator);
    state.voltage = ifEnabled(state, voltage);
    state.limit = ifEnabled(state, limit);
  }

  /// The torque on the joint over the coming step, without the rotor's inertia and the friction.
  [[nodiscard]] T torque(const State& state) const { return ifEnabled(state, outputTorque(state)); }

  /// The demand while it is beyond the current limit, and otherwise zero.
  [[nodiscard]] T saturatedDemand(const State& state) const {
    return select(exceeds(state.torqueDemand * currentPerTorque_, currentLimit_), state.torqueDemand, T(0.0));
  }

  /// One physics step of the windings, at the joint's mean velocity over it. Open windings carry no current.
  void advance(State& state, T velocity) const {
    state.current =
        ifEnabled(state, windings_.advance(state.current, state.voltage, electricalRatio_ * velocity));
  }

  /// Fills in the channels that come from the actuator.
  void report(const State& state, Telemetry<T>& sample) const {
    sample.torque = outputTorque(state);
    sample.measuredPosition = state.sensed.position;
    sample.measuredVelocity = state.sensed.velocity;
    sample.torqueDemand = state.torqueDemand;
    sample.limit = state.limit;
    sample.speedIntegrator = state.speedIntegrator;
    sample.currentD = state.current.d;
    sample.currentQ = state.current.q;
    sample.voltageD = state.voltage.d;
    sample.voltageQ = state.voltage.q;
  }

 private:
  static T ifEnabled(const State& state, T value) { return select(state.enable > T(0.0), value, T(0.0)); }
  static Dq<T> ifEnabled(const State& state, Dq<T> value) {
    return {ifEnabled(state, value.d), ifEnabled(state, value.q)};
  }

  [[nodiscard]] T outputTorque(const State& state) const { return ratio_ * windings_.torque(state.current); }

  void readEncoders(State& state, T position) const {
    T rotorAngle = ratio_ * position;
    if (inAnyLane(motorNoise_ + outputNoise_ > T(0.0))) [[unlikely]] {
      rotorAngle =
          select(motorNoise_ > T(0.0), rotorAngle + motorNoise_ * drawNoise(state.motorNoise), rotorAngle);
      position =
          select(outputNoise_ > T(0.0), position + outputNoise_ * drawNoise(state.outputNoise), position);
    }
    const T reading = motorEncoder_.read(rotorAngle);
    state.sensed = {outputEncoder_.read(position),
                    speedEstimator_.update(state.sensed.velocity, reading - state.motorReading)};
    state.motorReading = reading;
  }

  Windings<T> windings_;
  Encoder<T> motorEncoder_;
  Encoder<T> outputEncoder_;
  SpeedEstimator<T> speedEstimator_;
  MotionLoop<T> motionLoop_;
  CurrentLoop<T> currentLoop_;
  T period_;
  T ratio_;
  T electricalRatio_;  ///< P·N: electrical angle per unit of joint position.
  T currentPerTorque_;
  T currentLimit_;
  T motorNoise_;
  T outputNoise_;
};

}  // namespace twinbench
