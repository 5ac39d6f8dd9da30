#include "app/cli/support/study_options.h"

#include <fmt/core.h>

#include "app/cli/support/study_report.h"
#include "app/workflow/storing.h"
#include "app/workflow/studies/stored_studies.h"
#include "core/base/text.h"
#include "storage/file/files.h"

namespace twinbench::cli {

void StudyOptions::declare(Options& options, StudyKind kind) {
  source.declare(options, "A study file or an experiment file", "STUDY");
  options.project(projectPath, "Store the study in this project file, which is created if need be");
  options.threads(threads);
  options.add("--seed", seed, "The random seed, in place of the study file's");
  const std::vector<std::string_view> methods = methodsOf(kind);
  if (!methods.empty() || kind == StudyKind::Convergence) {
    options.list("--output", outputs, "A result to study, such as overshoot or peak:torque",
                 "METRIC[:SUBJECT][@WINDOW]");
  }
  if (!methods.empty()) {
    options.add("--method", method,
                "The method: one of " + join(std::vector<std::string>(methods.begin(), methods.end())));
    options.add("--samples", samples, "How many samples to take").within(1, static_cast<int>(maxStudyRuns));
  }
}

StudyRequest StudyOptions::request(StudyKind kind, std::vector<Snapshot>& originals) const {
  StudyRequest request = loadRequest(kind, source.name);
  for (ExperimentBundle& bundle : request.setup.fit) {
    bundle.basis = originals.emplace_back(bundle.snapshot()).basis();
    source.applyTo(bundle);
  }
  if (!method.empty()) {
    request.method = method;
  }
  if (samples > 0) {
    request.samples = samples;
  }
  if (!outputs.empty()) {
    request.outputs = outputs;
  }
  request.setup.options.seed = seed.value_or(request.setup.options.seed);
  request.setup.options.threads = threads;
  return withDefaults(request);
}

Report concludeStudy(const StudyRequest& request, const StudyResult& result, std::optional<Project>& project,
                     const std::string& csv, const std::function<void()>& whenStored) {
  Report report = reportOf(result);
  report.text += proposalText(result.proposal);
  const bool isWritten = csv.empty() || tryToStore("The rows", report.warnings, [&] {
                           writeFile(csv, [&](const WriteText& write) { write(result.rows); });
                           report.json["file"] = csv;
                         });
  const bool isStored = !project || tryToStore("The study", report.warnings, [&] {
    report.noteStoredStudy(storeStudy(*project, request, result));
  });
  if (isWritten && isStored && whenStored) {
    whenStored();
  }
  report.succeeded = result.succeeded;
  return report;
}

}  // namespace twinbench::cli
