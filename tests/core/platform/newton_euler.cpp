#include "tests/core/platform/newton_euler.h"

#include <Eigen/LU>

namespace twinbench::test {
namespace {

constexpr Vector3 gravity{0, 0, -9.81};

/// A point at three instants.
struct Path {
  std::array<Vector3, 3> points;
  double interval;

  [[nodiscard]] Vector3 acceleration() const {
    return (points[2] - 2 * points[1] + points[0]) / (interval * interval);
  }
  /// What must act on a mass here, besides its weight.
  [[nodiscard]] Vector3 forceOn(double mass) const { return mass * (acceleration() - gravity); }
};

Path pathOf(const std::array<Placement, 3>& poses, double interval, Vector3 point) {
  return {{poses[0] * point, poses[1] * point, poses[2] * point}, interval};
}

struct Leg {
  Vector3 along;
  Vector3 across;          ///< The part of the platform's force on the leg that swings it.
  double rodEndForce = 0;  ///< These two accelerate and carry a rod, along the leg.
  double pistonForce = 0;
};

/// Nothing spins a leg about its own axis u, so a rod's angular momentum is I·u × u̇.
Leg legOf(const PlatformDesign& design, Vector3 base, const Path& top) {
  const auto pathAt = [&](double shareOfLength, double offset) {
    Path path = top;
    for (Vector3& point : path.points) {
      point = shareOfLength * (point - base) + offset * (point - base).normalized();
    }
    return path;
  };
  const Path direction = pathAt(0, 1);
  const Vector3 along = direction.points[1];
  Vector3 moment;
  const auto addRod = [&](double mass, double length, const Path& centre) {
    const double inertia = mass * (3 * design.legRadius * design.legRadius + length * length) / 12;
    moment = moment + centre.points[1].cross(centre.forceOn(mass)) +
             inertia * along.cross(direction.acceleration());
    return centre.forceOn(mass).dot(along);
  };
  const double barrel = design.legLength - design.loadCellDistance;
  addRod(design.cylinderMass, barrel, pathAt(0, barrel / 2));
  const double piston = addRod(design.pistonMass, barrel, pathAt(1, -design.loadCellDistance - barrel / 2));
  const double rodEnd =
      addRod(design.rodEndMass, design.loadCellDistance, pathAt(1, -design.loadCellDistance / 2));
  return {along, moment.cross(along) / distance(base, top.points[1]), rodEnd, piston};
}

/// Euler's equation, for a body with these principal moments on the platform's axes.
Vector3 turningMoment(const std::array<Placement, 3>& poses, double interval, Vector3 moments) {
  const Vector3 before = (poses[0].rotation.inverse() * poses[1].rotation).vector() / interval;
  const Vector3 after = (poses[1].rotation.inverse() * poses[2].rotation).vector() / interval;
  const auto times = [&](Vector3 v) { return Vector3{moments.x * v.x, moments.y * v.y, moments.z * v.z}; };
  const Vector3 spin = (before + after) / 2;
  return poses[1].rotation * (times((after - before) / interval) + spin.cross(times(spin)));
}

}  // namespace

LegForces newtonEuler(const PlatformDesign& design, const std::array<Placement, 3>& poses, double interval) {
  const PlatformGeometry geometry = geometryOf(design);
  const double disc = design.platformMass * design.platformRadius * design.platformRadius / 4;
  const Vector3 onPayload = pathOf(poses, interval, design.payloadCentre).forceOn(design.payloadMass);
  Vector3 force = pathOf(poses, interval, {}).forceOn(design.platformMass) + onPayload;
  Vector3 moment = turningMoment(poses, interval, Vector3{disc, disc, 2 * disc} + design.payloadInertia) +
                   (poses[1].rotation * design.payloadCentre).cross(onPayload);
  PerLeg<Leg> legs;
  Eigen::Matrix<double, 6, 6> lines;
  for (std::size_t i = 0; i < legCount; ++i) {
    legs[i] = legOf(design, geometry.baseJoints[i], pathOf(poses, interval, geometry.platformJoints[i]));
    const Vector3 arm = poses[1].rotation * geometry.platformJoints[i];
    force = force + legs[i].across;
    moment = moment + arm.cross(legs[i].across);
    for (int axis = 0; axis < 3; ++axis) {
      lines(axis, static_cast<int>(i)) = legs[i].along[axis];
      lines(3 + axis, static_cast<int>(i)) = arm.cross(legs[i].along)[axis];
    }
  }
  const Eigen::Vector<double, 6> pushes =
      lines.inverse() * Eigen::Vector<double, 6>(force.x, force.y, force.z, moment.x, moment.y, moment.z);
  LegForces forces{};
  for (std::size_t i = 0; i < legCount; ++i) {
    forces.loadCells[i] = pushes(static_cast<int>(i)) + legs[i].rodEndForce;
    forces.actuators[i] = forces.loadCells[i] + legs[i].pistonForce;
  }
  return forces;
}

}  // namespace twinbench::test
