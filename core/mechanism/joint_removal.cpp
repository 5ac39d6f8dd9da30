#include "core/mechanism/joint_removal.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "core/mechanism/mujoco_arrays.h"
#include "core/mechanism/structure.h"

namespace twinbench {
namespace {

constexpr int hiddenSiteGroup = 5;

/// An equality's polynomial, from the constant term up.
using Quartic = std::array<double, 5>;

/// p(x + offset), by repeated synthetic division.
Quartic shifted(Quartic p, double offset) {
  for (std::size_t done = 0; done + 1 < p.size(); ++done) {
    for (std::size_t i = p.size() - 1; i > done; --i) {
      p[i - 1] += offset * p[i];
    }
  }
  return p;
}

/// A root of p, by Newton's method from 0.
double rootOf(const Quartic& p) {
  constexpr int newtonIterations = 30;
  double x = 0;
  for (int iteration = 0; iteration < newtonIterations; ++iteration) {
    const Quartic here = shifted(p, x);
    if (here[1] != 0) {
      x -= here[0] / here[1];
    }
  }
  return x;
}

class JointRemoval {
 public:
  JointRemoval(mjSpec& spec, const mjModel& model, const JointPoses& joints)
      : spec_(spec), model_(model), placed_(mj_makeData(&model)), welds_(model.nbody) {
    for (const auto& [joint, position] : joints) {
      removed_.emplace(mjOBJ_JOINT, joint);
      std::ranges::copy(position, placed_->qpos + model.jnt_qposadr[joint]);
    }
    mj_fwdKinematics(&model, placed_.get());
    for (int body = 1; body < model.nbody; ++body) {
      const int parent = model.body_parentid[body];
      const bool moves = model.body_mocapid[body] >= 0 || !areRemoved(jointsBetween(model, {body, parent}));
      welds_[body] = moves ? body : welds_[parent];
    }
  }

  void run() {
    spec_.compiler.fusestatic = false;
    restateKeyframes();
    restateEqualities(findIdleTendons());
    removeIdleActuators();
    removeSensorsAndTuples();
    restateTendons();
    keepContactFilters();
    for (int joint = 0; joint < model_.njnt; ++joint) {
      if (isRemoved(mjOBJ_JOINT, joint)) {
        remove(elementOf(spec_, model_, mjOBJ_JOINT, joint));
      }
    }
  }

 private:
  [[nodiscard]] bool isRemoved(int type, int id) const { return removed_.contains({type, id}); }
  [[nodiscard]] bool areRemoved(const std::vector<int>& joints) const {
    return std::ranges::all_of(joints, [&](int joint) { return isRemoved(mjOBJ_JOINT, joint); });
  }
  [[nodiscard]] std::string nameOf(int type, int id) const { return nameOrNumber(model_, type, id); }

  void remove(mjsElement* element) {
    if (mjs_delete(&spec_, element) != 0) {
      throw InputError(fmt::format("MuJoCo cannot take the locked joints out: {}", mjs_getError(&spec_)));
    }
  }

  /// Calls `keeps` with each element and its index, and deletes those that it does not keep.
  template <class Keeps>
  void filter(mjtObj type, const Keeps& keeps) {
    int id = 0;
    for (mjsElement* element : elementsOf(spec_, type)) {
      if (!keeps(element, id)) {
        removed_.emplace(type, id);
        remove(element);
      }
      ++id;
    }
  }

  void restateKeyframes() {
    filter(mjOBJ_KEY, [](mjsElement* /*key*/, int /*id*/) { return false; });
    for (std::ptrdiff_t id = 0; id < model_.nkey; ++id) {
      std::vector<double> pose;
      for (int joint = 0; joint < model_.njnt; ++joint) {
        const double* first = model_.key_qpos + id * model_.nq + model_.jnt_qposadr[joint];
        pose.insert(pose.end(), first,
                    first + (isRemoved(mjOBJ_JOINT, joint) ? 0 : coordinateCount(model_, joint)));
      }
      const mjsKey& key = *mjs_addKey(&spec_);
      mjs_setDouble(key.qpos, pose.data(), static_cast<int>(pose.size()));
      if (const char* name = mj_id2name(&model_, mjOBJ_KEY, static_cast<int>(id))) {
        mjs_setName(key.element, name);
      }
    }
  }

