#include "core/trajectory/profiles.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/error.h"
#include "core/trajectory/sampling.h"

namespace twinbench {
namespace {

constexpr double maxSamples = 5e7;

struct Move {
  double start;
  double travel;
  double duration;
  double progress;  ///< 0 to 1.
};

/// The move that is under way at `time`, or the last one that ended.
Move moveAt(const Ramps& ramps, double time) {
  Move move{ramps.from, 0.0, 1.0, 0.0};
  double begins = ramps.hold;
  for (const double duration : ramps.durations) {
    for (const auto& [start, end] : {std::pair{ramps.from, ramps.to}, {ramps.to, ramps.from}}) {
      if (time < begins) {
        return move;
      }
      move = {start, end - start, duration, std::min((time - begins) / duration, 1.0)};
      begins += duration + ramps.hold;
    }
  }
  return move;
}

}  // namespace

Series sampleAndHold(const std::function<double(double)>& valueAt, double rate, double until) {
  const double last = std::ceil(until * rate);
  if (last > maxSamples) {
    throw InputError(fmt::format(
        "the reference would have {:.3g} samples, and the maximum is {:g}; lower simulation.reference_rate",
        last, maxSamples));
  }
  Series series;
  for (long index = 0; index <= static_cast<long>(last); ++index) {
    const double time = static_cast<double>(index) / rate;
    const double value = valueAt(time);
    if (series.empty() || value != series.value.back()) {
      series.append(time, value);
    }
  }
  return series;
}

double Steps::duration() const {
  return hold * static_cast<double>(values.size());
}

double Steps::valueAt(double time) const {
  // The allowance keeps a step on time where rounding leaves 2.4/0.8 just under 3.
  const double index = std::floor(time / hold + 1e-9);
  return values[static_cast<std::size_t>(std::clamp(index, 0.0, static_cast<double>(values.size() - 1)))];
}

double Ramps::duration() const {
  const double moving = std::accumulate(durations.begin(), durations.end(), 0.0);
  return hold + 2 * (moving + hold * static_cast<double>(durations.size()));
}

double Ramps::valueAt(double time) const {
  const Move move = moveAt(*this, time);
  return move.start + move.travel * move.progress * move.progress * (3 - 2 * move.progress);
}

double Ramps::slopeAt(double time) const {
  const Move move = moveAt(*this, time);
  return move.travel * 6 * move.progress * (1 - move.progress) / move.duration;
}

Reference sampleProfile(const Steps& steps, Quantity quantity, double rate, double until) {
  Reference reference;
  reference.series[quantity] = sampleAndHold([&](double time) { return steps.valueAt(time); }, rate,
                                             std::min(until, steps.duration()));
  return reference;
}

Reference sampleProfile(const Ramps& ramps, Quantity quantity, double rate, double until) {
  const double end = std::min(until, ramps.duration());
  Reference reference;
  reference.series[quantity] = sampleAndHold([&](double time) { return ramps.valueAt(time); }, rate, end);
  if (ramps.suppliesVelocity && quantity == Quantity::Position) {
    reference.series[Quantity::Velocity] =
        sampleAndHold([&](double time) { return ramps.slopeAt(time); }, rate, end);
  }
  return reference;
}

}  // namespace twinbench
