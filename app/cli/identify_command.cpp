#include <fmt/core.h>

#include <csignal>
#include <utility>

#include "app/cli/commands.h"
#include "app/cli/support/common_options.h"
#include "app/cli/support/study_report.h"
#include "app/workflow/identify/identification_result.h"
#include "app/workflow/identify/identified_sets.h"
#include "app/workflow/identify/stored_identifications.h"
#include "app/workflow/storing.h"
#include "core/base/text.h"
#include "storage/experiment/parameter_file.h"
#include "storage/experiment/toml_text.h"
#include "storage/file/files.h"
#include "storage/file/output_guard.h"

namespace twinbench::cli {
namespace {

volatile std::sig_atomic_t interrupted = 0;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

/// The first Ctrl+C keeps the best so far, and a second ends the program.
extern "C" void noteInterrupt(int /*signal*/) {
  interrupted = 1;
  static_cast<void>(std::signal(SIGINT, SIG_DFL));
}

Report identificationReport(const Identification& result) {
  Report report = reportOf(studyResultOf(result));
  Json& json = report.json;
  // A study's data has no lists and no empty objects.
  const auto fill = [](Json& object, const std::string& key) {
    if (!object.contains(key)) {
      object[key] = Json::object();
    }
  };
  Json structures = Json::array();
  for (const Json& structure : json["structures"]) {
    structures.push_back(structure);
  }
  for (const char* role : {"fit", "validate"}) {
    fill(json, role);
    fill(json["pooled"], role);
    std::for_each(structures.begin(), structures.end(), [&](Json& structure) { fill(structure, role); });
  }
  for (const Trial& trial : result.trials) {
    fill(json[trial.validates ? "validate" : "fit"], trial.experiment);
  }
  json["structures"] = structures;
  json["wall_seconds"] = result.wallSeconds;
  report.text += fmt::format("{} evaluations in {:.1f} s.\n", result.evaluations, result.wallSeconds);
  return report;
}

void writeSets(const std::vector<std::string>& files, const StudySetup& setup, const Identification& result,
               Report& report) {
  if (firstError(result.warnings) != nullptr) {
    report.text += "No file is written.\n";
    return;
  }
  const std::vector<ParameterSet> sets = identifiedSets(setup, result);
  for (std::size_t joint = 0; joint < files.size(); ++joint) {
    writeFile(files[joint], [&](const WriteText& write) { write(writeParameterSet(sets[joint])); });
    report.json["files"].push_back(files[joint]);
    report.text += fmt::format("Wrote {}.\n", files[joint]);
  }
  std::string bodies;
  for (const auto& [path, value] : fittedBodyValues(setup, result)) {
    bodies += fmt::format("  {} = {}\n", tomlPath(path), tomlNumber(value));
  }
  if (!bodies.empty()) {
    report.text += "These belong in the experiment, under [mechanism.parameters]:\n" + bodies;
  }
}

void store(Project& project, const StudySetup& setup, const Identification& result, Report& report) {
  const std::int64_t id = storeIdentification(project, setup, result);
  report.json["study"] = id;
  report.text += fmt::format("Stored as study S{}.\n", id);
  if (firstError(result.warnings) != nullptr) {
    return;
  }
  const Acceptance acceptance = planAcceptance(project, id, setup, result);
  saveAcceptance(project, acceptance);
  std::vector<std::string> sets;
  std::vector<std::string> experiments;
  experiments.reserve(acceptance.experiments.size());
  addUnique(sets, namesOf(acceptance.sets));
  for (const Acceptance::Update& update : acceptance.experiments) {
    experiments.push_back(update.after.spec.name);
  }
  report.json["sets"] = namesOf(acceptance.sets);
  report.json["experiments"] = experiments;
  report.text += fmt::format("Stored {} as a new version, and gave the fitted values to {}.\n",
                             join(sets, "; "), join(experiments, "; "));
}

struct IdentifyCommand : Command {
  std::string studyPath;
  std::string out;
  std::string projectPath;
  unsigned threads = 0;

  void declare(Options& options) override {
    options.add("STUDY", studyPath, "A study file that names the experiments and the parameters to fit")
        .required();
    options.output("--out", out,
                   "Write the fitted parameter set to this file; with several joints, one file for each",
                   Output::Pattern);
    options.project(projectPath,
                    "Store the fitted set and its data in this project file, which is created if need be");
    options.threads(threads);
  }

  Report run() override {
    StudySetup setup = loadStudySetup(studyPath);
    setup.options.threads = threads;
    const std::vector<std::string> files = setFilesFor(out, setup.fit.front().spec.joints);
    for (const std::string& file : files) {
      declareOutput("--out", file);
    }
    std::optional<Project> project = projectToStoreIn(projectPath);
    static_cast<void>(std::signal(SIGINT, noteInterrupt));
    std::string stage;
    const Identification result = runIdentification(setup, [&](const FitProgress& progress) {
      if (std::exchange(stage, progress.stage) != progress.stage) {
        printMessage(stage);
      }
      return interrupted == 0;
    });
    Report report = identificationReport(result);
    if (!files.empty()) {
      tryToStore("The fitted set", report.warnings, [&] { writeSets(files, setup, result, report); });
    }
    if (project) {
      tryToStore("The fit", report.warnings, [&] { store(*project, setup, result, report); });
    }
    return report;
  }
};

}  // namespace

void addIdentifyCommand(CommandList& commands) {
  commands.add<IdentifyCommand>(Group::Twin, "identify",
                                "Fit a twin's parameters to recordings, and validate it");
}

}  // namespace twinbench::cli