  /// Marks the tendons whose length can no longer change as removed. Returns by how much the locks lengthen
  /// each.
  std::vector<double> findIdleTendons() {
    std::vector<double> stretches;
    for (int tendon = 0; tendon < model_.ntendon; ++tendon) {
      std::set<int> welds;
      for (int wrap = model_.tendon_adr[tendon], end = wrap + model_.tendon_num[tendon]; wrap < end; ++wrap) {
        if (const int type = model_.wrap_type[wrap]; type != mjWRAP_JOINT && type != mjWRAP_PULLEY) {
          const int* bodies = type == mjWRAP_SITE ? model_.site_bodyid : model_.geom_bodyid;
          welds.insert(welds_[bodies[model_.wrap_objid[wrap]]]);
        }
      }
      if (welds.size() < 2 && areRemoved(jointsOfTendon(model_, tendon))) {
        removed_.emplace(mjOBJ_TENDON, tendon);
      }
      stretches.push_back(placed_->ten_length[tendon] - model_.tendon_length0[tendon]);
    }
    return stretches;
  }

  void restateEqualities(const std::vector<double>& tendonStretches) {
    std::vector<double> jointStretches(model_.njnt);
    for (int joint = 0; joint < model_.njnt; ++joint) {
      jointStretches[joint] =
          placed_->qpos[model_.jnt_qposadr[joint]] - model_.qpos0[model_.jnt_qposadr[joint]];
    }
    filter(mjOBJ_EQUALITY, [&](mjsElement* element, int id) {
      mjsEquality& equality = *mjs_asEquality(element);
      if (joinsBodies(model_, id)) {
        return restateLoop(equality, id);
      }
      if (equality.type == mjEQ_JOINT) {
        return restateCoupling(equality, id, mjOBJ_JOINT, jointStretches);
      }
      return equality.type != mjEQ_TENDON || restateCoupling(equality, id, mjOBJ_TENDON, tendonStretches);
    });
  }

  /// MuJoCo would work the second anchor out anew, in a pose that the locks have changed.
  bool restateLoop(mjsEquality& equality, int id) {
    const std::array<int, 2> bodies = bodiesOf(model_, id);
    if (welds_[bodies[0]] == welds_[bodies[1]]) {
      return false;
    }
    const double* data = model_.eq_data + std::ptrdiff_t{mjNEQDATA} * id;
    if (equality.type == mjEQ_WELD) {
      std::copy_n(data, mjNEQDATA, equality.data);
    } else if (model_.eq_objtype[id] != mjOBJ_SITE) {
      equality.objtype = mjOBJ_SITE;
      for (const std::ptrdiff_t end : {0, 1}) {
        mjsSite& site =
            *mjs_addSite(mjs_asBody(elementOf(spec_, model_, mjOBJ_BODY, bodies.at(end))), nullptr);
        const std::string name = fmt::format("{} anchor {}", nameOf(mjOBJ_EQUALITY, id), end + 1);
        mjs_setName(site.element, name.c_str());
        mju_copy3(site.pos, data + 3 * end);
        site.group = hiddenSiteGroup;
        mjs_setString(end == 0 ? equality.name1 : equality.name2, name.c_str());
      }
    }
    return true;
  }

  /// y = p(x), each counted from the model's own pose, becomes y + Δy = p(x + Δx).
  bool restateCoupling(mjsEquality& equality, int id, mjtObj type,
                       const std::vector<double>& stretches) const {
    const int follower = model_.eq_obj1id[id];
    const int leader = model_.eq_obj2id[id];
    const bool leaderMoves = leader >= 0 && !isRemoved(type, leader);
    Quartic p{};
    std::copy_n(equality.data, p.size(), p.begin());
    p = shifted(p, leader >= 0 ? stretches[leader] : 0.0);
    p[0] -= stretches[follower];
    if (isRemoved(type, follower)) {
      if (!leaderMoves) {
        return false;
      }
      p = {rootOf(p)};
      mjs_setString(equality.name1, nameOf(type, leader).c_str());
    }
    if (isRemoved(type, follower) || !leaderMoves) {
      mjs_setString(equality.name2, "");
    }
    std::ranges::copy(p, equality.data);
    return true;
  }

  /// What the locked joints add to a fixed tendon's length.
  [[nodiscard]] double lockedLengthOf(int tendon) const {
    double length = 0;
    int wrap = model_.tendon_adr[tendon];
    for (const int joint : jointsOfTendon(model_, tendon)) {
      if (isRemoved(mjOBJ_JOINT, joint)) {
        length += model_.wrap_prm[wrap] * placed_->qpos[model_.jnt_qposadr[joint]];
      }
      ++wrap;
    }
    return length;
  }

  void removeIdleActuators() {
    filter(mjOBJ_ACTUATOR, [&](mjsElement* element, int id) {
      const int target = model_.actuator_trnid[std::ptrdiff_t{2} * id];
      if (model_.actuator_trntype[id] != mjTRN_TENDON) {
        const std::vector<int> joints = jointsOfActuator(model_, id);
        return joints.empty() || !areRemoved(joints);
      }
      if (mjsActuator& actuator = *mjs_asActuator(element); actuator.biastype == mjBIAS_AFFINE) {
        actuator.biasprm[0] += actuator.biasprm[1] * actuator.gear[0] * lockedLengthOf(target);
      }
      return !isRemoved(mjOBJ_TENDON, target);
    });
  }

