#include "core/study/check/motion_check.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/figures.h"
#include "core/load/demand.h"
#include "core/metrics/tolerances.h"
#include "core/simulation/setup.h"
#include "core/study/outputs.h"
#include "core/study/size/actuator_fit.h"

namespace twinbench {
namespace {

constexpr std::size_t maxDemandPointsDrawn = 2000;

struct JointExcess : Excess {
  std::string joint;
  std::string siUnit;
};

double peakOf(const std::vector<double>& values) {
  const auto [lowest, highest] = std::minmax_element(values.begin(), values.end());
  return std::max(-*lowest, *highest);
}

/// One joint's part in the motion.
struct JointDemand {
  JointInfo info;
  ActuatorParameters actuator;
  const Demand& cycle;

  [[nodiscard]] std::string unitOf(Unit unit) const { return std::string(unit.on(info.motion)); }
};

std::string wordFor(const JointExcess& excess) {
  return excess.siUnit == "N" ? "force" : std::string(excess.limit);
}

void addPeaks(const std::vector<JointDemand>& joints, const std::string& torque, StudyResult& result) {
  Table table{
      {"Joint", "Lowest", "Highest", "Speed", "Acceleration", torque, "At the motor", "RMS at the motor"}};
  for (const JointDemand& joint : joints) {
    const auto [lowest, highest] =
        std::minmax_element(joint.cycle.position.begin(), joint.cycle.position.end());
    const ActuatorFit fit = fitOf(joint.actuator, joint.cycle);
    Table::Row& row = table.rows.emplace_back(Table::Row{{joint.info.name}});
    for (const auto& [key, value, unit] :
         {std::tuple{"lowest", *lowest, unit::position},
          {"highest", *highest, unit::position},
          {"speed", peakOf(joint.cycle.velocity), unit::velocity},
          {"acceleration", peakOf(joint.cycle.acceleration), unit::acceleration},
          {"torque", peakOf(joint.cycle.load), unit::torque},
          {"motor_torque", fit.peakTorque, unit::torque},
          {"rms_motor_torque", fit.rmsTorque, unit::torque}}) {
      row.cells.push_back(formatFigure(value, joint.unitOf(unit)));
      result.data.push_back({{"joints", joint.info.name, key}, value});
    }
    if (fit.thermalMargin.value_or(0) < 0) {
      row.tone = Table::Tone::Caution;
      result.warnings.push_back(Finding::warning(
          "overheats", joint.info.name, joint.info.name + " would overheat if this motion were repeated."));
    }
  }
  result.tables.push_back({"Peaks", table});
}

void addExcesses(std::vector<JointExcess> excesses, StudyResult& result) {
  result.succeeded = excesses.empty();
  result.data.push_back({{"feasible"}, result.succeeded});
  if (excesses.empty()) {
    result.summary = "The motion stays within every joint's range, and every actuator's limits.";
    return;
  }
  std::stable_sort(excesses.begin(), excesses.end(),
                   [](const JointExcess& one, const JointExcess& other) { return one.time < other.time; });
  Table table{{"Joint", "Limit", "First at", "Asked", "Allowed"}, {}, 2};
  for (const JointExcess& excess : excesses) {
    table.rows.push_back(
        {{excess.joint, wordFor(excess), formatQuantity(excess.time, "s", 5),
          formatQuantity(excess.asked, excess.siUnit, 4), formatQuantity(excess.allowed, excess.siUnit, 4)},
         Table::Tone::Bad});
    result.data.push_back({{"violations", excess.joint, std::string(excess.limit)}, excess.time});
  }
  const JointExcess& first = excesses.front();
  result.summary =
      fmt::format("The motion first passes a limit at {:.5g} s: {} is asked for more {} than its {}.",
                  first.time, first.joint, first.limit == "position" ? "travel" : wordFor(first),
                  formatQuantity(first.allowed, first.siUnit, 4));
  result.data.insert(result.data.end(), {{{"first_violation", "time"}, first.time},
                                         {{"first_violation", "joint"}, first.joint},
                                         {{"first_violation", "limit"}, std::string(first.limit)}});
  result.tables.push_back({"Limits passed", table});
}

/// A chart for each kind of joint, since their units differ.
template <class Values>
void addCharts(const std::vector<JointDemand>& joints, const std::string& title, Unit unit,
               const Values& valuesOf, StudyResult& result) {
  for (const Motion motion : {Motion::Rotary, Motion::Linear}) {
    const std::string name = title == "Torque" && motion == Motion::Linear ? "Force" : title;
    Chart chart{
        .title = name, .xLabel = "Time [s]", .yLabel = labelWithUnit(name, std::string(unit.on(motion)))};
    for (const JointDemand& joint : joints) {
      if (joint.info.motion == motion) {
        Chart::Series& series = chart.series.emplace_back(Chart::Series{joint.info.name});
        for (std::size_t i = 0; i < joint.cycle.position.size();
             i += joint.cycle.position.size() / maxDemandPointsDrawn + 1) {
          series.x.push_back(joint.cycle.time[i]);
          series.y.push_back(valuesOf(joint)[i]);
        }
      }
    }
    if (!chart.series.empty()) {
      result.charts.push_back(chart);
    }
  }
}

}  // namespace

StudyResult checkMotion(const Experiment& experiment, double referenceRate) {
  const std::vector<Demand> demands = demandsOf(experiment, referenceRate);
  StudyResult result;
  std::vector<JointDemand> joints;
  std::vector<JointExcess> excesses;
  for (std::size_t i = 0; i < demands.size(); ++i) {
    const JointSetup& setup = experiment.joints[i];
    const JointDemand& joint = joints.emplace_back(
        JointDemand{experiment.mechanism->joint(setup.name), actuatorOf(setup), demands[i]});
    const std::string why = whyUntrackable(experiment, experiment.joints[i], joint.cycle, referenceRate);
    if (!why.empty()) {
      throw InputError("inverse dynamics needs a motion that can be followed exactly, but " + why);
    }
    for (const Excess& excess : demands[i].firstViolations) {
      excesses.push_back({excess, setup.name, joint.unitOf(excess.unit)});
    }
  }
  addExcesses(excesses, result);
  addPeaks(joints, joints.front().info.motion == Motion::Linear ? "Force" : "Torque", result);
  using Values = const std::vector<double>&;
  addCharts(
      joints, "Torque", unit::torque, [](const JointDemand& joint) -> Values { return joint.cycle.load; },
      result);
  addCharts(
      joints, "Position", unit::position,
      [](const JointDemand& joint) -> Values { return joint.cycle.position; }, result);
  addCharts(
      joints, "Speed", unit::velocity,
      [](const JointDemand& joint) -> Values { return joint.cycle.velocity; }, result);
  addCharts(
      joints, "Acceleration", unit::acceleration,
      [](const JointDemand& joint) -> Values { return joint.cycle.acceleration; }, result);
  return result;
}

}  // namespace twinbench
