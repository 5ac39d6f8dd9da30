#include "core/analysis/step_response.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/units.h"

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

/// How far a signal strays from `level` in the shortest hold before `at`. The sample that is in force when
/// that begins counts too.
double strayBefore(std::span<const double> time, std::span<const double> value, double at, double level) {
  double stray = 0.0;
  for (auto i = std::lower_bound(time.begin(), time.end(), at) - time.begin(); i-- > 0;) {
    stray = std::max(stray, std::abs(value[i] - level));
    if (time[i] <= at - shortestHold + timeTolerance) {
      break;
    }
  }
  return stray;
}

/// What kept a jump from being a step. A later one came closer.
enum class Flaw { Small, Brief, Moving, Sparse, Outside };

std::string describe(Flaw flaw, double at) {
  const std::string jump = "the jump at " + formatQuantity(at, "s", 4);
  switch (flaw) {
    case Flaw::Small:
      return "the reference has no jump of more than a twentieth of its range; add a step";
    case Flaw::Brief:
      return "no jump of the reference has 0.1 s to itself on either side; add a step that has";
    case Flaw::Moving:
      return jump + " comes while the joint or its reference is moving; put a hold before it";
    case Flaw::Outside:
      return "the chosen span leaves out the step at " + formatQuantity(at, "s", 4) +
             "; widen it, or clear it";
    default:
      return jump + " has fewer than ten samples; record faster, or hold it longer";
  }
}

struct Search {
  std::vector<StepResponse> steps;
  std::pair<Flaw, double> closest{Flaw::Small, 0.0};  ///< With its time.
};

/// `changes` starts with the signal's first value, which the reference's own follow.
Search search(const Series& changes, std::span<const double> time, std::span<const double> value,
              const TimeWindow& window) {
  const auto [lowest, highest] = std::minmax_element(changes.value.begin() + 1, changes.value.end());
  Search found;
  for (std::size_t i = 1; i < changes.size(); ++i) {
    const double at = changes.time[i];
    const double size = std::abs(changes.value[i] - changes.value[i - 1]);
    if (size <= (*highest - *lowest) / 20 || !window.contains(at) || at < time.front() - timeTolerance ||
        at > time.back()) {
      continue;
    }
    const auto reject = [&](Flaw flaw) { found.closest = std::max(found.closest, {flaw, at}); };
    const double end =
        std::min({i + 1 < changes.size() ? changes.time[i + 1] : unlimited, time.back(), window.to});
    if (end - at < shortestHold - timeTolerance) {
      reject(Flaw::Brief);
      continue;
    }
    Series signal{{at}, {interpolate(time, value, at)}};
    // A smooth move ends in tiny changes, and the signal is then a little behind.
    const double stray = strayBefore(changes.time, changes.value, at, changes.value[i - 1]);
    if (at - changes.time[i - 1] < shortestHold - timeTolerance &&
        (stray > size / 10 || strayBefore(time, value, at, signal.value.front()) > size / 4)) {
      reject(stray < size ? Flaw::Moving : Flaw::Brief);  // The last sample of a wave is nobody's step.
      continue;
    }
    for (auto sample = std::upper_bound(time.begin(), time.end(), at); sample != time.end() && *sample <= end;
         ++sample) {
      signal.append(*sample, value[sample - time.begin()]);
    }
    if (signal.size() < fewestSamples) {
      reject(Flaw::Sparse);
      continue;
    }
    found.steps.push_back(measure(std::move(signal), changes.value[i], size));
  }
  return found;
}

}  // namespace

std::vector<StepResponse> stepResponses(const Series& reference, std::span<const double> time,
                                        std::span<const double> value, const TimeWindow& window,
                                        std::string* whyNone) {
  Search found;
  if (!reference.empty() && !time.empty()) {
    Series changes{{-unlimited}, {value.front()}};
    for (std::size_t i = 0; i < reference.size(); ++i) {
      if (i == 0 || reference.value[i] != changes.value.back()) {
        changes.append(reference.time[i], reference.value[i]);
      }
    }
    found = search(changes, time, value, window);
    if (whyNone != nullptr && found.steps.empty() &&
        (window.from > time.front() || window.to < time.back())) {
      const std::vector<StepResponse> all = search(changes, time, value, {}).steps;
      found.closest = all.empty() ? found.closest : std::pair{Flaw::Outside, all.front().time};
    }
  }
  if (whyNone != nullptr && found.steps.empty()) {
    *whyNone = time.empty() ? "the quantity that the joint follows is not recorded"
                            : describe(found.closest.first, found.closest.second);
  }
  return std::move(found.steps);
}

}  // namespace twinbench
