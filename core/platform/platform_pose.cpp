#include "core/platform/platform_pose.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <numbers>
#include <optional>

#include "core/platform/leg_lines.h"

namespace twinbench {
namespace {

constexpr double rounding = 1e-9;  // In rad, or of the leg's length: a limit holds this far past its value.
constexpr Vector3 up{0, 0, 1};
constexpr Vector3 gravity{0, 0, -platformGravity};

double angleBetween(Vector3 first, Vector3 second) {
  return std::atan2(first.cross(second).norm(), first.dot(second));
}

std::string millimetres(double length) {
  return fmt::format("{:.6g} mm", std::round(1e4 * length) / 10);
}

/// To three digits, so that the smallest excess does not read as none.
std::string excess(double length) {
  return length < 1 ? fmt::format("{:.3g} mm", 1e3 * length) : fmt::format("{:.3g} m", length);
}

double degrees(double angle) {
  return angle * 180 / std::numbers::pi;
}

/// Each leg's weight leans on the platform across the leg, and its sliding parts rest on the actuator.
PerLeg<double> staticForcesOf(const PlatformDesign& design, const LegLines& legs, const Rotation& rotation) {
  const Vector3 payloadWeight = design.payloadMass * gravity;
  Screw load{payloadWeight + design.platformMass * gravity,
             (rotation * design.payloadCentre).cross(payloadWeight)};
  for (std::size_t leg = 0; leg < legCount; ++leg) {
    const double length = legs.span(leg).norm();
    const Vector3 along = legs.span(leg) / length;
    const double firstMoment =
        design.cylinderMass * design.barrelLength() / 2 +
        design.pistonMass * (length - design.loadCellDistance - design.barrelLength() / 2) +
        design.rodEndMass * (length - design.loadCellDistance / 2);
    const Vector3 axial = gravity.dot(along) * along;
    const Vector3 force =
        firstMoment / length * (gravity - axial) + (design.pistonMass + design.rodEndMass) * axial;
    load = {load.linear + force, load.angular + legs.arm(leg).cross(force)};
  }
  return legs.forcesFor({-1 * load.linear, -1 * load.angular});
}

void checkLeg(const PlatformDesign& design, Vector3 span, std::size_t leg, PlatformPose& pose) {
  const auto violate = [&](PlatformLimit limit, const std::string& rest) {
    pose.violations.push_back({limit, leg, fmt::format("Leg {} {}.", leg + 1, rest)});
  };
  const auto checkAngle = [&](PlatformLimit limit, std::string_view plate, double angle, double maxAngle) {
    if (angle > maxAngle + rounding) {
      violate(limit, fmt::format("leans {:.1f}° at its {} joint, {:.3g}° past the limit of {:.4g}°",
                                 degrees(angle), plate, degrees(angle - maxAngle), degrees(maxAngle)));
    }
  };
  const double length = pose.lengths[leg];
  const double extended = design.legLength + design.stroke;
  if (length < design.legLength * (1 - rounding)) {
    violate(PlatformLimit::Retracted,
            fmt::format("is {} long, {} short of its retracted length of {}", millimetres(length),
                        excess(design.legLength - length), millimetres(design.legLength)));
  } else if (length > extended * (1 + rounding)) {
    violate(PlatformLimit::Extended,
            fmt::format("is {} long, {} past its extended length of {}", millimetres(length),
                        excess(length - extended), millimetres(extended)));
  }
  checkAngle(PlatformLimit::BaseAngle, "base", pose.baseAngles[leg], design.baseAngleLimit);
  checkAngle(PlatformLimit::PlatformAngle, "platform", pose.platformAngles[leg], design.platformAngleLimit);
  if (span.z < -rounding * length) {
    violate(PlatformLimit::Plate, fmt::format("ends {} below the base", excess(-span.z)));
  } else if (span.dot(pose.placement.rotation * up) < -rounding * length) {
    violate(PlatformLimit::Plate, "would pass through the platform to reach its joint");
  }
}

void checkClearance(const PlatformDesign& design, const LegLines& legs, PlatformPose& pose) {
  pose.clearance = unlimited;
  for (std::size_t first = 0; first < legCount; ++first) {
    for (std::size_t second = first + 1; second < legCount; ++second) {
      const double gap = legs.distanceBetween(first, second) - 2 * design.legRadius;
      const double slack = rounding * design.legLength;
      if (gap < pose.clearance - slack) {  // Of pairs that are equally close, the first is named.
        pose.clearance = gap;
        pose.closestLegs = {first, second};
      }
      if (gap < -slack) {
        pose.violations.push_back(
            {PlatformLimit::Clearance, first,
             fmt::format("Legs {} and {} overlap by {}, with a leg radius of {}.", first + 1, second + 1,
                         excess(-gap), millimetres(design.legRadius)),
             second});
      }
    }
  }
}

/// Forward kinematics by Newton's method, Δpose = J⁻¹·(the legs' length errors). Nothing unless each step is
/// well under the one before, which keeps it to the solution that is next to `placement`.
std::optional<Placement> solvePose(const PlatformGeometry& geometry, Placement placement,
                                   const PerLeg<double>& lengths) {
  const double radius = geometry.platformJoints[0].norm();
  constexpr double maxFirstStep = 0.2;       // A fraction of the platform's radius; heuristic.
  constexpr double lengthTolerance = 1e-13;  // Relative; a little above rounding.
  double allowed = maxFirstStep * radius;
  while (true) {
    const LegLines legs(geometry, placement);
    PerLeg<double> errors{};
    bool converged = true;
    for (std::size_t leg = 0; leg < legCount; ++leg) {
      errors[leg] = lengths[leg] - legs.span(leg).norm();
      converged = converged && std::abs(errors[leg]) <= lengthTolerance * (lengths[leg] + radius);
    }
    if (converged) {
      return placement;
    }
    const Screw step = legs.motionFor(errors);
    const double size = step.linear.norm() + radius * step.angular.norm();
    if (std::isnan(size) || size >= allowed) {
      return std::nullopt;
    }
    allowed = size / 2;
    placement = {placement.position + step.linear,
                 Rotation::about((Rotation::about(step.angular) * placement.rotation).vector())};
  }
}

}  // namespace

Platform::Platform(const PlatformDesign& design)
    : design_(design),
      geometry_(geometryOf(design)),
      homeDeterminant_(LegLines(geometry_, home()).determinant()) {}

PlatformPose Platform::at(const Placement& placement) const {
  const LegLines legs(geometry_, placement);
  PlatformPose pose{placement};
  for (std::size_t leg = 0; leg < legCount; ++leg) {
    const Vector3 span = legs.span(leg);
    pose.lengths[leg] = span.norm();
    if (!std::isfinite(pose.lengths[leg])) {
      throw InputError("a pose's position and angles must be finite");
    }
    pose.baseAngles[leg] = angleBetween(geometry_.baseAxes[leg], span);
    pose.platformAngles[leg] = angleBetween(placement.rotation * geometry_.platformAxes[leg], span);
    checkLeg(design_, span, leg, pose);
  }
  checkClearance(design_, legs, pose);

  // A leg of no length has no direction to push in.
  const bool collapsed =
      *std::min_element(pose.lengths.begin(), pose.lengths.end()) < rounding * design_.legLength;
  pose.conditioning = collapsed ? 0.0 : legs.conditioning();
  if (pose.conditioning < singularConditioning) {
    pose.staticForces.fill(std::numeric_limits<double>::quiet_NaN());
    pose.violations.push_back({PlatformLimit::Singularity, 0,
                               "The pose is singular: the platform can move with its legs locked, so they "
                               "cannot hold a load."});
    return pose;
  }
  pose.staticForces = staticForcesOf(design_, legs, placement.rotation);
  pose.pastSingularity = legs.determinant() / homeDeterminant_ < 0;
  if (pose.pastSingularity) {
    pose.warnings.push_back(Finding::warning("singularity", "",
                                             "The pose lies past a singularity: on any way to it from home, "
                                             "there is a pose in which the legs cannot hold the platform."));
  }
  if (pose.conditioning < poorConditioning) {
    pose.warnings.push_back(Finding::warning(
        "singularity", "",
        fmt::format("The pose is near a singularity, with a conditioning of {:.2g}: a small load can take "
                    "large leg forces.",
                    pose.conditioning)));
  }
  return pose;
}

Placement Platform::placementFor(const PerLeg<double>& lengths) const {
  for (std::size_t leg = 0; leg < legCount; ++leg) {
    if (!above(0).contains(lengths[leg])) {
      throw InputError(fmt::format("leg {}'s length must be finite and above 0 m", leg + 1));
    }
  }
  // Continuation: the lengths go from home's to these, in strides that halve on failure and double on
  // success.
  constexpr double minStride = 1e-10;
  constexpr int maxStrides = 100'000;
  const double start = design_.legLength + design_.stroke / 2;
  Placement placement = home();
  double done = 0;
  double stride = 1;
  for (int count = 0; done < 1 && stride > minStride && count < maxStrides; ++count) {
    const double fraction = std::min(done + stride, 1.0);
    PerLeg<double> onTheWay{};
    std::transform(lengths.begin(), lengths.end(), onTheWay.begin(),
                   [&](double length) { return (1 - fraction) * start + fraction * length; });
    const std::optional<Placement> next = solvePose(geometry_, placement, onTheWay);
    if (next && LegLines(geometry_, *next).determinant() / homeDeterminant_ > 0) {
      placement = *next;
      done = fraction;
      stride *= 2;
    } else {
      stride = (fraction - done) / 2;
    }
  }
  if (done < 1) {
    throw InputError(fmt::format(
        "the platform cannot reach these leg lengths: {:.0f}% of the way from home it meets a singularity, "
        "at {} with {}. Lengths are from joint to joint, and this design's run from {:g} to {:g} m",
        std::floor(100 * done), formatPoint(placement.position), formatAngles(placement.rotation),
        design_.legLength, design_.legLength + design_.stroke));
  }
  return placement;
}

}  // namespace twinbench
