#include "core/mechanism/plant/table_contact.h"

#include <fmt/core.h>
#include <mujoco/mujoco.h>

#include <Eigen/Geometry>

#include "core/mechanism/mounting_parameters.h"
#include "core/mechanism/structure.h"

namespace twinbench {

std::optional<TableContact> TableContact::of(const Mechanism& moving, const ParameterValues& values,
                                             const Fittings& fittings) {
  const auto [height, stiffness, friction] = tableIn(values);
  if (height == -unlimited) {
    return std::nullopt;
  }
  if (!fittings.tool) {
    throw InputError("table.height needs a [tool], whose point presses on the table");
  }
  const FrameInfo& frame = moving.frame(fittings.tool->frame);
  if (jointsBetween(moving.model(), {frame.body, 0}).size() < 2) {
    throw InputError(
        fmt::format("table.height needs a tool that two joints or more carry, and {} is not one. For one "
                    "joint, set its end stop",
                    frame.name));
  }
  const auto [x, y, z] = frame.inBody * fittings.tool->offset;
  return TableContact{frame.body, {{x, y, z}, height, stiffness, friction}};
}

std::array<double, 3> TableContact::placeIn(const mjData& data) const {
  std::array place{top.point.x, top.point.y, top.point.z};
  mju_mulMatVec3(place.data(), data.xmat + std::ptrdiff_t{9} * body, place.data());
  mju_addTo3(place.data(), data.xpos + std::ptrdiff_t{3} * body);
  return place;
}

void TableContact::press(const mjModel& model, mjData& data) {
  using Eigen::Vector3d;
  const Vector3d place(placeIn(data).data());
  const double* centre = data.xipos + std::ptrdiff_t{3} * body;
  wrench = {};
  if (place.z() >= top.height) {
    return;
  }
  std::array<double, 6> twist{};  // Angular, and then linear at the centre of mass.
  mj_objectVelocity(&model, &data, mjOBJ_BODY, body, twist.data(), 0);
  const Vector3d arm = place - Vector3d::Map(centre);
  const Vector3d velocity = Vector3d::Map(&twist[3]) + Vector3d::Map(twist.data()).cross(arm);
  const auto [x, y, z] = top.forceAt(top.height - place.z(), {velocity.x(), velocity.y(), velocity.z()});
  Vector3d::Map(wrench.data()) = Vector3d(x, y, z);
  Vector3d::Map(&wrench[3]) = arm.cross(Vector3d(x, y, z));
  mj_applyFT(&model, &data, wrench.data(), &wrench[3], centre, body, data.qfrc_passive);
}

}  // namespace twinbench
