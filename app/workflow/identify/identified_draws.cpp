#include "app/workflow/identify/identified_draws.h"

#include "core/actuator/identification_record.h"
#include "core/base/text.h"
#include "core/mechanism/body_parameters.h"
#include "core/study/explore/uncertainty.h"

namespace twinbench {
namespace {

/// Body values belong to the experiment, so a set's interval applies only if the experiment overrides that
/// value, within the fitted range.
bool hasFittedBody(const Experiment& experiment, const VariedParameter& parameter) {
  const auto value = experiment.bodyValues.find(parameter.path);
  return value != experiment.bodyValues.end() && value->second >= parameter.low &&
         value->second <= parameter.high;
}

/// For each value that is drawn: its record, and its place among that record's parameters.
using Origins = std::vector<std::pair<const IdentificationRecord*, std::size_t>>;

/// Values from different identifications are independent.
Responder::Rows covarianceOf(const Origins& origins) {
  Responder::Rows covariance;
  for (const auto& [record, index] : origins) {
    std::vector<double>& row = covariance.emplace_back();
    for (const auto& [other, otherIndex] : origins) {
      row.push_back(record->parameters == other->parameters ? record->parameters[index].covariance[otherIndex]
                                                            : 0.0);
    }
  }
  return covariance;
}

}  // namespace

Draws drawIdentified(const ExperimentBundle& bundle, const Experiment& experiment, std::size_t count,
                     std::uint32_t seed) {
  Draws draws;
  Point centre;
  std::vector<std::string> names;
  Origins origins;
  for (const JointSpec& joint : bundle.spec.joints) {
    const IdentificationRecord* record = bundle.setOf(joint).identification.get();
    for (std::size_t i = 0; record != nullptr && i < record->parameters.size(); ++i) {
      const IdentificationRecord::Parameter& fitted = record->parameters[i];
      const VariedParameter parameter{isMechanismPath(fitted.path) ? "" : joint.name, fitted.path,
                                      fitted.range.first, fitted.range.second, fitted.unit};
      const std::optional<double> value = valueIn(experiment, parameter);
      const bool isOwn = isMechanismPath(fitted.path) ? hasFittedBody(experiment, parameter)
                                                      : isAmongJoints(joint.name, fitted.joint);
      if (value && isOwn && !fitted.scales && fitted.covariance.size() == record->parameters.size() &&
          std::count(names.begin(), names.end(), parameter.name()) == 0) {
        if (*value < parameter.low || *value > parameter.high) {
          throw InputError(parameter.name() + " has been set outside the range that it was identified in");
        }
        names.push_back(parameter.name());
        draws.parameters.push_back(parameter);
        centre.push_back(parameter.fractionOf(*value));
        origins.emplace_back(record, i);
      }
    }
  }
  if (origins.empty()) {
    throw InputError(inQuotes(bundle.spec.name) +
                     " uses no parameter set that comes from an identification. Give it one that identify "
                     "has written, or state tolerances and use another method");
  }
  draws.rows = drawCorrelated(draws.parameters, centre, covarianceOf(origins), count, seed);
  return draws;
}

}  // namespace twinbench
