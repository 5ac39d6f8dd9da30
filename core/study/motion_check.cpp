#include "core/study/motion_check.h"
#include "core/task/task_plan.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/actuator/capability.h"
#include "core/simulation/simulation.h"
#include "core/study/actuator_fit.h"
#include "core/study/demand.h"
#include "core/study/outputs.h"
#include "core/study/tolerances.h"

namespace twinbench {
namespace {

constexpr std::size_t mostPoints = 2000;
constexpr double rounding = 1e-9;

struct Excess {
  double time = 0.0;
  std::string joint;
  std::string limit;  ///< "position", "speed", "acceleration" or "torque".
  double asked = 0.0;
  double allowed = 0.0;
  std::string unit;
};

double peakOf(const std::vector<double>& values) {
  const auto [least, most] = std::minmax_element(values.begin(), values.end());
  return std::max(-*least, *most);
}

/// One joint's part in the motion.
struct Asked {
  Asked(const Experiment& experiment, const JointSetup& setup, const Demand& demand)
      : info(experiment.mechanism->joint(setup.name)),
        actuator(actuatorOf(setup)),
        cycle(cycleOf(setup, demand)),
        motorTorque(motorTorquesOf(actuator, cycle)) {
    for (const double time : cycle.time) {
      position.push_back(interpolate(demand.time, demand.position, time));
    }
  }

  [[nodiscard]] std::string unitOf(Unit unit) const { return std::string(unit.on(info.motion)); }

  /// The first sample of `values` outside what `bounds` gives for it.
  template <class Bounds>
  void watch(const char* limit, const std::vector<double>& values, Unit unit, const Bounds& bounds,
             std::vector<Excess>& found) const {
    for (std::size_t i = 0; i < values.size(); ++i) {
      const auto [low, high] = bounds(i);
      if (values[i] < low - rounding || values[i] > high + rounding) {
        found.push_back(
            {cycle.time[i], info.name, limit, values[i], values[i] < low ? low : high, unitOf(unit)});
        return;
      }
    }
  }

  void findExcesses(std::vector<Excess>& found) const {
    const Limits limits = partsOf(actuator).limit;
    const auto within = [](double low, double high) {
      return [=](std::size_t /*sample*/) { return std::pair{low, high}; };
    };
    const double speed = std::min(limits.speed, topSpeedOf(actuator));
    watch("position", position, unit::position,
          within(std::max(info.low, limits.positionMin), std::min(info.high, limits.positionMax)), found);
    watch("speed", cycle.velocity, unit::velocity, within(-speed, speed), found);
    watch("acceleration", cycle.acceleration, unit::acceleration,
          within(-limits.acceleration, limits.acceleration), found);
    watch(
        "torque", motorTorque, unit::torque,
        [&](std::size_t i) {
          return std::pair{-torqueAvailable(actuator, -cycle.velocity[i]),
                           torqueAvailable(actuator, cycle.velocity[i])};
        },
        found);
  }

