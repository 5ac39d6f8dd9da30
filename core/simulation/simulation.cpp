#include "core/simulation/simulation.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.h"

namespace twinbench {
namespace {

std::vector<JointDrive> makeDrives(const Experiment& experiment, const Clock& clock) {
  std::vector<JointDrive> drives;
  drives.reserve(experiment.joints.size());
  for (const JointSetup& joint : experiment.joints) {
    drives.emplace_back(joint, clock);
  }
  return drives;
}

std::vector<DrivenJoint> drivenJoints(const Mechanism& mechanism, const std::vector<JointDrive>& drives) {
  std::vector<DrivenJoint> joints;
  joints.reserve(drives.size());
  for (const JointDrive& drive : drives) {
    joints.push_back({mechanism.joint(drive.setup().name), shaftLoadOf(drive.actuator()).inertia,
                      drive.setup().initialPosition, drive.setup().initialVelocity});
  }
  return joints;
}

std::vector<const Telemetry<double>*> samplesOf(const std::vector<JointDrive>& drives) {
  std::vector<const Telemetry<double>*> samples;
  samples.reserve(drives.size());
  for (const JointDrive& drive : drives) {
    samples.push_back(&drive.sample());
  }
  return samples;
}

}  // namespace

Simulation::Simulation(const Experiment& experiment)
    : experiment_(experiment),
      clock_(Clock::of(experiment)),
      tick_(clock_.first),
      drives_(makeDrives(experiment, clock_)),
      plant_(*experiment.mechanism, experiment.bodyValues, drivenJoints(*experiment.mechanism, drives_),
             clock_.step()),
      scorer_(experiment, samplesOf(drives_)),
      recorder_(clock_, experiment.recordRate) {
  for (std::size_t joint = 0; joint < drives_.size(); ++joint) {
    applyFriction(joint);
  }
  declareChannels();
}

void Simulation::declareChannels() {
  std::vector<std::string> drivenPositions;
  for (const JointDrive& drive : drives_) {
    const std::string& joint = drive.setup().name;
    const Motion motion = experiment_.mechanism->joint(joint).motion;
    for (const ChannelInfo& channel : jointChannels) {
      if (!channel.needsMotor || hasMotor(drive.actuator())) {
        recorder_.addChannel(channelName(joint, channel.name), std::string(channel.unit.on(motion)),
                             &(drive.sample().*channel.member));
      }
    }
    drivenPositions.push_back(channelName(joint, nameOf(Quantity::Position)));
  }
  const std::vector<Coordinate>& coordinates = experiment_.mechanism->coordinates();
  for (std::size_t i = 0; i < coordinates.size(); ++i) {
    if (std::find(drivenPositions.begin(), drivenPositions.end(), coordinates[i].name) ==
        drivenPositions.end()) {
      recorder_.addChannel(coordinates[i].name, coordinates[i].unit, &plant_.coordinates()[i]);
    }
  }
  for (std::size_t i = 0; i < solverChannels.size(); ++i) {
    recorder_.addChannel(std::string(solverChannels[i]), "", &solverLoad_[i]);
  }
}

void Simulation::applyFriction(std::size_t joint) {
  const Friction friction = shaftLoadOf(drives_[joint].actuator()).friction;
  plant_.setFriction(joint, friction.coulomb, friction.viscous);
}

void Simulation::advance(std::int64_t ticks) {
  const std::int64_t count = std::min(ticks, clock_.last + 1 - tick_);
  recorder_.reserve(count);
  try {
    for (const std::int64_t end = tick_ + count; tick_ < end && !failure_; ++tick_) {
      sample();
      if (tick_ < clock_.last) {
        step();
      }
    }
  } catch (const MujocoError& error) {
    failure_ = fmt::format("The run failed at {:.4f} s. {}", clock_.timeOf(tick_), error.what());
  }
}

void Simulation::sample() {
  const double time = clock_.timeOf(tick_);
  for (std::size_t joint = 0; joint < drives_.size(); ++joint) {
    drives_[joint].control(time, {plant_.position(joint), plant_.velocity(joint)});
  }
  scorer_.observe(time);
  if (recorder_.isDue(tick_)) {
    const SolverLoad load = plant_.solverLoad();
    solverLoad_ = {static_cast<double>(load.contacts), static_cast<double>(load.constraints),
                   static_cast<double>(load.iterations)};
    recorder_.record(tick_);
  }
}

void Simulation::step() {
  for (std::size_t joint = 0; joint < drives_.size(); ++joint) {
    plant_.setTorque(joint, drives_[joint].torque());
  }
  plant_.step();
  for (std::size_t joint = 0; joint < drives_.size(); ++joint) {
    drives_[joint].advance(plant_.velocity(joint));
  }
  if (const auto joint = plant_.runawayJoint()) {
    failure_ = fmt::format(
        "The run diverged at joint {}, at {:.4f} s: its speed grew without bound. Lower the gains, or set a "
        "torque or current limit.",
        *joint, clock_.timeOf(tick_ + 1));
  }
}

void Simulation::edit(const std::string& joint, const std::string& path, double value) {
  const auto drive = std::find_if(drives_.begin(), drives_.end(),
                                  [&](const JointDrive& each) { return each.setup().name == joint; });
  if (drive == drives_.end()) {
    throw InputError(fmt::format("{} is not a driven joint of this run", joint));
  }
  drive->set(path, value);
  applyFriction(static_cast<std::size_t>(drive - drives_.begin()));
  edits_.push_back({tick_, clock_.timeOf(tick_), joint, path, value});
}

RunOutcome Simulation::outcome() const {
  RunOutcome outcome{.status = RunStatus::Cancelled,
                     .engine = "exact",
                     .step = clock_.step(),
                     .simulatedSeconds = clock_.timeOf(std::min(tick_, clock_.last) - clock_.first),
                     .edits = edits_,
                     .warnings = experiment_.warnings};
  addUnique(outcome.warnings, plant_.warnings());
  for (const JointDrive& drive : drives_) {
    addUnique(outcome.warnings, drive.warnings());
  }
  if (failure_) {
    outcome.status = RunStatus::Diverged;
    outcome.failure = *failure_;
  } else if (finished()) {
    outcome.status = RunStatus::Completed;
    outcome.scores = scorer_.scores(outcome.warnings);
  }
  return outcome;
}

}  // namespace twinbench
