#include "ui/panels/platform/platform_scene.h"

#include "viz/scene/scene_surface.h"

namespace twinbench {
namespace {

constexpr QColor ink(0x20, 0x24, 0x2A);
constexpr QColor alarm(0xC8, 0x1E, 0x14);

/// The shortest rotation from the z axis to `direction`, which is also what MJCF's `zaxis` means.
Rotation rotationTo(Vector3 direction) {
  const Vector3 axis = Vector3{0, 0, 1}.cross(direction);
  return Rotation::about(std::atan2(axis.norm(), direction.z) *
                         (axis.norm() > 0 ? axis.normalized() : Vector3{1, 0, 0}));
}

/// The model's coordinates by closed-form inverse kinematics. Closing the loops from the legs' lengths would
/// not get past a singularity.
std::vector<double> coordinatesFor(const Platform& platform, const Mechanism& mechanism,
                                   const PlatformPose& pose) {
  const std::vector<Coordinate>& names = mechanism.coordinates();
  std::vector<double> values(names.size());
  const auto set = [&](const std::string& first, std::initializer_list<double> numbers) {
    const auto found =
        std::find_if(names.begin(), names.end(), [&](const Coordinate& each) { return each.name == first; });
    std::size_t index = found - names.begin();
    for (const double number : numbers) {
      values.at(index++) = number;
    }
  };
  const auto& [position, rotation] = pose.placement;
  set("platform.x", {position.x, position.y, position.z, rotation.w, rotation.x, rotation.y, rotation.z});
  const PlatformGeometry& geometry = platform.geometry();
  for (std::size_t leg = 0; leg < legCount; ++leg) {
    const auto spanAt = [&](const Placement& placement) {
      return placement * geometry.platformJoints[leg] - geometry.baseJoints[leg];
    };
    const Rotation tilt = rotationTo(rotationTo(spanAt(platform.home())).inverse() * spanAt(pose.placement));
    set(legName(leg) + "_base.qw", {tilt.w, tilt.x, tilt.y, tilt.z});
    set(legName(leg) + ".position", {pose.lengths[leg] - platform.design().legLength});
  }
  return values;
}

}  // namespace

QColor colourOf(PlatformLimit limit) {
  // Okabe and Ito's palette, for colour-blind readers.
  static constexpr std::array<QRgb, platformLimitNames.size()> colours{0xE69F00, 0x0072B2, 0x009E73, 0xCC79A7,
                                                                       0xD55E00, 0xF0E442, 0x56B4E9};
  return colours.at(static_cast<std::size_t>(limit));
}

std::vector<PlatformLimit> limitsBrokenBy(std::size_t leg, const PlatformPose& pose) {
  std::vector<PlatformLimit> limits;
  for (const Violation& each : pose.violations) {
    if (each.leg == leg || each.otherLeg == leg || each.limit == PlatformLimit::Singularity) {
      limits.push_back(each.limit);
    }
  }
  return limits;
}

SceneContent platformScene(const Platform& platform, const Mechanism& mechanism, const PlatformPose& pose) {
  SceneContent content{.solid = {coordinatesFor(platform, mechanism, pose)}};
  const PlatformGeometry& geometry = platform.geometry();
  for (std::size_t leg = 0; leg < legCount; ++leg) {
    const bool broken = !limitsBrokenBy(leg, pose).empty();
    const QString number = QString::number(leg + 1);
    content.labels.push_back(
        {between(geometry.baseJoints[leg], pose.placement * geometry.platformJoints[leg], 0.3),
         broken ? "✕ " + number : number, broken ? alarm : ink});
    if (broken) {
      for (const char* part : {"_cylinder", "_piston", "_rod_end"}) {
        content.bodyColours[legName(leg) + part] = alarm;
      }
    }
  }
  const double length = 0.55 * platform.design().baseRadius;
  const Vector3 x{length, 0, 0};
  const Vector3 y{0, length, 0};
  content.paths = {
      {std::make_shared<const ScenePath::Pieces>(ScenePath::Pieces{{Vector3(), x}, {Vector3(), y}}),
       Qt::white, 1.5F}};
  content.labels.insert(content.labels.begin(), {{x, "x", Qt::gray}, {y, "y", Qt::gray}});
  content.labels.push_back({pose.placement.position, "+", pose.feasible() ? ink : alarm});
  return content;
}

std::shared_ptr<const SceneSurface> surfaceOf(const PlatformWorkspace& workspace) {
  auto surface = std::make_shared<SceneSurface>();
  for (const WorkspaceTriangle& face : workspace.surface) {
    surface->addFace(face.corners, face.normal, colourOf(face.limit));
  }
  for (const auto& crease : workspace.creases) {
    surface->addLine(crease);
  }
  return surface;
}

}  // namespace twinbench
