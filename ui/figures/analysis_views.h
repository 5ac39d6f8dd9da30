#pragma once

#include "app/workflow/runs/result_tables.h"
#include "ui/document/open_experiment.h"
#include "ui/document/run_list.h"
#include "viz/plot/xy_plot.h"

namespace twinbench {

enum class AnalysisKind { Steps, Frequency, Envelope };

QString titleOf(AnalysisKind kind);

/// One joint in its recording and in each run, for the window and for reports.
struct JointAnalyses {
  ExperimentPtr experiment;
  std::size_t joint = 0;
  std::vector<NamedAnalysis> sources;
  std::vector<std::int64_t> runs;     ///< For each source; 0 for the recording.
  std::vector<ExperimentPtr> inputs;  ///< For each source: the experiment that it is analysed against.

  /// Gives the experiment as a stored run had it.
  using InputsOf = std::function<ExperimentPtr(const RunRecord&)>;

  /// A stored run is analysed against its own inputs, and the recording and a preview against `experiment`.
  /// It may be called on any thread, but not with a live run, whose samples grow.
  static JointAnalyses of(const ExperimentPtr& experiment, std::size_t joint,
                          const std::vector<ShownRun>& runs, const TimeWindow& window,
                          const InputsOf& inputsOf);

  /// A sentence for each reason why a source has no step, or no bandwidth.
  [[nodiscard]] std::vector<std::string> remarks(AnalysisKind kind) const;
  [[nodiscard]] Table table(AnalysisKind kind) const;
  [[nodiscard]] std::vector<XyPanel> panels(AnalysisKind kind, const QPalette& palette) const;
};

}  // namespace twinbench
