#pragma once

#include "core/actuator/servo.h"

namespace twinbench {

struct Rotor {
  double inertia = 0.0;

  static constexpr auto fields() {
    FieldInfo optional = rotorInertiaField;
    optional.traits = FixedInRun;
    return std::tuple{field(&Rotor::inertia, optional)};
  }
};

template <class T>
struct TorqueSource;

/// The real cascade, sensors and drivetrain around a motor that gives whatever it is asked for: for a drive
/// whose current loop is fast, or unknown.
struct TorqueSourceParameters : ServoParts {
  static constexpr std::string_view kind = "torque-source";
  static constexpr bool hasMotor = false;
  template <class T>
  using Kernel = Servo<TorqueSource, T>;

  Rotor motor;

  static constexpr auto groups() {
    using P = TorqueSourceParameters;
    return std::tuple{group(&P::control, "control"),
                      group(&P::link, "control"),
                      group(&P::limit, "limit"),
                      group(&P::firmware, "firmware"),
                      group(&P::drive, "drive", Drive::electrical),
                      group(&P::motor, "motor"),
                      group(&P::iron, "motor", "saturation_current"),
                      group(&P::gear, "gear"),
                      group(&P::mount, "mount"),
                      group(&P::friction, "friction", "temperature_coefficient"),
                      group(&P::sensor, "sensor", "meter current_noise current_offset current_latency")};
  }

  [[nodiscard]] ServoParts parts() const {
    ServoParts all = static_cast<const ServoParts&>(*this);
    all.rotorInertia = motor.inertia;
    return all;
  }
};

template <class T>
struct TorqueSource {
  struct State {
    T torque;
  };

  T ceiling{unlimited};

  TorqueSource(const TorqueSourceParameters& /*parameters*/, double /*step*/) {}

  [[nodiscard]] State start(T /*speed*/) const { return {T(0.0)}; }
  [[nodiscard]] Headroom<T> headroom(const State& /*state*/) const { return {ceiling, T(0.0), T(0.0)}; }
  /// One firmware period of the inner loop. `demand` is zero while `enable` is.
  void drive(State& state, T demand, T /*speedEstimate*/, T /*enable*/) const { state.torque = demand; }
  [[nodiscard]] T torque(const State& state) const { return state.torque; }
  /// How far above the reference temperature the friction is.
  [[nodiscard]] T warmth(const State& /*state*/) const { return T(0.0); }
  /// One physics step, at whose end the rotor moves so.
  void advance(State& /*state*/, JointState<T> /*rotor*/) const {}
  void report(const State& /*state*/, Telemetry<T>& /*sample*/) const {}
};

}  // namespace twinbench
