#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/analysis/prediction_error.h"

namespace twinbench {

/// How a signal answers one step of its reference. Its final value is its mean over the last tenth of the
/// time until the reference changes again, and its travel is from its value at the step to that.
struct StepResponse {
  double time = 0.0;  ///< s
  double target = 0.0;
  std::optional<double> rise;       ///< s, from 10 % to 90 % of the travel.
  std::optional<double> overshoot;  ///< Beyond the final value, as a share of the travel.
  std::optional<double>
      settling;              ///< s, until it stays within 2 % of the travel; none unless by the last tenth.
  double steadyError = 0.0;  ///< The final value minus the target.
  Series shape;              ///< The share of the travel by the time since the step, in a few hundred points.
};

/// One for each change of the held `reference` by more than a twentieth of its range that is held for 0.1 s,
/// and that follows 0.1 s with no other, or with the reference and the signal nearly at rest. A first sample
/// that is away from the signal is such a change. `value` has none missing. If there is no step, `whyNone`
/// gets a clause with the reason and advice.
std::vector<StepResponse> stepResponses(const Series& reference, std::span<const double> time,
                                        std::span<const double> value, const TimeWindow& window = {},
                                        std::string* whyNone = nullptr);

}  // namespace twinbench
