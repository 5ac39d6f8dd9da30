#include "core/platform/platform_model.h"

#include <fmt/core.h>

#include <algorithm>

namespace twinbench {
namespace {

// MuJoCo has no massless moving body, so the lightest has this fraction of the load's mass. The loops give in
// proportion to force over mass, so they stay as tight whatever the load is.
constexpr double minMassFraction = 5e-5;

// With MuJoCo's default constraints a loaded platform's loops open by millimetres. The time constant must be
// at least two steps.
constexpr std::string_view frame = R"(<mujoco model="Stewart platform">
  <compiler angle="radian"/>
  <option timestep="0.0001" gravity="0 0 -{gravity}" jacobian="dense"/>
  <statistic center="0 0 {centre}" extent="{extent}"/>
  <visual>
    <global azimuth="140" elevation="-18"/>
    <headlight ambient="0.45 0.45 0.47" diffuse="0.4 0.4 0.4" specular="0.05 0.05 0.05"/>
    <rgba haze="0.86 0.89 0.92 1"/>
  </visual>
  <default>
    <geom contype="0" conaffinity="0" rgba="0.7 0.72 0.75 1"/>
    <site group="3" size="{dot}"/>
    <equality solref="0.0003 1" solimp="0.9999 0.9999 0.001"/>
    <default class="dark"><geom rgba="0.16 0.17 0.2 1"/></default>
    <default class="plate"><geom type="cylinder" rgba="0.4 0.44 0.5 1"/></default>
    <default class="envelope"><geom type="capsule" group="3" condim="1"/></default>
  </default>
  <asset>
    <texture type="skybox" builtin="gradient" rgb1="0.72 0.78 0.84" rgb2="1 1 1" width="32" height="192"/>
  </asset>
  <worldbody>
    <light directional="true" pos="0.8 -1.2 2" dir="-0.3 0.4 -0.87" diffuse="0.55 0.55 0.53" specular="0.1 0.1 0.1"/>
    <geom name="floor" type="plane" pos="0 0 {floor}" size="0 0 0.5" rgba="0.8 0.82 0.85 1"/>
{bodies}  </worldbody>
  <equality>
{loops}  </equality>
  <actuator>
{actuators}  </actuator>
  <sensor>
{sensors}  </sensor>
  <custom>
{cones}  </custom>
</mujoco>
)";

// The leg's z axis runs from the base to the platform. A force sensor reads what acts on its site's body from
// that body's parent, so its z is positive when the leg pushes.
constexpr std::string_view legBodies = R"(    <site name="{leg}_base_axis" pos="{base}" zaxis="{axis}"/>
    <body name="{leg}_cylinder" pos="{base}" zaxis="{direction}">
      <joint name="{leg}_base" type="ball"/>
      {cylinderInertia}
      <site name="{leg}_axis"/>
      <geom class="dark" type="sphere" size="{ball}"/>
      <geom class="dark" type="cylinder" size="{radius}" fromto="0 0 {neck} 0 0 {barrel}"/>
      <geom type="cylinder" size="{rod}" fromto="0 0 0 0 0 {neck}"/>{cylinderEnvelope}
      <body name="{leg}_piston" pos="0 0 {half}">
        <joint name="{leg}" type="slide" axis="0 0 1" ref="{half}" range="0 {stroke}"/>
        {pistonInertia}
        <geom type="cylinder" size="{rod}" fromto="0 0 {tail} 0 0 {length}"/>{pistonEnvelope}
        <body name="{leg}_rod_end" pos="0 0 {barrel}">
          {rodEndInertia}
          <site name="{leg}_load_cell"/>
          <site name="{leg}_end" pos="0 0 {cell}"/>
          <geom type="cylinder" size="{ball} {rod}" rgba="0.85 0.55 0.15 1"/>
          <geom class="dark" type="sphere" size="{ball}" pos="0 0 {cell}"/>
        </body>
      </body>
    </body>
)";

std::string textOf(Vector3 vector) {
  return fmt::format("{} {} {}", vector.x + 0.0, vector.y + 0.0, vector.z + 0.0);
}

class ModelWriter {
 public:
  explicit ModelWriter(const PlatformDesign& design)
      : design_(design),
        geometry_(geometryOf(design)),
        radius_(design.legRadius > 0 ? design.legRadius : design.legLength / 40),
        minMass_(minMassFraction * std::max(design.platformMass + design.payloadMass, 1.0)) {}

  [[nodiscard]] std::string write() const {
    std::string bodies = plate(design_.baseRadius, -1);
    std::string loops;
    std::string actuators;
    std::string sensors;
    std::string cones;
    for (std::size_t leg = 0; leg < legCount; ++leg) {
      const std::string name = legName(leg);
      bodies += legOf(leg);
      loops +=
          fmt::format("    <connect name=\"{0}\" site1=\"{0}_end\" site2=\"{0}_platform_axis\"/>\n", name);
      actuators += fmt::format("    <motor name=\"{0}\" joint=\"{0}\"/>\n", name);
      sensors += fmt::format("    <force name=\"{0}.load_cell\" site=\"{0}_load_cell\"/>\n", name);
      cones += cone(name, "base", design_.baseAngleLimit);
      cones += cone(name, "platform", design_.platformAngleLimit);
    }
    const double top = geometry_.middleHeight + design_.stroke / 2;
    return fmt::format(
        frame, fmt::arg("gravity", platformGravity), fmt::arg("centre", top / 2),
        fmt::arg("extent", 1.35 * std::max({top, 2 * design_.baseRadius, 2 * design_.platformRadius})),
        fmt::arg("dot", radius_ / 4), fmt::arg("floor", -1.5 * radius_),
        fmt::arg("bodies", bodies + platform()), fmt::arg("loops", loops), fmt::arg("actuators", actuators),
        fmt::arg("sensors", sensors), fmt::arg("cones", cones));
  }

