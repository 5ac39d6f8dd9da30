#pragma once

#include <string>

#include "core/engine/engine_kind.h"

namespace twinbench {

struct Experiment;

struct EngineChoice {
  EngineKind kind = EngineKind::Exact;  ///< Never `Auto`.
  std::string reason;                   ///< A clause for display, such as "the model has tendons".
};

/// Throws InputError if an engine is asked for by name and is not valid for the experiment.
EngineChoice chooseEngine(const Experiment& experiment, EngineKind wanted);

}  // namespace twinbench
