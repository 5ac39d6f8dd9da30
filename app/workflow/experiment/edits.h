#pragma once

// Changes to an experiment, the same for the window and the command line. `joint` is an index into
// `spec.joints`. Each function throws InputError; `resolve` then tells whether the parts still fit together.

#include <set>

#include "core/actuator/gain_forms.h"
#include "core/loop/gain_suggestion.h"
#include "core/simulation/outcome.h"
#include "storage/experiment/bundle.h"

namespace twinbench {

/// A parameter as a joint has it now.
struct ParameterState {
  const ParameterInfo* info = nullptr;
  double value = 0.0;
  double baseValue = 0.0;  ///< What it would be without the experiment's override.
  bool overridden = false;
  Source source;                     ///< Where `baseValue` comes from.
  std::string setting;               ///< The recording's setting that `value` comes from, if any.
  std::optional<RegisterGain> gain;  ///< If it is a vendor's gain, in either form.
  std::string otherForm;             ///< The other, as in "control.duty_kp = 2.608 1/rad".
};

/// The actuator's parameters, then the mechanism's.
std::vector<ParameterState> parameterStates(const ExperimentBundle& bundle, std::size_t joint);

/// The paths of the actuators' parameters that do not have one value in all of these joints that have them.
std::set<std::string> differingParameters(const ExperimentBundle& bundle,
                                          const std::vector<std::size_t>& joints);

/// Those of the joints that a value for `shown` suits: they move as it does, and their actuators have the
/// parameter. For one of the mechanism's, `shown` alone.
std::vector<std::size_t> jointsLike(const ExperimentBundle& bundle, std::vector<std::size_t> joints,
                                    std::size_t shown, const std::string& path);

/// Overrides a parameter of the joint's actuator or of a body, unless the value is its base value.
/// It then no longer comes from a recording's commands or settings.
void setParameter(ExperimentBundle& bundle, std::size_t joint, const std::string& path, double value);
/// The same, but gains that a recording sends still replace it.
void setActuatorsOwn(ExperimentBundle& bundle, std::size_t joint, const std::string& path, double value);
/// If it has no tool, the model's likeliest. A table's height brings one.
void giveTool(ExperimentBundle& bundle);
void resetParameter(ExperimentBundle& bundle, std::size_t joint, const std::string& path);

struct ParameterTarget {
  std::size_t joint = 0;
  const ParameterInfo* info = nullptr;
  Motion motion = Motion::Rotary;
};

/// What "[JOINT:]PATH" stands for. Without a joint, that is each one whose actuator has the parameter.
std::vector<ParameterTarget> findTargets(const ExperimentBundle& bundle, std::string_view path);

/// Applies "[JOINT:]PATH=VALUE".
void applyAssignment(ExperimentBundle& bundle, const std::string& assignment);

std::vector<std::size_t> everyJoint(const ExperimentBundle& bundle);
/// The joints that "[JOINT:]REST" is meant for. JOINT may be a pattern, with * and ?. It is removed from
/// `text`.
std::vector<std::size_t> takeJoints(const ExperimentBundle& bundle, std::string_view& text);

/// Gives the joint another actuator, which `name` refers to from now on. The experiment keeps its own gains
/// and its mechanism. Its other overrides were the old actuator's, and are dropped, unless the new one is
/// that same actuator, fitted. The notes say what was kept or dropped.
Warnings setActuator(ExperimentBundle& bundle, std::size_t joint, const std::string& name,
                     const Blob& parameterFile);
Warnings setActuator(ExperimentBundle& bundle, std::size_t joint, const std::string& name, ParameterSet set);

/// `setActuator` for each of the joints.
Warnings setActuators(ExperimentBundle& bundle, const std::vector<std::size_t>& joints,
                      const std::string& name, const Blob& parameterFile);

/// Applies "[JOINT:]ACTUATOR", a catalogue name, a file, or "dcmotor" for MuJoCo's counterpart. Without a
/// joint it applies to all.
Warnings applyActuatorChoice(ExperimentBundle& bundle, const std::string& choice);

/// Gives every joint this catalogue entry or file, with the set's own gains, as a baseline needs.
void replaceActuators(ExperimentBundle& bundle, const std::string& nameOrPath);

void applyGains(ExperimentBundle& bundle, const GainSuggestion& suggestion);

/// The suggested gains, and a vendor's in both of their forms.
ParameterValues inBothForms(const ExperimentBundle& bundle, const JointGains& joint);

/// A joint's inertia and suggested gains as text, with units.
struct GainsText {
  std::string inertia;
  std::string gains;
};
GainsText describeGains(const ExperimentBundle& bundle, const JointGains& joint);

/// Replaces every actuator by an ideal PD with the same proportional gains and peak torque.
void useIdealCounterparts(ExperimentBundle& bundle);

/// The differences from `running` to `wanted` that can be applied during a run. They are also applied to
/// `running`, and have no tick yet.
std::vector<LiveEdit> takeLiveEdits(ExperimentBundle& running, const ExperimentBundle& wanted);

}  // namespace twinbench
