#pragma once

// The [identification] table of a parameter set's file.

#include "core/actuator/parameter_set.h"
#include "storage/experiment/toml_node.h"

namespace twinbench {

/// `kind` is the set's. Throws InputError.
SharedRecord readIdentification(const TomlNode& table, std::string_view kind, Motion motion);

std::string writeIdentification(const IdentificationRecord& record);

}  // namespace twinbench