  JointInfo info;
  ActuatorParameters actuator;
  JointCycle cycle;
  std::vector<double> motorTorque;
  std::vector<double> position;
};

std::string wordFor(const Excess& excess) {
  return excess.unit == "N" ? "force" : excess.limit;
}

void addPeaks(const std::vector<Asked>& joints, const std::string& torque, StudyResult& result) {
  Table table{{"Joint", "Lowest", "Highest", "Speed", "Acceleration", torque, "At the motor", "RMS there"}};
  for (const Asked& joint : joints) {
    const auto [lowest, highest] = std::minmax_element(joint.position.begin(), joint.position.end());
    const ActuatorFit fit = fitOf(joint.actuator, joint.cycle);
    Table::Row& row = table.rows.emplace_back(Table::Row{{joint.info.name}});
    for (const auto& [key, value, unit] :
         {std::tuple{"lowest", *lowest, unit::position},
          {"highest", *highest, unit::position},
          {"speed", peakOf(joint.cycle.velocity), unit::velocity},
          {"acceleration", peakOf(joint.cycle.acceleration), unit::acceleration},
          {"torque", peakOf(joint.cycle.torque), unit::torque},
          {"motor_torque", fit.peakTorque, unit::torque},
          {"rms_motor_torque", fit.rmsTorque, unit::torque}}) {
      row.cells.push_back(formatFigure(value, joint.unitOf(unit)));
      result.data.push_back({{"joints", joint.info.name, key}, value});
    }
    if (fit.thermalMargin.value_or(0) < 0) {
      row.tone = Table::Tone::Caution;
      result.warnings.push_back(joint.info.name + " would overheat if this motion were repeated.");
    }
  }
  result.tables.push_back({"Peaks", table});
}

void addExcesses(std::vector<Excess> excesses, StudyResult& result) {
  result.succeeded = excesses.empty();
  result.data.push_back({{"feasible"}, result.succeeded});
  if (excesses.empty()) {
    result.summary = "The motion stays within every joint's range, and every actuator's limits.";
    return;
  }
  std::stable_sort(excesses.begin(), excesses.end(),
                   [](const Excess& one, const Excess& other) { return one.time < other.time; });
  Table table{{"Joint", "Limit", "First at", "Asked", "Allowed"}, {}, 2};
  for (const Excess& excess : excesses) {
    table.rows.push_back(
        {{excess.joint, wordFor(excess), formatQuantity(excess.time, "s", 5),
          formatQuantity(excess.asked, excess.unit, 4), formatQuantity(excess.allowed, excess.unit, 4)},
         Table::Tone::Bad});
    result.data.push_back({{"violations", excess.joint, excess.limit}, excess.time});
  }
  const Excess& first = excesses.front();
  result.summary =
      fmt::format("The motion first passes a limit at {:.5g} s: {} is asked for more {} than its {}.",
                  first.time, first.joint, first.limit == "position" ? "travel" : wordFor(first),
                  formatQuantity(first.allowed, first.unit, 4));
  result.data.insert(result.data.end(), {{{"first_violation", "time"}, first.time},
                                         {{"first_violation", "joint"}, first.joint},
                                         {{"first_violation", "limit"}, first.limit}});
  result.tables.push_back({"Limits passed", table});
}

/// A chart for each kind of joint, since their units differ.
template <class Values>
void addCharts(const std::vector<Asked>& joints, const std::string& title, Unit unit, const Values& valuesOf,
               StudyResult& result) {
  for (const Motion motion : {Motion::Rotary, Motion::Linear}) {
    const std::string name = title == "Torque" && motion == Motion::Linear ? "Force" : title;
    Chart chart{
        .title = name, .xLabel = "Time [s]", .yLabel = labelWithUnit(name, std::string(unit.on(motion)))};
    for (const Asked& joint : joints) {
      if (joint.info.motion == motion) {
        Chart::Series& series = chart.series.emplace_back(Chart::Series{joint.info.name});
        for (std::size_t i = 0; i < joint.position.size(); i += joint.position.size() / mostPoints + 1) {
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
  StudyResult result{.warnings = experiment.task ? experiment.task->warnings : Warnings()};
  std::vector<Asked> joints;
  std::vector<Excess> excesses;
  for (std::size_t i = 0; i < demands.size(); ++i) {
    const Asked& joint = joints.emplace_back(experiment, experiment.joints[i], demands[i]);
    const std::string why = obstacleToFollowing(experiment, experiment.joints[i], joint.cycle, referenceRate);
    if (!why.empty()) {
      throw InputError("inverse dynamics needs a motion that can be followed exactly, but " + why);
    }
    joint.findExcesses(excesses);
  }
  addExcesses(excesses, result);
  addPeaks(joints, joints.front().info.motion == Motion::Linear ? "Force" : "Torque", result);
  using Values = const std::vector<double>&;
  addCharts(
      joints, "Torque", unit::torque, [](const Asked& joint) -> Values { return joint.cycle.torque; },
      result);
  addCharts(
      joints, "Position", unit::position, [](const Asked& joint) -> Values { return joint.position; },
      result);
  addCharts(
      joints, "Speed", unit::velocity, [](const Asked& joint) -> Values { return joint.cycle.velocity; },
      result);
  addCharts(
      joints, "Acceleration", unit::acceleration,
      [](const Asked& joint) -> Values { return joint.cycle.acceleration; }, result);
  return result;
}

}  // namespace twinbench
