#pragma once

#include "core/base/fields.h"

namespace twinbench {

/// The firmware's own limits, at the output.
struct Limits {
  double positionMin = -unlimited;
  double positionMax = unlimited;
  double speed = unlimited;
  double acceleration = unlimited;
  double torque = unlimited;
  double slew = unlimited;

  static constexpr auto fields() {
    constexpr Range size = above(0).orUnlimited();
    constexpr Range place = anyNumber().orUnlimited();
    return std::tuple{
        effect(&Limits::positionMin, "position_min", "Minimum position", unit::position, place,
               "The position reference is kept above this.", 1, "position impedance")
            .alsoCalled("soft limit"),
        effect(&Limits::positionMax, "position_max", "Maximum position", unit::position, place,
               "The position reference is kept below this.", 1, "position impedance")
            .alsoCalled("soft limit"),
        effect(&Limits::speed, "speed", "Speed limit", unit::velocity, size,
               "The fastest that the reference moves, and that the speed loop is asked for.", 5,
               "position velocity impedance")
            .alsoCalled("velocity limit"),
        effect(&Limits::acceleration, "acceleration", "Acceleration limit", unit::acceleration, size,
               "The largest acceleration or braking of the reference.", 50, "position velocity impedance"),
        effect(&Limits::torque, "torque", "Torque limit", unit::torque, size,
               "The largest torque that is demanded.", 30)
            .alsoCalled("effort limit, forcerange"),
        effect(&Limits::slew, "slew", "Torque slew limit", {"N*m/s", "N/s"}, size,
               "The fastest that the demanded torque changes.", 1e3)
            .alsoCalled("torque rate"),
    };
  }
};

}  // namespace twinbench
