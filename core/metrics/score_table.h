#pragma once

#include <array>

#include "core/base/table.h"
#include "core/simulation/outcome.h"

namespace twinbench {

/// One figure of a score. Every table of scores, on the terminal, in the window and in a report, is made of
/// these.
enum class ScoreColumn { Rmse, CommandRmse, Mae, Max, Bias, Coverage, Samples };

inline constexpr std::array allScoreColumns{
    ScoreColumn::Rmse, ScoreColumn::CommandRmse, ScoreColumn::Mae,    ScoreColumn::Max,
    ScoreColumn::Bias, ScoreColumn::Coverage,    ScoreColumn::Samples};

std::string_view headingOf(ScoreColumn column);
/// In SI; nothing if the score has none.
std::optional<double> valueOf(const Score& score, ScoreColumn column);

/// "elbow.position", with the name of its window if it has one.
std::string subjectOf(const Score& score);

/// Builds a table whose rows each have some labels, and then the figures of one score.
class ScoreTable {
 public:
  ScoreTable(std::vector<std::string> labelHeadings, std::vector<ScoreColumn> columns);

  void add(std::vector<std::string> labels, const Score& score);
  /// A row for a run that has no score, which says why in the first column of figures.
  void addFailure(std::vector<std::string> labels, const std::string& why);

  [[nodiscard]] const Table& table() const { return table_; }

 private:
  std::vector<ScoreColumn> columns_;
  Table table_;
};

}  // namespace twinbench
