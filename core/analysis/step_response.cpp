#include "core/analysis/step_response.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/units.h"

namespace twinbench {
namespace {

constexpr double settlingBand = 0.02;   // A fraction of the travel.
constexpr double finalValueFrom = 0.9;  // A fraction of the time until the reference changes again.
constexpr std::size_t maxShapePoints = 400;
// Heuristics.
constexpr double minTravel = 0.1;              // A fraction of the step.
constexpr double rangePerMinStep = 20;         // The reference's range over the smallest step.
constexpr double stepPerReferenceMotion = 10;  // The step over how far the reference may move just before.
constexpr double stepPerSignalMotion = 4;      // The step over how far the signal may move just before.
constexpr std::size_t minStepSamples = 10;

/// When the line from sample `index - 1` to sample `index` passes `level`.
double crossing(const Series& fractions, std::size_t index, double level) {
  const double before = fractions.value[index - 1];
  return std::lerp(fractions.time[index - 1], fractions.time[index],
                   (level - before) / (fractions.value[index] - before));
}

/// The mean over time from sample `first` on, by the trapezoidal rule, since the samples may be uneven.
double meanFrom(const Series& signal, std::size_t first) {
  const double level = signal.value.back();
  double area = 0.0;
  for (std::size_t i = first + 1; i < signal.size(); ++i) {
    area += ((signal.value[i - 1] + signal.value[i]) / 2 - level) * (signal.time[i] - signal.time[i - 1]);
  }
  return area == 0 ? level : level + area / (signal.time.back() - signal.time[first]);
}

bool fallsShort(const Jump& jump, double start, double settled, Stops stops) {
  const double tolerance = settlingBand * std::abs(jump.size);
  const bool isStopped = (settled > stops.high - tolerance && jump.target > settled + tolerance) ||
                         (settled < stops.low + tolerance && jump.target < settled - tolerance);
  const double travel = (settled - start) / jump.size;
  return isStopped || std::abs(travel) < minTravel ||
         (travel < 0.5 && (jump.target - settled) / jump.size > 0.5);
}

/// Makes the values fractions of the way from the first to `settled`. Returns the index of the largest.
std::size_t normaliseTravel(std::span<double> values, double settled) {
  const double start = values.front();
  const double perTravel = 1 / (settled - start);
  std::size_t peakAt = 0;
  double peak = 0.0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = (values[i] - start) * perTravel;
    if (values[i] > peak) {
      peak = values[i];
      peakAt = i;
    }
  }
  return peakAt;
}

/// `signal` starts at the step.
StepResponse measure(Series signal, const Jump& jump, Stops stops) {
  const double tailFrom = std::lerp(signal.time.front(), signal.time.back(), finalValueFrom);
  const auto tailStart =
      std::lower_bound(signal.time.begin(), signal.time.end(), tailFrom) - signal.time.begin();
  const auto tail = signal.value.begin() + tailStart;
  const double settled = meanFrom(signal, tailStart);
  const double start = signal.value.front();
  StepResponse step{.time = signal.time.front(), .target = jump.target, .steadyError = settled - jump.target};
  if (fallsShort(jump, start, settled, stops)) {
    return step;
  }
  const std::size_t peakAt = normaliseTravel(signal.value, settled);
  for (std::size_t i = 0, stride = signal.size() / maxShapePoints + 1; i < signal.size(); i += stride) {
    const std::size_t shown = i > 0 && peakAt >= i && peakAt < i + stride ? peakAt : i;
    step.shape.append(signal.time[shown] - step.time, signal.value[shown]);
  }
  const auto firstAt = [&](double level) {
    const auto reached = std::find_if(signal.value.begin(), signal.value.end(),
                                      [&](double fraction) { return fraction >= level; });
    return crossing(signal, reached - signal.value.begin(), level);
  };
  step.rise = firstAt(0.9) - firstAt(0.1);
  step.overshoot = std::max(0.0, signal.value[peakAt] - 1);
  const auto outside = std::find_if(signal.value.rbegin(), signal.value.rend(),
                                    [](double fraction) { return std::abs(fraction - 1) > settlingBand; });
  if (outside.base() <= tail) {
    step.settling = crossing(signal, outside.base() - signal.value.begin(),
                             *outside > 1 ? 1 + settlingBand : 1 - settlingBand) -
                    step.time;
  }
  return step;
}

/// How far a signal strays from `level` in the shortest hold before `at`. The sample that is in force when
/// that begins counts too.
double maxDeviationBefore(std::span<const double> time, std::span<const double> value, double at,
                          double level) {
  double deviation = 0.0;
  for (auto i = std::lower_bound(time.begin(), time.end(), at) - time.begin(); i-- > 0;) {
    deviation = std::max(deviation, std::abs(value[i] - level));
    if (time[i] <= at - minStepHold + timeTolerance) {
      break;
    }
  }
  return deviation;
}

}  // namespace

