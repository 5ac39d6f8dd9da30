// Built for the instructions that every processor of the architecture has: SSE2, or NEON.
#include "core/engine/vector_build.h"

namespace twinbench {

const VectorCode& vectorCode([[maybe_unused]] VectorPath path, [[maybe_unused]] std::size_t lanes) {
#if defined(__x86_64__)
  if (path == VectorPath::Widest && lanes >= avx512Code.width && __builtin_cpu_supports("avx512f")) {
    return avx512Code;
  }
  if (path == VectorPath::Widest && __builtin_cpu_supports("avx2")) {
    return avx2Code;
  }
#endif
  static constexpr VectorCode baseline = vectorCodeFor<xsimd::default_arch>();
  return baseline;
}

std::string_view nameOf(VectorPath path) {
  return vectorCode(path, std::numeric_limits<std::size_t>::max()).name;
}

}  // namespace twinbench
