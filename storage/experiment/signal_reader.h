#pragma once

// The parts of an experiment file that describe signals. Each function throws InputError.

#include "storage/experiment/experiment_spec.h"
#include "storage/experiment/toml_node.h"

namespace twinbench {

std::variant<GeneratedReference, RecordingUse> readReference(const TomlNode& table, Motion motion);

RecordingUse readMeasured(const TomlNode& table, Motion motion);

/// The inverse of readMeasured, as an inline table.
std::string writeMeasured(const RecordingUse& use);

TimeWindow readWindow(const std::string& name, const TomlNode& from, const TomlNode& to);

}  // namespace twinbench
