#pragma once

// The names by which exported files speak to the plugin and to the FMU's library. docs/tasks/export.md
// describes them.

#include <fmt/core.h>

#include <array>
#include <string_view>

#include "core/actuator/actuator.h"
#include "core/actuator/parts/signals.h"
#include "core/base/parameter.h"

namespace twinbench::hosted {

inline constexpr std::string_view pluginName = "twinbench.actuator";
inline constexpr std::string_view pluginFile = "libtwinbench_mujoco.so";
inline constexpr std::string_view fmuLibraryFile = "libtwinbench_fmu.so";
/// In an FMU's resources: the lines "token T", "kind K" and "form F", then a line "CAUSALITY NAME START" for
/// each value reference in turn.
inline constexpr std::string_view fmuTableFile = "variables.txt";

struct Input {
  std::string_view name;  ///< In the plugin's `inputs`.
  std::string_view fmuName;
  double Command<double>::*member;
  Unit unit;
};

/// The first three are in the order of `Quantity`.
inline constexpr std::array<Input, 4> inputs{
    {{"position", "reference_position", &Command<double>::position, unit::position},
     {"velocity", "reference_velocity", &Command<double>::velocity, unit::velocity},
     {"torque", "reference_torque", &Command<double>::torque, unit::torque},
     {"enable", "enable", &Command<double>::enable, unit::none}}};

/// Whether a channel tells more than the host knows already, which has the joint's state and the references.
constexpr bool isTelemetry(const ChannelInfo& channel) {
  return channel.name != "position" && channel.name != "velocity" && !channel.name.starts_with("reference_");
}

/// The plugin's key for the armature, frictionloss and damping that the twin has been given on its joint.
inline constexpr const char* onJointKey = "on_joint";

inline std::string onJointText(const ShaftLoad& load) {
  return fmt::format("{:.6g} {:.6g} {:.6g}", load.inertia, load.friction.coulomb, load.friction.viscous);
}

/// The one parameter that an exported twin cannot follow.
inline constexpr std::string_view lossPath = "control.loss";

/// Throws InputError if `values` ask for it.
inline void refuseLoss(const ParameterValues& values) {
  if (const auto loss = values.find(lossPath); loss != values.end() && loss->second != 0) {
    throw InputError(
        "control.loss: must be 0 in an exported twin. To lose a command, keep the one before it.");
  }
}

enum class Causality { Independent, Parameter, Input, Output };
inline constexpr std::array<std::string_view, 4> causalities{"independent", "parameter", "input", "output"};

/// An FMU is the actuator alone, or the actuator with its load.
inline constexpr std::array<std::string_view, 2> fmuForms{"actuator", "with-load"};

/// An FMU's variable that is neither an input above, a channel nor a parameter of the actuator.
struct Term {
  std::string_view name;
  Unit unit;
  std::string_view help;
  Range range;
};

inline constexpr Range seedRange = atLeast(0).upTo(4'294'967'295).whole();
inline constexpr Range substepRange{1e-7, 1};

inline constexpr Term seed{"seed", unit::none, "The seed of the sensors' noise.", seedRange};
inline constexpr Term stream{"stream", unit::none, "Each stream of a seed has noise of its own.", seedRange};
inline constexpr Term maxTimeStep{"longest_step", unit::time,
                                  "The maximum length of the twin's internal step.", substepRange};
inline constexpr Term loadInertia{"load.inertia", unit::load,
                                  "The inertia that the joint carries, without the rotor.", above(0)};

inline constexpr Term jointPosition{"joint_position", unit::position, "The joint's position."};
inline constexpr Term jointVelocity{"joint_velocity", unit::velocity, "The joint's velocity."};
inline constexpr Term jointTorque{
    "joint_torque", unit::torque,
    "The torque to apply to the joint over the next step, with the actuator's friction."};
inline constexpr Term rotorInertia{"rotor_inertia", unit::load,
                                   "The rotor's reflected inertia, to add to the joint's. It is constant."};

inline constexpr Term loadTorque{"load_torque", unit::torque, "An external torque on the joint."};
inline constexpr Term initialPosition{"initial_position", unit::position, "The joint's initial position."};
inline constexpr Term initialVelocity{"initial_velocity", unit::velocity, "The joint's initial velocity."};
inline constexpr Term loadCoulomb{"load.coulomb", unit::torque, "The load's own dry friction.", atLeast(0)};
inline constexpr Term loadViscous{"load.viscous", unit::damping, "The load's own viscous friction.",
                                  atLeast(0)};
inline constexpr Term loadStiffness{"load.stiffness", unit::stiffness,
                                    "The stiffness of a spring on the joint."};
inline constexpr Term springPosition{"load.spring_position", unit::position,
                                     "The position at which the joint's spring is slack."};
inline constexpr Term loadConstant{"load.constant", unit::torque,
                                   "Gravity gives constant + sine*sin(position) + cosine*cos(position)."};
inline constexpr Term loadSine{"load.sine", unit::torque, "The factor on sin(position) in gravity's torque."};
inline constexpr Term loadCosine{"load.cosine", unit::torque,
                                 "The factor on cos(position) in gravity's torque."};
inline constexpr Term lowStop{"load.low", unit::position, "The lower end stop: rigid, with no rebound.",
                              anyNumber().orUnlimited()};
inline constexpr Term highStop{"load.high", unit::position, "The upper end stop: rigid, with no rebound.",
                               anyNumber().orUnlimited()};

}  // namespace twinbench::hosted
