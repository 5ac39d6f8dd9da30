#pragma once

#include "core/actuator/parts/learned_torque.h"
#include "core/actuator/servo/drivetrain.h"
#include "core/actuator/servo/outer_loop.h"

namespace twinbench {

/// The kernel of every actuator: sensors, a firmware's loops and a drivetrain around a `Source` of torque. It
/// holds constants alone; all that changes is in `State`.
///
/// In each physics step an engine calls `control` if the firmware is due, applies `beginStep`'s torque to the
/// joint and adds `extraFrictionLimit` to its dry friction, steps the joint, and calls `advance`. Under
/// semi-implicit Euler the new velocity is the mean over the step, so the source and the joint leapfrog each
/// other, to second order.
///
/// `TorqueSource` is the simplest source, and says what each must have.
template <template <class> class Source, class T>
class Servo {
 public:
  /// What changes only when the outer loops run.
  struct Outer {
    typename Feedback<T>::Estimate estimate;
    typename OuterLoop<T>::State loop;
  };

  /// Nothing but numbers of type T, so that it can be copied into a lane or into another simulator's state.
  struct State {
    Outer outer;
    typename Drivetrain<T>::State train;
    T periodsLeft;  ///< Until the outer loops are due.
    T load;
    T lastTorque;  ///< The source's, at the end of the last step.
    T acting;      ///< The source's, over the coming step.
    T onRotor;     ///< `acting`, with the cogging and the learned torque.
    T torqueNoise;
    T torqueGenerator;
    typename Source<T>::State source;
    typename Feedback<T>::State feedback;
  };

  template <class Parameters>
  Servo(const Parameters& kind, const ServoParts& parts, const Timing& timing)
      : source_(kind, parts, timing),
        feedback_(parts, timing),
        loop_(parts, timing.outerPeriod),
        train_(parts, timing.step),
        outerPeriods_(std::round(timing.outerPeriod / timing.period)),
        cogging_(parts.iron.cogging * parts.gear.ratio),
        coggingPerPosition_(parts.iron.coggingPeriods * parts.gear.ratio / (2 * std::numbers::pi)),
        sensesOutput_(flagOf(parts.sensor.torque == TorqueSensor::Output)),
        isAveraged_(flagOf(timing.averagesDrive)),
        torqueGain_(parts.sensor.torqueGain),
        torqueNoise_(parts.sensor.torqueNoise),
        learned_(parts.learned) {}

  /// No current and empty integrators, with the sensors agreeing with the joint's motion.
  [[nodiscard]] State start(JointState<T> joint, Stages on) const {
    State state{};
    state.source = source_.start(joint.velocity);
    state.feedback = feedback_.start(joint);
    state.outer.estimate = feedback_.startEstimate(joint);
    state.outer.loop = OuterLoop<T>::idle(state.outer.estimate.sensed);
    state.train = train_.start(joint, source_.temperatureRise(state.source), on);
    seed(state, {});
    return state;
  }

  static void seed(State& state, NoiseSeeds seeds) {
    state.feedback.motorSensor.generator = T(seeds.encoder(0));
    state.feedback.outputSensor.generator = T(seeds.encoder(1));
    state.torqueGenerator = T(seeds.other(0));
    if constexpr (requires { state.source.electrics; }) {
      state.source.electrics.currentSensors[0].generator = T(seeds.other(1));
      state.source.electrics.currentSensors[1].generator = T(seeds.other(2));
    }
  }

  /// One period of the firmware. A drive that is off keeps reading its encoders, and starts afresh when it is
  /// switched on.
  void control(State& state, const Command<T>& command, JointState<T> joint, Stages on) const {
    findDemand(state, command, joint, on);
    driveSource(state, command, on);
  }

  /// The two halves of `control`.
  void findDemand(State& state, const Command<T>& command, JointState<T> joint, Stages on) const {
    const auto [rotor, output] = train_.encoderPositions(state.train, joint.position, on);
    const auto readings = feedback_.read(state.feedback, rotor, output, on);
    if (!on[Stage::SlowOuterLoop]) {
      runOuterLoops(state, command, readings, joint, on);
    } else {
      const auto due = state.periodsLeft < T(0.5);
      state.periodsLeft = select(due, outerPeriods_, state.periodsLeft) - T(1.0);
      if (inAnyLane(due)) {
        const Outer before = state.outer;
        runOuterLoops(state, command, readings, joint, on);
        state.outer = selectEach<T>(due, state.outer, before);
      }
    }
  }

