#pragma once

#include "core/actuator/firmware/governor.h"
#include "core/actuator/firmware/motion_loop.h"
#include "core/actuator/servo/servo_parts.h"

namespace twinbench {

/// What the source of torque tells the loops above it.
template <class T>
struct Headroom {
  T ceiling;  ///< The most torque that may be demanded now.
  T flags;    ///< The limits that reaching it stands for.
  T stalled;  ///< ±1 while the source is at its voltage's or its valve's limit in that direction, else 0.
};

/// From a command to the torque that the source is asked for: the governor, `MotionLoop`, feed-forward, the
/// loop on a series spring's torque, the disturbance, and the limits of torque and slew, in that order.
template <class T>
class OuterLoop {
 public:
  struct State {
    JointState<T> led;
    T smoothedReference;  ///< Of the velocity.
    T integrator;
    T torqueIntegrator;
    T springTorque;
    T springRate;
    T wanted;
    T granted;
    T saturated;  ///< `wanted` while that is beyond a limit of size, else 0.
    T limit;
  };

  explicit OuterLoop(const ServoParts& parts) : OuterLoop(parts, 1 / parts.outerRate()) {}

  /// As it is while the drive is off.
  static State idle(JointState<T> sensed) {
    State state{};
    state.led = sensed;
    state.smoothedReference = sensed.velocity;
    return state;
  }

  /// `twist` is the motor encoder's reading less the output encoder's.
  [[nodiscard]] State update(State state, const Command<T>& command, JointState<T> sensed, T twist,
                             const Headroom<T>& headroom) const {
    const Command<T> reference = governor_.lead(state.led, command);
    const T speedDemand = loop_.speedError(reference, sensed) + sensed.velocity;
    const T cut = clip(speedDemand, governor_.speed) - speedDemand;
    const T speedUp = (reference.velocity - state.smoothedReference) * perLag_;
    state.smoothedReference = state.smoothedReference + governor_.period * speedUp;
    const T demand = loop_.demand(reference, sensed, state.integrator) +
                     (loop_.velocityKp * cut + torqueShare_ * reference.torque + inertia_ * speedUp);
    const T torqueError = controlSpring(state, demand, twist);
    state.wanted = demand + (torqueKp_ * torqueError + state.torqueIntegrator - torqueKd_ * state.springRate +
                             command.disturbance);

    const T most = smaller(torqueLimit_, headroom.ceiling);
    const T sized = clip(state.wanted, most);
    const auto slews = exceeds(sized - state.granted, slewStep_);
    state.granted = select(slews, state.granted + clip(sized - state.granted, slewStep_), sized);
    state.saturated = select(exceeds(state.wanted, most), state.wanted, T(0.0));
    const auto governed = exceeds(magnitude(cut) + magnitude(reference.position - command.position) +
                                      magnitude(reference.velocity - command.velocity),
                                  T(1e-9));
    state.limit =
        select(exceeds(state.wanted, most),
               select(torqueLimit_ < headroom.ceiling, flagOf<T>(Limit::Torque), headroom.flags), T(0.0)) +
        select(slews, flagOf<T>(Limit::Slew), T(0.0)) + select(governed, flagOf<T>(Limit::Motion), T(0.0));

    const T excess = state.wanted - state.granted;
    const T blocked = clamps_ * excess + knowsVoltage_ * headroom.stalled;
    const auto integrate = [&](T change) { return select(change * blocked > T(0.0), T(0.0), change); };
    state.integrator = state.integrator - pullBack_ * excess +
                       integrate(loop_.integralPerTick * (speedDemand + cut - sensed.velocity) +
                                 positionIntegral_ * (reference.position - sensed.position));
    state.torqueIntegrator = state.torqueIntegrator + integrate(torqueIntegral_ * torqueError);
    return state;
  }

 private:
  OuterLoop(const ServoParts& parts, double period)
      : governor_(parts.limit, parts.control.mode, period),
        loop_(parts.control, period),
        positionIntegral_(parts.control.mode == ControlMode::Impedance ? parts.firmware.integral * period
                                                                       : 0.0),
        torqueShare_(isCascade(parts.control.mode) ? parts.firmware.torqueFeedforward : 0.0),
        inertia_(parts.control.mode == ControlMode::Torque ? 0.0 : parts.firmware.inertiaFeedforward),
        perLag_(1 / std::fmax(parts.firmware.feedforwardLag, period)),
        springStiffness_(parts.firmware.controlsSpring() ? parts.gear.stiffness : 0.0),
        springFilter_(parts.control.velocityFilter, 1, period),
        torqueKp_(parts.firmware.torqueKp),
        torqueIntegral_(parts.firmware.torqueKi * period),
        torqueKd_(parts.firmware.torqueKd),
        torqueLimit_(parts.limit.torque),
        slewStep_(parts.limit.slew * period),
        clamps_(flagOf(parts.firmware.antiWindup <= AntiWindup::Voltage)),
        knowsVoltage_(flagOf(parts.firmware.antiWindup == AntiWindup::Voltage)),
        pullBack_(parts.firmware.antiWindup == AntiWindup::BackCalculation ? pullBackOf(parts, period)
                                                                           : 0.0) {}

  /// The period over the integral time.
  static double pullBackOf(const ServoParts& parts, double period) {
    const bool cascade = isCascade(parts.control.mode);
    const double integral = cascade ? parts.control.velocityKi : parts.firmware.integral;
    const double proportional = cascade ? parts.control.velocityKp : parts.control.stiffness;
    return integral > 0 && parts.control.mode != ControlMode::Torque
               ? std::fmin(period * integral / proportional, 1)
               : 0.0;
  }

  /// Returns the error of the spring's torque, as the encoders show it.
  T controlSpring(State& state, T demand, T twist) const {
    const T torque = springStiffness_ * twist;
    state.springRate = springFilter_.update(state.springRate, torque - state.springTorque);
    state.springTorque = torque;
    return demand - torque;
  }

  Governor<T> governor_;
  MotionLoop<T> loop_;
  T positionIntegral_;  ///< The integral gains are per period.
  T torqueShare_;
  T inertia_;
  T perLag_;
  T springStiffness_;
  SpeedEstimator<T> springFilter_;
  T torqueKp_;
  T torqueIntegral_;
  T torqueKd_;
  T torqueLimit_;
  T slewStep_;
  T clamps_;
  T knowsVoltage_;
  T pullBack_;
};

}  // namespace twinbench
