#pragma once

// A tracker's data, assessed by the code that assesses a run. Each function throws InputError.

#include "storage/experiment/bundle.h"
#include "storage/project/project.h"

namespace twinbench {

struct TrackerData {
  std::vector<std::string> tables;  ///< Paths.
  bool registers = false;           ///< Fit the tracker's frames to the robot's.
  std::optional<double> band;       ///< m; by default the experiment's, or else RP.
  std::optional<double> speed;      ///< m/s, commanded; by default the tables', or else the experiment's.
};

struct AssessedMeasurement {
  MeasurementRecord record;
  Snapshot inputs;  ///< The experiment's files, if there is one, and then the tables.
};

/// `against`, if not null, is the experiment that the robot carried out. It supplies, by name, the commanded
/// poses and paths that the tables leave out.
AssessedMeasurement assessTrackerData(const TrackerData& data, const ExperimentBundle* against);

/// "M2 poses.csv", with the word "synthetic" if it is.
std::string nameOf(const MeasurementRecord& record);

}  // namespace twinbench
