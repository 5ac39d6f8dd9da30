#include <fmt/core.h>

#include "app/cli/commands.h"
#include "app/cli/support/common_options.h"
#include "app/cli/support/study_report.h"
#include "app/workflow/export/twin_export.h"
#include "app/workflow/project/project_items.h"
#include "app/workflow/storing.h"
#include "core/base/text.h"
#include "storage/experiment/catalogue.h"
#include "storage/file/files.h"

namespace twinbench::cli {
namespace {

struct ExportTwinCommand : Command {
  ExperimentOptions source;
  std::string out;
  std::string projectPath;

  void declare(Options& options) override {
    source.declare(options, "An experiment, a parameter set file or a catalogue entry");
    options.add("--out", out, "The folder to write, which must be empty or not exist yet", "FOLDER")
        .required();
    options.project(projectPath,
                    "Store a record of the export in this project file, which is created if need be");
  }

  Report run() override {
    const std::string& subject = source.name;
    const bool isBareName = projectPath.empty() && subject.find_first_of("./") == std::string::npos;
    const bool isSet =
        fileExists(subject) ? isParameterSetFile(subject) : isBareName || catalogueFile(subject);
    const ExperimentBundle original =
        isSet ? experimentForSet(subject) : experimentNamed(source.name, projectPath);
    const ExperimentBundle bundle = source.variantOf(original);
    std::optional<Project> project = projectToStoreIn(projectPath);
    const StudyResult result = exportTwin(bundle, out);
    Report report = reportOf(result);
    if (isSet) {
      report.warnings.push_back(Finding::warning("assumed-value", "",
                                                 "The load and the motion are assumed: those of the template "
                                                 "\"steps\". Export an experiment for your "
                                                 "own."));
    }
    report.text +=
        fmt::format("Wrote the folder {}. Its README.md says how to use each file.\n", inQuotes(out));
    if (project) {
      tryToStore("The export", report.warnings, [&] {
        project->saveExperiment(original.snapshot());
        report.noteStoredStudy(storeTwinExport(*project, bundle, result));
      });
    }
    return report;
  }
};

}  // namespace

void addTwinExportCommand(CommandList& commands) {
  commands.add<ExportTwinCommand>(Group::Twin, "export-twin",
                                  "Write a twin as a MuJoCo plugin, as FMUs, and as plain actuator values");
}

}  // namespace twinbench::cli
