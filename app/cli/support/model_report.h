#pragma once

#include "app/cli/support/report.h"

namespace twinbench::cli {

/// A model's mass, joints and frames. Throws InputError.
Report reportOnModel(const std::string& path, const std::vector<std::string>& packagePaths);

}  // namespace twinbench::cli