StepSearch::StepSearch(const Series& reference, double initial, const TimeWindow& span,
                       const TimeWindow& window, Stops stops)
    : stops_(stops) {
  if (reference.empty()) {
    return;
  }
  const auto [lowest, highest] = std::minmax_element(reference.value.begin(), reference.value.end());
  double lastChange = -unlimited;
  for (std::size_t i = 0, next = 1; i < reference.size(); i = next++) {
    while (next < reference.size() && reference.value[next] == reference.value[i]) {
      ++next;
    }
    const double at = reference.time[i];
    const double before = i == 0 ? initial : reference.value[i - 1];
    const double size = reference.value[i] - before;
    const bool followsMotion = at - std::exchange(lastChange, at) < minStepHold - timeTolerance;
    if (std::abs(size) <= (*highest - *lowest) / rangePerMinStep || !window.contains(at) ||
        at < span.from - timeTolerance || at > span.to) {
      continue;
    }
    const double end =
        std::min({next < reference.size() ? reference.time[next] : unlimited, span.to, window.to});
    if (end - at < minStepHold - timeTolerance) {
      reject(Rejection::Brief, at);
      continue;
    }
    // A smooth move ends in tiny changes, and the signal is then a little behind.
    double deviation = maxDeviationBefore(reference.time, reference.value, at, before);
    if (reference.time.front() > at - minStepHold + timeTolerance) {
      deviation = std::max(deviation, std::abs(initial - before));
    }
    if (followsMotion && deviation > std::abs(size) / stepPerReferenceMotion) {
      // The last sample of a wave is not a step.
      reject(deviation < std::abs(size) ? Rejection::Moving : Rejection::Brief, at);
      continue;
    }
    jumps_.push_back({at, end, reference.value[i], size, followsMotion});
  }
}

void StepSearch::measureAt(double at, std::span<const double> time, std::span<const double> value) {
  const auto jump =
      std::partition_point(jumps_.begin(), jumps_.end(), [&](const Jump& each) { return each.time < at; });
  if (jump == jumps_.end() || jump->time != at) {
    return;
  }
  Series signal{{at}, {interpolate(time, value, at)}};
  if (jump->followsMotion && maxDeviationBefore(time, value, at, signal.value.front()) >
                                 std::abs(jump->size) / stepPerSignalMotion) {
    reject(Rejection::Moving, at);
    return;
  }
  const auto first = std::upper_bound(time.begin(), time.end(), at);
  const auto end = std::upper_bound(first, time.end(), jump->end);
  signal.time.insert(signal.time.end(), first, end);
  signal.value.insert(signal.value.end(), value.begin() + (first - time.begin()),
                      value.begin() + (end - time.begin()));
  if (signal.size() < minStepSamples) {
    reject(Rejection::Sparse, at);
    return;
  }
  steps_.push_back(measure(std::move(signal), *jump, stops_));
}

std::string StepSearch::whyNone(const std::vector<StepResponse>& all) const {
  if (!steps_.empty() || !all.empty()) {
    return steps_.empty() ? whyStepIsLeftOut(all.front().time) : "";
  }
  const std::string jump = "the jump at " + formatQuantity(closest_.second, "s", 4);
  switch (closest_.first) {
    case Rejection::Small:
      return "the reference has no jump of more than a twentieth of its range; add a step";
    case Rejection::Brief:
      return "no jump of the reference has 0.1 s to itself on either side; add a step that has";
    case Rejection::Moving:
      return jump + " comes while the joint or its reference is moving; put a hold before it";
    default:
      return jump + " has fewer than ten samples; record faster, or hold it longer";
  }
}

std::string whyStepIsLeftOut(double time) {
  return "the chosen span leaves out the step at " + formatQuantity(time, "s", 4) + "; widen it, or clear it";
}

std::vector<StepResponse> stepResponses(const Series& reference, std::span<const double> time,
                                        std::span<const double> value, const TimeWindow& window,
                                        std::string* whyNone, Stops stops) {
  if (time.empty()) {
    if (whyNone != nullptr) {
      *whyNone = "the quantity that the joint follows is not recorded";
    }
    return {};
  }
  const auto searchIn = [&](const TimeWindow& within) {
    StepSearch search(reference, value.front(), {.from = time.front(), .to = time.back()}, within, stops);
    for (const Jump& jump : search.jumps()) {
      search.measureAt(jump.time, time, value);
    }
    return search;
  };
  const StepSearch search = searchIn(window);
  if (whyNone != nullptr && search.steps().empty()) {
    *whyNone = search.whyNone(searchIn({}).steps());
  }
  return search.steps();
}

}  // namespace twinbench
