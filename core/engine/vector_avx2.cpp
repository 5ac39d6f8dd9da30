#include "core/engine/vector_build.h"

namespace twinbench {

constinit const VectorCode avx2Code = vectorCodeFor<xsimd::avx2>();

}  // namespace twinbench
