#include "app/workflow/reports.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <set>

#include "core/base/text.h"
#include "storage/file/files.h"
#include "storage/file/isolation.h"
#include "storage/file/temporary_folder.h"

namespace twinbench {
namespace {

constexpr std::size_t mostRuns = 200;

/// Its standard output and errors go to these files.
pid_t start(std::vector<std::string> words, const std::string& output, const std::string& errors) {
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) {
    arguments.push_back(word.data());
  }
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, output.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, errors.c_str(), O_WRONLY | O_CREAT, 0600);
  pid_t child = 0;
  const int error = posix_spawn(&child, arguments[0], &files, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) {
    throw WorkError(fmt::format("cannot start {}: {}", words[0], std::generic_category().message(error)));
  }
  return child;
}

std::vector<std::string> linesOf(const std::string& path) {
  std::vector<std::string> lines;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    lines.push_back(line);
  }
  return lines;
}

}  // namespace

std::vector<RunRecord> runsToReport(const Project& project, const ReportRequest& request) {
  const std::string ending = lowerCase(std::filesystem::path(request.out).extension().string());
  if (ending != ".pdf" && ending != ".html" && ending != ".htm") {
    throw InputError(request.out + ": a report's name must end with .pdf or .html");
  }
  if (isSameFile(request.out, project.path())) {
    throw InputError(request.out + ": is the project itself; choose another name");
  }
  std::set<std::int64_t> ids(request.runs.begin(), request.runs.end());
  if (ids.empty()) {
    const std::vector<std::string> removed = project.removedNames(FileRole::Experiment);
    std::map<std::pair<std::string, std::string>, std::int64_t> latest;
    for (const RunRecord& run : project.runs()) {
      latest[{run.experiment, run.label}] = run.id;
    }
    for (const auto& [key, id] : latest) {
      if (std::find(removed.begin(), removed.end(), key.first) == removed.end()) {
        ids.insert(id);
      }
    }
  }
  if (ids.empty() || ids.size() > mostRuns) {
    throw InputError(fmt::format("{}: a report needs from 1 to {} runs, and there are {}", project.path(),
                                 mostRuns, ids.size()));
  }
  std::vector<RunRecord> runs;
  runs.reserve(ids.size());
  for (const std::int64_t id : ids) {
    runs.push_back(project.run(id));
  }
  return runs;
}

Warnings writeReport(const ReportRequest& request, const std::function<void()>& whileWaiting) {
  std::error_code ignored;
  const auto prefix = std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path().parent_path();
  std::vector<std::string> words{prefix / "bin/twinbench-report", request.project, request.out,
                                 request.title};
  for (const RunRecord& run : runsToReport(Project(request.project, Project::Open::Existing), request)) {
    words.push_back(std::to_string(run.id));
  }
  const TemporaryFolder folder;
  const std::optional<int> status =
      waitFor(start(words, folder.path("said"), folder.path("errors")), whileWaiting);
  Warnings said = linesOf(folder.path("said"));
  if (status == 2) {
    throw InputError(join(said, " "));
  }
  if (status != 0) {
    throw WorkError("the report could not be written: " +
                    join(said.empty() ? linesOf(folder.path("errors")) : said, " "));
  }
  return said;
}

}  // namespace twinbench
