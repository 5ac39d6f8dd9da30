#pragma once

#include <algorithm>

#include "core/base/fields.h"

namespace twinbench {

/// A torque that is learned from logs, and is no physics: the sum of three curves, over the position, the
/// speed and the motor's torque. Each is straight between five evenly spaced knots, and level beyond them.
struct Learned {
  using Knots = std::array<double, 5>;

  double centre = 0.0;
  double positionSpan = 1.0;
  double speedSpan = 1.0;
  double torqueSpan = 1.0;
  double position1 = 0.0;
  double position2 = 0.0;
  double position3 = 0.0;
  double position4 = 0.0;
  double position5 = 0.0;
  double speed1 = 0.0;
  double speed2 = 0.0;
  double speed3 = 0.0;
  double speed4 = 0.0;
  double torque1 = 0.0;
  double torque2 = 0.0;
  double torque3 = 0.0;
  double torque4 = 0.0;

  static constexpr auto fields() {
    constexpr std::string_view byPosition = "A knot of the learned curve over the position, from the lowest.";
    constexpr std::string_view bySpeed = "A knot of the learned curve over the speed, which is zero at rest.";
    constexpr std::string_view byTorque =
        "A knot of the learned curve over the motor's torque, which is zero at none.";
    return std::tuple{
        effect(&Learned::centre, "centre", "Learned curve's centre", unit::position, anyNumber(),
               "The position of the middle knot.", 1),
        effect(&Learned::positionSpan, "position_span", "Learned span of position", unit::position, above(0),
               "The outer knots lie this far from the centre.", 1),
        effect(&Learned::speedSpan, "speed_span", "Learned span of speed", unit::velocity, above(0),
               "The knots lie at −1, −½, ½ and 1 times this speed.", 1),
        effect(&Learned::torqueSpan, "torque_span", "Learned span of torque", unit::torque, above(0),
               "The knots lie at −1, −½, ½ and 1 times this torque.", 1),
        effect(&Learned::position1, "position_1", "Learned torque at position 1", unit::torque, anyNumber(),
               byPosition, 0.1),
        effect(&Learned::position2, "position_2", "Learned torque at position 2", unit::torque, anyNumber(),
               byPosition, 0.1),
        effect(&Learned::position3, "position_3", "Learned torque at position 3", unit::torque, anyNumber(),
               byPosition, 0.1),
        effect(&Learned::position4, "position_4", "Learned torque at position 4", unit::torque, anyNumber(),
               byPosition, 0.1),
        effect(&Learned::position5, "position_5", "Learned torque at position 5", unit::torque, anyNumber(),
               byPosition, 0.1),
        effect(&Learned::speed1, "speed_1", "Learned torque at speed 1", unit::torque, anyNumber(), bySpeed,
               0.1),
        effect(&Learned::speed2, "speed_2", "Learned torque at speed 2", unit::torque, anyNumber(), bySpeed,
               0.1),
        effect(&Learned::speed3, "speed_3", "Learned torque at speed 3", unit::torque, anyNumber(), bySpeed,
               0.1),
        effect(&Learned::speed4, "speed_4", "Learned torque at speed 4", unit::torque, anyNumber(), bySpeed,
               0.1),
        effect(&Learned::torque1, "torque_1", "Learned torque at torque 1", unit::torque, anyNumber(),
               byTorque, 0.1),
        effect(&Learned::torque2, "torque_2", "Learned torque at torque 2", unit::torque, anyNumber(),
               byTorque, 0.1),
        effect(&Learned::torque3, "torque_3", "Learned torque at torque 3", unit::torque, anyNumber(),
               byTorque, 0.1),
        effect(&Learned::torque4, "torque_4", "Learned torque at torque 4", unit::torque, anyNumber(),
               byTorque, 0.1),
    };
  }

  [[nodiscard]] constexpr std::array<Knots, 3> curves() const {
    return {{{position1, position2, position3, position4, position5},
             {speed1, speed2, 0, speed3, speed4},
             {torque1, torque2, 0, torque3, torque4}}};
  }
  [[nodiscard]] constexpr bool isOn() const { return curves() != std::array<Knots, 3>{}; }
};

}  // namespace twinbench
