#pragma once

// The results that a study can watch. docs/studies.md lists them.

#include "core/base/trace.h"
#include "core/study/study.h"

namespace twinbench {

/// One number from a set of experiments, named "METRIC[:SUBJECT][@WINDOW]".
struct Output {
  std::string name;
  std::string unit;
  std::string metric;
  std::string subject;
  std::string window;

  /// For people.
  [[nodiscard]] std::string format(double value) const;
};

/// Throws InputError.
Output outputNamed(const std::string& name, const std::vector<Experiment>& experiments);

/// Those that suit the experiment, the default first.
std::vector<std::string> outputsOf(const Experiment& experiment);

/// The channels that a run must record for it.
std::vector<std::string> channelsFor(const Output& output, const Experiment& experiment);

/// Gathers an output from the runs of one experiment after another: errors are pooled, and of all else the
/// worst counts.
class OutputTally {
 public:
  explicit OutputTally(const Output& output) : output_(&output) {}

  void take(const Experiment& experiment, const RunOutcome& outcome, const Trace& trace);

  /// NaN if there is none.
  [[nodiscard]] double value() const;
  /// Why there is none.
  [[nodiscard]] std::string reason() const;

 private:
  void takeErrors(const std::vector<Score>& scores);
  void takeFigures(const Experiment& experiment, const RunOutcome& outcome, const Trace& trace);
  void takeWorst(double value);

  const Output* output_;
  double sum_ = 0.0;
  double count_ = 0.0;
  std::string reason_;
};

/// "NAME [UNIT]", for an axis.
std::string labelWithUnit(const std::string& name, const std::string& unit);

}  // namespace twinbench
