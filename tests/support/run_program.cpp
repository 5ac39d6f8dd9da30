// By posix_spawn, since QProcess's vfork makes ThreadSanitizer take the parent for the child.

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <future>
#include <stdexcept>

#include "tests/support/scratch.h"

namespace twinbench::test {
namespace {

/// Reads a pipe to its end, and closes it.
std::string drain(int pipe) {
  std::string text;
  std::array<char, 4096> chunk{};
  for (ssize_t count = 0; (count = read(pipe, chunk.data(), chunk.size())) > 0;) {
    text.append(chunk.data(), count);
  }
  close(pipe);
  return text;
}

}  // namespace

Finished runProgram(const std::vector<std::string>& command, const std::string& folder,
                    const std::vector<std::string>& environment) {
  std::vector<std::string> words{"env"};
  words.insert(words.end(), environment.begin(), environment.end());
  words.insert(words.end(), command.begin(), command.end());
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });

  std::array<int, 2> output{};
  std::array<int, 2> errors{};
  if (pipe2(output.data(), O_CLOEXEC) != 0 || pipe2(errors.data(), O_CLOEXEC) != 0) {
    throw std::runtime_error("cannot make a pipe");
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, folder.empty() ? "." : folder.c_str());
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, output[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors[1], STDERR_FILENO);
  pid_t child = 0;
  const bool started = posix_spawnp(&child, "env", &actions, nullptr, arguments.data(), environ) == 0;
  posix_spawn_file_actions_destroy(&actions);
  close(output[1]);
  close(errors[1]);

  std::future<std::string> complaints = std::async(std::launch::async, drain, errors[0]);
  Finished finished{-1, drain(output[0]), complaints.get()};
  if (int status = 0; started && waitpid(child, &status, 0) == child && WIFEXITED(status)) {
    finished.status = WEXITSTATUS(status);
  }
  return finished;
}

}  // namespace twinbench::test
