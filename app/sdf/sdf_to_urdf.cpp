#include "app/sdf/sdf_to_urdf.h"

#include <fmt/core.h>

#include <map>
#include <pugixml.hpp>
#include <sdf/sdf.hh>
#include <sstream>

#include "core/base/error.h"
#include "core/base/text.h"
#include "storage/file/files.h"
#include "storage/file/package_search.h"

namespace twinbench {
namespace {

using Pose = ignition::math::Pose3d;

void requireNoFault(const sdf::Errors& errors) {
  std::vector<std::string> messages;
  for (const sdf::Error& error : errors) {
    messages.push_back((error.LineNumber() ? fmt::format("line {}: ", error.LineNumber().value_or(0)) : "") +
                       error.Message());
  }
  if (!messages.empty()) {
    throw InputError("is not valid SDF: " + join(messages, " "));
  }
}

template <class Part>
Pose poseOf(const Part& part, const std::string& frame = "") {
  Pose pose;
  requireNoFault(part.SemanticPose().Resolve(pose, frame));
  return pose;
}

std::string tripleText(const ignition::math::Vector3d& vector) {
  return fmt::format("{} {} {}", vector.X(), vector.Y(), vector.Z());
}

pugi::xml_node addElement(pugi::xml_node parent, const char* name,
                          const std::vector<std::pair<const char*, std::string>>& attributes = {}) {
  pugi::xml_node node = parent.append_child(name);
  for (const auto& [key, value] : attributes) {
    node.append_attribute(key) = value.c_str();
  }
  return node;
}

/// As a quaternion, since Euler angles lose digits near a pitch of 90°.
void addOrigin(pugi::xml_node parent, const Pose& pose) {
  const ignition::math::Quaterniond& turn = pose.Rot();
  addElement(parent, "origin",
             {{"xyz", tripleText(pose.Pos())},
              {"quat_xyzw", fmt::format("{} {} {} {}", turn.X(), turn.Y(), turn.Z(), turn.W())}});
}

std::string numberText(double value) {
  return fmt::format("{}", value);
}

/// A mesh of an included file lies beside that file.
std::string meshName(const sdf::Mesh& mesh) {
  constexpr std::string_view scheme = "model://";
  const std::string uri = mesh.Uri();
  if (uri.starts_with(scheme)) {
    return "package://" + uri.substr(scheme.size());
  }
  return uri.find("://") == std::string::npos && fileExists(mesh.FilePath())
             ? besideFile(mesh.FilePath(), uri)
             : uri;
}

/// Returns the new element; none for a kind of shape that URDF lacks.
pugi::xml_node addShape(pugi::xml_node link, const char* role, const Pose& pose,
                        const sdf::Geometry& geometry) {
  pugi::xml_node shape = link.append_child(role);
  addOrigin(shape, pose);
  const pugi::xml_node node = shape.append_child("geometry");
  if (const sdf::Box* box = geometry.BoxShape()) {
    addElement(node, "box", {{"size", tripleText(box->Size())}});
  } else if (const sdf::Sphere* sphere = geometry.SphereShape()) {
    addElement(node, "sphere", {{"radius", numberText(sphere->Radius())}});
  } else if (const sdf::Cylinder* cylinder = geometry.CylinderShape()) {
    addElement(node, "cylinder",
               {{"radius", numberText(cylinder->Radius())}, {"length", numberText(cylinder->Length())}});
  } else if (const sdf::Capsule* capsule = geometry.CapsuleShape()) {
    addElement(node, "capsule",
               {{"radius", numberText(capsule->Radius())}, {"length", numberText(capsule->Length())}});
  } else if (const sdf::Mesh* mesh = geometry.MeshShape()) {
    addElement(node, "mesh", {{"filename", meshName(*mesh)}, {"scale", tripleText(mesh->Scale())}});
  } else {
    link.remove_child(shape);
    link.append_child((std::string(role) + "_of_a_shape_that_urdf_lacks").c_str());  // The reader notes it.
    return {};
  }
  return shape;
}

/// Poses are in the world's frame, and names have their nested models' before them.
class UrdfWriter {
 public:
  std::string write(const sdf::Model& model) {
    robot_ = addElement(document_, "robot", {{"name", model.Name()}});
    gather(model, "", model.RawPose());
    for (const PlacedJoint& joint : joints_) {
      if (!frames_.emplace(joint.child, joint.pose).second) {
        throw InputError(
            fmt::format("the link {} is the child of two joints, which closes a loop. Give such a "
                        "mechanism as MJCF",
                        inQuotes(joint.child)));
      }
    }
    if (std::ranges::count(joints_, "world", &PlacedJoint::parent) > 0) {
      addElement(robot_, "link", {{"name", "world"}});
      frames_["world"] = {};
    }
    for (const auto& [name, placed] : links_) {
      frames_.emplace(name, Pose(placed.pose.Pos(), {}));  // A root keeps its attitude to gravity.
      addLink(name, *placed.link, frames_.at(name).Inverse() * placed.pose);
    }
    for (const PlacedJoint& joint : joints_) {
      addJoint(joint);
    }
    for (const PlacedJoint& frame : namedFrames_) {
      if (frames_.contains(frame.parent)) {
        addFrame(frame.child, frame.parent, frames_.at(frame.parent).Inverse() * frame.pose);
      }
    }
    std::ostringstream text;
    document_.save(text, "  ");
    return text.str();
  }

