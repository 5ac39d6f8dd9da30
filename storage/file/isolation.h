#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace twinbench {

struct IsolationLimits {
  unsigned seconds = 0;   ///< Processor time.
  std::size_t bytes = 0;  ///< Memory, beyond what this process has.
};

/// Runs `work` in a copy of this process, so that a library that crashes or loops on a damaged file harms
/// nothing. Only what `work` writes to files survives, and it must take no lock that another thread may hold.
/// `whileWaiting` may throw to end it early. Returns whether it finished. Throws WorkError.
bool runIsolated(const std::function<void()>& work, const IsolationLimits& limits,
                 const std::function<void()>& whileWaiting);

/// Starts a program, from the PATH unless the first word is a path, with its standard output and standard
/// error in these files. Returns its process. Throws WorkError.
int spawnProgram(std::vector<std::string> words, const std::string& output, const std::string& errors);

/// A child process's exit status; none if a signal ended it. If `whileWaiting` throws, it is killed.
std::optional<int> waitFor(int child, const std::function<void()>& whileWaiting);

/// For `work`: from now on it can open no file.
void forbidOpeningFiles();

}  // namespace twinbench
