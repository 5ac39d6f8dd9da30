#include "core/simulation/step_gatherer.h"

#include <algorithm>

namespace twinbench {
namespace {

constexpr std::int64_t wholeTicks = 1 << 18;
constexpr std::int64_t maxStretches = 1 << 16;

}  // namespace

StepGatherer::StepGatherer(const Series& reference, Stops stops, const Clock& clock,
                           std::vector<TimeWindow> windows)
    : reference_(&reference), stops_(stops), clock_(clock), windows_(std::move(windows)) {
  windows_.insert(windows_.begin(), TimeWindow());
}

void StepGatherer::begin(double initial) {
  const TimeWindow run{.from = clock_.timeOf(clock_.first), .to = clock_.timeOf(clock_.last)};
  searches_.reserve(windows_.size());
  for (const TimeWindow& window : windows_) {
    searches_.emplace_back(*reference_, initial, run, window, stops_);
  }
  prepareNextJump();
}

void StepGatherer::prepareNextJump() {
  const std::vector<Jump>& jumps = searches_.front().jumps();
  from_ = clock_.last + 1;
  if (jump_ == jumps.size()) {
    return;
  }
  const Jump& jump = jumps[jump_];
  // One tick more at either end, to interpolate from.
  from_ = std::max(clock_.tickFrom(jump.time - minStepHold) - 1, clock_.first);
  to_ = std::min(clock_.tickFrom(jump.end), clock_.last);
  thinFrom_ = from_ + wholeTicks;
  thinTo_ = clock_.tickFrom(jump.end - minStepHold) - 1;  // The next jump may need what follows.
  stretch_ = std::max<std::int64_t>((thinTo_ - thinFrom_) / maxStretches + 1, 2);

  const auto stale =
      std::lower_bound(kept_.time.begin(), kept_.time.end(), clock_.timeOf(from_)) - kept_.time.begin();
  for (std::vector<double>* values : {&kept_.time, &kept_.value}) {
    values->erase(values->begin(), values->begin() + stale);
    values->reserve(std::min(to_ - from_, wholeTicks + 2 * maxStretches + to_ - thinTo_) + 4);
  }
}

void StepGatherer::take(std::int64_t first, std::int64_t count, TickColumn values) {
  if (searches_.empty()) {
    begin(values[0]);
  }
  for (std::int64_t tick = std::max(first, from_); tick < first + count; tick = std::max(tick + 1, from_)) {
    // Most ticks are only appended, which is quicker many at a time.
    if (const std::int64_t whole = std::min({first + count - 1, thinFrom_, to_}) - tick; whole > 0) {
      const std::size_t size = kept_.size();
      kept_.time.resize(size + whole);
      kept_.value.resize(size + whole);
      const Clock clock = clock_;
      const auto start = static_cast<double>(tick);
      for (int i = 0; i < static_cast<int>(whole); ++i) {
        kept_.time[size + i] = (start + i) / clock.rate;
        kept_.value[size + i] = values[tick - first + i];
      }
      tick += whole;
    }
    keep(tick, values[tick - first]);
    if (tick >= to_) {
      measure();
    }
  }
}

void StepGatherer::keep(std::int64_t tick, double value) {
  if (tick < thinFrom_ || tick >= thinTo_) {
    kept_.append(clock_.timeOf(tick), value);
    return;
  }
  auto& [lowest, highest] = extremes_;
  const std::int64_t place = (tick - thinFrom_) % stretch_;
  if (place == 0 || value < lowest.second) {
    lowest = {tick, value};
  }
  if (place == 0 || value >= highest.second) {
    highest = {tick, value};
  }
  if (place == stretch_ - 1 || tick == thinTo_ - 1) {
    const auto [earlier, later] = std::minmax(lowest, highest);
    kept_.append(clock_.timeOf(earlier.first), earlier.second);
    if (later.first != earlier.first) {
      kept_.append(clock_.timeOf(later.first), later.second);
    }
  }
}

void StepGatherer::measure() {
  const double time = searches_.front().jumps()[jump_++].time;
  for (StepSearch& search : searches_) {
    search.measureAt(time, kept_.time, kept_.value);
  }
  prepareNextJump();
}

std::vector<WindowSteps> StepGatherer::found() const {
  std::vector<WindowSteps> all;
  all.reserve(searches_.size());
  for (std::size_t i = 0; i < searches_.size(); ++i) {
    all.push_back({windows_[i].name, searches_[i].steps(), searches_[i].whyNone(searches_.front().steps()),
                   !searches_[i].jumps().empty()});
  }
  return all;
}

Stops stopsOf(const Experiment& experiment, const JointSetup& joint, const ActuatorParameters& actuator) {
  const Limits limits = partsOf(actuator).limit;
  const Quantity quantity = commandedQuantity(modeOf(actuator));
  if (quantity != Quantity::Position) {
    const double limit = quantity == Quantity::Velocity ? limits.speed : stallTorqueOf(actuator);
    return {-limit, limit};
  }
  const JointInfo& info = experiment.mechanism->joint(joint.name);
  return {std::max(info.low, limits.positionMin), std::min(info.high, limits.positionMax)};
}

}  // namespace twinbench
