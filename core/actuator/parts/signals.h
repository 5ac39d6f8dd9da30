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

/// In place of a gain that a command does not carry. The firmware's own then holds.
inline constexpr double gainNotSent = -1;

template <class T>
struct Command {
  T position;
  T velocity;
  T torque;
  T enable;         ///< 1, or 0 to switch the drive off.
  T disturbance{};  ///< Added to the demanded torque, before its limits.
  T load{};         ///< A torque on the joint from outside.
  T stiffness = T(gainNotSent);
  T damping = T(gainNotSent);
};

/// The `limit` channel holds the sum of those that are active.
enum class Limit : unsigned {
  Current = 1,
  Voltage = 2,
  Torque = 4,
  Motion = 8,
  Slew = 16,
  Heat = 32,
  Valve = 64
};

template <class T>
T flagOf(Limit limit) {
  return T(static_cast<double>(limit));
}

constexpr bool isActive(Limit limit, double channelValue) {
  return (static_cast<unsigned>(channelValue) & static_cast<unsigned>(limit)) != 0;
}

/// The names of the limits in a value of the `limit` channel.
inline std::string describeLimits(double channelValue, std::string_view separator) {
  std::string names;
  for (const auto& [limit, name] : {std::pair{Limit::Current, "current"},
                                    {Limit::Voltage, "voltage"},
                                    {Limit::Torque, "torque"},
                                    {Limit::Motion, "motion"},
                                    {Limit::Slew, "slew"},
                                    {Limit::Heat, "heat"},
                                    {Limit::Valve, "valve"}}) {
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
  T current{};
  T voltage{};
  T outputTorque{};
  T outputPower{};
  T mountPosition{};
  T power{};
  T energy{};
  T efficiency{};
  T windingLoss{};
  T busVoltage{};
  T windingTemperature{};
  T housingTemperature{};
  T pressureA{};
  T pressureB{};
  T valve{};
};

/// Fills in the channels that do not come from the actuator.
template <class T>
void reportJoint(const Command<T>& command, JointState<T> joint, Telemetry<T>& sample) {
  sample.position = joint.position;
  sample.velocity = joint.velocity;
  sample.referencePosition = command.position;
  sample.referenceVelocity = command.velocity;
  sample.referenceTorque = command.torque;
}

/// What an actuator must have for a channel to be recorded.
enum class Feature { None, Integrator, Phases, Brushes, Drivetrain, Mount, Meter, Sag, Heat, Fluid };

struct ChannelInfo {
  double Telemetry<double>::*member;
  std::string_view name;
  Unit unit;
  std::string_view help;
  bool needsMotor = false;  ///< An ideal torque source has no such channel.
  Feature needs = Feature::None;
};

/// Recorded for each driven joint, as JOINT.NAME. The first three are in the order of `Quantity`.
inline constexpr auto jointChannels = [] {
  using S = Telemetry<double>;
  return std::to_array<ChannelInfo>({
      {&S::position, "position", unit::position, "The joint's true position."},
      {&S::velocity, "velocity", unit::velocity, "The joint's true velocity."},
      {&S::torque, "torque", unit::torque,
       "The torque that a drive reports: electromagnetic torque times the gear ratio, or see "
       "`sensor.torque`."},
      {&S::motorPosition, "motor_position", unit::position, "The rotor's angle divided by the gear ratio."},
      {&S::referencePosition, "reference_position", unit::position, "The position reference in force."},
      {&S::referenceVelocity, "reference_velocity", unit::velocity, "The velocity reference in force."},
      {&S::referenceTorque, "reference_torque", unit::torque, "The torque reference in force."},
      {&S::measuredPosition, "measured_position", unit::position, "The output encoder's last reading."},
      {&S::measuredVelocity, "measured_velocity", unit::velocity, "The controller's speed estimate."},
      {&S::torqueDemand, "torque_demand", unit::torque,
       "The torque that the controller demands, before any limit."},
      {&S::limit, "limit", unit::none,
       "The sum of the active limits: 1 current, 2 voltage, 4 torque, 8 position, speed or acceleration, 16 "
       "slew, 32 heat, 64 valve."},
      {&S::speedIntegrator, "speed_integrator", unit::torque, "The speed loop's integral term.", true,
       Feature::Integrator},
      {&S::currentD, "current_d", unit::current, "The d-axis current.", true, Feature::Phases},
      {&S::currentQ, "current_q", unit::current, "The q-axis current.", true, Feature::Phases},
      {&S::voltageD, "voltage_d", unit::voltage, "The d-axis voltage from this sample on.", true,
       Feature::Phases},
      {&S::voltageQ, "voltage_q", unit::voltage, "The q-axis voltage from this sample on.", true,
       Feature::Phases},
      {&S::current, "current", unit::current, "A brushed motor's current.", true, Feature::Brushes},
      {&S::voltage, "voltage", unit::voltage, "A brushed motor's voltage from this sample on.", true,
       Feature::Brushes},
      {&S::outputTorque, "output_torque", unit::torque, "The true torque out of the gear.", true,
       Feature::Drivetrain},
      {&S::outputPower, "output_power", unit::power, "The torque out of the gear times the joint's velocity.",
       true, Feature::Drivetrain},
      {&S::mountPosition, "mount_position", unit::position, "The mount's deflection.", true, Feature::Mount},
      {&S::power, "power", unit::power,
       "The electrical power drawn from the DC bus; negative when it is fed back.", true, Feature::Meter},
      {&S::energy, "energy", Unit("J"), "The electrical energy drawn from the DC bus since the start.", true,
       Feature::Meter},
      {&S::efficiency, "efficiency", unit::none,
       "Power out over power in, whichever way it flows; 0 while both ends feed the losses.", true,
       Feature::Meter},
      {&S::windingLoss, "winding_loss", unit::power, "The heat that the winding's resistance makes.", true,
       Feature::Meter},
      {&S::busVoltage, "bus_voltage", unit::voltage, "The DC bus voltage at the drive.", true, Feature::Sag},
      {&S::windingTemperature, "winding_temperature", unit::temperature, "The winding's temperature.", true,
       Feature::Heat},
      {&S::housingTemperature, "housing_temperature", unit::temperature, "The housing's temperature.", true,
       Feature::Heat},
      {&S::pressureA, "pressure_a", unit::pressure, "Gauge pressure behind the piston.", true,
       Feature::Fluid},
      {&S::pressureB, "pressure_b", unit::pressure, "Gauge pressure around the rod.", true, Feature::Fluid},
      {&S::valve, "valve", unit::none, "The valve spool's travel, from −1 to 1.", true, Feature::Fluid},
  });
}();

inline std::string channelName(std::string_view joint, std::string_view channel) {
  return std::string(joint).append(".").append(channel);
}

}  // namespace twinbench
