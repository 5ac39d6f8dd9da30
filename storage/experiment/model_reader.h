#pragma once

#include "core/mechanism/model_compiler.h"
#include "storage/experiment/bundle.h"

namespace twinbench {

/// Compiles the bundle's model once more from the bundle's own files, to show its spec to `visit`. Throws
/// InputError.
void revisitModel(const ExperimentBundle& bundle, const SpecVisitor& visit);

}  // namespace twinbench
