#pragma once

#include "core/mechanism/model_source.h"

namespace twinbench {

/// Callbacks that change a model while it is compiled. Either may be empty, and may throw InputError.
struct ModelHooks {
  std::function<void(mjSpec_&)> afterParsing;
  /// Returns whether it has changed the spec, which is then compiled once more.
  std::function<bool(mjSpec_&, const mjModel_&)> afterCompiling;
};

/// Compiles the MJCF file `name`. Every file, the includes and assets too, comes through `read` and none from
/// the disk, so the caller learns exactly what the model is made of. Throws InputError.
CompiledModel compileModel(const std::string& name, const ModelFileReader& read, Warnings& warnings,
                           const ModelHooks& hooks = {});

}  // namespace twinbench
