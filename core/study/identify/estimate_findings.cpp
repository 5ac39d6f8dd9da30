#include "core/study/identify/estimate_findings.h"

#include <fmt/core.h>

#include "core/base/text.h"

namespace twinbench {
namespace {

std::string motionFor(const std::string& path) {
  for (const auto& [word, motion] : std::initializer_list<std::pair<const char*, const char*>>{
           {"backlash", "slow reversals under a light load"},
           {"stiffness", "a chirp up to the resonance"},
           {"breakaway", "very slow starts from rest"},
           {"stribeck", "very slow starts from rest"},
           {"friction.load", "the same slow moves with two payloads"},
           {"efficiency", "raising and lowering a heavy load"},
           {"friction", "steady moves both ways, at several speeds"},
           {"inertia", "a chirp or quick steps"},
           {"body.", "slow moves through the whole range, and quick ones"},
           {"delay", "small, quick steps"},
           {"latency", "a chirp beyond the bandwidth"},
           {"heat.", "a long run at a high torque"},
           {"control.", "steps at another gain"}}) {
    if (path.find(word) != std::string::npos) {
      return motion;
    }
  }
  return "large steps that reach the drive's limits";
}

}  // namespace

Finding unexcitedFinding(const VariedParameter& parameter) {
  return Finding::warning(
      "unexcited", parameter.name(),
      fmt::format(
          "The data does not excite {} enough to narrow its range. Record {}, or fix it at a known value.",
          parameter.name(), motionFor(parameter.path)));
}

Finding confoundedFinding(const std::vector<std::string>& names) {
  const std::string fault = names.size() == 1
                                ? fmt::format("Other parameters can stand in for {}.", names.front())
                                : fmt::format("The data cannot tell these apart: {}.", join(names));
  return Finding::warning("confounded", names.front(),
                          fault + " Fix one at a known value, or add a run with another load or gain.");
}

Finding boundFinding(const VariedParameter& parameter, bool atLowerEnd) {
  if (atLowerEnd && parameter.low == 0) {
    return Finding::note("no-effect", parameter.name(),
                         fmt::format("{} ends at zero, so the data shows no such effect.", parameter.name()));
  }
  return Finding::warning(
      "at-bound", parameter.name(),
      fmt::format(
          "{} is stuck at the {} end of its range. Widen that if it can be, or else the model may lack "
          "an effect.",
          parameter.name(), atLowerEnd ? "lower" : "upper"));
}

Finding oneSidedFinding(const VariedParameter& parameter, double limit, bool isAbove) {
  return Finding::warning(
      "one-sided", parameter.name(),
      fmt::format(
          "{} matters, but the data only shows that it is {} {}. Keep it in the model, and record {}.",
          parameter.name(), isAbove ? "above" : "below", formatQuantity(limit, parameter.unit, 3),
          motionFor(parameter.path)));
}

}  // namespace twinbench
