#pragma once

#include "core/actuator/firmware/control.h"
#include "core/actuator/parts/fluids.h"
#include "core/actuator/servo/servo_parts.h"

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
        field(&Cylinder::rod, {"rod", "Rod diameter", unit::length, atLeast(0),
                               "The rod's diameter, in chamber B.", 0.02, FixedInRun}),
        field(&Cylinder::stroke,
              {"stroke", "Stroke", unit::length, above(0),
               "The piston's travel. It sets the chambers' volumes; the end stops are the joint's limits.",
               0.3, shape}),
        field(&Cylinder::retracted, {"retracted", "Retracted position", unit::length, anyNumber(),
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
        field(&Valve::bandwidth, {"bandwidth", "Valve bandwidth", unit::frequency, above(0).orUnlimited(),
                                  "The cut-off frequency of the spool's first-order lag.", 100}),
        field(&Valve::overlap, {"overlap", "Valve overlap", unit::none, atLeast(0).upTo(0.9),
                                "The fraction of the spool's travel, each way, that passes nothing.", 0.05})
            .alsoCalled("dead band"),
        field(&Valve::forceGain, {"force_gain", "Valve force gain", Unit("1/N"), above(0),
                                  "Valve opening per unit of force error.", 1e-4, Required}),
        field(
            &Valve::forceFeedback,
            {"force_feedback", "Force feedback", unit::none, atLeast(0).upTo(1),
             "The fraction of the chambers' force that is fed back. With 0 the demand sets the opening.", 1}),
        field(&Valve::speedGain,
              {"speed_gain", "Valve speed gain", Unit("s/m"), atLeast(0),
               "Valve opening per unit of speed, for the flow that the piston sweeps.", 1}),
    };
  }
};

template <class Fluid, class T>
class CylinderSource;

template <class Fluid>
struct CylinderParameters : CommonParts {
  static constexpr std::string_view kind = std::is_same_v<Fluid, Oil> ? "hydraulic" : "pneumatic";
  template <class T>
  using Source = CylinderSource<Fluid, T>;
  template <class T>
  using Kernel = Servo<Source, T>;

  Control control;
  Valve valve;
  Fluid fluid;
  Cylinder cylinder;

  static constexpr auto groups() {
    using P = CylinderParameters;
    return std::tuple{
        group(&P::control, "control"),
        group(&P::bus, "control"),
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
    const double force = fluid.supplyPressure * cylinder.areaB();
    const CylinderModel model{force, topSpeed(force), cylinder.retracted,
                              cylinder.retracted + cylinder.stroke,
                              fluid.maxModulus() * cylinder.areaA() / cylinder.deadLength};
    ServoParts all(*this, control, {.cylinder = model}, 0);
    all.firmware.velocityEncoder = VelocityEncoder::Output;
    return all;
  }

 private:
  /// The speed that takes all of `force`. With air, that at which a choked port empties chamber A.
  [[nodiscard]] double topSpeed(double force) const {
    const double a = cylinder.areaA();
    if constexpr (std::is_same_v<Fluid, Oil>) {
      return fluid.ratedFlow *
             std::sqrt(force / fluid.ratedDrop / (a * a * a + std::pow(cylinder.areaB(), 3)));
    } else {
      return fluid.conductance * Air::referencePressure / a;
    }
  }
};

using HydraulicParameters = CylinderParameters<Oil>;
using PneumaticParameters = CylinderParameters<Air>;

}  // namespace twinbench
