#pragma once

#include "core/actuator/servo/drivetrain.h"
#include "core/actuator/servo/feedback.h"
#include "core/actuator/servo/outer_loop.h"

namespace twinbench {

/// An actuator with every effect: sensors, outer loops and a drivetrain around a `Source` of torque.
///
/// It is called as `Pmsm` is, but its friction changes from step to step. So an engine also adds
/// `extraFrictionLimit` to the joint's dry friction, and tells `advance` how much of that acted.
///
/// A source has a flat `State`, and `start`, `headroom`, `drive`, `torque`, `temperatureRise`, `advance` and
/// `report`; `TorqueSource` is the simplest.
template <template <class> class Source, class T>
class Servo {
 public:
  struct State {
    typename OuterLoop<T>::State loop;
    typename Drivetrain<T>::State train;
    T periodsLeft;  ///< Until the outer loops are due.
    T load;
    T torqueNoise;
    T torqueGenerator;
    typename Source<T>::State source;
    typename Feedback<T>::State feedback;
  };

  template <class Parameters>
  Servo(const Parameters& parameters, double step)
      : Servo(Source<T>(parameters, step), parameters.parts(), step) {}

  [[nodiscard]] State start(JointState<T> joint) const {
    State state{};
    state.source = source_.start(joint.velocity);
    state.feedback = feedback_.start(joint);
    state.loop = OuterLoop<T>::idle(state.feedback.sensed);
    state.train = train_.start(joint, source_.temperatureRise(state.source));
    seed(state, 0, 0);
    return state;
  }

  static void seed(State& state, std::uint32_t seed, std::uint32_t stream) {
    const NoiseSeeds seeds{seed, stream};
    state.feedback.motorSensor.generator = T(seeds.encoder(0));
    state.feedback.outputSensor.generator = T(seeds.encoder(1));
    state.torqueGenerator = T(seeds.other(0));
    if constexpr (requires { state.source.electrics; }) {
      state.source.electrics.currentSensors[0].generator = T(seeds.other(1));
      state.source.electrics.currentSensors[1].generator = T(seeds.other(2));
    }
  }

  void control(State& state, const Command<T>& command, JointState<T> joint) const {
    auto& readings = state.feedback;
    train_.locate(state.train, joint.position);
    feedback_.read(readings, state.train.rotor.position, joint.position - state.train.housing.position);
    const auto due = state.periodsLeft < T(0.5);
    state.periodsLeft = select(due, outerPeriods_, state.periodsLeft) - T(1.0);
    if (inAnyLane(due)) {
      feedback_.estimate(readings, due);
      state.loop =
          selectEach<T>(due,
                        loop_.update(state.loop, command, readings.sensed, readings.motor - readings.output,
                                     source_.headroom(state.source)),
                        state.loop);
    }
    if (inAnyLane(command.enable < T(0.5))) {
      state.loop = selectEach<T>(isOn(command.enable), state.loop, OuterLoop<T>::idle(readings.sensed));
    }
    source_.drive(state.source, state.loop.limited, readings.sensed.velocity, command.enable);
    state.load = command.load;
    if (inAnyLane(isOn(torqueNoise_))) {
      state.torqueNoise = torqueNoise_ * drawNoise(state.torqueGenerator);
    }
  }

  [[nodiscard]] const Source<T>& source() const { return source_; }
  [[nodiscard]] T torque(const State& state) const {
    return train_.torqueOnJoint(state.train, onRotor(state)) + state.load;
  }
  [[nodiscard]] T extraFrictionLimit(const State& state) const {
    return train_.extraFrictionLimit(state.train);
  }
  [[nodiscard]] T saturatedDemand(const State& state) const { return state.loop.saturated; }

  void advance(State& state, T velocity, T dryFriction) const {
    train_.advance(state.train, onRotor(state), velocity, dryFriction, source_.temperatureRise(state.source));
    source_.advance(state.source, state.train.rotor);
  }

  void report(const State& state, Telemetry<T>& sample) const {
    const T sensed = select(isOn(sensesOutput_), state.train.output, source_.torque(state.source));
    sample.torque = torqueGain_ * sensed + state.torqueNoise;
    sample.motorPosition = state.train.rotor.position;
    sample.measuredPosition = state.feedback.sensed.position;
    sample.measuredVelocity = state.feedback.sensed.velocity;
    sample.torqueDemand = state.loop.wanted;
    sample.limit = state.loop.limit;
    sample.speedIntegrator = state.loop.integrator;
    sample.outputTorque = state.train.output;
    sample.outputPower = state.train.output * state.train.joint.velocity;
    sample.mountPosition = state.train.housing.position;
    source_.report(state.source, sample);
  }

 private:
  Servo(const Source<T>& source, const ServoParts& parts, double step)
      : source_(source),
        feedback_(parts),
        loop_(parts),
        train_(parts, step),
        outerPeriods_(std::round(parts.drive.rate / parts.outerRate())),
        cogging_(parts.iron.cogging * parts.gear.ratio),
        coggingPerPosition_(parts.iron.coggingPeriods * parts.gear.ratio / (2 * std::numbers::pi)),
        sensesOutput_(flagOf(parts.sensor.torque == TorqueSensor::Output)),
        torqueGain_(parts.sensor.torqueGain),
        torqueNoise_(parts.sensor.torqueNoise) {}

  /// Cogging pulls the rotor towards its zero, and to each period's.
  [[nodiscard]] T onRotor(const State& state) const {
    const T torque = source_.torque(state.source);
    return inAnyLane(isOn(cogging_))
               ? torque - cogging_ * sineOfTurns(coggingPerPosition_ * state.train.rotor.position)
               : torque;
  }

  Source<T> source_;
  Feedback<T> feedback_;
  OuterLoop<T> loop_;
  Drivetrain<T> train_;
  T outerPeriods_;
  T cogging_;
  T coggingPerPosition_;
  T sensesOutput_;
  T torqueGain_;
  T torqueNoise_;
};

}  // namespace twinbench