  void removeSensorsAndTuples() {
    filter(mjOBJ_SENSOR, [&](mjsElement* /*sensor*/, int id) {
      return !isRemoved(model_.sensor_objtype[id], model_.sensor_objid[id]) &&
             !isRemoved(model_.sensor_reftype[id], model_.sensor_refid[id]);
    });
    filter(mjOBJ_TUPLE, [&](mjsElement* /*tuple*/, int id) {
      for (int entry = model_.tuple_adr[id], end = entry + model_.tuple_size[id]; entry < end; ++entry) {
        if (isRemoved(model_.tuple_objtype[entry], model_.tuple_objid[entry])) {
          return false;
        }
      }
      return true;
    });
  }

  void restateTendons() {
    int id = 0;
    for (mjsElement* element : elementsOf(spec_, mjOBJ_TENDON)) {
      mjsTendon& tendon = *mjs_asTendon(element);
      std::copy_n(model_.tendon_lengthspring + std::ptrdiff_t{2} * id, 2, tendon.springlength);
      if (isRemoved(mjOBJ_TENDON, id)) {
        remove(element);
      } else if (std::ranges::any_of(jointsOfTendon(model_, id),
                                     [&](int joint) { return areRemoved({joint}); })) {
        shorten(tendon, id);
      }
      ++id;
    }
  }

  /// A tendon cannot lose a joint, so another takes its place.
  void shorten(mjsTendon& old, int id) {
    mjsTendon& tendon = *mjs_addTendon(&spec_, nullptr);
    const mjsTendon blank = std::exchange(tendon, old);
    tendon.element = blank.element;
    tendon.material = blank.material;
    tendon.userdata = blank.userdata;
    tendon.info = blank.info;
    tendon.limited = model_.tendon_limited[id] ? mjLIMITED_TRUE : mjLIMITED_FALSE;
    for (double* length :
         {&tendon.range[0], &tendon.range[1], &tendon.springlength[0], &tendon.springlength[1]}) {
      *length -= lockedLengthOf(id);
    }
    int wrap = model_.tendon_adr[id];
    for (const int joint : jointsOfTendon(model_, id)) {
      if (!isRemoved(mjOBJ_JOINT, joint)) {
        mjs_wrapJoint(&tendon, nameOf(mjOBJ_JOINT, joint).c_str(), model_.wrap_prm[wrap]);
      }
      ++wrap;
    }
    remove(old.element);
    mjs_setName(tendon.element, nameOf(mjOBJ_TENDON, id).c_str());
  }

  /// MuJoCo lets a body pass through its parent only while that parent can move.
  void keepContactFilters() {
    filter(mjOBJ_PAIR, [&](mjsElement* element, int /*id*/) {
      const auto weldOf = [&](const mjString* geom) {
        return welds_[model_.geom_bodyid[mj_name2id(&model_, mjOBJ_GEOM, mjs_getString(geom))]];
      };
      return weldOf(mjs_asPair(element)->geomname1) != weldOf(mjs_asPair(element)->geomname2);
    });
    const auto isSolid = [&](int body) {
      return (model_.body_contype[body] | model_.body_conaffinity[body]) != 0;
    };
    for (int body = 1; body < model_.nbody && (model_.opt.disableflags & mjDSBL_FILTERPARENT) == 0; ++body) {
      const int above = model_.body_weldid[model_.body_parentid[model_.body_weldid[body]]];
      if (!isSolid(body) || welds_[body] == 0 || above == 0 || welds_[above] != 0) {
        continue;
      }
      for (int other = above; other < model_.nbody; ++other) {
        if (model_.body_weldid[other] == above && isSolid(other)) {
          const mjsExclude& exclude = *mjs_addExclude(&spec_);
          mjs_setString(exclude.bodyname1, nameOf(mjOBJ_BODY, other).c_str());
          mjs_setString(exclude.bodyname2, nameOf(mjOBJ_BODY, body).c_str());
        }
      }
    }
  }

  mjSpec& spec_;
  const mjModel& model_;
  DataHandle placed_;       ///< The model's own pose, with the locked joints at their positions.
  std::vector<int> welds_;  ///< MuJoCo's body_weldid, as it will be.
  std::set<std::pair<int, int>> removed_;  ///< By mjtObj and index.
};

}  // namespace

void removeJoints(mjSpec& spec, const mjModel& model, const JointPoses& joints) {
  JointRemoval(spec, model, joints).run();
}

}  // namespace twinbench
