#include "app/workflow/studies/study_requests.h"

#include <fmt/core.h>

#include "app/workflow/identify/identified_draws.h"
#include "app/workflow/studies/sweep_rows.h"
#include "core/base/text.h"
#include "core/study/check/convergence.h"
#include "core/study/check/motion_check.h"
#include "core/study/check/verification.h"
#include "core/study/explore/sensitivity.h"
#include "core/study/explore/uncertainty.h"

namespace twinbench {
namespace {

// Default sample counts; heuristic.
constexpr std::size_t defaultMorrisSamples = 20;
constexpr std::size_t defaultSampleCount = 256;

std::vector<Output> outputsIn(const StudyRequest& request, const std::vector<Experiment>& experiments) {
  std::vector<Output> outputs(request.outputs.size());
  std::transform(request.outputs.begin(), request.outputs.end(), outputs.begin(),
                 [&](const std::string& name) { return outputNamed(name, experiments); });
  return outputs;
}

StudyResult runSensitivity(const StudyRequest& request, Responder responder, const StudyProgress& progress) {
  responder.outputs.resize(1);
  if (request.method == "local") {
    return localSensitivity(responder, progress);
  }
  const std::uint32_t seed = request.setup.options.seed;
  if (request.method == "morris") {
    return morrisScreening(responder, request.samples, seed, progress);
  }
  return sobolSensitivity(responder, request.samples, seed, progress);
}

StudyResult runUncertainty(const StudyRequest& request, Responder responder, const StudyProgress& progress) {
  const std::uint32_t seed = request.setup.options.seed;
  if (request.method == "identified") {
    const Draws draws =
        drawIdentified(request.setup.fit.front(), responder.experiments.front(), request.samples, seed);
    responder.parameters = draws.parameters;
    return propagate(responder, draws.rows, progress);
  }
  return propagate(
      responder,
      request.method == "uniform"
          ? drawUniform(responder.parameters, request.samples, seed)
          : drawNormal(responder.parameters, allowedRanges(request.setup), request.samples, seed),
      progress);
}

StudyResult runSweep(const StudyRequest& request, const StudyProgress& progress) {
  SweepRows rows(request);
  rows.run(progress);
  rows.removeJournal();
  return rows.result();
}

StudyResult runOnFirst(const StudyRequest& request, const std::vector<Experiment>& first,
                       const StudyProgress& progress) {
  const double referenceRate = request.setup.fit.front().spec.simulation.referenceRate;
  const FitOptions& options = request.setup.options;
  switch (request.kind) {
    case StudyKind::Tuning:
      return tuneGains(first.front(), request.goals, options.seed, options.threads, progress);
    case StudyKind::Sizing:
      return rankActuators(first.front(), referenceRate, request.sizing, progress);
    case StudyKind::Demand:
      return checkMotion(first.front(), referenceRate);
    case StudyKind::Verification:
      return verify(first.front(), progress);
    default:
      return checkConvergence(first.front(), outputsIn(request, first), progress);
  }
}

}  // namespace

std::vector<std::string_view> methodsOf(StudyKind kind) {
  switch (kind) {
    case StudyKind::Sensitivity:
      return {"local", "morris", "sobol"};
    case StudyKind::Uncertainty:
      return {"uniform", "normal", "identified"};
    case StudyKind::Sweep:
      return {"quasi-random", "grid"};
    default:
      return {};
  }
}

StudyRequest withDefaults(StudyRequest request) {
  if (request.setup.fit.empty()) {
    throw InputError("a study needs an experiment");
  }
  const std::vector<std::string_view> methods = methodsOf(request.kind);
  if (methods.empty()) {
    return request;
  }
  if (request.method.empty()) {
    request.method = request.kind == StudyKind::Uncertainty && request.setup.parameters.empty()
                         ? "identified"
                         : methods.front();
  } else if (std::count(methods.begin(), methods.end(), request.method) == 0) {
    throw InputError(fmt::format("there is no method {}. {}", inQuotes(request.method),
                                 suggestion(request.method, {methods.begin(), methods.end()})));
  }
  if (request.samples == 0) {
    request.samples = request.method == "morris" ? defaultMorrisSamples : defaultSampleCount;
  }
  const std::size_t runsEach =
      request.kind == StudyKind::Sensitivity ? request.setup.parameters.size() + 2 : 1;
  const std::size_t minSamples = request.kind == StudyKind::Sweep ? 1 : 2;
  if (request.samples < minSamples || request.samples > maxStudyRuns / runsEach) {
    throw InputError(
        fmt::format("this study takes from {} to {} samples", minSamples, maxStudyRuns / runsEach));
  }
  std::vector<std::string> outputs;
  addUnique(outputs, request.outputs);
  request.outputs = outputs;
  if (outputs.empty()) {
    request.outputs = {outputsOf(resolveAll({request.setup.fit.front()}).front()).at(0)};
  }
  return request;
}

Responder responderOf(const StudyRequest& request) {
  Responder responder{.experiments = resolveAll(request.setup.fit),
                      .parameters = request.setup.parameters,
                      .threads = request.setup.options.threads};
  if (request.method != "identified") {
    checkParameters(responder.experiments, responder.parameters);
    static_cast<void>(allowedRanges(request.setup));
  }
  responder.outputs = outputsIn(request, responder.experiments);
  return responder;
}

StudyResult runStudy(const StudyRequest& request, const StudyProgress& progress) {
  const StudyRequest complete = withDefaults(request);
  if (complete.kind == StudyKind::Sweep) {
    return runSweep(complete, progress);
  }
  const bool varies = !methodsOf(complete.kind).empty();
  const Responder responder =
      varies ? responderOf(complete) : Responder{resolveAll({complete.setup.fit.front()})};
  StudyResult result;
  if (!varies) {
    result = runOnFirst(complete, responder.experiments, progress);
  } else if (complete.kind == StudyKind::Sensitivity) {
    result = runSensitivity(complete, responder, progress);
  } else {
    result = runUncertainty(complete, responder, progress);
  }
  carryFindings(responder.experiments, result);
  return result;
}

}  // namespace twinbench
