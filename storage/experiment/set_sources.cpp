#include "storage/experiment/set_sources.h"

#include <algorithm>

#include "core/actuator/firmware/gains.h"
#include "core/actuator/identification_record.h"
#include "core/base/text.h"
#include "storage/experiment/toml_text.h"
#include "storage/file/snapshot.h"

namespace twinbench {
namespace {

/// The record lists what was fitted on every joint, and does not say which joint's the set is.
bool hasFittedValue(const ParameterSet& set, const std::string& path) {
  const auto value = set.values.find(path);
  bool wasFitted = false;
  for (const IdentificationRecord::Parameter& fitted : set.identification->parameters) {
    if (fitted.path == path && !fitted.scales) {
      if (value != set.values.end() && value->second == fitted.value) {
        return true;
      }
      wasFitted = wasFitted || set.sourceOf(path).detail.ends_with(inQuotes(set.identification->study));
    }
  }
  return !wasFitted;
}

}  // namespace

std::string fingerprintOf(const ParameterSet& set) {
  std::string text = set.kind;
  for (const auto& [path, value] : set.values) {
    const ParameterInfo* info = findParameter(parametersOf(set.kind), path);
    if (info != nullptr && !isGain(path) && value != info->defaultValue) {
      text += '\n' + path + '=' + tomlNumber(value);
    }
  }
  return sha256(text);
}

void dropIdentification(ParameterSet& set, const std::string& reason) {
  set.identification = {};
  for (auto& [path, source] : set.sources) {
    if (source.origin == Origin::Identified) {
      source = {Origin::Assumed, reason + (source.detail.empty() ? "" : " (" + source.detail + ')')};
    }
  }
}

void dropIdentificationIfChanged(ParameterSet& set) {
  if (!set.identification) {
    return;
  }
  const std::string& fingerprint = set.identification->fingerprint;
  const std::string study = inQuotes(set.identification->study);
  bool isChanged = !fingerprint.empty() && fingerprint != fingerprintOf(set);
  for (auto& [path, source] : set.sources) {
    if (source.origin == Origin::Identified && !hasFittedValue(set, path)) {
      source = {Origin::Assumed, "changed since the study " + study};
      isChanged = true;
    }
  }
  if (isChanged) {
    dropIdentification(set, "fitted before the set was changed");
  }
}

}  // namespace twinbench
