#include "core/engine/layout.h"

#include <algorithm>
#include <limits>
#include <numeric>

namespace twinbench {
namespace {

constexpr std::size_t busiestPacks = 4;  // Of drives, whose chains of operations then overlap.

std::size_t packsFor(std::size_t lanes, std::size_t width) {
  return (lanes + width - 1) / width;
}

bool areAlike(const JointDrive& a, const JointDrive& b) {
  const auto kernels = vectorCode(VectorPath::Baseline, 1).kernels;
  return kernels[a.actuator().index()].tick == kernels[b.actuator().index()].tick &&
         a.ticksPerPeriod() == b.ticksPerPeriod();
}

bool areAlike(const Rig& rig, const Limb& a, const Limb& b) {
  const auto shapeOf = &std::pair<ConstraintShape, ConstraintTerms<double>>::first;
  return std::ranges::equal(a.constraints, b.constraints, {}, shapeOf, shapeOf) &&
         std::ranges::equal(a.joints, b.joints, [&](const LimbJoint& one, const LimbJoint& other) {
           return one.parent == other.parent && one.terms.motion == other.terms.motion &&
                  (one.driven && other.driven ? areAlike(rig.drives[*one.driven], rig.drives[*other.driven])
                                              : one.driven == other.driven);
         });
}

std::vector<Layout::Group> groupsOf(const Rig& rig, std::size_t rigs) {
  std::vector<Layout::Group> groups;
  for (std::size_t limb = 0; limb < rig.limbs.size(); ++limb) {
    auto group = std::ranges::find_if(groups, [&](const Layout::Group& each) {
      return areAlike(rig, rig.limbs[each.lanes.front().limb], rig.limbs[limb]);
    });
    group = group == groups.end() ? groups.emplace(group) : group;
    for (std::size_t variant = 0; variant < rigs; ++variant) {
      group->lanes.push_back({variant, limb});
    }
  }
  return groups;
}

std::size_t fewestLanes(const std::vector<Layout::Group>& groups) {
  std::size_t fewest = groups.empty() ? 1 : std::numeric_limits<std::size_t>::max();
  for (const Layout::Group& group : groups) {
    fewest = std::min(fewest, group.lanes.size());
  }
  return fewest;
}

/// Neighbouring slots: one joint of a pack of limbs, or one drive of a plant.
struct Run {
  const JointDrive* drive;  ///< Null for a passive joint.
  std::size_t width;
  std::size_t* firstSlot;
};

/// Fills in each run's first slot, bank after bank, with whole packs first.
void placeRuns(std::vector<Run> runs, Layout& layout) {
  const std::size_t width = layout.code->width;
  std::ranges::stable_sort(runs, std::greater(), &Run::width);
  while (!runs.empty()) {
    const JointDrive* drive = runs.front().drive;
    const std::size_t first = layout.slotCount;
    std::vector<Run> others;
    for (const Run& run : runs) {
      if (drive != nullptr && run.drive != nullptr ? areAlike(*drive, *run.drive) : drive == run.drive) {
        *run.firstSlot = layout.slotCount;
        layout.slotCount += run.width;
      } else {
        others.push_back(run);
      }
    }
    runs = std::move(others);
    layout.slotCount = packsFor(layout.slotCount, width) * width;
    if (drive != nullptr) {
      layout.banks.push_back({layout.code->kernels[drive->actuator().index()], drive->ticksPerPeriod(), first,
                              (layout.slotCount - first) / width});
    }
  }
}

}  // namespace

Layout Layout::of(std::span<const Rig> rigs, VectorPath path) {
  const Rig& rig = rigs.front();
  Layout layout{.groups = groupsOf(rig, rigs.size()),
                .driveSlots = std::vector(rigs.size(), std::vector<std::size_t>(rig.drives.size()))};
  layout.code = &vectorCode(path, fewestLanes(layout.groups));
  std::vector<Run> runs;
  for (Group& group : layout.groups) {
    const std::vector<LimbJoint>& joints = rig.limbs[group.lanes.front().limb].joints;
    // Spare lanes of a limb are spare lanes of each of its drives, which could hold its other joints instead.
    group.width = joints.size() == 1 || 2 * group.lanes.size() > layout.code->width ? layout.code->width : 1;
    group.firstSlots.resize(packsFor(group.lanes.size(), group.width) * joints.size());
    for (std::size_t i = 0; i < group.firstSlots.size(); ++i) {
      const std::optional<std::size_t>& driven = joints[i % joints.size()].driven;
      runs.push_back({driven ? &rig.drives[*driven] : nullptr, group.width, &group.firstSlots[i]});
    }
  }
  for (std::size_t drive = 0; drive < rig.drives.size() && rig.limbs.empty(); ++drive) {
    runs.push_back({&rig.drives[drive], 1, &layout.driveSlots.front()[drive]});
  }
  placeRuns(std::move(runs), layout);

  for (const Group& group : layout.groups) {
    for (std::size_t lane = 0; lane < group.lanes.size(); ++lane) {
      const std::vector<LimbJoint>& joints = rig.limbs[group.lanes[lane].limb].joints;
      for (std::size_t i = 0; i < joints.size(); ++i) {
        if (const std::optional<std::size_t>& driven = joints[i].driven) {
          layout.driveSlots[group.lanes[lane].rig][*driven] =
              group.firstSlots[lane / group.width * joints.size() + i] + lane % group.width;
        }
      }
    }
  }
  return layout;
}

std::size_t rigsPerEngine(const Rig& rig, VectorPath path) {
  if (rig.limbs.empty()) {
    return 1;
  }
  const std::size_t width = vectorCode(path, std::numeric_limits<std::size_t>::max()).width;
  std::size_t common = width;
  for (const Layout::Group& group : groupsOf(rig, 1)) {
    common = std::gcd(common, group.lanes.size());
  }
  const std::size_t filling = width / common;  // So many fill every pack.
  return filling * packsFor(busiestPacks * width, filling * std::max<std::size_t>(rig.drives.size(), 1));
}

}  // namespace twinbench