  void driveSource(State& state, const Command<T>& command, Stages on) const {
    const JointState<T> sensed = state.outer.estimate.sensed;
    if (on[Stage::SwitchedOff]) {
      state.outer.loop = selectEach<T>(isOn(command.enable), state.outer.loop, OuterLoop<T>::idle(sensed));
    }
    source_.drive(state.source, state.outer.loop.demand, sensed.velocity, command.enable, on);
    state.load = command.load;
    if (on[Stage::TorqueNoise]) {
      state.torqueNoise = torqueNoise_ * drawNoise(state.torqueGenerator);
    }
  }

  /// Returns the torque on the joint over the coming step, without the rotor's inertia and the plain
  /// friction. Cogging pulls the rotor towards its zero, and to each period's.
  T beginStep(State& state, Stages on) const {
    T torque = source_.torque(state.source);
    if (on[Stage::LongStep]) {
      const T ahead = source_.torqueAhead(state.source, on);
      torque = ahead + (T(1.0) - source_.lead) * (state.lastTorque - ahead);
    }
    state.acting = torque;
    if (on[Stage::Cogging]) {
      torque = torque - cogging_ * phasorOfTurns(coggingPerPosition_ * state.train.rotor.position).sine;
    }
    if (on[Stage::Learned]) {
      torque = torque + learned_.at(state.train.rotor.position, state.train.rotor.velocity, state.acting);
    }
    state.onRotor = torque;
    return train_.torqueOnJoint(state.train, torque, on) + state.load;
  }

  [[nodiscard]] T extraFrictionLimit(const State& state, Stages on) const {
    return train_.extraFrictionLimit(state.train, on);
  }

  /// Ends the step, given the joint at its end and the dry friction that acted.
  void advance(State& state, JointState<T> joint, T dryFriction, Stages on) const {
    train_.advance(state.train, state.onRotor, joint, dryFriction, source_.temperatureRise(state.source), on);
    source_.advance(state.source, state.train.rotor, on);
    if (on[Stage::LongStep]) {
      state.lastTorque = source_.torque(state.source);
    }
  }

  [[nodiscard]] const Source<T>& source() const { return source_; }
  /// The demand while it is beyond a limit of size, and otherwise zero.
  [[nodiscard]] static T saturatedDemand(const State& state) { return state.outer.loop.saturated; }
  /// Above zero while any limit acts.
  [[nodiscard]] T limiting(const State& state, Stages on) const {
    return state.outer.loop.limit + magnitude(source_.headroom(state.source, on).saturationSign);
  }
  /// The source's torque at this tick, whatever a sensor reads.
  [[nodiscard]] T sourceTorque(const State& state, Stages on) const {
    const T torque = source_.torque(state.source);
    return on[Stage::LongStep] ? select(isOn(isAveraged_), state.acting, torque) : torque;
  }

  /// Fills in the channels that come from the actuator.
  void report(const State& state, Telemetry<T>& sample, Stages on) const {
    const T sensed = select(isOn(sensesOutput_), state.train.output, sourceTorque(state, on));
    sample.torque = torqueGain_ * sensed + state.torqueNoise;
    sample.motorPosition = state.train.rotor.position;
    sample.measuredPosition = state.outer.estimate.sensed.position;
    sample.measuredVelocity = state.outer.estimate.sensed.velocity;
    sample.torqueDemand = state.outer.loop.demand.wanted;
    sample.limit = state.outer.loop.limit;
    sample.speedIntegrator = state.outer.loop.integrator;
    sample.outputTorque = state.train.output;
    sample.outputPower = state.train.output * state.train.joint.velocity;
    sample.mountPosition = state.train.housing.position;
    source_.report(state.source, sample);
  }

 private:
  void runOuterLoops(State& state, const Command<T>& command, typename Feedback<T>::Readings readings,
                     JointState<T> joint, Stages on) const {
    feedback_.update(state.outer.estimate, readings, joint, on);
    loop_.update(state.outer.loop, command, state.outer.estimate.sensed, readings.motor - readings.output,
                 source_.headroom(state.source, on), on);
  }

  Source<T> source_;
  Feedback<T> feedback_;
  OuterLoop<T> loop_;
  Drivetrain<T> train_;
  T outerPeriods_;
  T cogging_;
  T coggingPerPosition_;
  T sensesOutput_;
  T isAveraged_;
  T torqueGain_;
  T torqueNoise_;
  LearnedTorque<T> learned_;
};

/// The kernel of a kind of actuator. Kinds that have the same source share it.
template <class Parameters, class T>
using KernelOf = typename Parameters::template Kernel<T>;

}  // namespace twinbench
