#include "storage/resolve/set_bodies.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/actuator/identification_record.h"
#include "core/base/text.h"
#include "core/mechanism/body_parameters.h"
#include "core/mechanism/mounting_parameters.h"

namespace twinbench {
namespace {

ParameterValues bodiesAmong(ParameterValues values) {
  std::erase_if(values, [](const auto& entry) { return !isMechanismPath(entry.first); });
  return values;
}

ParameterValues ifAllKnown(const ParameterValues& values, const LoadedModel& model) {
  const bool allKnown = std::all_of(values.begin(), values.end(), [&](const auto& entry) {
    return findParameter(model.mechanism->parameters(), entry.first) != nullptr;
  });
  return allKnown ? values : ParameterValues();
}

/// As lines of [mechanism.parameters] would have them.
std::string listOf(const ParameterValues& values) {
  std::vector<std::string> lines;
  lines.reserve(values.size());
  for (const auto& [path, value] : values) {
    lines.push_back(fmt::format("{} = {:.6g}", path, value));
  }
  return join(lines);
}

}  // namespace

ParameterValues bodyValuesOf(const ParameterSet& set, const LoadedModel& model) {
  return ifAllKnown(bodiesAmong(set.values), model);
}

std::string fingerprintOf(const LoadedModel& model) {
  std::vector<std::string> hashes;
  hashes.reserve(model.files.size());
  for (const auto& [name, file] : model.files) {
    hashes.push_back(file.hash());
  }
  std::sort(hashes.begin(), hashes.end());
  return sha256(join(hashes));
}

ParameterValues fittedBodiesOf(const ParameterSet& set, const LoadedModel& model) {
  const IdentificationRecord* record = set.identification.get();
  return record != nullptr && !record->bodies.empty() && record->model == fingerprintOf(model)
             ? ifAllKnown(withoutTable(record->bodies), model)
             : ParameterValues();
}

void addBodyValuesOfSets(const ExperimentBundle& bundle, ParameterValues& values, Warnings& warnings) {
  for (const JointSpec& joint : bundle.spec.joints) {
    const ParameterSet& set = bundle.setOf(joint);
    ParameterValues own = bodyValuesOf(set, *bundle.model);
    if (const ParameterValues all = bodiesAmong(set.values); all != own) {
      addUnique(
          warnings,
          {Finding::note("other-rig", set.name,
                         fmt::format("{} holds values of another model's bodies, which are left out: {}.",
                                     set.name, join(keysOf(all))))});
    }
    std::erase_if(own, [&](const auto& entry) { return !values.insert(entry).second; });
    if (!own.empty()) {
      warnings.push_back(Finding::warning(
          "bodies-in-set", set.name,
          fmt::format(
              "{} changes the mechanism too: {}. If they are this rig's, move them to the experiment; if "
              "not, take them out of the set.",
              set.name, listOf(own))));
    }
    ParameterValues lacking = fittedBodiesOf(set, *bundle.model);
    std::erase_if(lacking, [&](const auto& entry) {
      return values.contains(entry.first) ||
             findParameter(bundle.model->mechanism->parameters(), entry.first)->defaultValue == entry.second;
    });
    if (!lacking.empty()) {
      addUnique(warnings, {Finding::warning(
                              "bodies-not-fitted", "",
                              fmt::format("The study {} also fitted this model's bodies, but the experiment "
                                          "lacks their values. Give it {}.",
                                          inQuotes(set.identification->study), listOf(lacking)))});
    }
  }
}

}  // namespace twinbench
