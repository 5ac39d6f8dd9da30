#include "core/platform/design.h"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

namespace twinbench {
namespace {

using Design = PlatformDesign;

constexpr double pi = std::numbers::pi;
constexpr Unit angle{"rad"};
constexpr Range size = atLeast(1e-4).upTo(100);
constexpr Range offset = atLeast(0).upTo(pi / 3);
constexpr Range cone = above(0).upTo(pi).orUnlimited();
constexpr Range weight = atLeast(0).upTo(1e6);
constexpr double minTwist = 1e-3;  // rad. Plates that are nearer to the same shape count as singular.

constexpr std::array<DesignField, 18> fields{{
    {&Design::baseRadius,
     "Geometry",
     {"base_radius", "Base radius", unit::length, size, "The radius of the circle of the base's joints.", 1,
      Required}},
    {&Design::platformRadius,
     "Geometry",
     {"platform_radius", "Platform radius", unit::length, size,
      "The radius of the circle of the platform's joints.", 1, Required}},
    {&Design::baseOffset,
     "Geometry",
     {"base_offset", "Base offset", angle, offset, "β: half the angle between a pair of the base's joints.",
      1, Required}},
    {&Design::platformOffset,
     "Geometry",
     {"platform_offset", "Platform offset", angle, offset,
      "α: half the angle between a pair of the platform's joints.", 1, Required}},
    {&Design::legLength,
     "Legs",
     {"leg_length", "Retracted length", unit::length, size,
      "A leg's length from joint to joint, with the piston in.", 1, Required}},
    {&Design::stroke,
     "Legs",
     {"stroke", "Stroke", unit::length, size, "How far a leg extends.", 1, Required}},
    {&Design::legRadius,
     "Legs",
     {"leg_radius", "Leg radius", unit::length, atLeast(0).upTo(10),
      "For the clearance between legs. With 0 they are lines, which never collide.", 0.1}},
    {&Design::loadCellDistance,
     "Legs",
     {"load_cell_distance", "Load cell distance", unit::length, atLeast(0).upTo(100),
      "The distance from the platform's joint down to the load cell, where the piston is split.", 0.2}},
    {&Design::baseAngleLimit,
     "Joints",
     {"base_angle_limit", "Base limit", angle, cone,
      "The largest angle between a leg and its base joint's axis."}},
    {&Design::platformAngleLimit,
     "Joints",
     {"platform_angle_limit", "Platform limit", angle, cone,
      "The largest angle between a leg and its platform joint's axis."}},
    {&Design::alignedJoints,
     "Joints",
     {.name = "aligned_joints",
      .label = "Aligned joints",
      .help = "The joints' axes lie along the legs in the lowest level pose, and not along the plates' "
              "normals."}},
    {&Design::cylinderMass,
     "Masses",
     {"cylinder_mass", "Cylinder", unit::mass, weight, "The mass of the part of one leg that does not slide.",
      10}},
    {&Design::pistonMass,
     "Masses",
     {"piston_mass", "Piston", unit::mass, weight,
      "The mass of the sliding part of one leg, below its load cell.", 5}},
    {&Design::rodEndMass,
     "Masses",
     {"rod_end_mass", "Rod end", unit::mass, weight, "The mass of the part of one leg above its load cell.",
      2}},
    {&Design::platformMass,
     "Masses",
     {"platform_mass", "Platform", unit::mass, weight,
      "The mass of the moving plate, taken as a thin uniform disc.", 50}},
    {&Design::payloadMass,
     "Payload",
     {"payload_mass", "Mass", unit::mass, weight, "The mass that the platform carries.", 200}},
    {&Design::payloadCentre,
     "Payload",
     {"payload_centre", "Centre", unit::length, atLeast(-100).upTo(100),
      "The payload's centre of mass, in the platform's frame."}},
    {&Design::payloadInertia,
     "Payload",
     {"payload_inertia", "Inertia", unit::inertia, atLeast(0).upTo(1e9),
      "The payload's moments about its centre, on the platform's axes; zero for a point mass.", 10}},
}};

void checkRange(const Design& design, const DesignField& field) {
  const auto check = [&](double value) {
    locateErrors(field.info.name,
                 [&] { return field.info.range.check(value, field.info.unit.on(Motion::Rotary)); });
  };
  if (const auto* number = std::get_if<double Design::*>(&field.member)) {
    check(design.**number);
  } else if (const auto* vector = std::get_if<Vector3 Design::*>(&field.member)) {
    for (int axis = 0; axis < 3; ++axis) {
      check((design.**vector)[axis]);
    }
  }
}

void checkValues(const Design& design) {
  for (const DesignField& field : fields) {
    checkRange(design, field);
  }
  if (design.barrelLength() <= 0) {
    throw InputError(fmt::format("load_cell_distance is {:g} m, and must be less than leg_length, {:g} m",
                                 design.loadCellDistance, design.legLength));
  }
  const auto [x, y, z] = design.payloadInertia;
  if (2 * std::max({x, y, z}) > (x + y + z) * (1 + 1e-9)) {
    throw InputError("payload_inertia: no solid has a moment that is larger than the sum of the other two");
  }
  if (std::abs(pi / 3 - design.baseOffset - design.platformOffset) < minTwist) {
    throw InputError(
        "base_offset and platform_offset add up to 60°, so the two plates have the same shape and the "
        "platform "
        "is singular in every pose: its legs cannot keep it from turning. Make the offsets smaller");
  }
}

Vector3 onCircle(double radius, double turn) {
  return {radius * std::cos(turn), radius * std::sin(turn), 0};
}

}  // namespace

std::span<const DesignField> designFields() {
  return fields;
}

PlatformDesign typicalDesign() {
  return {.baseRadius = 0.6,
          .platformRadius = 0.4,
          .baseOffset = pi / 18,
          .platformOffset = pi / 18,
          .legLength = 0.8,
          .stroke = 0.4,
          .baseAngleLimit = pi / 6,
          .platformAngleLimit = pi / 6,
          .alignedJoints = true,
          .legRadius = 0.035,
          .loadCellDistance = 0.1,
          .cylinderMass = 6,
          .pistonMass = 2,
          .rodEndMass = 0.6,
          .platformMass = 25,
          .payloadMass = 100,
          .payloadCentre = {0, 0, 0.15},
          .payloadInertia = {2, 2, 2.5}};
}

PlatformGeometry geometryOf(const PlatformDesign& design) {
  checkValues(design);
  PlatformGeometry geometry;
  for (std::size_t leg = 0; leg < legCount; ++leg) {
    const std::size_t pair = leg / 2;
    const double middle = 2 * pi / 3 * static_cast<double>(pair);
    const double side = leg % 2 == 0 ? -1 : 1;
    geometry.baseJoints[leg] = onCircle(design.baseRadius, middle + side * design.baseOffset);
    geometry.platformJoints[leg] =
        onCircle(design.platformRadius, middle + side * (pi / 3 - design.platformOffset));
  }
  const double span = distance(geometry.baseJoints[0], geometry.platformJoints[0]);
  if (design.legLength <= span * (1 + 1e-6)) {
    throw InputError(fmt::format(
        "leg_length is {:g} m, but a leg's two joints are {:.4g} m apart even with the platform flat on the "
        "base. Make it longer, or bring the radii and offsets closer",
        design.legLength, span));
  }
  const auto heightAt = [&](double length) { return std::sqrt(length * length - span * span); };
  geometry.lowestHeight = heightAt(design.legLength);
  geometry.middleHeight = heightAt(design.legLength + design.stroke / 2);
  for (std::size_t leg = 0; leg < legCount; ++leg) {
    const Vector3 lowest =
        geometry.platformJoints[leg] + Vector3{0, 0, geometry.lowestHeight} - geometry.baseJoints[leg];
    geometry.baseAxes[leg] = design.alignedJoints ? lowest.normalized() : Vector3{0, 0, 1};
  }
  geometry.platformAxes = geometry.baseAxes;
  return geometry;
}

std::string legName(std::size_t leg) {
  return fmt::format("leg{}", leg + 1);
}

}  // namespace twinbench
