#pragma once

// The parts of an experiment file that describe signals. Each function throws InputError.

#include "storage/experiment/experiment_spec.h"
#include "storage/experiment/toml_node.h"

namespace twinbench {

class Pairs;

std::variant<GeneratedReference, RecordingUse> readReference(const TomlNode& table, Motion motion);

/// A channel's name, or a table with its unit, scale and offset. `node` may be null.
std::optional<ChannelChoice> readChoice(const TomlNode* node, std::string_view siUnit);
void addChoice(Pairs& table, std::string_view key, const std::optional<ChannelChoice>& choice);

/// `ownKeys` are allowed beside a recording's.
RecordingUse readRecordingUse(const TomlNode& table, Motion motion, std::vector<std::string> ownKeys);
void addRecordingUse(Pairs& table, const RecordingUse& use);

RecordingUse readMeasured(const TomlNode& table, Motion motion);

/// The inverse of readMeasured, as an inline table.
std::string writeMeasured(const RecordingUse& use);

TimeWindow readWindow(const std::string& name, const TomlNode& from, const TomlNode& to);

}  // namespace twinbench
