#include "app/workflow/project/examples.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "app/workflow/experiment/edits.h"
#include "app/workflow/experiment/loading.h"
#include "app/workflow/project/project_items.h"
#include "app/workflow/runs/runs.h"
#include "core/base/text.h"
#include "storage/experiment/catalogue.h"
#include "storage/experiment/parameter_file.h"
#include "storage/file/files.h"

namespace twinbench {
namespace {

namespace fs = std::filesystem;

fs::path examplesFolder() {
  return installedPath("share/twinbench/projects");
}

/// The copy that `twinbench-examples` has made, if that alone has the example's real recordings.
fs::path withRecordings(const fs::path& shipped) {
  const char* data = std::getenv("XDG_DATA_HOME");
  const char* home = std::getenv("HOME");
  const fs::path own =
      (data != nullptr && *data != '\0' ? fs::path(data)
                                        : fs::path(home != nullptr ? home : "") / ".local/share") /
      "twinbench/examples" / shipped.filename();
  return !fileExists(shipped / "data") && fileExists(own / "data") && fileExists(own / "example.toml")
             ? own
             : shipped;
}

Example readExample(const fs::path& manifest) {
  const TomlNode top = TomlNode::parse(readFile(manifest, maxBytesOf(FileRole::Experiment)), manifest);
  top.allowOnly({"title", "experiments", "parameter_sets"});
  const auto paths = [&](std::string_view key) {
    std::vector<std::string> found;
    for (const TomlNode& item : top.at(key).items()) {
      found.push_back(catalogueFile(item.text()) ? item.text() : besideFile(manifest, item.text()));
    }
    return found;
  };
  return {manifest.parent_path().filename(), top.at("title").text(), paths("experiments"),
          top.find("parameter_sets") != nullptr ? paths("parameter_sets") : std::vector<std::string>()};
}

}  // namespace

std::string examplesPath(const std::string& name) {
  return examplesFolder() / name;
}

std::vector<Example> listExamples() {
  std::vector<Example> examples;
  std::error_code ignored;
  for (const fs::directory_entry& folder : fs::directory_iterator(examplesFolder(), ignored)) {
    if (const fs::path manifest = withRecordings(folder.path()) / "example.toml"; fileExists(manifest)) {
      examples.push_back(readExample(manifest));
    }
  }
  std::sort(examples.begin(), examples.end(),
            [](const Example& left, const Example& right) { return left.name < right.name; });
  return examples;
}

Example findExample(const std::string& name) {
  const std::vector<Example> examples = listExamples();
  for (const Example& example : examples) {
    if (example.name == name) {
      return example;
    }
  }
  throw InputError(
      fmt::format("there is no example {}. {}", inQuotes(name), suggestion(name, namesOf(examples))));
}

void installExample(const Example& example, const std::string& projectPath, RunControl* control) {
  std::vector<ExperimentBundle> bundles;
  bundles.reserve(example.experiments.size());
  for (const std::string& path : example.experiments) {
    bundles.push_back(loadExperiment(path));
  }
  Project project(projectPath, Project::Open::OrCreate);
  const std::vector<std::string> present = namesOf(project.items(FileRole::Experiment));
  for (const ExperimentBundle& bundle : bundles) {
    if (std::find(present.begin(), present.end(), bundle.spec.name) == present.end()) {
      project.saveExperiment(bundle.snapshot());
    }
  }
  for (const std::string& path : example.parameterSets) {
    const ParameterSet set = readParameterSet(loadParameterFile(path).bytes(), path);
    if (!project.hasName(FileRole::Parameters, set.name)) {
      saveSet(project, set);
    }
  }

  ExperimentBundle baseline = bundles.at(0);
  baseline.beginVariant();
  if (example.parameterSets.empty()) {
    useIdealCounterparts(baseline);
  } else {
    replaceActuators(baseline, example.parameterSets.front());
  }
  const std::vector<RunRecord> runs = project.runs();
  for (const ExperimentBundle* bundle : {&bundles.front(), &baseline}) {
    const std::string hash = bundle->snapshot().hash();
    if (std::none_of(runs.begin(), runs.end(), [&](const RunRecord& run) { return run.snapshot == hash; })) {
      performAndStoreRun(project, *bundle, {.control = control});
    }
  }
}

}  // namespace twinbench
