#pragma once

#include <array>
#include <optional>

#include "core/mechanism/fittings.h"
#include "core/mechanism/mechanism.h"
#include "core/mechanism/plant/table_top.h"

namespace twinbench {

/// The tool on its table, in a model that MuJoCo steps.
struct TableContact {
  int body = 0;  ///< MuJoCo's index of the one that has `top.point`.
  TableTop<double> top{};
  std::array<double, 6> wrench{};  ///< The last force, and its moment about the body's centre of mass.

  /// Nothing unless `values` have a table.height. `moving` has no locked joints. Throws InputError if there
  /// is no tool, or too few joints move it.
  static std::optional<TableContact> of(const Mechanism& moving, const ParameterValues& values,
                                        const Fittings& fittings);

  /// The point in the world, by the kinematics in `data`.
  [[nodiscard]] std::array<double, 3> placeIn(const mjData_& data) const;

  /// Adds its force to the passive ones, which MuJoCo has just worked out.
  void press(const mjModel_& model, mjData_& data);
};

}  // namespace twinbench
