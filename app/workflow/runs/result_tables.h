#pragma once

#include "core/base/table.h"
#include "core/metrics/joint_analysis.h"
#include "storage/experiment/bundle.h"
#include "storage/project/project.h"

namespace twinbench {

/// The analysis of a run or a recording, with its display name.
struct NamedAnalysis {
  std::string name;
  JointAnalysis analysis;
};

/// "#3 PULSE115".
std::string runName(const RunRecord& run);

/// "Recorded", or "Synthetic recording".
std::string recordingLabel(const Measurement& measured);

/// Steps at one time are together. Each table has no rows if there is nothing to show.
Table stepTable(const std::vector<NamedAnalysis>& analyses, Motion motion);
Table bandwidthTable(const std::vector<NamedAnalysis>& analyses);
Table dutyTable(const std::vector<NamedAnalysis>& analyses, Motion motion);
Table::Tone toneOf(const Check& check);
/// The runs' findings, each listed once. A divergence counts as a finding.
Warnings findingsOf(const std::vector<RunRecord>& runs);

Table checkTable(const std::vector<RunRecord>& runs);
Table scoreTable(const std::vector<RunRecord>& runs);

/// A sentence for each reason why some analyses have no step, or no bandwidth.
std::vector<std::string> whyNoSteps(const std::vector<NamedAnalysis>& analyses);
std::vector<std::string> whyNoBandwidths(const std::vector<NamedAnalysis>& analyses);

/// The values that the joint's control mode uses, with their sources. Assumed ones have a tone of caution.
/// What is switched off is left out, unless `beside` has a row for it.
Table parameterTable(const ExperimentBundle& bundle, std::size_t joint, const Table& beside = {});

}  // namespace twinbench
