#pragma once

// Parameters that take their values from a recording's settings. Each function throws InputError.

#include "storage/experiment/bundle.h"
#include "storage/experiment/parameter_file.h"
#include "storage/experiment/toml_node.h"

namespace twinbench {

/// Reads a table of parameters, each of which is a value or `{ setting, scale, offset }`. A bound one is in
/// both results, with the value 0 until `applyBindings`.
std::pair<ParameterValues, Bindings> readBoundValues(const TomlNode& table, std::string_view kind,
                                                     const ParameterContext& context);

/// The inverse of `readBoundValues`.
std::string writeBoundValues(ParameterValues values, const Bindings& bindings,
                             const std::vector<ParameterInfo>& parameters);

/// The binding of this path, unless the value has been changed since; else null.
const Binding* bindingOf(const std::string& path, const Bindings& bindings, const ParameterValues& values);

/// Gives each bound parameter the value of its setting. That comes from the first of the joint's recordings
/// that has it, or else from any other of the experiment's.
void applyBindings(ExperimentBundle& bundle);

}  // namespace twinbench
