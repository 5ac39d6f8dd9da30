#include "core/robot/overlaps.h"

#include <fmt/core.h>
#include <mujoco/mujoco.h>

#include <algorithm>
#include <set>

#include "core/base/text.h"
#include "core/mechanism/kinematics.h"

namespace twinbench {
namespace {

constexpr double deepOverlap = 1e-3;  // m; heuristic.
constexpr std::size_t maxListed = 8;

/// Two bodies, of which the first has the lower index, and so is not below the second in the tree.
using Pair = std::pair<int, int>;

std::set<Pair> overlapping(const mjModel& model, double depth) {
  const Mechanism mechanism(CompiledModel{ModelHandle(mj_copyModel(nullptr, &model))});
  const DataHandle data(mj_makeData(&model));
  const std::vector<double> pose = startingPose(mechanism, {}, {});
  std::copy(pose.begin(), pose.end(), data->qpos);
  mj_fwdKinematics(&model, data.get());
  mj_collision(&model, data.get());
  std::set<Pair> pairs;
  for (const mjContact& contact : std::span(data->contact, data->ncon)) {
    if (contact.dist < -depth && contact.geom[0] >= 0 && contact.geom[1] >= 0) {
      pairs.insert(std::minmax(model.geom_bodyid[contact.geom[0]], model.geom_bodyid[contact.geom[1]]));
    }
  }
  return pairs;
}

/// Bodies that move as one are known by the first of them, their weld.
int weldAbove(const mjModel& model, int weld) {
  return model.body_weldid[model.body_parentid[weld]];
}

/// The pairs of neighbouring bodies that MuJoCo's own filter misses.
std::set<Pair> neighbours(const mjModel& model) {
  std::set<int> solid;
  std::set<int> solidWelds;
  for (int geom = 0; geom < model.ngeom; ++geom) {
    if (model.geom_contype[geom] != 0) {
      solid.insert(model.geom_bodyid[geom]);
      solidWelds.insert(model.body_weldid[model.geom_bodyid[geom]]);
    }
  }
  std::set<Pair> pairs;
  for (const int body : solid) {
    const int weld = model.body_weldid[body];
    int above = weldAbove(model, weld);
    while (above != 0 && !solidWelds.contains(above)) {
      above = weldAbove(model, above);
    }
    const bool missed =
        weld != 0 && model.body_dofnum[weld] < 6 && (above == 0 || above != weldAbove(model, weld));
    for (const int other : solid) {
      if (missed && model.body_weldid[other] == above) {
        pairs.insert(std::minmax(other, body));
      }
    }
  }
  return pairs;
}

bool isOnFixedBase(const mjModel& model, Pair pair) {
  const int weld = model.body_weldid[pair.second];
  return weld != 0 && model.body_parentid[weld] == pair.first && model.body_weldid[pair.first] == 0 &&
         model.body_dofnum[weld] < 6;
}

}  // namespace

bool excludeOverlaps(mjSpec& spec, const mjModel& model, OverlapRule rule, Warnings& warnings) {
  const bool all = rule == OverlapRule::AllNeighbours;
  std::set<Pair> excluded = all ? neighbours(model) : std::set<Pair>();
  std::vector<std::string> listed;
  for (const Pair& pair : overlapping(model, all ? 0.0 : deepOverlap)) {
    const std::string names = fmt::format("{} and {}", nameOrNumber(model, mjOBJ_BODY, pair.first),
                                          nameOrNumber(model, mjOBJ_BODY, pair.second));
    const bool named = mj_id2name(&model, mjOBJ_BODY, pair.first) != nullptr &&
                       mj_id2name(&model, mjOBJ_BODY, pair.second) != nullptr;
    if (all || (isOnFixedBase(model, pair) && pair.first != 0 && named)) {
      if (excluded.insert(pair).second) {
        listed.push_back(names);
      }
    } else if (isOnFixedBase(model, pair)) {  // Excluding the world would take the floor away too.
      warnings.push_back(Finding::warning(
          "links-overlap", names,
          names + " overlap in the model's own pose, which may jam the joint between them. " +
              "If it does, set mechanism.contacts = false."));
    }
  }
  if (listed.size() > maxListed) {
    listed[maxListed] = fmt::format("and {} more pairs", listed.size() - maxListed);
    listed.resize(maxListed + 1);
  }
  if (!listed.empty()) {
    warnings.push_back(Finding::note(
        "links-overlap", "",
        fmt::format("these overlap in the model's own pose, and so never collide: {}.", join(listed, "; "))));
  }
  for (const auto& [first, second] : excluded) {
    const mjsExclude& exclude = *mjs_addExclude(&spec);
    mjs_setString(exclude.bodyname1, mj_id2name(&model, mjOBJ_BODY, first));
    mjs_setString(exclude.bodyname2, mj_id2name(&model, mjOBJ_BODY, second));
  }
  return !excluded.empty();
}

}  // namespace twinbench
