#pragma once

#include "core/simulation/batch/batch.h"
#include "core/simulation/experiment.h"

namespace twinbench {

/// Whether `joints` is empty, or is that joint's name, or is a pattern such as "*_calf" that matches it.
bool isAmongJoints(const std::string& joint, const std::string& joints);

/// A parameter that a study varies, between two values that are both allowed.
struct VariedParameter {
  /// Empty for a body's, or for one value on every joint that has it. A pattern is one value for its joints.
  std::string joint;
  std::string path;
  double low = 0.0;
  double high = 1.0;
  std::string unit;     ///< SI.
  bool scales = false;  ///< It is a factor on each experiment's own value.
  /// If it is a joint's `initialPositionPath` or `initialVelocityPath`: the name of the one experiment.
  std::string experiment;

  [[nodiscard]] bool isInitialState() const {
    return path == initialPositionPath || path == initialVelocityPath;
  }

  /// "[JOINT:]PATH".
  [[nodiscard]] std::string name() const { return joint.empty() ? path : joint + ':' + path; }

  [[nodiscard]] bool isLogarithmic() const { return low > 0 && high > 10 * low; }
  /// From 0 at `low` to 1 at `high`: low·(high/low)^fraction if it is logarithmic, and else linear.
  [[nodiscard]] double valueAt(double fraction) const;
  [[nodiscard]] double fractionOf(double value) const;
};

/// Normalised parameters: for each, its place from 0 to 1 in its range.
using Point = std::vector<double>;

std::vector<double> valuesAt(const std::vector<VariedParameter>& parameters, const Point& point);

/// What these values, one for each parameter, change in the experiment. A body's other moments of inertia
/// follow a varied one as far as they must for the body to stay possible.
Variant variantOf(const Experiment& experiment, const std::vector<VariedParameter>& parameters,
                  const std::vector<double>& values);

/// The parameter's value in the experiment; nothing if it has no such parameter.
std::optional<double> valueIn(const Experiment& experiment, const VariedParameter& parameter);

/// Throws InputError unless there is an experiment, and the first has each parameter, once and with a finite
/// range. One that no control mode uses is refused too.
void checkParameters(const std::vector<Experiment>& experiments,
                     const std::vector<VariedParameter>& parameters);

}  // namespace twinbench
