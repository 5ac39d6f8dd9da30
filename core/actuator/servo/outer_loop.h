#pragma once

#include "core/actuator/firmware/governor.h"
#include "core/actuator/firmware/motion_loop.h"
#include "core/actuator/servo/servo_parts.h"

namespace twinbench {

/// What the source of torque tells the loops above it.
template <class T>
struct Headroom {
  T ceiling;         ///< The largest torque that may be demanded now.
  T flags;           ///< The limits that reaching it stands for.
  T saturationSign;  ///< ±1 while the source is at its voltage's or its valve's limit in that direction, else
                     ///< 0.
};

/// From a command to the torque that the source is asked for: the governor, `MotionLoop`, feed-forward, the
/// loop on a series spring's torque, the disturbance, and the limits of torque and slew, in that order.
template <class T>
class OuterLoop {
 public:
  struct State {
    JointState<T> shaped;
    T smoothedReference;  ///< The velocity reference, low-passed.
    T integrator;
    T torqueIntegrator;
    T springTorque;
    T springRate;
    T wanted;
    T limited;
    T saturated;  ///< `wanted` while that is beyond a limit of size, else 0.
    T limit;
  };

  explicit OuterLoop(const ServoParts& parts) : OuterLoop(parts, 1 / parts.outerRate()) {}

  /// As it is while the drive is off.
  static State idle(JointState<T> sensed) {
    State state{};
    state.shaped = sensed;
    state.smoothedReference = sensed.velocity;
    return state;
  }

  /// `twist` is the motor encoder's reading less the output encoder's.
  [[nodiscard]] State update(State state, const Command<T>& command, JointState<T> sensed, T twist,
                             const Headroom<T>& headroom) const {
    const Command<T> reference = governor_.shape(state.shaped, command);
    const T speedDemand = loop_.speedError(reference, sensed) + sensed.velocity;
    const T speedClipping = clip(speedDemand, governor_.speed) - speedDemand;
    const T acceleration = (reference.velocity - state.smoothedReference) * perLag_;
    state.smoothedReference = state.smoothedReference + governor_.period * acceleration;
    const T demand =
        loop_.demand(reference, sensed, state.integrator) +
        (loop_.velocityKp * speedClipping + torqueFeedforward_ * reference.torque + inertia_ * acceleration);
    const T torqueError = controlSpring(state, demand, twist);
    state.wanted = demand + (torqueKp_ * torqueError + state.torqueIntegrator - torqueKd_ * state.springRate +
                             command.disturbance);

    const T maxTorque = smaller(torqueLimit_, headroom.ceiling);
    const T clamped = clip(state.wanted, maxTorque);
    const auto slews = exceeds(clamped - state.limited, slewStep_);
    state.limited = select(slews, state.limited + clip(clamped - state.limited, slewStep_), clamped);
    state.saturated = select(exceeds(state.wanted, maxTorque), state.wanted, T(0.0));
    const auto governed =
        exceeds(magnitude(speedClipping) + magnitude(reference.position - command.position) +
                    magnitude(reference.velocity - command.velocity),
                T(governorTolerance));
    state.limit =
        select(exceeds(state.wanted, maxTorque),
               select(torqueLimit_ < headroom.ceiling, flagOf<T>(Limit::Torque), headroom.flags), T(0.0)) +
        select(slews, flagOf<T>(Limit::Slew), T(0.0)) + select(governed, flagOf<T>(Limit::Motion), T(0.0));

    const T excess = state.wanted - state.limited;
    const T blocked = clamps_ * excess + clampsOnVoltage_ * headroom.saturationSign;
    const auto integrate = [&](T change) { return select(change * blocked > T(0.0), T(0.0), change); };
    state.integrator = state.integrator - backCalculationGain_ * excess +
                       integrate(loop_.integralPerTick * (speedDemand + speedClipping - sensed.velocity) +
                                 positionIntegral_ * (reference.position - sensed.position));
    state.torqueIntegrator = state.torqueIntegrator + integrate(torqueIntegral_ * torqueError);
    return state;
  }

 private:
  static constexpr double governorTolerance = 1e-9;  // A smaller change of the command is only rounding.

  OuterLoop(const ServoParts& parts, double period)
      : governor_(parts.limit, parts.control.mode, period),
        loop_(parts.control, period),
        positionIntegral_(parts.control.mode == ControlMode::Impedance ? parts.firmware.integral * period
                                                                       : 0.0),
        torqueFeedforward_(isCascade(parts.control.mode) ? parts.firmware.torqueFeedforward : 0.0),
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
        clampsOnVoltage_(flagOf(parts.firmware.antiWindup == AntiWindup::Voltage)),
        backCalculationGain_(parts.firmware.antiWindup == AntiWindup::BackCalculation
                                 ? backCalculationGainOf(parts, period)
                                 : 0.0) {}

  /// The gain of back-calculation anti-windup: the period over the integral time, T·ki/kp, and at most 1.
  static double backCalculationGainOf(const ServoParts& parts, double period) {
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
  T torqueFeedforward_;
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
  T clampsOnVoltage_;
  T backCalculationGain_;
};

}  // namespace twinbench
