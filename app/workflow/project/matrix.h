#pragma once

#include <functional>
#include <optional>

#include "core/base/table.h"
#include "storage/project/project.h"

namespace twinbench {

/// Experiments, each run with several models or gains.
struct Matrix {
  struct Cell {
    std::int64_t run = 0;
    std::optional<double> rmse;
    std::string whyNone;  ///< A few words, if there is no RMSE.
    std::string failure;  ///< If it diverged: the joint and the time.
  };
  struct Column {
    std::string experiment;
    std::string channel;
    std::string unit;
    std::string against;      ///< The recording or run that the RMSE is measured against.
    std::vector<Cell> cells;  ///< One for each variant.
  };

  std::vector<std::string> variants;
  std::vector<Column> columns;
  Warnings warnings;  ///< Pooled over all the runs. A cell says if its run diverged.

  /// A row for each variant.
  [[nodiscard]] Table table() const;
};

/// Runs and stores each experiment of the project with each variant. A variant is "own", "ideal", the name of
/// a parameter set in the project or the catalogue, a set's file, or "[JOINT:]PATH=VALUE"; or several of
/// those between semicolons. An experiment with no recording is scored against its own run. `progress` may
/// throw to stop, and what has been stored stays. Throws InputError before anything runs if a variant does
/// not fit.
Matrix runMatrix(Project& project, const std::vector<std::string>& experiments,
                 const std::vector<std::string>& variants, const std::function<void(double)>& progress = {});

}  // namespace twinbench
