#include "core/mechanism/structure.h"

#include <mujoco/mujoco.h>

#include <algorithm>

namespace twinbench {
namespace {

// Heuristics: a body below either limit only connects two joints.
constexpr double dummyMass = 2e-3;      // kg
constexpr double dummyFraction = 1e-3;  // A fraction of the mass that the body carries.

bool isHingeOrSlide(const mjModel& model, int joint) {
  return model.jnt_type[joint] == mjJNT_HINGE || model.jnt_type[joint] == mjJNT_SLIDE;
}

/// The bodies with joints that hang directly from this one's weld.
std::vector<int> movingChildrenOf(const mjModel& model, int body) {
  std::vector<int> children;
  for (int other = body + 1; other < model.nbody; ++other) {
    if (model.body_jntnum[other] > 0 && model.body_weldid[model.body_parentid[other]] == body) {
      children.push_back(other);
    }
  }
  return children;
}

bool isDummy(const mjModel& model, int body, int child) {
  return model.body_subtreemass[body] - model.body_subtreemass[child] <=
         std::max(dummyMass, dummyFraction * model.body_subtreemass[child]);
}

bool placesABase(const mjModel& model, const std::vector<int>& joints) {
  const auto count = [&](mjtJoint type) {
    return std::ranges::count_if(joints, [&](int joint) { return model.jnt_type[joint] == type; });
  };
  const auto slides = count(mjJNT_SLIDE);
  const auto hinges = count(mjJNT_HINGE);
  return count(mjJNT_FREE) > 0 || (count(mjJNT_BALL) > 0 && slides > 0) || (slides == 2 && hinges == 1) ||
         (slides == 3 && hinges == 3);
}

std::vector<int> baseJointsFrom(const mjModel& model, int body) {
  std::vector<int> joints;
  for (std::vector<int> children{body}; !children.empty();) {
    body = children.front();
    for (int joint = 0; joint < model.body_jntnum[body]; ++joint) {
      joints.push_back(model.body_jntadr[body] + joint);
    }
    children = movingChildrenOf(model, body);
    if (!children.empty() && placesABase(model, joints)) {
      return joints;
    }
    if (children.size() != 1 || !isDummy(model, body, children.front())) {
      break;
    }
  }
  return {};
}

}  // namespace

bool joinsBodies(const mjModel& model, int equality) {
  return model.eq_type[equality] == mjEQ_CONNECT || model.eq_type[equality] == mjEQ_WELD;
}

std::array<int, 2> bodiesOf(const mjModel& model, int equality) {
  const std::array ends{model.eq_obj1id[equality], model.eq_obj2id[equality]};
  return model.eq_objtype[equality] == mjOBJ_SITE
             ? std::array{model.site_bodyid[ends[0]], model.site_bodyid[ends[1]]}
             : ends;
}

bool isMocapHandle(const mjModel& model, int equality) {
  if (!joinsBodies(model, equality)) {
    return false;
  }
  const std::array<int, 2> ends = bodiesOf(model, equality);
  return std::ranges::any_of(ends,
                             [&](int body) {
                               return model.body_treeid[body] < 0 &&
                                      model.body_mocapid[model.body_rootid[body]] >= 0;
                             }) &&
         std::ranges::any_of(jointsBetween(model, ends),
                             [&](int joint) { return isHingeOrSlide(model, joint); });
}

std::vector<int> jointsBetween(const mjModel& model, std::array<int, 2> bodies) {
  std::vector<int> joints;
  // A child's index is above its parent's, so the two ends climb until they meet.
  while (bodies[0] != bodies[1]) {
    int& body = *std::max_element(bodies.begin(), bodies.end());
    for (int joint = 0; joint < model.body_jntnum[body]; ++joint) {
      joints.push_back(model.body_jntadr[body] + joint);
    }
    body = model.body_parentid[body];
  }
  return joints;
}

std::vector<int> jointsOfTendon(const mjModel& model, int tendon) {
  const int first = model.tendon_adr[tendon];
  return model.wrap_type[first] == mjWRAP_JOINT
             ? std::vector(model.wrap_objid + first, model.wrap_objid + first + model.tendon_num[tendon])
             : std::vector<int>();
}

std::vector<int> jointsOfActuator(const mjModel& model, int actuator) {
  const int type = model.actuator_trntype[actuator];
  const int target = model.actuator_trnid[std::ptrdiff_t{2} * actuator];
  if (type == mjTRN_JOINT || type == mjTRN_JOINTINPARENT) {
    return {target};
  }
  return type == mjTRN_TENDON ? jointsOfTendon(model, target) : std::vector<int>();
}

std::vector<int> baseJointsOf(const mjModel& model) {
  std::vector<int> joints;
  for (int tree = 0; tree < model.ntree; ++tree) {
    const std::vector<int> base = baseJointsFrom(model, model.tree_bodyadr[tree]);
    bool carriesMore = false;
    for (int joint = base.empty() ? 0 : base.back() + 1; !base.empty() && joint < model.njnt; ++joint) {
      carriesMore =
          carriesMore || (model.body_treeid[model.jnt_bodyid[joint]] == tree && isHingeOrSlide(model, joint));
    }
    if (carriesMore) {
      joints.insert(joints.end(), base.begin(), base.end());
    }
  }
  return joints;
}

}  // namespace twinbench