 private:
  /// A limit on the angle between two sites' z axes, as `ConeLimit` reads it.
  static std::string cone(const std::string& leg, std::string_view plate, double limit) {
    return std::isinf(limit)
               ? ""
               : fmt::format(
                     "    <tuple name=\"cone: {0}'s {1} joint\"><element objtype=\"site\" objname=\"{0}_{1}_"
                     "axis\" prm=\"{2}\"/><element objtype=\"site\" objname=\"{0}_axis\"/></tuple>\n",
                     leg, plate, limit);
  }

  [[nodiscard]] std::string inertial(double mass, Vector3 centre, Vector3 moments) const {
    const double minMoment = minMass_ * radius_ * radius_;
    return fmt::format(R"(<inertial mass="{}" pos="{}" diaginertia="{}"/>)", std::max(mass, minMass_),
                       textOf(centre), textOf(moments + Vector3{minMoment, minMoment, minMoment}));
  }

  /// Uniform, from the body's origin along z.
  [[nodiscard]] std::string rod(double mass, double length) const {
    const double squared = design_.legRadius * design_.legRadius;
    const double across = mass * (3 * squared + length * length) / 12;
    return inertial(mass, {0, 0, length / 2}, {across, across, mass * squared / 2});
  }

  /// What collides with other legs, and not with its own.
  [[nodiscard]] std::string envelope(std::size_t leg, double length) const {
    const unsigned own = 1U << leg;
    return design_.legRadius == 0
               ? ""
               : fmt::format(
                     R"(<geom class="envelope" size="{}" fromto="0 0 0 0 0 {}" contype="{}" conaffinity="{}"/>)",
                     design_.legRadius, length, own, (1U << legCount) - 1 - own);
  }

  /// Below the joints' plane if `side` is −1, and above it if 1.
  [[nodiscard]] std::string plate(double radius, double side) const {
    return fmt::format("    <geom class=\"plate\" size=\"{} {}\" pos=\"0 0 {}\"/>\n", radius + 1.5 * radius_,
                       radius_ / 2, side * radius_);
  }

  [[nodiscard]] std::string legOf(std::size_t leg) const {
    const Vector3 base = geometry_.baseJoints[leg];
    const Vector3 end = geometry_.platformJoints[leg] + Vector3{0, 0, geometry_.middleHeight};
    const double barrel = design_.barrelLength();
    return fmt::format(legBodies, fmt::arg("leg", legName(leg)), fmt::arg("base", textOf(base)),
                       fmt::arg("axis", textOf(geometry_.baseAxes[leg])),
                       fmt::arg("direction", textOf((end - base).normalized())), fmt::arg("radius", radius_),
                       fmt::arg("ball", 0.8 * radius_), fmt::arg("rod", 0.45 * radius_),
                       fmt::arg("neck", std::min(2 * radius_, barrel / 2)), fmt::arg("barrel", barrel),
                       fmt::arg("tail", std::min(0.0, barrel - design_.stroke)),
                       fmt::arg("length", design_.legLength), fmt::arg("half", design_.stroke / 2),
                       fmt::arg("stroke", design_.stroke), fmt::arg("cell", design_.loadCellDistance),
                       fmt::arg("cylinderInertia", rod(design_.cylinderMass, barrel)),
                       fmt::arg("pistonInertia", rod(design_.pistonMass, barrel)),
                       fmt::arg("rodEndInertia", rod(design_.rodEndMass, design_.loadCellDistance)),
                       fmt::arg("cylinderEnvelope", envelope(leg, barrel)),
                       fmt::arg("pistonEnvelope", envelope(leg, design_.legLength)));
  }

  [[nodiscard]] std::string platform() const {
    const double across = design_.platformMass * design_.platformRadius * design_.platformRadius / 4;
    std::string text = fmt::format(
        "    <body name=\"platform\" pos=\"0 0 {}\">\n      <freejoint name=\"platform\" align=\"false\"/>\n"
        "      {}\n  {}",
        geometry_.middleHeight, inertial(design_.platformMass, {}, {across, across, 2 * across}),
        plate(design_.platformRadius, 1));
    for (std::size_t leg = 0; leg < legCount; ++leg) {
      text += fmt::format("      <site name=\"{}_platform_axis\" pos=\"{}\" zaxis=\"{}\"/>\n", legName(leg),
                          textOf(geometry_.platformJoints[leg]), textOf(geometry_.platformAxes[leg]));
    }
    const std::string shape =
        design_.payloadMass == 0
            ? ""
            : fmt::format(R"(<geom type="box" size="{0} {0} {1}" pos="{2}" rgba="0.93 0.91 0.86 1"/>)",
                          design_.platformRadius / 3,
                          std::clamp(design_.payloadCentre.z - 1.5 * radius_, radius_,
                                     radius_ + design_.platformRadius / 3),
                          textOf(design_.payloadCentre));
    return text + fmt::format(
                      "      <body name=\"payload\">\n        {}\n        {}\n        <site name=\"tool\"/>\n"
                      "      </body>\n    </body>\n",
                      inertial(design_.payloadMass, design_.payloadCentre, design_.payloadInertia), shape);
  }

  const PlatformDesign& design_;
  PlatformGeometry geometry_;
  double radius_;  ///< A leg's radius as it is drawn.
  double minMass_;
};

}  // namespace

std::string platformModel(const PlatformDesign& design) {
  return ModelWriter(design).write();
}

}  // namespace twinbench
