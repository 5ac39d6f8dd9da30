#pragma once

#include <cstdint>

namespace twinbench {

struct LimbPacks;

/// `LimbLanes`, as built for one instruction set. Each returns false if a limb has run away.
struct LimbCode {
  bool (*start)(const LimbPacks& packs);
  bool (*step)(const LimbPacks& packs, std::int64_t tick);
};

}  // namespace twinbench
