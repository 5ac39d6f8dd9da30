#pragma once

#include <string>

#include "storage/project/project.h"

namespace twinbench {

/// The release and the commit.
std::string programVersion();

/// This program, its MuJoCo and this processor.
Provenance currentProvenance(std::uint32_t seed);

/// A heading, and a line for each file with its hash, role and name.
std::string describeFiles(const Snapshot& inputs);

/// Where a run came from, in plain text for people: versions, files with their hashes, and live edits.
std::string describeProvenance(const RunRecord& run, const Snapshot& inputs);
std::string describeProvenance(const MeasurementRecord& measurement, const Snapshot& inputs);

}  // namespace twinbench
