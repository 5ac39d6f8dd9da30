#include "core/live/forecast.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/load/demand.h"

namespace twinbench {
namespace {

constexpr double checkInterval = 2e-3;  // s between two checks.
/// s by which the rig may be early or late, and still follow the plan.
constexpr double timingTolerance = 0.05;
// A rig's command may differ from the plan's by the sum of two heuristic tolerances.
constexpr double absoluteCommandTolerance = 1e-4;  // In SI.
constexpr double relativeCommandTolerance = 0.02;  // Of the reference's span.

Experiment unrecorded(Experiment plan) {
  plan.recordRate = 1;
  plan.channels = {"position"};
  return unscored(std::move(plan));
}

bool isSaturated(double limits) {
  return std::ranges::any_of(
      std::array{Limit::Current, Limit::Voltage, Limit::Torque, Limit::Heat, Limit::Valve},
      [&](Limit limit) { return isActive(limit, limits); });
}

}  // namespace

Forecast::Forecast(Experiment plan, std::vector<double> overloads, double persist)
    : plan_(unrecorded(std::move(plan))), simulation_(plan_) {
  for (const JointSetup& setup : plan_.joints) {
    const std::vector<double>& values = setup.reference.series[commandedAt(setup)].value;
    const auto [lowest, highest] = std::minmax_element(values.begin(), values.end());
    joints_.push_back(
        {plan_.mechanism->joint(setup.name), commandedAt(setup), overloads.at(joints_.size()),
         absoluteCommandTolerance + (values.empty() ? 0.0 : relativeCommandTolerance * (*highest - *lowest)),
         Persistence(persist), Persistence(persist)});
  }
  simulation_.advance(
      1);  // So that each check comes just after a command, where a stepped reference has its peaks.
  if (!plan_.mechanism->coneLimits().empty()) {
    kinematics_.emplace(*plan_.mechanism, Tool{plan_.mechanism->frames().front().name});
  }
}

std::vector<Prediction> Forecast::advance(double time, double maxSpan) {
  std::vector<Prediction> found;
  const double until = std::min(time, this->time() + maxSpan);
  while (!isFinished() && this->time() < until) {
    simulation_.advance(std::max<std::int64_t>(1, std::llround(checkInterval * simulation_.clock().rate)));
    if (isFinished() && simulation_.outcome().status == RunStatus::Diverged) {
      found.push_back({Prediction::Kind::Overload, this->time(), "", "the mechanism will run away"});
    } else {
      examine(found);
    }
  }
  simulation_.recorder().takeChunk();
  return found;
}

void Forecast::examine(std::vector<Prediction>& found) {
  const double now = time();
  const std::vector<Telemetry<double>> samples = simulation_.present();
  const std::vector<double> loadCells = simulation_.presentLoadCells();
  for (std::size_t i = 0; i < joints_.size(); ++i) {
    Joint& joint = joints_[i];
    const JointInfo& info = joint.info;
    const Telemetry<double>& sample = samples[i];
    const double load = plan_.mechanism->loadCellOf(info.name) ? loadCells[i] : sample.torque;
    if (joint.overloaded.begins(now, std::abs(load) > joint.overload)) {
      found.push_back({Prediction::Kind::Overload, now, info.name,
                       fmt::format("{} will carry more than {}", info.name,
                                   formatQuantity(joint.overload, unit::torque.on(info.motion), 4))});
    }
    if (joint.saturated.observe(now, isSaturated(sample.limit)) == Persistence::Change::Raised) {
      found.push_back(
          {Prediction::Kind::Overload, joint.saturated.since(), info.name,
           fmt::format("{} will stay at its {} limit", info.name, describeLimits(sample.limit, " and "))});
    }
    if (joint.outOfRange.begins(now, sample.position < info.low || sample.position > info.high)) {
      found.push_back({Prediction::Kind::Workspace, now, info.name,
                       fmt::format("{} will hit its end stop at {}", info.name,
                                   formatQuantity(std::clamp(sample.position, info.low, info.high),
                                                  unit::position.on(info.motion), 4))});
    }
  }
  if (kinematics_) {
    kinematics_->place(simulation_.pose());
    if (const std::optional<std::string> broken = kinematics_->brokenLimit();
        coneBroken_.begins(now, broken.has_value())) {
      found.push_back(
          {Prediction::Kind::Workspace, now, "", "the mechanism will leave its workspace, where " + *broken});
    }
  }
}

std::optional<std::string> Forecast::findDeviatingJoint(double time, const std::vector<JointSignals>& rig) {
  std::optional<std::string> deviating;
  for (std::size_t i = 0; i < joints_.size(); ++i) {
    Joint& joint = joints_[i];
    const auto planned = [&](double at) {
      JointSignals signals;
      signals.setCommand(plannedCommand(plan_.joints[i].reference, at));
      return signals[commandOf(joint.commanded)];
    };
    const auto [lowest, highest] =
        std::minmax({planned(time - timingTolerance), planned(time), planned(time + timingTolerance)});
    const double command = rig[i][commandOf(joint.commanded)];
    if (!std::isnan(command) && joint.offPlan.observe(time, command < lowest - joint.commandTolerance ||
                                                                command > highest + joint.commandTolerance) ==
                                    Persistence::Change::Raised) {
      deviating = deviating.value_or(joint.info.name);
    }
  }
  return deviating;
}

}  // namespace twinbench
