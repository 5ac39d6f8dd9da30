#pragma once

#include "core/mechanism/mechanism.h"
#include "storage/experiment/toml_node.h"

namespace twinbench {

/// An experiment's [[joint]] tables, with one for each joint. A table whose `name` is a pattern stands for
/// each joint that fits it, with {n} and {joint} filled in. A later table changes what an earlier one has
/// said of a joint, but two that name it exactly are both kept, to be refused. Throws InputError.
std::vector<TomlNode> jointTables(const TomlNode& list, const Mechanism& mechanism);

}  // namespace twinbench
