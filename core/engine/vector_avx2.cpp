#include "core/engine/vector_build.h"

namespace twinbench {

constinit const VectorEngines avx2Engines = vectorEnginesFor<xsimd::avx2>();

}  // namespace twinbench
