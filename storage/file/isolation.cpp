#include "storage/file/isolation.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <fstream>
#include <system_error>
#include <thread>

#include "core/base/error.h"

namespace twinbench {
namespace {

void limit(decltype(RLIMIT_AS) resource, rlim_t maxValue) {
  const rlimit both{maxValue, maxValue};
  setrlimit(resource, &both);  // It fails only if the limit is lower already.
}

std::size_t addressSpaceInUse() {
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  return pages * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

[[noreturn]] void runChild(const std::function<void()>& work, unsigned seconds, std::size_t bytes) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGALRM}) {
    static_cast<void>(std::signal(number, SIG_DFL));
  }
  const int nowhere = open("/dev/null", O_WRONLY);
  dup2(nowhere, STDOUT_FILENO);
  dup2(nowhere, STDERR_FILENO);
  limit(RLIMIT_CORE, 0);
  limit(RLIMIT_CPU, seconds);
  limit(RLIMIT_AS, bytes);
  constexpr unsigned wallTimeFactor = 20;  // Heuristic; allows for a busy machine.
  alarm(wallTimeFactor * seconds);         // In case it waits for ever, which takes no processor time.
  try {
    work();
  } catch (...) {
    _exit(1);
  }
  _exit(0);
}

}  // namespace

bool runIsolated(const std::function<void()>& work, const IsolationLimits& limits,
                 const std::function<void()>& whileWaiting) {
  const std::size_t bytes = addressSpaceInUse() + limits.bytes;
  const pid_t child = fork();
  if (child < 0) {
    throw WorkError("cannot start a process: " + std::generic_category().message(errno));
  }
  if (child == 0) {
    runChild(work, limits.seconds, bytes);
  }
  return waitFor(child, whileWaiting) == 0;
}

int spawnProgram(std::vector<std::string> words, const std::string& output, const std::string& errors) {
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) {
    arguments.push_back(word.data());
  }
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, output.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, errors.c_str(), O_WRONLY | O_CREAT, 0600);
  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments[0], &files, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) {
    throw WorkError(fmt::format("cannot start {}: {}", words[0], std::generic_category().message(error)));
  }
  return child;
}

std::optional<int> waitFor(int child, const std::function<void()>& whileWaiting) {
  constexpr int maxPause = 20;  // ms between polls.
  int status = 0;
  try {
    for (int pause = 1; waitpid(child, &status, WNOHANG) == 0; pause = std::min(pause + 1, maxPause)) {
      if (whileWaiting) {
        whileWaiting();
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(pause));
    }
  } catch (...) {
    kill(child, SIGKILL);
    waitpid(child, &status, 0);
    throw;
  }
  return WIFEXITED(status) ? std::optional(WEXITSTATUS(status)) : std::nullopt;
}

void forbidOpeningFiles() {
  limit(RLIMIT_NOFILE, 0);
}

}  // namespace twinbench
