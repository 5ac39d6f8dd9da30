#include "core/task/working_space.h"

#include <algorithm>
#include <numbers>
#include <random>

namespace twinbench {
namespace {

// The searches' settings are heuristics.
constexpr int stepsPerRay = 8;
constexpr double maxJumpOnEdge = 0.3;   // rad or m in one step along a ray.
constexpr double minSearchStep = 2e-3;  // m
constexpr double maxSide = 20;          // m
constexpr int poseRestarts = 12;
constexpr std::size_t maxJointsRestarted = 10;
constexpr int maxSweeps = 8;
constexpr double positionStep = std::numbers::pi / 12;
constexpr double minFirstStep = 0.2;  // m

// The weights in a pose's score, beside the logarithm of its manipulability.
constexpr double jointHeightWeight = 4;   // 1/m
constexpr double toolHeightWeight = 1.5;  // 1/m
constexpr double forwardWeight = 0.1;     // 1/m
constexpr double travelWeight = 0.02;     // Per rad or m from the arm's own pose.
constexpr double collisionPenalty = 100;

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

/// A pattern search over the cube's centre, with a bisection for its side.
class CubeSearch {
 public:
  CubeSearch(InverseKinematics& arm, const Rotation& rotation)
      : arm_(arm), rotation_(rotation), floor_(arm.kinematics().tool().position.z > 0 ? 0.0 : -unlimited) {}

  Cube run() {
    Cube best{arm_.kinematics().tool().position};
    std::vector<double> atBest = arm_.positions();
    best.side = grow(best, atBest, minSearchStep);
    double step = std::max(best.side, minFirstStep);
    while ((step /= 2) > minSearchStep) {
      for (bool improved = true; improved;) {
        improved = false;
        for (const Vector3& ray : rays_) {
          const Cube moved{best.centre + step * ray.normalized(),
                           best.side + std::max(step / 8, minSearchStep)};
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
      if (!arm_.follow(target, distance(from, to) / stepsPerRay / 4).isNegligible() ||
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
      return cube.side < maxSide;
    }
    std::rotate(order_.begin(), failed, failed + 1);  // It is the likeliest to fail next time too.
    return false;
  }

  /// The side that it can have, to within `precision`.
  double grow(Cube cube, const std::vector<double>& atCentre, double precision) {
    double more = std::max(precision, minSearchStep / 2);
    while (fits({cube.centre, cube.side + more}, atCentre)) {
      cube.side += more;
      more *= 2;
    }
    while ((more /= 2) >= precision) {
      if (fits({cube.centre, cube.side + more}, atCentre)) {
        cube.side += more;
      }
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

  /// Collisions take the longest to find, so they are looked for only where the score is above `wanted`.
  double scoreOf(const std::vector<double>& positions, double wanted = -unlimited) {
    solver_.setPositions(positions);
    Kinematics& kinematics = solver_.kinematics();
    // Among poses that are as dexterous, people expect the elbow up, and the tool in front and pointing down.
    const Placement tool = kinematics.tool();
    const double preference = jointHeightWeight * kinematics.meanHeight() -
                              toolHeightWeight * tool.position.z + forwardWeight * tool.position.x -
                              (tool.rotation * Vector3{0, 0, 1}).z;
    double score = solver_.logManipulability() + preference;
    for (std::size_t i = 0; i < rest_.size(); ++i) {
      const JointInfo& joint = solver_.joints()[i];
      const double margin = std::min({positions[i] - joint.low, joint.high - positions[i], 1.0});
      score += std::log(std::max(margin, 1e-9)) - travelWeight * std::abs(positions[i] - rest_[i]);
    }
    return score - (score > wanted && kinematics.overlap() ? collisionPenalty : 0.0);
  }

  /// Coordinate ascent: one joint at a time goes to its best position, until none can do better.
  std::vector<double> climb(std::vector<double> best) {
    double bestScore = scoreOf(best);
    bool improved = true;
    for (int sweep = 0; sweep < maxSweeps && improved; ++sweep) {
      improved = false;
      for (std::size_t joint = 0; joint < rest_.size(); ++joint) {
        for (int steps = -12; steps <= 12; ++steps) {
          std::vector<double> other = best;
          other[joint] = positionOf(joint, steps);
          if (const double score = scoreOf(other, bestScore);
              score > bestScore + 1e-9 && other == solver_.positions()) {
            best = other;
            bestScore = score;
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
    if (search.scoreOf(other) > search.scoreOf(best) + 1e-6) {
      best = other;
    }
  }
  return best;
}

Cube largestCube(InverseKinematics& arm, const Rotation& rotation) {
  Cube cube = CubeSearch(arm, rotation).run();
  if (cube.side < 5 * minSearchStep) {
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
