#pragma once

#include "core/actuator/electrics.h"
#include "core/actuator/servo.h"

namespace twinbench {

/// A brushed motor, at its terminals and on the rotor's side of the gear.
struct DcMotor {
  double resistance = 0.0;
  double inductance = 0.0;
  double torqueConstant = 0.0;
  double inertia = 0.0;

  static constexpr auto fields() {
    return std::tuple{
        field(&DcMotor::resistance, {"resistance", "Resistance", unit::resistance, above(0),
                                     "Between the terminals.", 2, Required}),
        field(&DcMotor::inductance,
              {"inductance", "Inductance", unit::inductance, atLeast(0),
               "Between the terminals. With 0 the current follows at once.", 1e-3, FixedInRun}),
        field(&DcMotor::torqueConstant, {"torque_constant", "Constant Kt", Unit("N*m/A"), above(0),
                                         "Torque per ampere, and back-EMF in V per rad/s.", 0.03, Required}),
        field(&DcMotor::inertia, rotorInertiaField),
    };
  }
};

/// A servo's PID, which sets the duty cycle with no current loop.
struct DutyGains {
  double kp = 0.0;
  double ki = 0.0;
  double kd = 0.0;

  static constexpr auto fields() {
    constexpr std::string_view moving = "position velocity impedance";
    return std::tuple{
        field(&DutyGains::kp, {"duty_kp",
                               "Duty Kp",
                               {"1/rad", "1/m"},
                               atLeast(0),
                               "Duty cycle per unit of position error, or of integrated speed error.",
                               1,
                               0,
                               moving}),
        field(&DutyGains::ki, {"duty_ki",
                               "Duty Ki",
                               {"1/(rad*s)", "1/(m*s)"},
                               atLeast(0),
                               "Duty cycle per unit of integrated position error.",
                               1,
                               0,
                               "position impedance"}),
        field(&DutyGains::kd, {"duty_kd",
                               "Duty Kd",
                               {"s/rad", "s/m"},
                               atLeast(0),
                               "Duty cycle per unit of speed error.",
                               0.03,
                               0,
                               moving}),
    };
  }
};

template <class T>
class DcSource;

/// What the two kinds with a brushed motor have in common.
struct Brushed : ServoParts {
  static constexpr bool hasMotor = true;
  template <class T>
  using Kernel = Servo<DcSource, T>;

  DcMotor motor;

  /// From the motor on.
  static constexpr auto plantGroups(std::string_view omittedSensors) {
    using P = Brushed;
    return std::tuple{group(&P::motor, "motor"),       group(&P::iron, "motor"),
                      group(&P::gear, "gear"),         group(&P::mount, "mount"),
                      group(&P::friction, "friction"), group(&P::supply, "supply"),
                      group(&P::heat, "heat"),         group(&P::sensor, "sensor", omittedSensors)};
  }

  [[nodiscard]] double torqueConstant() const { return motor.torqueConstant * gear.ratio; }

  [[nodiscard]] ServoParts parts() const {
    ServoParts all = static_cast<const ServoParts&>(*this);
    all.rotorInertia = motor.inertia;
    return all;
  }
};

/// Behind a current loop and the cascade.
struct DcParameters : Brushed {
  static constexpr std::string_view kind = "dc";

  static constexpr auto groups() {
    using P = DcParameters;
    return std::tuple_cat(
        std::tuple{group(&P::control, "control"), group(&P::link, "control"), group(&P::limit, "limit"),
                   group(&P::firmware, "firmware"), group(&P::drive, "drive")},
        plantGroups("meter"));
  }
};

/// A hobby or smart servo. Its PID runs as an impedance law, in which a duty cycle of 1 is `dutyTorque`.
struct DcServoParameters : Brushed {
  static constexpr std::string_view kind = "dc-servo";

  DutyGains duty;

  static constexpr auto groups() {
    using P = DcServoParameters;
    return std::tuple_cat(std::tuple{group(&P::control, "control", cascadeGains), group(&P::duty, "control"),
                                     group(&P::link, "control"), group(&P::limit, "limit"),
                                     group(&P::firmware, "firmware", "integral"),
                                     group(&P::drive, "drive", "current_limit current_bandwidth")},
                          plantGroups("meter current_noise current_offset current_latency"));
  }

  /// What the cold motor would give at standstill, with no resistance in its drive.
  [[nodiscard]] double dutyTorque() const { return torqueConstant() * drive.busVoltage / motor.resistance; }

  [[nodiscard]] ServoParts parts() const {
    ServoParts all = Brushed::parts();
    all.control.mode = control.mode == ControlMode::Position ? ControlMode::Impedance : control.mode;
    all.control.stiffness = all.control.velocityKi = duty.kp * dutyTorque();
    all.control.damping = all.control.velocityKp = duty.kd * dutyTorque();
    all.firmware.integral = duty.ki * dutyTorque();
    return all;
  }

