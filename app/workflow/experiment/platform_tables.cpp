#include "app/workflow/experiment/platform_tables.h"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>
#include <numeric>

#include "core/base/figures.h"
#include "core/base/text.h"

namespace twinbench {
namespace {

std::string degrees(double angle) {
  return fmt::format("{:.2f}°", angle * 180 / std::numbers::pi);
}

/// Rounded to a nanometre, which drops the sign of a zero and the last digits of a sine.
std::string cellsOf(Vector3 vector) {
  const auto rounded = [](double value) { return std::round(value * 1e9) / 1e9 + 0.0; };
  return fmt::format(",{:.9f},{:.9f},{:.9f}", rounded(vector.x), rounded(vector.y), rounded(vector.z));
}

}  // namespace

Table legTable(const PlatformDesign& design, const PlatformPose& pose) {
  Table table{
      {"Leg", "Breaks", "Length", "Extension", "Base angle", "Platform angle", "Static force"}, {}, 2};
  for (std::size_t leg = 0; leg < legCount; ++leg) {
    std::vector<std::string> broken;
    for (const Violation& violation : pose.violations) {
      if ((violation.leg == leg || violation.otherLeg == leg) &&
          violation.limit != PlatformLimit::Singularity) {
        addUnique(broken, {std::string(platformLimitNames.at(static_cast<std::size_t>(violation.limit)))});
      }
    }
    const double force = pose.staticForces[leg];
    table.rows.push_back(
        {{std::to_string(leg + 1), join(broken), fmt::format("{:.2f} mm", 1e3 * pose.lengths[leg]),
          fmt::format("{:.2f} mm", 1e3 * (pose.lengths[leg] - design.legLength)),
          degrees(pose.baseAngles[leg]), degrees(pose.platformAngles[leg]),
          std::isnan(force) ? "" : fmt::format("{:.1f} N", force)},
         broken.empty() ? Table::Tone::Plain : Table::Tone::Bad});
  }
  return table;
}

Table boundaryTable(const PlatformWorkspace& workspace) {
  std::array<std::size_t, platformLimitNames.size()> order{};
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::size_t one, std::size_t other) {
    return workspace.areaFractions[one] > workspace.areaFractions[other];
  });
  Table table{{"Bounded by", "Fraction of the surface"}};
  for (const std::size_t limit : order) {
    if (workspace.areaFractions[limit] > 0) {
      table.rows.push_back(
          {{std::string(platformLimitNames[limit]), formatFigure(workspace.areaFractions[limit], "")}});
    }
  }
  return table;
}

std::string jointTable(const PlatformDesign& design) {
  const PlatformGeometry geometry = geometryOf(design);
  std::string text =
      "plate,leg,x [m],y [m],z [m],axis_x,axis_y,axis_z,lowest_x [m],lowest_y [m],lowest_z [m]\n";
  const auto addPlate = [&](std::string_view plate, const PerLeg<Vector3>& joints,
                            const PerLeg<Vector3>& axes, double height) {
    for (std::size_t leg = 0; leg < legCount; ++leg) {
      text += fmt::format("{},{}{}{}{}\n", plate, leg + 1, cellsOf(joints[leg]), cellsOf(axes[leg]),
                          cellsOf(joints[leg] + Vector3{0, 0, height}));
    }
  };
  addPlate("base", geometry.baseJoints, geometry.baseAxes, 0);
  addPlate("platform", geometry.platformJoints, geometry.platformAxes, geometry.lowestHeight);
  return text;
}

}  // namespace twinbench
