// Built for the instructions that every processor of the architecture has: SSE2, or NEON.
#include "core/engine/vector_build.h"

namespace twinbench {

const VectorEngines& vectorEngines([[maybe_unused]] VectorPath path) {
#if defined(__x86_64__)
  if (path == VectorPath::Widest && __builtin_cpu_supports("avx2")) {
    return avx2Engines;
  }
#endif
  static constexpr VectorEngines baseline = vectorEnginesFor<xsimd::default_arch>();
  return baseline;
}

std::string_view nameOf(VectorPath path) {
  return vectorEngines(path).name;
}

}  // namespace twinbench
