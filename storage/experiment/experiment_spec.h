#pragma once

// An experiment as its file states it, in SI. docs/experiments.md gives each key.

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/analysis/prediction_error.h"
#include "core/trajectory/profiles.h"
#include "storage/recording/timeline.h"

namespace twinbench {

/// A recording, and what its channels mean.
struct RecordingUse {
  std::string file;
  RecordingClock clock;
  PerQuantity<std::optional<ChannelChoice>> channels;
  std::optional<ChannelChoice> enable;  ///< Of a reference.
  std::optional<TimeWindow> window;     ///< Of a measurement.
  bool synthetic = false;               ///< Stated here, for a file that does not say so itself.
};

struct GeneratedReference {
  std::variant<Steps, Ramps> profile;
  std::optional<Quantity> quantity;  ///< Known if the values were given with a unit.
};

struct JointSpec {
  std::string name;
  std::string actuator;  ///< A catalogue name or a file.
  ParameterValues overrides;
  std::optional<double> initialPosition;
  std::optional<double> initialVelocity;
  std::variant<GeneratedReference, RecordingUse> reference;
  std::optional<RecordingUse> measured;
};

struct SimulationSpec {
  std::optional<double> duration;
  double referenceRate = 100.0;
  double recordRate = unlimited;
  std::vector<std::string> channels;  ///< Empty for all.
  double step = 1e-4;
  std::uint32_t seed = 0;
  bool startAtWindow = false;
};

struct ExperimentSpec {
  std::string name;
  std::string description;
  std::string ifMissing;  ///< Advice to show if a recording is not there.
  std::string model;
  ParameterValues bodyValues;
  SimulationSpec simulation;
  std::vector<TimeWindow> windows;
  std::vector<JointSpec> joints;
};

inline constexpr Range recordRateRange = above(0).orUnlimited();
inline constexpr double longestRun = 1e6;  // s

}  // namespace twinbench
