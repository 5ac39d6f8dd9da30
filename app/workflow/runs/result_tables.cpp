#include "app/workflow/runs/result_tables.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/workflow/experiment/edits.h"
#include "core/actuator/actuator.h"
#include "core/base/figures.h"
#include "core/base/text.h"
#include "core/mechanism/body_parameters.h"
#include "core/metrics/score_table.h"
#include "core/metrics/tolerances.h"

namespace twinbench {
namespace {

constexpr double minDutyMargin = 0.01;  // Heuristic: a torque margin below 1 % counts as none.

/// A sentence for each reason why `figure` is missing, which names the analyses that have that reason.
std::vector<std::string> sentencesOn(std::string_view figure, const std::vector<NamedAnalysis>& analyses,
                                     std::string (*reasonOf)(const JointAnalysis&)) {
  std::map<std::string, std::vector<std::string>> names;
  for (const auto& [name, analysis] : analyses) {
    names[reasonOf(analysis)].push_back(name);
  }
  names.erase("");
  std::vector<std::string> sentences;
  sentences.reserve(names.size());
  for (const auto& [reason, affected] : names) {
    sentences.push_back(fmt::format("No {} in {}: {}.", figure, join(affected, " and "), reason));
  }
  return sentences;
}

bool isShownInTable(const ParameterState& state, const std::string& mode) {
  const ParameterInfo& info = *state.info;
  if (state.value == info.defaultValue && (isMechanismPath(info.path) || info.is(Effect))) {
    return false;
  }
  const bool isOff = state.value == info.defaultValue && (state.value == 0 || std::isinf(state.value));
  return info.isUsedInMode(mode) && (!isOff || state.overridden || !info.choices.empty());
}

}  // namespace

std::string runName(const RunRecord& run) {
  return run.id != 0 ? fmt::format("#{} {}", run.id, run.label) : run.label;
}

std::string recordingLabel(const Measurement& measured) {
  return measured.synthetic ? "Synthetic recording" : "Recorded";
}

Table stepTable(const std::vector<NamedAnalysis>& analyses, Motion motion) {
  std::multimap<long, Table::Row> rows;  // By the step's time, in units of 10 ms.
  for (const auto& [name, analysis] : analyses) {
    const std::string_view unit = unitOf(analysis.quantity).on(motion);
    for (const StepResponse& step : analysis.steps) {
      rows.insert({std::lround(1e2 * step.time),
                   {{name, formatQuantity(step.time, "s", 4), formatQuantity(step.target, unit, 4),
                     formatFigure(step.rise, "s"), formatFigure(step.overshoot, ""),
                     formatFigure(step.settling, "s"), formatFigure(step.steadyError, unit)}}});
    }
  }
  Table table{{"Steps", "At", "To", "Rise", "Overshoot", "Settling", "Steady error"}};
  for (const auto& entry : rows) {
    table.rows.push_back(entry.second);
  }
  return table;
}

Table bandwidthTable(const std::vector<NamedAnalysis>& analyses) {
  Table table{{"Frequency response", "Bandwidth", "Excited from", "To"}};
  for (const auto& [name, analysis] : analyses) {
    if (const FrequencyResponse& response = analysis.response; !response.frequency.empty()) {
      table.rows.push_back(
          {{name, formatFigure(response.bandwidth, "Hz"), formatFigure(response.frequency.front(), "Hz"),
            formatFigure(response.frequency.back(), "Hz")}});
    }
  }
  return table;
}

Table dutyTable(const std::vector<NamedAnalysis>& analyses, Motion motion) {
  Table table{{motion == Motion::Rotary ? "Torque" : "Force", "Peak", "Peak margin", "RMS", "RMS margin"}};
  const bool heats = std::any_of(analyses.begin(), analyses.end(), [](const NamedAnalysis& each) {
    return each.analysis.duty && each.analysis.duty->repeated;
  });
  if (heats) {
    table.headings.emplace_back("If repeated");
  }
  const std::string_view unit = unit::torque.on(motion);
  for (const auto& [name, analysis] : analyses) {
    if (const std::optional<Duty>& duty = analysis.duty) {
      const bool hasNoMargin =
          std::min(duty->peakMargin.value_or(1), duty->rmsMargin.value_or(1)) < minDutyMargin ||
          (duty->repeated && duty->repeated->time);
      table.rows.push_back({{name, formatFigure(duty->peakTorque, unit), formatFigure(duty->peakMargin, ""),
                             formatFigure(duty->rmsTorque, unit),
                             duty->rmsMargin ? formatFigure(duty->rmsMargin, "") : "no rating"},
                            hasNoMargin ? Table::Tone::Caution : Table::Tone::Plain});
      if (heats) {
        table.rows.back().cells.push_back(duty->repeated ? describe(*duty->repeated) : "–");
      }
    }
  }
  return table;
}

Table::Tone toneOf(const Check& check) {
  if (!check.applies) {
    return Table::Tone::Caution;
  }
  return check.passed() ? Table::Tone::Good : Table::Tone::Bad;
}

Warnings findingsOf(const std::vector<RunRecord>& runs) {
  std::vector<std::pair<std::string, Warnings>> sources;
  sources.reserve(runs.size());
  for (const RunRecord& run : runs) {
    Warnings& own =
        sources.emplace_back(run.id != 0 ? fmt::format("#{}", run.id) : run.label, run.outcome.warnings)
            .second;
    if (!run.outcome.failure.empty()) {
      own.insert(own.begin(), Finding::error("diverged", "", "There is no score. " + run.outcome.failure));
    }
  }
  return pooled(sources);
}

Table checkTable(const std::vector<RunRecord>& runs) {
  Table table{.headings = {"Tolerance", "Run", "Allowed", "Value", "Verdict"}, .textColumns = 2};
  for (const RunRecord& run : runs) {
    for (const Check& check : run.outcome.checks) {
      const CheckText text = describe(check);
      table.rows.push_back(
          {{text.name, runName(run), text.bounds, text.value, std::string(verdictOf(check))}, toneOf(check)});
    }
  }
  return table;
}

Table scoreTable(const std::vector<RunRecord>& runs) {
  using enum ScoreColumn;
  ScoreTable scores({"Simulated − recorded", "Run"}, {Rmse, CommandRmse, Max, Bias, Coverage});
  for (const RunRecord& run : runs) {
    for (const Score& score : run.outcome.scores) {
      scores.add({subjectOf(score), runName(run)}, score);
    }
  }
  Table table = scores.table();
  std::stable_sort(table.rows.begin(), table.rows.end(),
                   [](const auto& a, const auto& b) { return a.cells[0] < b.cells[0]; });
  return table;
}

std::vector<std::string> whyNoSteps(const std::vector<NamedAnalysis>& analyses) {
  return sentencesOn("step", analyses, [](const JointAnalysis& each) { return each.whyNoStep; });
}

std::vector<std::string> whyNoBandwidths(const std::vector<NamedAnalysis>& analyses) {
  return sentencesOn("bandwidth", analyses,
                     [](const JointAnalysis& each) { return each.response.whyNoBandwidth; });
}

Table parameterTable(const ExperimentBundle& bundle, std::size_t joint, const Table& beside) {
  const Motion motion = bundle.motionOf(bundle.spec.joints.at(joint));
  const std::vector<ParameterState> states = parameterStates(bundle, joint);
  const std::string mode = states.front().info->format(states.front().value, motion);
  Table table{.headings = {"Parameter", "Value", "Source"}, .textColumns = 3};
  for (const ParameterState& state : states) {
    const ParameterInfo& info = *state.info;
    const bool isBeside = std::any_of(beside.rows.begin(), beside.rows.end(),
                                      [&](const Table::Row& row) { return row.cells.at(0) == info.path; });
    if (isBeside && !info.isUsedInMode(mode)) {
      table.rows.push_back({{info.path, "–", "not used in this mode"}});
    } else if (isBeside || isShownInTable(state, mode)) {
      const bool assumed = !state.overridden && state.source.origin == Origin::Assumed;
      table.rows.push_back({{info.path, info.format(state.value, motion),
                             state.overridden ? "set in the experiment" : state.source.text()},
                            assumed ? Table::Tone::Caution : Table::Tone::Plain});
    }
  }
  return table;
}

}  // namespace twinbench
