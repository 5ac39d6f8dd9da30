#include <algorithm>
#include <bit>

#include "core/engine/lane_buffer.h"
#include "core/engine/limbs/limb_packs.h"
#include "core/engine/mechanics.h"

namespace twinbench {
namespace {

// Heuristics of the trends' intervals. A tolerance is on the velocity's correction, per second of the physics
// step, whose own error grows with it too.
constexpr double maxInterval = 4e-3;     // s
constexpr double dampedTolerance = 1.0;  // rad/s² or m/s²
constexpr double freeTolerance = 2e-4;

/// The memory behind the `LimbPacks` of one group.
struct LimbGroup {
  const Layout::Group& place;
  std::vector<int> parents;
  std::vector<Motion> motions;
  std::vector<ConstraintShape> shapes;
  LimbPacks packs;
  LaneBuffer blocks;
  LimbCode code;

  LimbGroup(const Layout::Group& group, const Limb& limb, const VectorCode& vectors, Ports ports, double step)
      : place(group),
        packs(packsOf(group, limb, ports, step)),
        blocks(packs.count * packs.blockSize, group.width),
        code(group.width == 1 ? scalarLimbCode(packs.joints) : vectors.limbsOf(packs.joints)) {
    for (const LimbJoint& joint : limb.joints) {
      parents.push_back(joint.parent ? static_cast<int>(*joint.parent) : -1);
      motions.push_back(joint.terms.motion);
    }
    for (const auto& [shape, terms] : limb.constraints) {
      shapes.push_back(shape);
    }
    packs.parents = parents.data();
    packs.motions = motions.data();
    packs.shapes = shapes.data();
    packs.blocks = blocks.data();
  }

  static LimbPacks packsOf(const Layout::Group& group, const Limb& limb, Ports ports, double step) {
    const std::size_t joints = limb.joints.size();
    LimbPacks packs{.joints = joints,
                    .constraints = limb.constraints.size(),
                    .gravity = limb.gravity,
                    .step = step,
                    .maxInterval = static_cast<std::int64_t>(
                        std::bit_floor(static_cast<std::uint64_t>(1.001 * maxInterval / step))),
                    .count = group.firstSlots.size() / joints,
                    .slots = group.firstSlots.data(),
                    .ports = ports,
                    .jointsAt = numbersIn<LimbHead<double>>};
    packs.constraintsAt = packs.jointsAt + joints * numbersIn<JointLanes<double>>;
    packs.linksAt = packs.constraintsAt + packs.constraints * numbersIn<ConstraintLanes<double>>;
    packs.termsAt = packs.linksAt + joints * numbersIn<Link<double>>;
    packs.blockSize =
        packs.termsAt + (joints == 1 ? numbersIn<LoneLanes<double>>
                                     : (entryOf(joints, 0) + joints) * numbersIn<Trend<double>>);
    return packs;
  }

  [[nodiscard]] std::size_t slotOf(std::size_t lane, std::size_t joint) const {
    return place.firstSlots[lane / place.width * packs.joints + joint] + lane % place.width;
  }

  template <class Flat>
  void put(std::size_t lane, std::size_t first, std::size_t index, const Flat& flat) {
    blocks.put(lane / place.width * packs.blockSize + first + index * numbersIn<Flat>, lane % place.width,
               flat);
  }

