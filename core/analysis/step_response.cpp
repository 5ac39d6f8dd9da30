#include "core/analysis/step_response.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace twinbench {
namespace {

constexpr double shortestHold = 0.1;  // s
constexpr double band = 0.02;
constexpr std::size_t fewestSamples = 10;

/// When the line from sample `index - 1` to sample `index` passes `level`.
double crossing(const Series& shares, std::size_t index, double level) {
  const double before = shares.value[index - 1];
  return std::lerp(shares.time[index - 1], shares.time[index],
                   (level - before) / (shares.value[index] - before));
}

/// `signal` starts at the step.
StepResponse measure(Series signal, double target, double size) {
  const double tailFrom = std::lerp(signal.time.front(), signal.time.back(), 0.9);
  const auto tail =
      signal.value.begin() +
      (std::lower_bound(signal.time.begin(), signal.time.end(), tailFrom) - signal.time.begin());
  const double settled =
      std::accumulate(tail, signal.value.end(), 0.0) / static_cast<double>(signal.value.end() - tail);
  const double start = signal.value.front();
  StepResponse step{.time = signal.time.front(), .target = target, .steadyError = settled - target};
  if (std::abs(settled - start) < 0.1 * std::abs(size)) {
    return step;  // It hardly moved.
  }
  for (double& value : signal.value) {
    value = (value - start) / (settled - start);
  }
  for (std::size_t i = 0; i < signal.size(); i += signal.size() / 400 + 1) {
    step.shape.append(signal.time[i] - step.time, signal.value[i]);
  }
  const auto firstAt = [&](double level) {
    const auto reached =
        std::find_if(signal.value.begin(), signal.value.end(), [&](double share) { return share >= level; });
    return crossing(signal, reached - signal.value.begin(), level);
  };
  step.rise = firstAt(0.9) - firstAt(0.1);
  step.overshoot = std::max(0.0, *std::max_element(signal.value.begin(), signal.value.end()) - 1);
  const auto outside = std::find_if(signal.value.rbegin(), signal.value.rend(),
                                    [](double share) { return std::abs(share - 1) > band; });
  if (outside.base() <= tail) {
    step.settling =
        crossing(signal, outside.base() - signal.value.begin(), *outside > 1 ? 1 + band : 1 - band) -
        step.time;
  }
  return step;
}

}  // namespace

std::vector<StepResponse> stepResponses(const Series& reference, std::span<const double> time,
                                        std::span<const double> value, const TimeWindow& window) {
  if (reference.empty() || time.empty()) {
    return {};
  }
  Series changes{{-unlimited}, {value.front()}};
  for (std::size_t i = 0; i < reference.size(); ++i) {
    if (i == 0 || reference.value[i] != changes.value.back()) {
      changes.append(reference.time[i], reference.value[i]);
    }
  }
  const auto [lowest, highest] = std::minmax_element(changes.value.begin(), changes.value.end());
  std::vector<StepResponse> steps;
  for (std::size_t i = 1; i < changes.size(); ++i) {
    const double at = changes.time[i];
    const double size = changes.value[i] - changes.value[i - 1];
    const double end =
        std::min({i + 1 < changes.size() ? changes.time[i + 1] : unlimited, time.back(), window.to});
    const bool stands = std::min(at - changes.time[i - 1], end - at) >= shortestHold - timeTolerance;
    if (!stands || std::abs(size) <= (*highest - *lowest) / 20 || !window.contains(at) ||
        at < time.front() - timeTolerance) {
      continue;
    }
    Series signal{{at}, {interpolate(time, value, at)}};
    for (auto sample = std::upper_bound(time.begin(), time.end(), at); sample != time.end() && *sample <= end;
         ++sample) {
      signal.append(*sample, value[sample - time.begin()]);
    }
    if (signal.size() >= fewestSamples) {
      steps.push_back(measure(std::move(signal), changes.value[i], size));
    }
  }
  return steps;
}

}  // namespace twinbench
