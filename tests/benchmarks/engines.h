#pragma once

#include <functional>
#include <string_view>

namespace twinbench::bench {

/// Times the engines beside bare MuJoCo, for the rows whose names are picked.
void measureEngines(const std::function<bool(std::string_view)>& isPicked);

}  // namespace twinbench::bench
