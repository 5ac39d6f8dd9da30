#include "app/live/look_ahead.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "storage/resolve/resolve.h"

namespace twinbench {
namespace {

constexpr double slice = 0.02;          // s simulated between two polls of the wire.
constexpr double maxInitialLead = 2.0;  // s of the trajectory that are run before the session starts.
constexpr double cycleRestartJump = 1;  // s. A plan time that goes back by more has begun another cycle.

}  // namespace

LookAhead::LookAhead(const ExperimentBundle& bundle, const Connection& connection, EventSink onEvent)
    : plan_(unscored(resolve(bundle))),
      ahead_(connection.ahead),
      planStart_(connection.planStart),
      persist_(connection.times.persist),
      onEvent_(std::move(onEvent)),
      sendsCommands_(plan_.joints.size()) {
  for (const JointTelemetry& joint : telemetryOf(connection, bundle)) {
    overloads_.push_back(joint.overload);
  }
  restart();
  unreported_ = forecast_->advance(plan_.start + std::min(ahead_, maxInitialLead), unlimited);
}

void LookAhead::restart() {
  forecast_ = std::make_unique<Forecast>(plan_, overloads_, persist_);
  suspended_ = false;
}

void LookAhead::follow(RigFrame& frame) {
  if (!std::isnan(frame.planTime)) {
    planStart_ = frame.time - frame.planTime;
  }
  const double planTime = frame.time - planStart_;
  if (rigTime_ && planTime < planTime_ - cycleRestartJump) {
    restart();  // The rig has begun another cycle.
  }
  rigTime_ = frame.time;
  planTime_ = planTime;
  if (const std::optional<std::string> deviating = forecast_->findDeviatingJoint(planTime, frame.joints);
      deviating && !suspended_) {
    suspended_ = true;
    onEvent_(
        {frame.time, LiveEvent::Kind::Note,
         fmt::format(
             "The rig's commands for {} are not the experiment's at {:.3f} s, so nothing more is predicted.",
             *deviating, planTime)});
  }
  for (std::size_t i = 0; i < frame.joints.size(); ++i) {
    JointSignals& joint = frame.joints[i];
    sendsCommands_[i] = sendsCommands_[i] || std::ranges::any_of(quantities, [&](Quantity each) {
                          return joint.has(commandOf(each));
                        });
    if (!sendsCommands_[i]) {
      joint.setCommand(plannedCommand(plan_.joints[i].reference, planTime));
    }
  }
}

bool LookAhead::work() {
  if (suspended_) {
    return false;
  }
  const std::vector<Prediction> found = forecast_->advance(planTime_ + ahead_, slice);
  unreported_.insert(unreported_.end(), found.begin(), found.end());
  if (rigTime_) {  // Until there is a rig, there is nothing to stop.
    // A rig that joins late has some predictions behind it.
    for (const Prediction& prediction : std::exchange(unreported_, {})) {
      if (const double lead = prediction.time - planTime_; lead > -persist_ - slice) {
        first_ = first_.value_or(FirstPrediction{prediction, lead});
        onEvent_({*rigTime_, LiveEvent::Kind::Prediction,
                  fmt::format("In {:.2f} s, at {:.3f} s of the trajectory, {}.", std::max(lead, 0.0),
                              prediction.time, prediction.what)});
      }
    }
  }
  return lead() < ahead_ - timeTolerance;
}

double LookAhead::lead() const {
  return forecast_->isFinished() ? unlimited : forecast_->time() - planTime_;
}

}  // namespace twinbench
