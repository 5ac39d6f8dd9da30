#pragma once

#include "core/actuator/parts/fluid_law.h"
#include "core/actuator/servo/servo.h"
#include "core/actuator/sources/cylinder.h"

namespace twinbench {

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
    T saturationSign;
  };

  CylinderSource(const CylinderParameters<Fluid>& parameters, const ServoParts& /*parts*/,
                 const Timing& timing)
      : fluid_(parameters.fluid),
        step_(timing.step),
        supply_(parameters.fluid.supplyPressure),
        areaA_(parameters.cylinder.areaA()),
        areaB_(parameters.cylinder.areaB()),
        stroke_(parameters.cylinder.stroke),
        retracted_(parameters.cylinder.retracted),
        deadLength_(parameters.cylinder.deadLength),
        leakage_(parameters.cylinder.leakage),
        smoothing_(-std::expm1(-2 * std::numbers::pi * parameters.valve.bandwidth * timing.step)),
        overlap_(parameters.valve.overlap),
        forceGain_(parameters.valve.forceGain),
        forceFeedback_(parameters.valve.forceFeedback),
        speedGain_(parameters.valve.speedGain) {}

  /// With half of the supply's pressure in chamber B, and no force.
  [[nodiscard]] State start(T /*speed*/) const {
    return {T(0.5) * supply_ * areaB_ / areaA_, T(0.5) * supply_};
  }
  [[nodiscard]] Headroom<T> headroom(const State& state, Stages /*on*/) const {
    return {T(1.0) / forceGain_ + forceFeedback_ * supply_ * areaA_, flagOf<T>(Limit::Torque),
            state.saturationSign};
  }
  [[nodiscard]] T torque(const State& state) const {
    return state.pressureA * areaA_ - state.pressureB * areaB_;
  }
  [[nodiscard]] T torqueAhead(const State& state, Stages /*on*/) const { return torque(state); }
  [[nodiscard]] T temperatureRise(const State& /*state*/) const { return T(0.0); }

  void drive(State& state, Demand<T> demand, T speed, T enable, Stages /*on*/) const {
    const T wanted =
        enable * (forceGain_ * (demand.limited - forceFeedback_ * torque(state)) + speedGain_ * speed);
    state.opening = clip(wanted, T(1.0));
    state.saturationSign = select(exceeds(wanted, T(1.0)), signOf(wanted), T(0.0));
  }

  void advance(State& state, JointState<T> piston, Stages /*on*/) const {
    state.spool = state.spool + smoothing_ * (state.opening - state.spool);
    const T port = (state.spool - clip(state.spool, overlap_)) / (T(1.0) - overlap_);
    const T out = smaller(larger(piston.position - retracted_, T(0.0)), stroke_);
    const T leak = leakage_ * (state.pressureA - state.pressureB);
    fill(state.pressureA, port, -leak - areaA_ * piston.velocity, areaA_ * (deadLength_ + out));
    fill(state.pressureB, -port, leak + areaB_ * piston.velocity, areaB_ * (deadLength_ + stroke_ - out));
  }

  void report(const State& state, Telemetry<T>& sample) const {
    sample.limit = sample.limit + magnitude(state.saturationSign) * flagOf<T>(Limit::Valve);
    sample.pressureA = state.pressureA;
    sample.pressureB = state.pressureB;
    sample.valve = state.spool;
  }

  T lead = T(1.0);

 private:
  /// A `port` above zero opens to the supply, and one below to the tank or the air. What passes it never
  /// takes the chamber beyond the pressure outside, and a chamber cannot be emptier than a vacuum.
  void fill(T& pressure, T port, T otherInflow, T volume) const {
    constexpr double minPressure = -0.99 * atmosphere;  // Pa, gauge. The absolute pressure stays positive.
    const T outside = select(port > T(0.0), supply_, T(0.0));
    const T perFlow = step_ * fluid_.modulusAt(pressure) / volume;
    const T withValveShut = pressure + perFlow * otherInflow;
    const T admitted = perFlow * magnitude(port) * fluid_.inflow(outside, pressure);
    pressure = larger(withValveShut + clip(admitted, magnitude(outside - withValveShut)), T(minPressure));
  }

  FluidLaw<Fluid, T> fluid_;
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

}  // namespace twinbench
