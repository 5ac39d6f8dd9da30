#pragma once

// What goes into an actuator and what comes out. All of it is on the output side of the gear.

#include <array>
#include <string>
#include <string_view>

#include "core/base/units.h"

namespace twinbench {

template <class T>
struct JointState {
  T position;
  T velocity;
};

template <class T>
struct Command {
  T position;
  T velocity;
  T torque;
  T enable;  ///< 1, or 0 to switch the drive off.
};

/// The `limit` channel holds the sum of those that are active.
enum class Limit : unsigned { Current = 1, Voltage = 2, Torque = 4 };

constexpr bool isActive(Limit limit, double channelValue) {
  return (static_cast<unsigned>(channelValue) & static_cast<unsigned>(limit)) != 0;
}

/// The names of the limits in a value of the `limit` channel.
inline std::string describeLimits(double channelValue, std::string_view separator) {
  std::string names;
  for (const auto& [limit, name] :
       {std::pair{Limit::Current, "current"}, {Limit::Voltage, "voltage"}, {Limit::Torque, "torque"}}) {
    if (isActive(limit, channelValue)) {
      names.append(names.empty() ? "" : separator).append(name);
    }
  }
  return names;
}

/// One sample of a joint. `jointChannels` says what each member is.
template <class T>
struct Telemetry {
  T position{};
  T velocity{};
  T torque{};
  T motorPosition{};
  T referencePosition{};
  T referenceVelocity{};
  T referenceTorque{};
  T measuredPosition{};
  T measuredVelocity{};
  T torqueDemand{};
  T limit{};
  T speedIntegrator{};
  T currentD{};
  T currentQ{};
  T voltageD{};
  T voltageQ{};
};

/// Fills in the channels that do not come from the actuator.
inline void reportJoint(const Command<double>& command, JointState<double> joint, Telemetry<double>& sample) {
  sample.position = joint.position;
  sample.velocity = joint.velocity;
  sample.motorPosition = joint.position;  // The gear is rigid.
  sample.referencePosition = command.position;
  sample.referenceVelocity = command.velocity;
  sample.referenceTorque = command.torque;
}

struct ChannelInfo {
  double Telemetry<double>::*member;
  std::string_view name;
  Unit unit;
  std::string_view help;
  bool needsMotor = false;  ///< An ideal torque source has no such channel.
};

/// Recorded for each driven joint, as JOINT.NAME. The first three are in the order of `Quantity`.
inline constexpr auto jointChannels = [] {
  using S = Telemetry<double>;
  return std::to_array<ChannelInfo>({
      {&S::position, "position", unit::position, "The joint's true position."},
      {&S::velocity, "velocity", unit::velocity, "The joint's true velocity."},
      {&S::torque, "torque", unit::torque, "What a drive reports: electromagnetic torque times the ratio."},
      {&S::motorPosition, "motor_position", unit::position, "The rotor's angle over the ratio."},
      {&S::referencePosition, "reference_position", unit::position, "The position reference in force."},
      {&S::referenceVelocity, "reference_velocity", unit::velocity, "The velocity reference in force."},
      {&S::referenceTorque, "reference_torque", unit::torque, "The torque reference in force."},
      {&S::measuredPosition, "measured_position", unit::position, "The output encoder's last reading."},
      {&S::measuredVelocity, "measured_velocity", unit::velocity, "The controller's speed estimate."},
      {&S::torqueDemand, "torque_demand", unit::torque, "What the controller asks for, before any limit."},
      {&S::limit, "limit", unit::none, "The sum of the active limits: 1 current, 2 voltage, 4 torque."},
      {&S::speedIntegrator, "speed_integrator", unit::torque, "The speed loop's integral term.", true},
      {&S::currentD, "current_d", unit::current, "The d-axis current.", true},
      {&S::currentQ, "current_q", unit::current, "The q-axis current.", true},
      {&S::voltageD, "voltage_d", unit::voltage, "The d-axis voltage from this sample on.", true},
      {&S::voltageQ, "voltage_q", unit::voltage, "The q-axis voltage from this sample on.", true},
  });
}();

inline std::string channelName(std::string_view joint, std::string_view channel) {
  return std::string(joint).append(".").append(channel);
}

}  // namespace twinbench
