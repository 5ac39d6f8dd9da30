#include "core/metrics/score_table.h"

#include <fmt/core.h>

#include "core/base/figures.h"

namespace twinbench {
namespace {

std::string textOf(const Score& score, ScoreColumn column) {
  if (column == ScoreColumn::Samples) {
    const ErrorStatistics& error = score.error;
    return error.missing > 0 ? fmt::format("{} ({} missing)", error.samples, error.missing)
                             : std::to_string(error.samples);
  }
  const std::optional<double> value = valueOf(score, column);
  if (column == ScoreColumn::Coverage) {
    return formatCoverage(value);
  }
  // A recording's channel may have no unit, and its error is then no fraction.
  return score.unit.empty() ? formatDigits(value.value()) : formatFigure(value, score.unit);
}

}  // namespace

std::string_view headingOf(ScoreColumn column) {
  constexpr std::array headings{"RMSE", "Command as prediction", "MAE", "Max", "Bias", "Coverage", "Samples"};
  return headings.at(static_cast<std::size_t>(column));
}

std::optional<double> valueOf(const Score& score, ScoreColumn column) {
  const ErrorStatistics& error = score.error;
  const std::array<std::optional<double>, allScoreColumns.size()> values{error.rmse,
                                                                         score.referenceRmse,
                                                                         error.mae,
                                                                         error.max,
                                                                         error.bias,
                                                                         score.coverage,
                                                                         static_cast<double>(error.samples)};
  return values.at(static_cast<std::size_t>(column));
}

std::string subjectOf(const Score& score) {
  return score.window.empty() ? score.channel : score.channel + ", " + score.window;
}

ScoreTable::ScoreTable(std::vector<std::string> labelHeadings, std::vector<ScoreColumn> columns)
    : columns_(std::move(columns)), table_{.headings = std::move(labelHeadings)} {
  table_.textColumns = table_.headings.size();
  for (const ScoreColumn column : columns_) {
    table_.headings.emplace_back(headingOf(column));
  }
}

void ScoreTable::add(std::vector<std::string> labels, const Score& score) {
  Table::Row& row = table_.rows.emplace_back(Table::Row{std::move(labels)});
  for (const ScoreColumn column : columns_) {
    row.cells.push_back(textOf(score, column));
  }
}

void ScoreTable::addFailure(std::vector<std::string> labels, const std::string& why) {
  labels.push_back(why);
  labels.resize(table_.headings.size());
  table_.rows.push_back({std::move(labels), Table::Tone::Bad});
}

}  // namespace twinbench
