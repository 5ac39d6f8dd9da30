#pragma once

#include <functional>
#include <string>

namespace twinbench::cli {

/// Takes the fraction of some work that is over, and now and then says so on standard error, such as
/// "40% done, 12 s left". It says nothing of work that takes a few seconds.
std::function<void(double)> progressLines(const std::string& verb = "done");

}  // namespace twinbench::cli
