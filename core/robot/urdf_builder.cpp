#include "core/robot/urdf_builder.h"

#include <algorithm>
#include <set>

#include "core/base/text.h"
#include "core/mechanism/mechanism.h"
#include "core/mechanism/mujoco_arrays.h"
#include "core/robot/inertia_repair.h"
#include "core/robot/urdf_shapes.h"

namespace twinbench {
namespace {

/// MuJoCo's default constraints are made for a 2 ms step, and yield by several degrees under a robot's loads.
void stiffen(double* reference, double* impedance) {
  constexpr double timeConstant = 1e-3;  // s; heuristic.
  constexpr double nearlyRigid = 0.9999;
  reference[0] = timeConstant;
  impedance[0] = impedance[1] = nearlyRigid;
}

mjsJoint& addJoint(mjsBody& body, const std::string& name, mjtJoint type, Vector3 axis) {
  mjsJoint& joint = *mjs_addJoint(&body, nullptr);
  mjs_setName(joint.element, name.c_str());
  joint.type = type;
  if (type == mjJNT_HINGE || type == mjJNT_SLIDE) {
    mju_copy3(joint.axis, std::array{axis.x, axis.y, axis.z}.data());
  }
  return joint;
}

void addHingeOrSlide(const UrdfJoint& stated, mjsBody& body, mjSpec& spec) {
  mjsJoint& joint = addJoint(
      body, stated.name, stated.kind == UrdfJoint::Kind::Prismatic ? mjJNT_SLIDE : mjJNT_HINGE, stated.axis);
  joint.damping[0] = stated.damping;
  joint.frictionloss = stated.friction;
  if (stated.ratings[0] > 0 || stated.ratings[1] > 0) {
    mjsNumeric& ratings = *mjs_addNumeric(&spec);
    mjs_setName(ratings.element, (std::string(ratingsPrefix) + stated.name).c_str());
    ratings.size = static_cast<int>(stated.ratings.size());
    mjs_setDouble(ratings.data, stated.ratings.data(), ratings.size);
  }
  if (!stated.mimics.empty()) {  // It goes where its leader puts it; limits of its own could only fight that.
    mjsEquality& equality = *mjs_addEquality(&spec, nullptr);
    equality.type = mjEQ_JOINT;
    equality.objtype = mjOBJ_JOINT;
    mjs_setString(equality.name1, stated.name.c_str());
    mjs_setString(equality.name2, stated.mimics.c_str());
    mju_copy(equality.data, std::array{stated.offset, stated.multiplier, 0.0, 0.0, 0.0}.data(), 5);
    stiffen(equality.solref, equality.solimp);
  } else if (stated.range) {
    joint.limited = mjLIMITED_TRUE;
    std::copy_n(stated.range->data(), 2, joint.range);
    stiffen(joint.solref_limit, joint.solimp_limit);
  }
}

void addJoints(const UrdfJoint& joint, mjsBody& body, bool onWorld, mjSpec& spec) {
  if (joint.isHingeOrSlide()) {
    addHingeOrSlide(joint, body, spec);
  } else if (joint.kind == UrdfJoint::Kind::Planar) {
    const Vector3 aside = std::abs(joint.axis.x) < 0.9 ? Vector3{1, 0, 0} : Vector3{0, 1, 0};
    const Vector3 second = joint.axis.cross(aside).normalized();
    addJoint(body, joint.name + "_x", mjJNT_SLIDE, second.cross(joint.axis));
    addJoint(body, joint.name + "_y", mjJNT_SLIDE, second);
    addJoint(body, joint.name + "_turn", mjJNT_HINGE, joint.axis);
  } else if (joint.kind == UrdfJoint::Kind::Floating && onWorld) {
    addJoint(body, joint.name, mjJNT_FREE, {});
  } else if (joint.kind == UrdfJoint::Kind::Floating) {  // MuJoCo has free joints only on the world.
    addJoint(body, joint.name + "_x", mjJNT_SLIDE, {1, 0, 0});
    addJoint(body, joint.name + "_y", mjJNT_SLIDE, {0, 1, 0});
    addJoint(body, joint.name + "_z", mjJNT_SLIDE, {0, 0, 1});
    addJoint(body, joint.name, mjJNT_BALL, {});
  }
}

/// The links that a joint moves, and that neither have mass nor are fixed to one that has.
std::set<std::string> linksInNeedOfMass(const UrdfRobot& robot) {
  std::set<std::string> massive;
  std::set<std::string> massless;
  for (std::size_t i = robot.joints.size(); i-- > 0;) {
    const UrdfJoint& joint = robot.joints[i];
    const bool hasMass = robot.links[i + 1].mass >= minLinkMass || massive.contains(joint.child);
    if (joint.kind == UrdfJoint::Kind::Fixed && hasMass) {
      massive.insert(joint.parent);
    } else if (joint.kind != UrdfJoint::Kind::Fixed && !hasMass) {
      massless.insert(joint.child);
    }
  }
  return massless;
}

void setInertia(const UrdfLink& link, const LinkInertia& inertia, mjsBody& body) {
  const Vector3& moments = inertia.principal.moments;
  body.explicitinertial = true;
  body.mass = inertia.mass;
  writePlacement({link.centre.position, inertia.principal.axes}, body.ipos, body.iquat);
  mju_copy3(body.inertia, std::array{moments.x, moments.y, moments.z}.data());
}

}  // namespace

int buildUrdf(const UrdfRobot& robot, mjSpec& spec, const AssetFinder& find, Warnings& warnings) {
  spec.compiler.degree = false;
  spec.compiler.inertiafromgeom = mjINERTIAFROMGEOM_FALSE;
  ShapeBuilder shapes(spec, robot, find, warnings);
  const std::set<std::string> massless = linksInNeedOfMass(robot);
  mjsBody* const world = mjs_findBody(&spec, "world");
  std::map<std::string, mjsBody*> bodies;
  std::map<std::string, Placement> fixed{{robot.links.front().name, {}}};  // In the world.
  for (std::size_t i = 0; i < robot.links.size(); ++i) {
    const UrdfLink& link = robot.links[i];
    mjsBody* parent = world;
    Placement origin;
    if (i > 0) {
      const UrdfJoint& joint = robot.joints[i - 1];
      const auto ground = fixed.find(joint.parent);
      const bool floats = ground != fixed.end() && joint.kind == UrdfJoint::Kind::Floating;
      parent = floats ? world : bodies.at(joint.parent);
      origin = floats ? compose(ground->second, joint.origin) : joint.origin;
      if (ground != fixed.end() && joint.kind == UrdfJoint::Kind::Fixed) {
        fixed[link.name] = compose(ground->second, joint.origin);
      }
    }
    const bool isWorld = i == 0 && link.name == "world" && link.mass == 0;
    mjsBody& body = *(bodies[link.name] = isWorld ? world : mjs_addBody(parent, nullptr));
    if (!isWorld) {
      mjs_setName(body.element,
                  (link.name == "world" ? unusedName(link.name, namesOf(robot.links)) : link.name).c_str());
      setInertia(link, physicalInertiaOf(link, massless.contains(link.name), warnings), body);
    }
    if (i > 0) {
      writePlacement(origin, body.pos, body.quat);
      addJoints(robot.joints[i - 1], body, parent == world, spec);
    }
    shapes.addShapesOf(link, body);
  }
  return shapes.visualMeshes();
}

}  // namespace twinbench