 private:
  static constexpr std::string_view cascadeGains =
      "position_kp velocity_kp velocity_ki velocity_feedforward stiffness damping";
};

/// L·di/dt = v − R·i − K·ω, stepped as `Windings` is. The voltage is a duty cycle's share of the bus, or a
/// PI's with kp = L·ωc, ki = R·ωc and the back-EMF added.
template <class T>
class DcSource {
 public:
  struct State {
    T current;
    T voltage;
    T duty;  ///< A servo's.
    T integrator;
    T speed;
    T flux;  ///< As a share of the cold motor's.
    typename Electrics<T>::State electrics;
  };

  DcSource(const DcParameters& dc, double step)
      : DcSource(dc, step, dc.torqueConstant(), dc.torqueConstant() * dc.drive.currentLimit, false) {}
  DcSource(const DcServoParameters& servo, double step)
      : DcSource(servo, step, servo.dutyTorque(), servo.dutyTorque(), true) {}

  [[nodiscard]] State start(T speed) const {
    State state{.speed = speed, .electrics = electrics.start()};
    state.flux = electrics.fluxShare(state.electrics, T(0.0));
    return state;
  }
  [[nodiscard]] Headroom<T> headroom(const State& state) const {
    Headroom<T> room = electrics.headroom(state.electrics, ceiling_, Limit::Current);
    room.flags = select(isOn(setsDuty_) && room.flags < T(1.5), flagOf<T>(Limit::Voltage), room.flags);
    return room;
  }
  [[nodiscard]] T torque(const State& state) const { return constant_ * state.flux * state.current; }
  [[nodiscard]] T warmth(const State& state) const { return electrics.warmth(state.electrics); }

  void drive(State& state, T demand, T speed, T enable) const {
    const T bus = electrics.busVoltage(state.electrics);
    state.duty = demand * perTorque_;
    state.voltage = state.duty * bus;
    if (inAnyLane(setsDuty_ < T(0.5))) {
      const T error = state.duty - electrics.probe.read(state.electrics.probes[0], state.current);
      const T wanted = proportional_ * error + state.integrator + constant_ * speed;
      state.integrator =
          enable * integrateUnlessClamped(state.integrator, integralPerTick_ * error, wanted, bus);
      state.voltage = select(isOn(setsDuty_), state.voltage, enable * clip(wanted, bus));
      state.electrics.stalled =
          select(exceeds(wanted, bus), (enable - enable * setsDuty_) * signOf(wanted), T(0.0));
    }
    state.electrics.enable = enable;
    state.current = enable * select(isOn(inductancePerStep_), state.current, nextCurrent(state));
  }

  void advance(State& state, JointState<T> rotor) const {
    const T before = state.current;
    state.speed = rotor.velocity;
    state.flux = electrics.fluxShare(state.electrics, before);
    state.voltage =
        select(isOn(setsDuty_), state.duty * electrics.busVoltage(state.electrics), state.voltage);
    state.current = state.electrics.enable * nextCurrent(state);
    const T mean = before + meanWeight_ * (state.current - before);
    electrics.account(state.electrics, state.voltage * mean, copper(state) * mean * mean);
  }

  void report(const State& state, Telemetry<T>& sample) const {
    sample.limit = sample.limit + magnitude(state.electrics.stalled) * flagOf<T>(Limit::Voltage);
    sample.current = state.current;
    sample.voltage = state.voltage;
    electrics.report(state.electrics, sample);
  }

  Electrics<T> electrics;

 private:
  /// `unitTorque` is that of one ampere, or of a duty cycle of 1.
  DcSource(const Brushed& dc, double step, double unitTorque, double ceiling, bool setsDuty)
      : electrics(dc.parts(), step),
        constant_(dc.torqueConstant()),
        resistance_(dc.motor.resistance),
        inductancePerStep_(dc.motor.inductance / step),
        meanWeight_(meanWeightFor(dc.motor.resistance * step / dc.motor.inductance)),
        proportional_(dc.motor.inductance * 2 * std::numbers::pi * dc.drive.currentBandwidth),
        integralPerTick_(dc.motor.resistance * 2 * std::numbers::pi * dc.drive.currentBandwidth /
                         dc.drive.rate),
        perTorque_(1 / unitTorque),
        ceiling_(ceiling),
        setsDuty_(flagOf(setsDuty)) {}

  [[nodiscard]] T copper(const State& state) const {
    return resistance_ * electrics.thermal.resistanceAt(state.electrics.temperature.winding);
  }

  [[nodiscard]] T nextCurrent(const State& state) const {
    const T duty =
        inAnyLane(setsDuty_ < T(0.5))
            ? select(isOn(setsDuty_), state.duty, state.voltage / electrics.busVoltage(state.electrics))
            : state.duty;
    const T resistance = copper(state) + electrics.dutyResistance * magnitude(duty);
    return state.current +
           (state.voltage - resistance * state.current - constant_ * state.flux * state.speed) /
               (inductancePerStep_ + meanWeight_ * resistance);
  }

  T constant_;  ///< K, at the output.
  T resistance_;
  T inductancePerStep_;
  T meanWeight_;
  T proportional_;
  T integralPerTick_;
  T perTorque_;
  T ceiling_;
  T setsDuty_;
};

}  // namespace twinbench
