#include "core/engine/limbs/limb_lanes.h"

namespace twinbench {

LimbCode scalarLimbCode(std::size_t joints) {
  return limbCodeOf<double>(joints);
}

}  // namespace twinbench
