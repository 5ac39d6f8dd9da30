#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/base/error.h"
#include "core/base/quantity.h"

namespace twinbench {

/// How far other actuators are from each experiment's own, which stands in for the hardware. The figures are
/// RMSE at every tick, at each experiment's first joint.
struct BaselineTable {
  struct Cell {
    std::optional<double> rmse;  ///< Empty if the run diverged.
    std::optional<double> published;
  };
  struct Row {
    std::string name;
    PerQuantity<std::vector<Cell>> cells;  ///< One for each column.
  };

  static constexpr std::array compared{Quantity::Position, Quantity::Torque};

  std::string title;
  std::vector<std::string> columns;
  PerQuantity<std::string> units;
  std::vector<Row> rows;
  Warnings warnings;
};

/// Runs the table that a file describes. `starting` gets each experiment's name. Throws InputError or
/// WorkError.
BaselineTable computeBaselineTable(const std::string& path,
                                   const std::function<void(const std::string&)>& starting = {});

}  // namespace twinbench
