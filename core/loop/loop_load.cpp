#include "core/loop/loop_load.h"

#include <algorithm>
#include <cmath>

#include "core/load/demand.h"
#include "core/mechanism/kinematics.h"
#include "core/simulation/setup.h"

namespace twinbench {
namespace {

constexpr int poseCount = 64;
constexpr double minRest = 0.25;                // s
constexpr double samePose = 1e-3;               // rad or m
constexpr double differenceStep = 1e-5;         // rad or m, for a central difference
constexpr double torqueRounding = 1e-12;        // Relative.
constexpr double distinctInertiaRatio = 0.999;  // A free inertia nearer to the held one adds no corner.

double stiffnessOf(const Experiment& experiment, Plant& plant, std::size_t joint) {
  if (floats(*experiment.mechanism, experiment.fittings) ||
      commandedAt(experiment.joints[joint]) != Quantity::Position) {
    return 0;
  }
  const double position = plant.position(joint);
  std::vector<double> forces(experiment.joints.size());
  const auto torqueAt = [&](double at) {
    plant.setState(joint, at, 0);
    plant.gravityTerms(forces);
    return forces[joint];
  };
  const double below = torqueAt(position - differenceStep);
  const double above = torqueAt(position + differenceStep);
  plant.setState(joint, position, 0);
  // A difference that is only rounding would make a free shaft unstable.
  return std::abs(below - above) > torqueRounding * (1 + std::abs(below))
             ? (below - above) / (2 * differenceStep)
             : 0.0;
}

std::vector<LoopLoad> loadsIn(const Experiment& experiment, Plant& plant, const std::vector<double>& pose) {
  const std::size_t count = pose.size();
  for (std::size_t i = 0; i < count; ++i) {
    plant.setState(i, pose[i], 0);
  }
  const std::vector<double> free = plant.apparentInertias();
  std::vector<double> held(count * count);
  std::vector<double> forces(count);
  plant.rigidBodyTerms(held, forces);
  std::vector<LoopLoad> loads;
  loads.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    const ShaftLoad own = shaftLoadOf(actuatorOf(experiment.joints[i]));
    const double stiffness = stiffnessOf(experiment, plant, i);
    loads.push_back({held[i * count + i] - own.inertia, free[i] - own.inertia,
                     plant.termsOf(i).viscous - own.friction.viscous, stiffness, stiffness});
  }
  return loads;
}

bool areAlike(const std::vector<double>& one, const std::vector<double>& other) {
  return std::equal(one.begin(), one.end(), other.begin(),
                    [](double a, double b) { return std::abs(a - b) < samePose; });
}

std::vector<std::vector<double>> posesOf(const Experiment& experiment, Poses which) {
  std::vector<double> first;
  std::vector<const Series*> references;
  for (const JointSetup& joint : experiment.joints) {
    const Series& reference = joint.reference.series[Quantity::Position];
    first.push_back(joint.initialPosition);
    references.push_back(commandedAt(joint) == Quantity::Position && !reference.empty() ? &reference
                                                                                        : nullptr);
  }
  const auto poseAt = [&](double time) {
    std::vector<double> pose = first;
    for (std::size_t i = 0; i < pose.size(); ++i) {
      if (references[i] != nullptr) {
        pose[i] = interpolate(references[i]->time, references[i]->value, time);
      }
    }
    return pose;
  };
  std::vector<std::vector<double>> poses{first};
  for (int i = 1; i <= poseCount; ++i) {
    const double time = std::lerp(experiment.start, experiment.end, static_cast<double>(i) / poseCount);
    const std::vector<double> pose = poseAt(time);
    const bool counts = which == Poses::Commanded || (areAlike(pose, poseAt(time - minRest / 2)) &&
                                                      areAlike(pose, poseAt(time - minRest)));
    if (counts &&
        std::none_of(poses.begin(), poses.end(), [&](const auto& seen) { return areAlike(pose, seen); })) {
      poses.push_back(pose);
    }
  }
  return poses;
}

}  // namespace

std::vector<LinearLoad> LoopLoad::corners() const {
  std::vector<LinearLoad> loads{{held, viscous, minStiffness}};
  if (free <= distinctInertiaRatio * held) {
    loads.push_back({free, viscous, minStiffness});
  }
  if (maxStiffness > minStiffness) {
    loads.push_back({held, viscous, maxStiffness});
  }
  return loads;
}

std::vector<LoopLoad> loopLoadsOf(const Experiment& experiment, Poses poses) {
  Plant plant = makePlant(experiment, experiment.maxTimeStep);
  std::vector<LoopLoad> extremes;
  for (const std::vector<double>& pose : posesOf(experiment, poses)) {
    const std::vector<LoopLoad> loads = loadsIn(experiment, plant, pose);
    if (extremes.empty()) {
      extremes = loads;
    }
    for (std::size_t i = 0; i < loads.size(); ++i) {
      LoopLoad& all = extremes[i];
      all = {std::max(all.held, loads[i].held), std::min(all.free, loads[i].free), all.viscous,
             std::min(all.minStiffness, loads[i].minStiffness),
             std::max(all.maxStiffness, loads[i].maxStiffness)};
    }
  }
  return extremes;
}

}  // namespace twinbench
