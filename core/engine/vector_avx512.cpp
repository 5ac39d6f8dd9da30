#include "core/engine/vector_build.h"

namespace twinbench {

constinit const VectorCode avx512Code = vectorCodeFor<xsimd::avx512f>();

}  // namespace twinbench
