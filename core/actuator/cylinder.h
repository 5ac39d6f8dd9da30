#pragma once

#include "core/actuator/fluids.h"
#include "core/actuator/servo.h"

namespace twinbench {

/// A double-acting cylinder. Chamber A, behind the piston, pushes the joint forwards.
struct Cylinder {
  double bore = 0.0;
  double rod = 0.0;
  double stroke = 0.0;
  double retracted = 0.0;
  double deadLength = 0.02;
  double leakage = 0.0;

  static constexpr auto fields() {
    constexpr unsigned shape = Required | FixedInRun;
    return std::tuple{
        field(&Cylinder::bore,
              {"bore", "Bore", unit::length, above(0).upTo(10), "The piston's diameter.", 0.04, shape}),
        field(&Cylinder::rod, {"rod", "Rod", unit::length, atLeast(0), "The rod's diameter, in chamber B.",
                               0.02, FixedInRun}),
        field(&Cylinder::stroke,
              {"stroke", "Stroke", unit::length, above(0),
               "It sets the chambers' volumes; the end stops are the joint's limits.", 0.3, shape}),
        field(&Cylinder::retracted, {"retracted", "Retracted at", unit::length, anyNumber(),
                                     "The joint's position at the start of the stroke.", 0.1, FixedInRun}),
        field(&Cylinder::deadLength,
              {"dead_length", "Dead length", unit::length, above(0),
               "Each chamber's dead volume, with its pipe, over its area.", 0.02, FixedInRun}),
        field(&Cylinder::leakage, {"leakage", "Leakage", Unit("m^3/(s*Pa)"), atLeast(0),
                                   "Flow past the piston, per unit of pressure across it.", 1e-12}),
    };
  }

  [[nodiscard]] double areaA() const { return std::numbers::pi / 4 * bore * bore; }
  [[nodiscard]] double areaB() const { return areaA() - std::numbers::pi / 4 * rod * rod; }
};

/// A four-way spool valve, and the loop that opens it to get the demanded force Fd:
///
///     opening = clip(force_gain·(Fd − force_feedback·F) + speed_gain·v, ±1)
struct Valve {
  double bandwidth = unlimited;
  double overlap = 0.0;
  double forceGain = 0.0;
  double forceFeedback = 1.0;
  double speedGain = 0.0;

  static constexpr auto fields() {
    return std::tuple{
        field(&Valve::bandwidth, {"bandwidth", "Bandwidth", unit::frequency, above(0).orUnlimited(),
                                  "The corner of the spool's first-order lag.", 100}),
        field(&Valve::overlap, {"overlap", "Overlap", unit::none, atLeast(0).upTo(0.9),
                                "The share of the spool's travel, each way, that passes nothing.", 0.05}),
        field(&Valve::forceGain, {"force_gain", "Force gain", Unit("1/N"), above(0),
                                  "Opening per unit of force error.", 1e-4, Required}),
        field(&Valve::forceFeedback,
              {"force_feedback", "Feedback", unit::none, atLeast(0).upTo(1),
               "The share of the chambers' force that is fed back. With 0 the demand sets the opening.", 1}),
        field(&Valve::speedGain, {"speed_gain", "Speed gain", Unit("s/m"), atLeast(0),
                                  "Opening per unit of speed, for the flow that the piston sweeps.", 1}),
    };
  }
};

template <class Fluid>
struct CylinderParameters;

/// Each chamber, of volume V and modulus β, has dp/dt = β/V·(inflow − dV/dt), and F = pA·AA − pB·AB. A drive
/// that is off centres the valve, which locks the fluid in.
template <class Fluid, class T>
class CylinderSource {
 public:
  struct State {
    T pressureA;
    T pressureB;
    T spool;
    T opening;
    T stalled;
  };

  CylinderSource(const CylinderParameters<Fluid>& parameters, double step)
      : fluid_(parameters.fluid),
        step_(step),
        supply_(parameters.fluid.supplyPressure),
        areaA_(parameters.cylinder.areaA()),
        areaB_(parameters.cylinder.areaB()),
        stroke_(parameters.cylinder.stroke),
        retracted_(parameters.cylinder.retracted),
        deadLength_(parameters.cylinder.deadLength),
        leakage_(parameters.cylinder.leakage),
        smoothing_(-std::expm1(-2 * std::numbers::pi * parameters.valve.bandwidth * step)),
        overlap_(parameters.valve.overlap),
        forceGain_(parameters.valve.forceGain),
        forceFeedback_(parameters.valve.forceFeedback),
        speedGain_(parameters.valve.speedGain) {}

