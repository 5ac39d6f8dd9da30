#include "app/workflow/robot/robot_fitting.h"

#include <algorithm>

#include "app/workflow/experiment/edits.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/mechanism/mounting_parameters.h"
#include "storage/file/files.h"
#include "storage/resolve/resolve.h"

namespace twinbench {
namespace {

/// Deals the logs, or their halves, to the setup's fit and validation, and resolves them.
FitProblem divide(const std::vector<MappedLog>& logs, StudySetup& setup) {
  setup.fit.clear();
  setup.validate.clear();
  setup.excerpts.clear();
  const bool hasValidation = logs.back().validates;
  const std::vector<double> ends = inParallel(
      hasValidation ? 0 : logs.size(), setup.options.threads,
      [&](std::size_t i) { return locateErrors(logs[i].path, [&] { return resolve(logs[i].bundle).end; }); });
  for (MappedLog log : logs) {
    // Once it is fitted, it is neither generic nor assumed.
    if (const auto generic = log.bundle.parameterSets.find(defaultActuator);
        generic != log.bundle.parameterSets.end()) {
      generic->second.name = stemOf(log.bundle.spec.model) + " joint";
      generic->second.notes.clear();
    }
    if (hasValidation) {
      (log.validates ? setup.validate : setup.fit).push_back(log.bundle);
      continue;
    }
    const double end = ends[setup.fit.size()];
    // A sample at the middle belongs to the first half alone.
    constexpr double gap = 1e-6;  // s
    setup.fit.push_back(setup.cut({log.bundle, TimeWindow{.to = end / 2}}, end));
    setup.validate.push_back(setup.cut({log.bundle, TimeWindow{.from = end / 2 + gap}}, end));
  }
  return {resolveAll(setup.fit, Signals::Shelved),
          resolveAll(setup.validate, Signals::Shelved),
          {},
          setup.options};
}

/// A joint that a table holds back for a short log looks as if it had the wrong unit. The mapping has passed
/// its own check, so this is only a warning if few logs show it. Returns whether any does.
bool acceptRareScales(const FitProblem& problem, std::vector<MappedLog>& logs) {
  constexpr std::size_t rarerThanOneIn = 4;
  const std::string code = "wrong-scale";
  std::set<std::size_t> doubted;
  for (std::size_t i = 0; i < problem.fit.size() + problem.validate.size(); ++i) {
    const Finding* error = firstError(
        (i < problem.fit.size() ? problem.fit[i] : problem.validate[i - problem.fit.size()]).warnings);
    if (error != nullptr && error->code == code) {
      doubted.insert(i % logs.size());
    }
  }
  if (rarerThanOneIn * doubted.size() >= logs.size()) {
    return false;
  }
  for (const std::size_t log : doubted) {
    logs[log].bundle.spec.accepted.push_back(code);
  }
  return !doubted.empty();
}

}  // namespace

RobotFit fitRobot(const RobotStudy& study, unsigned threads,
                  const std::function<bool(const FitProgress&)>& proceed) {
  requireSoundMapping(study);
  RobotFit fit;
  StudySetup& setup = fit.setup;
  setup.name = "Fit of " + stemOf(study.logs.front().bundle.spec.model);
  setup.options = {.compares = false, .threads = threads};
  setup.options.robust = true;  // As the record of the fit has it.
  RobotProblem problem{divide(study.logs, setup), study.stated, study.logged, !study.request.isPhysicsOnly};
  if (std::vector<MappedLog> logs = study.logs; acceptRareScales(problem.logs, logs)) {
    problem.logs = divide(logs, setup);
  }
  problem.logs = withEachExperiment(std::move(problem.logs), [](Experiment& each) {
    if (const Finding* error = firstError(each.warnings)) {
      throw InputError(each.name + ": " + error->text);
    }
    each.warnings.clear();
  });
  RobotIdentification found = identifyRobot(std::move(problem), proceed);
  fit.result = std::move(found.result);
  fit.next = std::move(found.next);
  std::ranges::transform(fit.result.estimates, std::back_inserter(setup.parameters), &Estimate::parameter);
  if (std::ranges::count(setup.parameters, tableHeightPath, &VariedParameter::path) > 0) {
    std::ranges::for_each(setup.fit, giveTool);
    std::ranges::for_each(setup.validate, giveTool);
  }
  addUnique(fit.result.warnings, study.doubts);
  addSetupFindings(setup, fit.result);
  // A log's commands are what they were, and the fit has found where the stops really are.
  std::erase_if(fit.result.warnings,
                [](const Finding& each) { return each.code == "reference-beyond-range"; });
  return fit;
}

}  // namespace twinbench
