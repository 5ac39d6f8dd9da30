#pragma once

// The tables [tool], [task] and [iso9283] of an experiment file.

#include "core/mechanism/mechanism.h"
#include "storage/experiment/experiment_spec.h"
#include "storage/experiment/toml_node.h"

namespace twinbench {

/// From the file's top table. Throws InputError.
void readToolAndProgram(const TomlNode& top, const Mechanism& mechanism, ExperimentSpec& spec);

/// Empty if there is no tool.
std::string writeToolAndProgram(const ExperimentSpec& spec);

}  // namespace twinbench
