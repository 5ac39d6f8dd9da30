#pragma once

#include <vector>

#include "core/engine/rig.h"
#include "core/engine/vector_code.h"

namespace twinbench {

/// Gives each joint of each rig its slot in the `Ports`, so that alike drives fill packs, and alike limbs
/// too: the legs of one quadruped, or the arms of a batch.
struct Layout {
  /// Drives that share a kernel and a firmware rate.
  struct Bank {
    KernelCode code;
    std::int64_t ticksPerPeriod = 1;
    std::size_t firstSlot = 0;
    std::size_t packs = 0;
  };

  struct LimbPlace {
    std::size_t rig = 0;
    std::size_t limb = 0;
  };

  /// Limbs of one shape, with alike drives at each joint.
  struct Group {
    std::vector<LimbPlace> lanes;
    std::size_t width = 1;                ///< Lanes in a pack: the code's, or 1.
    std::vector<std::size_t> firstSlots;  ///< For each pack, each joint's first.
  };

  const VectorCode* code = nullptr;
  std::vector<Bank> banks;
  std::vector<Group> groups;
  std::vector<std::vector<std::size_t>> driveSlots;  ///< For each rig, each drive's.
  std::size_t slotCount = 0;                         ///< With those that are spare.

  static Layout of(std::span<const Rig> rigs, VectorPath path);
};

/// How many variants of the rig keep the processor busiest.
std::size_t rigsPerEngine(const Rig& rig, VectorPath path);

}  // namespace twinbench
