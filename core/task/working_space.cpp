#include "core/task/working_space.h"

#include <algorithm>
#include <numbers>
#include <random>

namespace twinbench {
namespace {

constexpr int stepsPerRay = 8;
constexpr double maxJumpOnEdge = 0.3;  // rad or m in one of them.
constexpr double finestStep = 2e-3;    // m
constexpr double largestSide = 20;     // m
constexpr int poseRestarts = 12;
constexpr std::size_t maxJointsRestarted = 10;
constexpr int maxSweeps = 8;
constexpr double positionStep = std::numbers::pi / 12;

/// To the corners first, since they fail first.
std::vector<Vector3> raysOfUnitCube() {
  std::vector<Vector3> rays;
  for (const double x : {-0.5, 0.0, 0.5}) {
    for (const double y : {-0.5, 0.0, 0.5}) {
      for (const double z : {-0.5, 0.0, 0.5}) {
        rays.push_back({x, y, z});
      }
    }
  }
  std::stable_sort(rays.begin(), rays.end(), [](Vector3 a, Vector3 b) { return a.norm() > b.norm(); });
  rays.pop_back();
  return rays;
}

class CubeSearch {
 public:
  CubeSearch(InverseKinematics& arm, const Rotation& rotation)
      : arm_(arm), rotation_(rotation), floor_(arm.kinematics().tool().position.z > 0 ? 0.0 : -unlimited) {}

  Cube run() {
    Cube best{arm_.kinematics().tool().position};
    std::vector<double> atBest = arm_.positions();
    best.side = grow(best, atBest, finestStep);
    double step = std::max(best.side, 0.2);
    while ((step /= 2) > finestStep) {
      for (bool improved = true; improved;) {
        improved = false;
        for (const Vector3& ray : rays_) {
          const Cube moved{best.centre + step * ray.normalized(), best.side + std::max(step / 8, finestStep)};
          arm_.setPositions(atBest);
          if (!travel(best.centre, moved.centre)) {
            continue;
          }
          if (const std::vector<double> atMoved = arm_.positions(); fits(moved, atMoved)) {
            best = {moved.centre, grow(moved, atMoved, step / 8)};
            atBest = atMoved;
            improved = true;
          }
        }
      }
    }
    arm_.setPositions(atBest);
    return best;
  }

 private:
  bool travel(Vector3 from, Vector3 to) {
    for (int step = 1; step <= stepsPerRay; ++step) {
      const std::vector<double> before = arm_.positions();
      const Placement target{between(from, to, static_cast<double>(step) / stepsPerRay), rotation_};
      if (!arm_.follow(target, distance(from, to) / stepsPerRay / 4).isNone() ||
          !std::equal(before.begin(), before.end(), arm_.positions().begin(),
                      [](double a, double b) { return std::abs(a - b) < maxJumpOnEdge; })) {
        return false;
      }
    }
    return arm_.jointsAtLimits().empty() && !arm_.kinematics().brokenLimit() && !arm_.kinematics().overlap();
  }

  bool fits(const Cube& cube, const std::vector<double>& atCentre) {
    if (cube.centre.z - cube.side / 2 < floor_) {
      return false;
    }
    arm_.setPositions(atCentre);
    arm_.keepPosture();
    const auto failed = std::find_if(order_.begin(), order_.end(), [&](Vector3 ray) {
      arm_.setPositions(atCentre);
      return !travel(cube.centre, cube.centre + cube.side * ray);
    });
    if (failed == order_.end()) {
      return cube.side < largestSide;
    }
    std::rotate(order_.begin(), failed, failed + 1);  // It is the likeliest to fail next time too.
    return false;
  }

  /// The side that it can have, to within `precision`.
  double grow(Cube cube, const std::vector<double>& atCentre, double precision) {
    double more = std::max(precision, finestStep / 2);
    while (fits({cube.centre, cube.side + more}, atCentre)) {
      cube.side += more;
      more *= 2;
    }
    while ((more /= 2) >= precision) {
      cube.side += fits({cube.centre, cube.side + more}, atCentre) ? more : 0.0;
    }
    return cube.side;
  }

