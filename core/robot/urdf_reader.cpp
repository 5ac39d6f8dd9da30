#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/robot/urdf_element.h"

namespace twinbench {
namespace {

using Element = UrdfDocument::Element;

Element required(const Element& parent, const char* name) {
  const Element child = parent.child(name);
  if (!child) {
    parent.fail(fmt::format("needs a <{}>", name));
  }
  return child;
}

Placement originOf(const Element& parent) {
  const Element origin = parent.child("origin");
  const Vector3 position = origin.vector("xyz", Vector3());
  if (origin.text("quat_xyzw").empty()) {
    return {position, Rotation::fromRollPitchYaw(origin.vector("rpy", Vector3()))};
  }
  if (!origin.text("rpy").empty()) {
    origin.fail("has both rpy and quat_xyzw; keep one");
  }
  const std::vector<double> q = origin.numbers("quat_xyzw", 4);
  const double length = std::hypot(Vector3::from(q.data()).norm(), q[3]);
  if (!std::isnormal(length)) {
    origin.fail("has a quat_xyzw of no length");
  }
  return {position, {q[3] / length, q[0] / length, q[1] / length, q[2] / length}};
}

std::optional<Colour> colourOf(const Element& material) {
  const Element colour = material.child("color");
  if (colour.text("rgba").empty()) {
    return std::nullopt;
  }
  const std::vector<double> values = colour.numbers("rgba", 4);
  Colour clamped{};
  std::transform(values.begin(), values.end(), clamped.begin(),
                 [](double value) { return static_cast<float>(std::clamp(value, 0.0, 1.0)); });
  return clamped;
}

class UrdfReader {
 public:
  explicit UrdfReader(Warnings& warnings) : warnings_(warnings) {}

  UrdfRobot read(const Element& root) {
    const std::vector<Element> links = root.children("link");
    const std::vector<Element> joints = root.children("joint");
    if (links.empty() || std::max(links.size(), joints.size()) > maxLinks) {
      root.fail(fmt::format("has {} links and {} joints; it needs at least one link, and may have {} of each",
                            links.size(), joints.size(), maxLinks));
    }
    learnMaterials(root);
    for (const Element& link : links) {
      for (const Element& visual : link.children("visual")) {
        learnMaterials(visual);  // A link may name a material that another link defines.
      }
    }
    UrdfRobot robot{.meshFolder = root.child("mujoco").child("compiler").text("meshdir")};
    for (const Element& link : links) {
      robot.links.push_back(readLink(link));
    }
    for (const Element& joint : joints) {
      robot.joints.push_back(readJoint(joint));
    }
    // Gazebo's robots often hang from a world that they do not declare.
    if (std::ranges::count(robot.joints, "world", &UrdfJoint::parent) > 0 &&
        std::ranges::count(robot.links, "world", &UrdfLink::name) == 0) {
      robot.links.push_back({"world"});
    }
    return robot;
  }

 private:
  void learnMaterials(const Element& parent) {
    for (const Element& material : parent.children("material")) {
      if (const auto colour = colourOf(material); colour && !material.text("name").empty()) {
        materials_.emplace(material.text("name"), *colour);
      }
    }
  }

  UrdfLink readLink(const Element& element) {
    UrdfLink link{.name = element.requiredText("name")};
    if (const Element inertial = element.child("inertial")) {
      link.mass = inertial.child("mass").number("value", 0.0);
      link.centre = originOf(inertial);
      const Element tensor = inertial.child("inertia");
      const std::array names{"ixx", "iyy", "izz", "ixy", "ixz", "iyz"};
      std::transform(names.begin(), names.end(), link.inertia.begin(),
                     [&](const char* name) { return tensor.number(name, 0.0); });
    }
    link.visuals = readShapes(element, "visual");
    link.collisions = readShapes(element, "collision");
    return link;
  }

  std::vector<UrdfShape> readShapes(const Element& link, const char* name) {
    std::vector<UrdfShape> shapes;
    for (const Element& element : link.children(name)) {
      std::optional<UrdfShape> shape = readGeometry(element.child("geometry"));
      if (!shape) {
        warnings_.push_back(
            Finding::note("model-ignored", link.text("name"),
                          fmt::format("line {}: a <{}> of link {} has no shape of any size, and is left out.",
                                      element.line(), name, inQuotes(link.text("name")))));
        continue;
      }
      shape->origin = originOf(element);
      const Element material = element.child("material");
      const auto named = materials_.find(material.text("name"));
      shape->colour = colourOf(material);
      if (!shape->colour && named != materials_.end()) {
        shape->colour = named->second;
      }
      shapes.push_back(*shape);
    }
    return shapes;
  }