  /// With half of the supply's pressure in chamber B, and no force.
  [[nodiscard]] State start(T /*speed*/) const {
    return {T(0.5) * supply_ * areaB_ / areaA_, T(0.5) * supply_};
  }
  [[nodiscard]] Headroom<T> headroom(const State& state) const {
    return {T(1.0) / forceGain_ + forceFeedback_ * supply_ * areaA_, flagOf<T>(Limit::Torque), state.stalled};
  }
  [[nodiscard]] T torque(const State& state) const {
    return state.pressureA * areaA_ - state.pressureB * areaB_;
  }
  [[nodiscard]] T warmth(const State& /*state*/) const { return T(0.0); }

  void drive(State& state, T demand, T speed, T enable) const {
    const T wanted = enable * (forceGain_ * (demand - forceFeedback_ * torque(state)) + speedGain_ * speed);
    state.opening = clip(wanted, T(1.0));
    state.stalled = select(exceeds(wanted, T(1.0)), signOf(wanted), T(0.0));
  }

  void advance(State& state, JointState<T> piston) const {
    state.spool = state.spool + smoothing_ * (state.opening - state.spool);
    const T port = (state.spool - clip(state.spool, overlap_)) / (T(1.0) - overlap_);
    const T out = smaller(larger(piston.position - retracted_, T(0.0)), stroke_);
    const T leak = leakage_ * (state.pressureA - state.pressureB);
    fill(state.pressureA, port, -leak - areaA_ * piston.velocity, areaA_ * (deadLength_ + out));
    fill(state.pressureB, -port, leak + areaB_ * piston.velocity, areaB_ * (deadLength_ + stroke_ - out));
  }

  void report(const State& state, Telemetry<T>& sample) const {
    sample.limit = sample.limit + magnitude(state.stalled) * flagOf<T>(Limit::Valve);
    sample.pressureA = state.pressureA;
    sample.pressureB = state.pressureB;
    sample.valve = state.spool;
  }

 private:
  /// A `port` above zero opens to the supply, and one below to the tank or the air. What passes it never
  /// takes the chamber beyond the pressure outside, and a chamber cannot be emptier than a vacuum.
  void fill(T& pressure, T port, T squeeze, T volume) const {
    const T outside = select(port > T(0.0), supply_, T(0.0));
    const T perFlow = step_ * fluid_.modulusAt(pressure) / volume;
    const T squeezed = pressure + perFlow * squeeze;
    const T admitted = perFlow * magnitude(port) * fluid_.inflow(outside, pressure);
    pressure = larger(squeezed + clip(admitted, magnitude(outside - squeezed)), T(-0.99 * atmosphere));
  }

  typename Fluid::template Law<T> fluid_;
  T step_;
  T supply_;
  T areaA_;
  T areaB_;
  T stroke_;
  T retracted_;
  T deadLength_;
  T leakage_;
  T smoothing_;
  T overlap_;
  T forceGain_;
  T forceFeedback_;
  T speedGain_;
};

template <class Fluid>
struct CylinderParameters : ServoParts {
  static constexpr std::string_view kind = std::is_same_v<Fluid, Oil> ? "hydraulic" : "pneumatic";
  static constexpr bool hasMotor = false;
  template <class T>
  using Source = CylinderSource<Fluid, T>;
  template <class T>
  using Kernel = Servo<Source, T>;

  Valve valve;
  Fluid fluid;
  Cylinder cylinder;

  static constexpr auto groups() {
    using P = CylinderParameters;
    return std::tuple{
        group(&P::control, "control"),
        group(&P::link, "control"),
        group(&P::limit, "limit"),
        group(&P::firmware, "firmware", "position_encoder velocity_encoder torque_kp torque_ki torque_kd"),
        group(&P::drive, "drive", Drive::electrical),
        group(&P::valve, "valve"),
        group(&P::fluid, "fluid"),
        group(&P::cylinder, "cylinder"),
        group(&P::friction, "friction", "temperature_coefficient"),
        group(&P::sensor, "sensor",
              "motor_bits output_bits motor_noise motor_offset meter current_noise current_offset "
              "current_latency")};
  }

  /// It has one encoder.
  [[nodiscard]] ServoParts parts() const {
    ServoParts all = static_cast<const ServoParts&>(*this);
    all.firmware.velocityEncoder = VelocityEncoder::Output;
    return all;
  }
};

using HydraulicParameters = CylinderParameters<Oil>;
using PneumaticParameters = CylinderParameters<Air>;

}  // namespace twinbench
