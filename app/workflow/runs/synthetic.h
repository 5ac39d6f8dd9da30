#pragma once

#include <cstdint>

#include "storage/experiment/bundle.h"

namespace twinbench {

struct SyntheticOptions {
  double rate = 200.0;        ///< Hz
  PerQuantity<double> noise;  ///< Standard deviations of white Gaussian noise, in SI.
  std::uint32_t seed = 0;
};

struct SyntheticRecording {
  std::size_t rows = 0;
  Warnings warnings;  ///< The run's findings.
};

/// Runs an experiment and writes each joint's position, velocity, torque and any load cell, with noise, as a
/// stand-in for a recording. The file's first line says that it is synthetic, and so does every score against
/// it. Throws InputError, or WorkError if the run diverges.
SyntheticRecording writeSyntheticRecording(ExperimentBundle bundle, const SyntheticOptions& options,
                                           const std::string& path);

}  // namespace twinbench