 private:
  struct PlacedLink {
    const sdf::Link* link;
    Pose pose;
  };

  struct PlacedJoint {
    const sdf::Joint* joint;  ///< Null for a frame.
    std::string name;
    std::string parent;
    std::string child;
    Pose pose;
  };

  void gather(const sdf::Model& model, const std::string& scope, const Pose& pose) {
    const auto scoped = [&](const std::string& name) { return name == "world" ? name : scope + name; };
    for (std::uint64_t i = 0; i < model.LinkCount(); ++i) {
      const sdf::Link& link = *model.LinkByIndex(i);
      links_[scope + link.Name()] = {&link, pose * poseOf(link)};
    }
    for (std::uint64_t i = 0; i < model.JointCount(); ++i) {
      const sdf::Joint& joint = *model.JointByIndex(i);
      std::string parent;
      std::string child;
      requireNoFault(joint.ResolveParentLink(parent));
      requireNoFault(joint.ResolveChildLink(child));
      joints_.push_back(
          {&joint, scope + joint.Name(), scoped(parent), scoped(child), pose * poseOf(joint, "__model__")});
    }
    for (std::uint64_t i = 0; i < model.FrameCount(); ++i) {
      const sdf::Frame& frame = *model.FrameByIndex(i);
      std::string link;
      requireNoFault(frame.ResolveAttachedToBody(link));
      namedFrames_.push_back(
          {nullptr, "", scoped(link), scope + frame.Name(), pose * poseOf(frame, "__model__")});
    }
    for (std::uint64_t i = 0; i < model.ModelCount(); ++i) {
      const sdf::Model& inner = *model.ModelByIndex(i);
      gather(inner, scope + inner.Name() + "::", pose * poseOf(inner));
    }
  }

  /// `own` is the link's frame in SDF, within its frame in URDF.
  void addLink(const std::string& name, const sdf::Link& link, const Pose& own) {
    const pugi::xml_node node = addElement(robot_, "link", {{"name", name}});
    const pugi::xml_node inertial = addElement(node, "inertial");
    addOrigin(inertial, own * link.Inertial().Pose());
    const ignition::math::MassMatrix3d& mass = link.Inertial().MassMatrix();
    addElement(inertial, "mass", {{"value", numberText(mass.Mass())}});
    addElement(inertial, "inertia",
               {{"ixx", numberText(mass.Ixx())},
                {"iyy", numberText(mass.Iyy())},
                {"izz", numberText(mass.Izz())},
                {"ixy", numberText(mass.Ixy())},
                {"ixz", numberText(mass.Ixz())},
                {"iyz", numberText(mass.Iyz())}});
    for (std::uint64_t i = 0; i < link.VisualCount(); ++i) {
      const sdf::Visual& visual = *link.VisualByIndex(i);
      const pugi::xml_node shape = addShape(node, "visual", own * poseOf(visual), *visual.Geom());
      if (const sdf::Material* material = visual.Material();
          material != nullptr && material->Element()->HasElement("diffuse")) {
        const ignition::math::Color colour = material->Diffuse();
        addElement(addElement(shape, "material", {{"name", fmt::format("{} {}", name, i)}}), "color",
                   {{"rgba", fmt::format("{} {} {} {}", colour.R(), colour.G(), colour.B(), colour.A())}});
      }
    }
    for (std::uint64_t i = 0; i < link.CollisionCount(); ++i) {
      const sdf::Collision& collision = *link.CollisionByIndex(i);
      addShape(node, "collision", own * poseOf(collision), *collision.Geom());
    }
    if (own != Pose()) {
      addFrame(name + "_frame", name, own);
    }
  }

  pugi::xml_node addBareJoint(const std::string& name, const char* type, const std::string& parent,
                              const std::string& child, const Pose& origin) {
    const pugi::xml_node node = addElement(robot_, "joint", {{"name", name}, {"type", type}});
    addElement(node, "parent", {{"link", parent}});
    addElement(node, "child", {{"link", child}});
    addOrigin(node, origin);
    return node;
  }

  void addFrame(const std::string& name, const std::string& link, const Pose& origin) {
    addElement(robot_, "link", {{"name", name}});
    addBareJoint(name + "_fixed", "fixed", link, name, origin);
  }