  static std::optional<UrdfShape> readGeometry(const Element& geometry) {
    using Kind = UrdfShape::Kind;
    UrdfShape shape;
    if (const Element mesh = geometry.child("mesh")) {
      shape = {
          .kind = Kind::Mesh, .size = mesh.vector("scale", Vector3{1, 1, 1}), .mesh = mesh.text("filename")};
      const bool flat = shape.size.x * shape.size.y * shape.size.z == 0;
      return shape.mesh.empty() || flat ? std::nullopt : std::optional(shape);
    }
    if (const Element box = geometry.child("box")) {
      shape.size = box.vector("size");
    } else if (const Element sphere = geometry.child("sphere")) {
      shape = {.kind = Kind::Sphere, .size = {sphere.number("radius"), 1, 1}};
    }
    for (const auto& [name, kind] : {std::pair{"cylinder", Kind::Cylinder}, {"capsule", Kind::Capsule}}) {
      if (const Element round = geometry.child(name)) {
        shape = {.kind = kind, .size = {round.number("radius"), round.number("length"), 1}};
      }
    }
    return std::min({shape.size.x, shape.size.y, shape.size.z}) > 0 ? std::optional(shape) : std::nullopt;
  }

  UrdfJoint readJoint(const Element& element) {
    const std::vector<std::string> kinds{"revolute", "continuous", "prismatic",
                                         "fixed",    "floating",   "planar"};
    const auto kind = std::find(kinds.begin(), kinds.end(), lowerCase(element.requiredText("type")));
    if (kind == kinds.end()) {
      element.fail(fmt::format("has the type {}, which must be one of {}", inQuotes(element.text("type")),
                               join(kinds)));
    }
    UrdfJoint joint{.name = element.requiredText("name"),
                    .kind = static_cast<UrdfJoint::Kind>(kind - kinds.begin()),
                    .parent = required(element, "parent").requiredText("link"),
                    .child = required(element, "child").requiredText("link"),
                    .origin = originOf(element),
                    .axis = element.child("axis").vector("xyz", Vector3{1, 0, 0}).normalized(),
                    .line = element.line()};
    if (joint.axis == Vector3() && (joint.isHingeOrSlide() || joint.kind == UrdfJoint::Kind::Planar)) {
      element.fail("has an axis of no length");
    }
    if (!joint.isHingeOrSlide()) {
      return joint;
    }
    joint.damping = element.child("dynamics").number("damping", 0.0, atLeast(0));
    joint.friction = element.child("dynamics").number("friction", 0.0, atLeast(0));
    if (const Element mimic = element.child("mimic")) {
      joint.mimics = mimic.requiredText("joint");
      joint.multiplier = mimic.number("multiplier", 1.0);
      joint.offset = mimic.number("offset", 0.0);
    }
    const Element limit = element.child("limit");
    joint.ratings = {limit.hint("effort"), limit.hint("velocity")};
    if (joint.kind != UrdfJoint::Kind::Continuous) {
      readRange(limit, joint);
    }
    return joint;
  }

  /// CAD exporters leave both limits at zero until someone fills them in.
  void readRange(const Element& limit, UrdfJoint& joint) {
    const std::array range{limit.number("lower", 0.0), limit.number("upper", 0.0)};
    if (range[0] < range[1]) {
      joint.range = range;
    } else if (limit.text("lower").empty() && limit.text("upper").empty()) {
      warnings_.push_back(Finding::warning("joint-range", joint.name,
                                           fmt::format("line {}: joint {} states no limits, so it has none.",
                                                       joint.line, inQuotes(joint.name))));
    } else {
      warnings_.push_back(Finding::warning(
          "joint-range", joint.name,
          fmt::format("line {}: joint {} has no range from {:g} to {:g}, so it has no limits.", joint.line,
                      inQuotes(joint.name), range[0], range[1])));
    }
  }

  Warnings& warnings_;
  std::map<std::string, Colour> materials_;
};

}  // namespace

UrdfRobot readUrdf(std::string_view text, const std::string& file, Warnings& warnings) {
  UrdfDocument document(text, file);
  UrdfRobot robot = UrdfReader(warnings).read(document.root());
  arrangeAsTree(robot);
  addUnique(warnings, document.remarks());
  return robot;
}

}  // namespace twinbench
