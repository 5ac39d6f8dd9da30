#include "viz/scene/framing.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/mechanism/mujoco_handles.h"

namespace twinbench {
namespace {

constexpr int visibleGroups = 3;  // MuJoCo shows groups 0 to 2.

void addCorners(const mjModel& model, const mjData& data, std::ptrdiff_t geom,
                std::vector<Vector3>& corners) {
  const double* box = model.geom_aabb + 6 * geom;  // Its centre, and its half sizes.
  for (unsigned corner = 0; corner < 8; ++corner) {
    std::array<double, 3> own{};
    for (unsigned axis = 0; axis < own.size(); ++axis) {
      own.at(axis) = box[axis] + ((corner >> axis & 1U) != 0 ? 1 : -1) * box[3 + axis];
    }
    std::array<double, 3> turned{};
    mju_mulMatVec3(turned.data(), data.geom_xmat + 9 * geom, own.data());
    corners.push_back(Vector3::from(data.geom_xpos + 3 * geom) + Vector3::from(turned.data()));
  }
}

/// The middle of the points' extent along `direction`.
double middleAlong(const std::vector<Vector3>& points, Vector3 direction) {
  const auto [low, high] = std::ranges::minmax(points, {}, [&](Vector3 each) { return each.dot(direction); });
  return (low + high).dot(direction) / 2;
}

}  // namespace

std::vector<Vector3> cornersOf(const mjModel& model, const std::vector<Pose>& poses) {
  const DataHandle data(mj_makeData(&model));
  const auto isShown = [&](int geom) {
    return model.geom_type[geom] != mjGEOM_PLANE && model.geom_group[geom] < visibleGroups;
  };
  const auto moves = [&](int geom) { return model.body_weldid[model.geom_bodyid[geom]] != 0; };
  std::vector<Vector3> corners;
  for (const Pose& pose : poses) {
    std::copy_n(std::ssize(pose.coordinates) == model.nq ? pose.coordinates.data() : model.qpos0, model.nq,
                data->qpos);
    mj_kinematics(&model, data.get());
    for (int geom = 0; geom < model.ngeom; ++geom) {
      if (isShown(geom) && moves(geom)) {
        addCorners(model, *data, geom, corners);
      }
    }
  }
  if (corners.empty()) {
    return corners;
  }
  const Vector3 centre{middleAlong(corners, {1, 0, 0}), middleAlong(corners, {0, 1, 0}),
                       middleAlong(corners, {0, 0, 1})};
  const double radius =
      (std::ranges::max(corners, {}, [&](Vector3 each) { return (each - centre).norm(); }) - centre).norm();
  constexpr double maxReach = 3;  // Of a still shape from the centre, in radii of what moves.
  for (int geom = 0; geom < model.ngeom; ++geom) {
    const double reach =
        (Vector3::from(data->geom_xpos + std::ptrdiff_t{3} * geom) - centre).norm() + model.geom_rbound[geom];
    if (isShown(geom) && !moves(geom) && reach < maxReach * radius) {
      addCorners(model, *data, geom, corners);
    }
  }
  return corners;
}

void aimAt(const std::vector<Vector3>& corners, double fieldOfView, double aspect, mjvCamera& camera) {
  constexpr double degree = std::numbers::pi / 180;
  constexpr double fill = 0.92;  // Of the picture.
  const double azimuth = camera.azimuth * degree;
  const double elevation = camera.elevation * degree;
  const Vector3 forward{std::cos(elevation) * std::cos(azimuth), std::cos(elevation) * std::sin(azimuth),
                        std::sin(elevation)};
  const Vector3 right{std::sin(azimuth), -std::cos(azimuth), 0};
  const Vector3 up = right.cross(forward);
  const Vector3 centre = middleAlong(corners, forward) * forward + middleAlong(corners, right) * right +
                         middleAlong(corners, up) * up;
  const double slope = fill * std::tan(fieldOfView * degree / 2);
  mju_copy3(camera.lookat, std::array{centre.x, centre.y, centre.z}.data());
  camera.distance = 0;
  for (const Vector3 corner : corners) {
    const Vector3 ray = corner - centre;
    camera.distance =
        std::max(camera.distance, std::max(std::abs(ray.dot(up)), std::abs(ray.dot(right)) / aspect) / slope -
                                      ray.dot(forward));
  }
}

}  // namespace twinbench