  void addJoint(const PlacedJoint& placed) {
    constexpr double noLimit = 1e15;  // SDF's default is 1e16.
    const sdf::JointType type = placed.joint->Type();
    const Pose origin = frames_.at(placed.parent).Inverse() * placed.pose;
    if (type == sdf::JointType::FIXED) {
      addBareJoint(placed.name, "fixed", placed.parent, placed.child, origin);
      return;
    }
    const bool slides = type == sdf::JointType::PRISMATIC;
    const sdf::JointAxis* axis = placed.joint->Axis();
    if ((!slides && type != sdf::JointType::REVOLUTE && type != sdf::JointType::CONTINUOUS) ||
        axis == nullptr || axis->SpringStiffness() != 0) {
      throw InputError(
          fmt::format("the joint {} has a spring or no axis, or is not revolute, continuous, "
                      "prismatic or fixed. Give such a mechanism as MJCF",
                      inQuotes(placed.name)));
    }
    const bool isLimited =
        type != sdf::JointType::CONTINUOUS && (axis->Lower() > -noLimit || axis->Upper() < noLimit);
    const char* const turning = isLimited ? "revolute" : "continuous";
    const pugi::xml_node node =
        addBareJoint(placed.name, slides ? "prismatic" : turning, placed.parent, placed.child, origin);
    ignition::math::Vector3d direction;
    requireNoFault(axis->ResolveXyz(direction));
    addElement(node, "axis", {{"xyz", tripleText(direction)}});
    pugi::xml_node limit = addElement(node, "limit");
    for (const auto& [key, rating] :
         {std::pair{"effort", axis->Effort()}, {"velocity", axis->MaxVelocity()}}) {
      if (rating > 0 && rating < noLimit) {
        limit.append_attribute(key) = numberText(rating).c_str();
      }
    }
    if (isLimited) {
      constexpr double farAway = 1e6;  // For an end that has no stop.
      limit.append_attribute("lower") = numberText(std::max(axis->Lower(), -farAway)).c_str();
      limit.append_attribute("upper") = numberText(std::min(axis->Upper(), farAway)).c_str();
    }
    addElement(node, "dynamics",
               {{"damping", numberText(axis->Damping())}, {"friction", numberText(axis->Friction())}});
  }

  pugi::xml_document document_;
  pugi::xml_node robot_;
  std::map<std::string, PlacedLink> links_;
  std::vector<PlacedJoint> joints_;
  std::vector<PlacedJoint> namedFrames_;
  std::map<std::string, Pose> frames_;  ///< Each link's, in URDF.
};

const sdf::Model& robotIn(const sdf::Root& root) {
  const sdf::Model* best = root.Model();
  const sdf::World* world = root.WorldCount() > 0 ? root.WorldByIndex(0) : nullptr;
  for (std::uint64_t i = 0; world != nullptr && i < world->ModelCount(); ++i) {
    if (best == nullptr || world->ModelByIndex(i)->JointCount() > best->JointCount()) {
      best = world->ModelByIndex(i);
    }
  }
  if (best == nullptr) {
    throw InputError("is an SDF file with no model");
  }
  constexpr double earthGravity = 9.81;  // m/s²
  constexpr double tolerance = 0.05;     // m/s²
  if (world != nullptr && world->Gravity().Distance({0, 0, -earthGravity}) > tolerance) {
    throw InputError("has a world whose gravity is not the Earth's along -z. Give such a mechanism as MJCF");
  }
  return *best;
}

/// Gazebo's own light and floor, which most worlds include and no robot needs.
std::string withoutScenery(const std::string& text) {
  pugi::xml_document document;
  document.load_string(text.c_str(), pugi::parse_full | pugi::parse_ws_pcdata);
  const pugi::xpath_node_set scenery = document.select_nodes(
      "/sdf/world/include[normalize-space(uri) = 'model://sun' or normalize-space(uri) = "
      "'model://ground_plane']");
  for (const pugi::xpath_node& include : scenery) {
    include.parent().remove_child(include.node());
  }
  std::ostringstream kept;
  document.save(kept, "", pugi::format_raw | pugi::format_no_declaration);
  return scenery.empty() ? text : kept.str();
}

}  // namespace

std::string sdfToUrdf(const std::string& path, const std::string& text,
                      const std::vector<std::string>& packagePaths) {
  PackageSearch search(path, packagePaths);
  sdf::ParserConfig config;
  config.SetFindCallback([&](const std::string& name) {
    const std::string description = search.find(name + "/model.config", "").path;
    return description.empty() || name.ends_with(".sdf") ? search.find(name, "").path
                                                         : besideFile(description, ".");
  });
  sdf::Root root;
  requireNoFault(root.LoadSdfString(withoutScenery(text), config));
  return UrdfWriter().write(robotIn(root));
}

}  // namespace twinbench
