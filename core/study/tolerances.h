#pragma once

#include "core/base/trace.h"
#include "core/simulation/experiment.h"
#include "core/simulation/outcome.h"

namespace twinbench {

enum class MetricGroup { Error, Step, Frequency, Duty, Accuracy };

/// A figure that a tolerance can bound.
struct Metric {
  std::string_view name;
  std::string_view label;
  MetricGroup group;
  const char* unit;  ///< Null for that of the channel, or of what the joint follows.
};

const std::vector<Metric>& metrics();

/// Throws InputError.
const Metric& metricNamed(std::string_view name);

/// The subjects that a metric can have in this experiment.
std::vector<std::string> subjectsOf(const Metric& metric, const Experiment& experiment);

/// The unit of the tolerance's bounds. Throws InputError if the experiment has no such subject or window.
std::string unitOf(const Tolerance& tolerance, const Experiment& experiment);

/// The recorded channels that `checkTolerances` reads.
std::vector<std::string> channelsToCheck(const Experiment& experiment);

Check checkTolerance(const Tolerance& tolerance, const Experiment& experiment, const RunOutcome& outcome,
                     const Trace& trace);

/// One for each of the experiment's tolerances.
std::vector<Check> checkTolerances(const Experiment& experiment, const RunOutcome& outcome,
                                   const Trace& trace);

/// For people: "RMSE of hinge.position", "≤ 5.00 mrad" and "4.66 mrad".
struct CheckText {
  std::string name;
  std::string bounds;
  std::string value;
};
CheckText describe(const Check& check);

/// Nothing if the run has no tolerances and completed.
std::optional<bool> hasPassed(const RunOutcome& outcome);

/// A value to three digits, in the unit that suits it: mrad, ms, or per cent for a share.
std::string formatFigure(double value, std::string_view siUnit);

}  // namespace twinbench
