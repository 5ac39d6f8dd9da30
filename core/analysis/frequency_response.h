#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/analysis/prediction_error.h"

namespace twinbench {

/// From a reference to a signal, at the frequencies that the reference excites.
struct FrequencyResponse {
  std::vector<double> frequency;  ///< Hz: where each bin's power is centred. They never decrease.
  std::vector<double> gain;
  std::vector<double> phase;      ///< rad, unwrapped along the coherent points.
  std::vector<double> coherence;  ///< 0 to 1: the fraction of the signal's power that the reference explains.
  /// Hz: where the gain first falls through 1/√2, among the frequencies with a coherence of 0.8 or more.
  /// None unless the excitation resolves it.
  std::optional<double> bandwidth;
  std::string whyNoBandwidth;  ///< A clause with the reason and advice, if there is none.
};

/// Welch's H1 estimate, H = Sxy/Sxx, with the coherence |Sxy|²/(Sxx·Syy). The Hann windows are up to a
/// quarter of the span long, and overlap by three quarters. The `reference` is held between its samples, and
/// `value` has none missing. Empty if there is too little of either.
FrequencyResponse frequencyResponse(const Series& reference, std::span<const double> time,
                                    std::span<const double> value, const TimeWindow& window = {},
                                    double highestFrequency = unlimited);

}  // namespace twinbench