  InverseKinematics& arm_;
  Rotation rotation_;
  double floor_;
  std::vector<Vector3> rays_ = raysOfUnitCube();
  std::vector<Vector3> order_ = rays_;
};

class PoseSearch {
 public:
  explicit PoseSearch(const Arm& arm) : solver_(arm), rest_(solver_.positions()) {}

  /// The arm's own pose, or else a random one.
  std::vector<double> start(std::mt19937* generator) {
    std::vector<double> positions = rest_;
    for (std::size_t joint = 0; generator != nullptr && joint < rest_.size(); ++joint) {
      positions[joint] = positionOf(joint, static_cast<int>((*generator)() % 17) - 8);
    }
    solver_.setPositions(positions);
    return solver_.positions();
  }

  /// Collisions take the longest to find, so they are looked for only where the merit is above `wanted`.
  double meritOf(const std::vector<double>& positions, double wanted = -unlimited) {
    solver_.setPositions(positions);
    Kinematics& kinematics = solver_.kinematics();
    // Among poses that are as dexterous, people expect the elbow up, and the tool in front and pointing down.
    const Placement tool = kinematics.tool();
    const double custom = 4 * kinematics.meanHeight() - 1.5 * tool.position.z + 0.1 * tool.position.x -
                          (tool.rotation * Vector3{0, 0, 1}).z;
    double merit = solver_.dexterity() + custom;
    for (std::size_t i = 0; i < rest_.size(); ++i) {
      const JointInfo& joint = solver_.joints()[i];
      const double room = std::min({positions[i] - joint.low, joint.high - positions[i], 1.0});
      merit += std::log(std::max(room, 1e-9)) - 0.02 * std::abs(positions[i] - rest_[i]);
    }
    return merit - (merit > wanted && kinematics.overlap() ? 100 : 0);
  }

  /// One joint at a time goes to its best position, until none can do better.
  std::vector<double> climb(std::vector<double> best) {
    double bestMerit = meritOf(best);
    bool improved = true;
    for (int sweep = 0; sweep < maxSweeps && improved; ++sweep) {
      improved = false;
      for (std::size_t joint = 0; joint < rest_.size(); ++joint) {
        for (int steps = -12; steps <= 12; ++steps) {
          std::vector<double> other = best;
          other[joint] = positionOf(joint, steps);
          if (const double merit = meritOf(other, bestMerit);
              merit > bestMerit + 1e-9 && other == solver_.positions()) {
            best = other;
            bestMerit = merit;
            improved = true;
          }
        }
      }
    }
    return best;
  }

 private:
  [[nodiscard]] double positionOf(std::size_t index, int steps) const {
    const JointInfo& joint = solver_.joints()[index];
    if (joint.motion == Motion::Rotary) {
      return (std::round(rest_[index] / positionStep) + steps) * positionStep;
    }
    return rest_[index] + (std::isfinite(joint.high) ? steps * (joint.high - joint.low) / 12 : 0.0);
  }

  InverseKinematics solver_;
  std::vector<double> rest_;
};

}  // namespace

std::vector<double> workingPositions(const Arm& arm) {
  PoseSearch search(arm);
  std::mt19937 generator(1);
  std::vector<double> best = search.climb(search.start(nullptr));
  for (int attempt = 0; attempt < poseRestarts && arm.joints.size() <= maxJointsRestarted; ++attempt) {
    const std::vector<double> other = search.climb(search.start(&generator));
    best = search.meritOf(other) > search.meritOf(best) + 1e-6 ? other : best;
  }
  return best;
}

Cube largestCube(InverseKinematics& arm, const Rotation& rotation) {
  Cube cube = CubeSearch(arm, rotation).run();
  if (cube.side < 5 * finestStep) {
    throw InputError(
        "no cube fits around the tool's starting point. The arm needs at least three joints that move the "
        "tool "
        "(six to keep its orientation), and initial positions that bend it and keep it clear of itself");
  }
  for (int axis = 0; axis < 3; ++axis) {
    cube.centre[axis] = std::round(1e3 * cube.centre[axis]) / 1e3 + 0.0;
  }
  cube.side = std::floor(1e3 * cube.side - 1) / 1e3;
  return cube;
}

}  // namespace twinbench