  void load(std::size_t lane, const Rig& rig, const Limb& limb) {
    put(lane, 0, 0,
        LimbHead<double>{.isAlive = flagOf(!rig.runaway),
                         .isConstrained = 1,
                         .tolerance = packs.step * (rig.isWellDamped ? dampedTolerance : freeTolerance)});
    for (std::size_t i = 0; i < limb.joints.size(); ++i) {
      const LimbJoint& joint = limb.joints[i];
      const JointTerms& own = joint.terms;
      put(lane, packs.jointsAt, i,
          JointLanes<double>{{joint.position, joint.velocity},
                             own.low,
                             own.high,
                             own.coulomb,
                             own.viscous,
                             own.stiffness,
                             own.springPosition});
      put(lane, packs.linksAt, i, joint.link);
      packs.ports.put(Ports::Position, slotOf(lane, i), joint.position);
      packs.ports.put(Ports::Velocity, slotOf(lane, i), joint.velocity);
    }
    for (std::size_t i = 0; i < limb.constraints.size(); ++i) {
      put(lane, packs.constraintsAt, i, ConstraintLanes<double>{limb.constraints[i].second});
    }
    if (packs.joints == 1) {
      const LoneJointTerms terms = LoneJointTerms::of(limb, packs.step);
      put(lane, packs.termsAt, 0,
          LoneLanes<double>{terms.shaft(),
                            terms.constant + terms.joint.stiffness * terms.joint.springPosition,
                            terms.joint.stiffness, terms.sine, terms.cosine});
    }
    for (std::size_t i = 0; packs.joints > 1 && i < entryOf(packs.joints, 0) + packs.joints; ++i) {
      put(lane, packs.termsAt, i, Trend<double>{});
    }
  }
};

class LimbMechanics : public Mechanics {
 public:
  LimbMechanics(const Layout& layout, std::span<Rig> rigs, Ports ports, double step)
      : rigs_(rigs), ports_(ports), joints_(rigs.size()) {
    groups_.reserve(layout.groups.size());
    for (const Layout::Group& place : layout.groups) {
      const LimbGroup& group = groups_.emplace_back(place, rigs.front().limbs[place.lanes.front().limb],
                                                    *layout.code, ports, step);
      for (std::size_t lane = 0; lane < place.lanes.size(); ++lane) {
        for (std::size_t joint = 0; joint < group.packs.joints; ++joint) {
          joints_[place.lanes[lane].rig].push_back(
              {place.lanes[lane].limb, joint, group.slotOf(lane, joint)});
        }
      }
    }
  }

  void load() override {
    tick_ = 0;
    for (LimbGroup& group : groups_) {
      for (std::size_t lane = 0; lane < group.place.lanes.size(); ++lane) {
        const auto [rig, limb] = group.place.lanes[lane];
        group.load(lane, rigs_[rig], rigs_[rig].limbs[limb]);
      }
      group.code.start(group.packs);
    }
  }

  void save(std::size_t rig) override {
    for (const auto& [limb, index, slot] : joints_[rig]) {
      LimbJoint& joint = rigs_[rig].limbs[limb].joints[index];
      joint.position = ports_.get<double>(Ports::Position, slot);
      joint.velocity = ports_.get<double>(Ports::Velocity, slot);
    }
  }

  bool step() override {
    bool survive = true;
    for (const LimbGroup& group : groups_) {
      survive = group.code.step(group.packs, tick_) && survive;
    }
    ++tick_;
    if (!survive) [[unlikely]] {
      retireRunaways();
    }
    return survive;
  }

  std::span<const double> pose(std::size_t rig) override {
    for (const auto& [limb, index, slot] : joints_[rig]) {
      rigs_[rig].pose[rigs_[rig].limbs[limb].joints[index].coordinate] =
          ports_.get<double>(Ports::Position, slot);
    }
    return rigs_[rig].pose;
  }

 private:
  struct JointPlace {
    std::size_t limb;
    std::size_t joint;
    std::size_t slot;
  };

  /// One bad torque spoils every speed in its limb, so that is blamed first, and else the fastest joint.
  [[nodiscard]] std::optional<std::string> runawayOf(std::size_t rig) const {
    const auto speedOf = [&](const JointPlace& place) {
      const double speed = std::abs(ports_.get<double>(Ports::Velocity, place.slot));
      return std::pair(!std::isfinite(ports_.get<double>(Ports::Torque, place.slot)),
                       std::isnan(speed) ? unlimited : speed);
    };
    const JointPlace worst = std::ranges::max(joints_[rig], {}, speedOf);
    return isRunaway(speedOf(worst).second)
               ? std::optional(rigs_[rig].limbs[worst.limb].joints[worst.joint].name)
               : std::nullopt;
  }

  void retireRunaways() {
    for (std::size_t rig = 0; rig < rigs_.size(); ++rig) {
      if (!rigs_[rig].runaway) {
        rigs_[rig].runaway = runawayOf(rig);
      }
    }
    for (LimbGroup& group : groups_) {
      for (std::size_t lane = 0; lane < group.place.lanes.size(); ++lane) {
        if (rigs_[group.place.lanes[lane].rig].runaway) {
          group.put(lane, 0, 0, LimbHead<double>{.isAlive = 0});
        }
      }
    }
  }

  std::span<Rig> rigs_;
  Ports ports_;
  std::vector<LimbGroup> groups_;
  std::vector<std::vector<JointPlace>> joints_;  ///< Of each rig.
  std::int64_t tick_ = 0;                        ///< Since it was loaded.
};

}  // namespace

std::unique_ptr<Mechanics> limbMechanics(const Layout& layout, std::span<Rig> rigs, Ports ports,
                                         double step) {
  return std::make_unique<LimbMechanics>(layout, rigs, ports, step);
}

}  // namespace twinbench
