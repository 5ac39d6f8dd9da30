#include "app/workflow/result_tables.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/workflow/edits.h"
#include "core/actuator/actuator.h"
#include "core/mechanism/body_parameters.h"
#include "core/study/tolerances.h"

namespace twinbench {
namespace {

std::string figureOrDash(const std::optional<double>& value, std::string_view unit) {
  return value ? formatFigure(*value, unit) : "–";
}

}  // namespace

std::string runName(const RunRecord& run) {
  return run.id != 0 ? fmt::format("#{} {}", run.id, run.label) : run.label;
}

std::string recordingLabel(const Measurement& measured) {
  return measured.synthetic ? "Synthetic recording" : "Recorded";
}

Table stepTable(const std::vector<NamedAnalysis>& analyses, Motion motion) {
  std::multimap<long, Table::Row> rows;
  for (const auto& [name, analysis] : analyses) {
    const std::string_view unit = unitOf(analysis.quantity).on(motion);
    for (const StepResponse& step : analysis.steps) {
      rows.insert({std::lround(1e2 * step.time),
                   {{name, formatQuantity(step.time, "s", 4), formatQuantity(step.target, unit, 4),
                     figureOrDash(step.rise, "s"), figureOrDash(step.overshoot, ""),
                     figureOrDash(step.settling, "s"), formatFigure(step.steadyError, unit)}}});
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
          {{name, figureOrDash(response.bandwidth, "Hz"), formatFigure(response.frequency.front(), "Hz"),
            formatFigure(response.frequency.back(), "Hz")}});
    }
  }
  return table;
}

Table dutyTable(const std::vector<NamedAnalysis>& analyses, Motion motion) {
  Table table{{motion == Motion::Rotary ? "Torque" : "Force", "Peak", "Peak margin", "RMS", "RMS margin"}};
  const std::string_view unit = unit::torque.on(motion);
  for (const auto& [name, analysis] : analyses) {
    if (const std::optional<Duty>& duty = analysis.duty) {
      const bool spent = std::min(duty->peakMargin.value_or(1), duty->rmsMargin.value_or(1)) < 0.01;
      table.rows.push_back({{name, formatFigure(duty->peakTorque, unit), figureOrDash(duty->peakMargin, ""),
                             formatFigure(duty->rmsTorque, unit),
                             duty->rmsMargin ? formatFigure(*duty->rmsMargin, "") : "no rating"},
                            spent ? Table::Tone::Caution : Table::Tone::Plain});
    }
  }
  return table;
}

Table checkTable(const std::vector<RunRecord>& runs) {
  Table table{.headings = {"Tolerance", "Run", "Allowed", "Value", "Verdict"}, .textColumns = 2};
  for (const RunRecord& run : runs) {
    for (const Check& check : run.outcome.checks) {
      const CheckText text = describe(check);
      table.rows.push_back(
          {{text.name, runName(run), text.bounds, text.value, check.passed() ? "pass" : "FAIL"},
           check.passed() ? Table::Tone::Good : Table::Tone::Bad});
    }
  }
  return table;
}

Table scoreTable(const std::vector<RunRecord>& runs) {
  Table table{.headings = {"Simulated − recorded", "Run", "RMSE", "Doing nothing", "Max", "Bias"},
              .textColumns = 2};
  for (const RunRecord& run : runs) {
    for (const Score& score : run.outcome.scores) {
      table.rows.push_back(
          {{score.channel + (score.window.empty() ? "" : ", " + score.window), runName(run),
            formatFigure(score.error.rmse, score.unit), formatFigure(score.referenceRmse, score.unit),
            formatFigure(score.error.max, score.unit), formatFigure(score.error.bias, score.unit)}});
    }
  }
  std::stable_sort(table.rows.begin(), table.rows.end(),
                   [](const auto& a, const auto& b) { return a.cells[0] < b.cells[0]; });
  return table;
}

Table parameterTable(const ExperimentBundle& bundle, std::size_t joint) {
  const Motion motion = bundle.motionOf(bundle.spec.joints.at(joint));
  const std::vector<ParameterState> states = parameterStates(bundle, joint);
  const std::string mode = states.front().info->format(states.front().value, motion);
  Table table{.headings = {"Parameter", "Value", "Source"}, .textColumns = 3};
  for (const ParameterState& state : states) {
    const ParameterInfo& info = *state.info;
    const bool isOff = state.value == info.defaultValue && (state.value == 0 || std::isinf(state.value));
    if (isBodyPath(info.path) ? state.value != info.defaultValue
                              : info.isUsedInMode(mode) && (!isOff || !info.choices.empty())) {
      const bool assumed = !state.overridden && state.source.origin == Origin::Assumed;
      table.rows.push_back({{info.path, info.format(state.value, motion),
                             state.overridden ? "set in the experiment" : state.source.text()},
                            assumed ? Table::Tone::Caution : Table::Tone::Plain});
    }
  }
  return table;
}

}  // namespace twinbench
