#include "core/engine/limb_lanes.h"

namespace twinbench {

LimbCode scalarLimbCode(std::size_t joints) {
  return limbCodeOf<double>(joints);
}

}  // namespace twinbench
