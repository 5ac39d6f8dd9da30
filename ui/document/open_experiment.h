#pragma once

#include <memory>

#include "core/simulation/experiment.h"
#include "storage/experiment/bundle.h"
#include "storage/resolve/resolve.h"

namespace twinbench {

/// An experiment that is known to be valid. It never changes: an edit makes another.
struct OpenExperiment {
  ExperimentBundle bundle;
  Experiment resolved;
  std::string hash;  ///< Of its snapshot.

  /// Throws InputError.
  static std::shared_ptr<const OpenExperiment> of(ExperimentBundle bundle) {
    Experiment resolved = resolve(bundle);
    std::string hash = bundle.snapshot().hash();
    return std::make_shared<const OpenExperiment>(
        OpenExperiment{std::move(bundle), std::move(resolved), std::move(hash)});
  }
};

using ExperimentPtr = std::shared_ptr<const OpenExperiment>;

}  // namespace twinbench
