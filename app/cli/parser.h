#pragma once

#include "app/cli/commands.h"

namespace twinbench::cli {

/// Fills `arguments` from the words after the program's name, and runs their command or prints its help.
/// Throws InputError for bad usage, and whatever the command throws.
ExitStatus parseAndExecute(const std::vector<std::string>& words, Arguments& arguments);

}  // namespace twinbench::cli
