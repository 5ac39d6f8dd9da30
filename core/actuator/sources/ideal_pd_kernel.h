#pragma once

#include "core/actuator/parts/number.h"
#include "core/actuator/sources/ideal_pd.h"

namespace twinbench {

/// What simulators usually put on a joint: a torque source with no sensors. The engine applies any armature
/// and friction.
///
///     τ = clip(stiffness·(θref − θ) + damping·(ωref − ω) + τref, ±torque_limit)
///
/// It is sampled from the true state and held. Velocity mode drops the first term, and torque mode the first
/// two. It is called as `Pmsm` is.
template <class T>
class IdealPd {
 public:
  struct State {
    JointState<T> sensed;
    T demand;
    T load;
  };

  IdealPd(const IdealPdParameters& parameters, double /*step*/)
      : stiffness_(commandedQuantity(parameters.control.mode) == Quantity::Position
                       ? parameters.control.stiffness
                       : 0.0),
        damping_(parameters.control.mode == ControlMode::Torque ? 0.0 : parameters.control.damping),
        torqueLimit_(parameters.control.torqueLimit) {}

  [[nodiscard]] State start(JointState<T> joint) const { return {joint, T(0.0), T(0.0)}; }

  void control(State& state, const Command<T>& command, JointState<T> joint) const {
    const T demand = stiffness_ * (command.position - joint.position) +
                     damping_ * (command.velocity - joint.velocity) + (command.torque + command.disturbance);
    state = {joint, select(command.enable > T(0.0), demand, T(0.0)), command.load};
  }

  [[nodiscard]] T torque(const State& state) const { return clip(state.demand, torqueLimit_) + state.load; }

  [[nodiscard]] T saturatedDemand(const State& state) const {
    return select(exceeds(state.demand, torqueLimit_), state.demand, T(0.0));
  }

  void advance(State& /*state*/, T /*velocity*/) const {}

  void report(const State& state, Telemetry<T>& sample) const {
    sample.torque = clip(state.demand, torqueLimit_);
    sample.measuredPosition = state.sensed.position;
    sample.measuredVelocity = state.sensed.velocity;
    sample.torqueDemand = state.demand;
    sample.limit = select(exceeds(state.demand, torqueLimit_), T(static_cast<double>(Limit::Torque)), T(0.0));
  }

 private:
  T stiffness_;
  T damping_;
  T torqueLimit_;
};

}  // namespace twinbench
