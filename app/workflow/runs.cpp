#include "app/workflow/runs.h"

#include <fmt/core.h>

#include "app/workflow/provenance.h"
#include "core/base/text.h"
#include "storage/experiment/resolve.h"

namespace twinbench {
namespace {

constexpr std::size_t mostChangesInLabel = 2;

}  // namespace

std::string labelOf(const ExperimentBundle& bundle) {
  std::vector<std::string> actuators;
  std::vector<std::string> changes;
  const auto addChanges = [&](const ParameterValues& values, const std::vector<ParameterInfo>& known) {
    for (const auto& [path, value] : values) {
      const ParameterInfo& info = *findParameter(known, path);
      addUnique(changes, {fmt::format("{} {}", info.name,
                                      info.choices.empty() ? fmt::format("{:.4g}", value)
                                                           : info.format(value, Motion::Rotary))});
    }
  };
  for (const JointSpec& joint : bundle.spec.joints) {
    addUnique(actuators, {bundle.setOf(joint).name});
    addChanges(joint.overrides, parametersOf(bundle.setOf(joint).kind));
  }
  addChanges(bundle.spec.bodyValues, bundle.model->mechanism->parameters());
  if (changes.size() > mostChangesInLabel) {
    changes = {fmt::format("{} changes", changes.size())};
  }
  return join(actuators, " + ") + (changes.empty() ? "" : fmt::format(" ({})", join(changes)));
}

RunRecord performRun(const ExperimentBundle& bundle, const RunOptions& options) {
  RunRecord record{.experiment = bundle.spec.name,
                   .label = labelOf(bundle),
                   .provenance = currentProvenance(bundle.spec.simulation.seed),
                   .outcome = runExperiment(resolve(bundle), options)};
  record.label += record.outcome.edits.empty() ? "" : ", edited live";
  return record;
}

RunRecord performAndStoreRun(Project& project, const ExperimentBundle& bundle, Trace& trace,
                             RunOptions options) {
  options.trace = &trace;
  RunRecord record = performRun(bundle, options);
  if (record.outcome.status == RunStatus::Cancelled) {
    return record;
  }
  return project.run(project.saveRun(record, bundle.snapshot(), trace));
}

bool Rerun::identical() const {
  return difference.identical && original.outcome.status == repeat.outcome.status &&
         original.outcome.scores == repeat.outcome.scores;
}

std::string Rerun::verdict() const {
  if (identical()) {
    return fmt::format("Identical to run {}, bit for bit.", original.id);
  }
  const Channel* channel = trace.find(difference.channel);
  const std::string size =
      channel == nullptr ? "in its length or its scores"
                         : fmt::format("by at most {}, in {}",
                                       formatQuantity(difference.largest, channel->unit, 3), channel->name);
  const Provenance& then = original.provenance;
  return fmt::format("Differs from run {} {}. That ran on {}.", original.id, size,
                     then == repeat.provenance
                         ? "this build and processor type, so this is a fault"
                         : fmt::format("Twinbench {}, MuJoCo {}, {}", then.programVersion, then.mujocoVersion,
                                       then.processor));
}

Rerun rerun(const Project& project, std::int64_t id, RunControl* control) {
  Rerun result{.original = project.run(id)};
  const ExperimentBundle bundle = readExperiment(project.snapshot(result.original.snapshot));
  result.repeat = performRun(
      bundle, {.replay = result.original.outcome.edits, .control = control, .trace = &result.trace});
  result.repeat.id = id;
  result.difference = compareTraces(project.trace(id), result.trace);
  return result;
}

}  // namespace twinbench
