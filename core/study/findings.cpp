#include "core/study/findings.h"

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

std::string unexcitedWarning(const StudyParameter& parameter) {
  return fmt::format("The data does not excite {} enough to narrow its range. Record {}, or leave it out.",
                     parameter.name(), motionFor(parameter.path));
}

std::string confoundedWarning(const std::vector<std::string>& names) {
  return fmt::format(
      "The data cannot tell these apart: {}. Leave one out, or add a run with another load or gain.",
      join(names));
}

std::string boundWarning(const StudyParameter& parameter, bool atLowerEnd) {
  if (atLowerEnd && parameter.low == 0) {
    return fmt::format(
        "{} is stuck at zero, the lower end of its range. The data shows no such effect, so leave it out.",
        parameter.name());
  }
  return fmt::format(
      "{} is stuck at the {} end of its range. Widen that if it can be, or else the model may lack an "
      "effect.",
      parameter.name(), atLowerEnd ? "lower" : "upper");
}

}  // namespace twinbench
