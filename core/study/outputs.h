#pragma once

// The results that a study can output. docs/tasks/studies.md lists them.

#include <map>

#include "core/base/trace.h"
#include "core/simulation/outcome.h"
#include "core/study/varied_parameter.h"

namespace twinbench {

/// One number from a set of experiments, named "METRIC[:SUBJECT][@WINDOW]".
struct Output {
  std::string name;
  std::string unit;
  std::string metric;
  std::string subject;
  std::string window;

  /// The value with its unit, for display.
  [[nodiscard]] std::string format(double value) const;
};

/// Throws InputError.
Output outputNamed(const std::string& name, const std::vector<Experiment>& experiments);

/// The outputs that suit the experiment, the default first.
std::vector<std::string> outputsOf(const Experiment& experiment);

/// Whether a run's scores are enough for it.
bool isOfScores(const Output& output);
/// Whether it needs the samples of a channel, and then those of every tick.
bool isOfChannel(const Output& output);
/// Whether a higher value is better, as for a stability margin.
bool isHigherBetter(const Output& output);

/// Has the experiment's runs record and gather what it needs, beside its other channels.
void prepareFor(const Output& output, Experiment& experiment);

/// Gathers an output from the runs of one experiment after another: errors are pooled over all samples, and
/// any other metric takes its worst value.
class OutputTally {
 public:
  explicit OutputTally(const Output& output) : output_(&output) {}

  /// Call `observe` with a run's samples, whole or chunk by chunk, and then `take` with its outcome.
  void observe(const Experiment& experiment, const Trace& chunk);
  void take(const Experiment& experiment, const RunOutcome& outcome);

  /// NaN if the output has no value.
  [[nodiscard]] double value() const;
  /// Why the output has no value.
  [[nodiscard]] std::string reason() const;

 private:
  struct ChannelSums {
    double peak = -unlimited;
    double squares = 0.0;
    double count = 0.0;
  };

  void takeErrors(const std::vector<Score>& scores);
  void takeFigures(const Experiment& experiment, const RunOutcome& outcome);
  void takeWorst(double value);

  const Output* output_;
  std::map<std::string, ChannelSums> channelSums_;  ///< Of each channel, in the run under way.
  double sum_ = 0.0;
  double count_ = 0.0;
  std::string reason_;
  std::string whyNotApplying_;  ///< Why the metric does not apply to a joint, which is then ignored.
};

/// "NAME [UNIT]", for an axis.
std::string labelWithUnit(const std::string& name, const std::string& unit);

}  // namespace twinbench
