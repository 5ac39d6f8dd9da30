#include "core/analysis/scale_check.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/base/statistics.h"
#include "core/base/text.h"

namespace twinbench {
namespace {

constexpr std::size_t maxComparedSamples = 2000;
// Heuristics.
constexpr double minCorrelation = 0.9;
constexpr double scaleTolerance = 0.12;  // Relative.
constexpr double settledRange = 0.2;     // Peak to peak, relative to the mean.
constexpr double turnTolerance = 0.05;   // Turns.

/// The second half must stay within a tenth of its mean.
std::optional<double> settledValue(std::vector<double> values) {
  values.erase(values.begin(), values.begin() + std::ssize(values) / 2);
  const double mean = meanOf(values);
  const auto [low, high] = std::minmax_element(values.begin(), values.end());
  return *high - *low < settledRange * std::abs(mean) ? std::optional(mean) : std::nullopt;
}

/// Some of the measured values, each after the command that was in force.
std::pair<std::vector<double>, std::vector<double>> pairsOf(const Series& commanded, const Series& measured) {
  std::vector<double> commands;
  std::vector<double> values;
  for (std::size_t i = 0; i < measured.size(); i += measured.size() / maxComparedSamples + 1) {
    const std::size_t sent = samplesUpTo(commanded.time, measured.time[i]);
    if (sent > 0 && !std::isnan(measured.value[i])) {
      commands.push_back(commanded.value[sent - 1]);
      values.push_back(measured.value[i]);
    }
  }
  return {commands, values};
}

struct MixUp {
  double factor;
  std::string cause;
};

std::vector<MixUp> mixUpsOf(Quantity quantity, Motion motion, double gearRatio) {
  constexpr double turn = 2 * std::numbers::pi;
  std::vector<MixUp> known;
  if (motion == Motion::Linear && quantity != Quantity::Torque) {
    known = {{1000, "millimetres and metres"}};
  } else if (quantity != Quantity::Torque) {
    known = {{360 / turn, "degrees and radians"},
             {turn, "revolutions and radians"},
             {1000, "milliradians and radians"}};
  } else {
    for (const char* unit : motion == Motion::Rotary
                                ? std::vector{"mN*m", "N*cm", "kgf*cm", "oz*in", "lbf*in"}
                                : std::vector{"mN", "kgf", "lbf"}) {
      const std::string_view own = unit::torque.on(motion);
      known.push_back({1 / conversionFactor(unit, own), displayUnit(unit) + " and " + displayUnit(own)});
    }
  }
  if (motion == Motion::Rotary && quantity == Quantity::Velocity) {
    known.push_back({60 / turn, "rpm and rad/s"});
  }
  if (gearRatio >= 2) {  // A smaller one is within what poor tracking gives.
    for (MixUp both : std::vector(known)) {
      known.push_back({both.factor * gearRatio, both.cause.append(", on the motor's side")});
    }
    known.push_back({gearRatio, "the motor's side of the gear and the joint's"});
  }
  return known;
}

}  // namespace

std::optional<double> scaleBetween(const Series& commanded, const Series& measured) {
  const auto [commands, values] = pairsOf(commanded, measured);
  if (values.size() < 3) {
    return std::nullopt;
  }
  if (std::equal(commands.begin() + 1, commands.end(), commands.begin())) {
    const std::optional<double> settled = settledValue(values);
    return settled && commands.front() != 0 ? std::optional(*settled / commands.front()) : std::nullopt;
  }
  const double meanCommand = meanOf(commands);
  const double meanValue = meanOf(values);
  double commandSquares = 0.0;
  double valueSquares = 0.0;
  double crossProducts = 0.0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    commandSquares += std::pow(commands[i] - meanCommand, 2);
    valueSquares += std::pow(values[i] - meanValue, 2);
    crossProducts += (commands[i] - meanCommand) * (values[i] - meanValue);
  }
  const bool isCopy = std::abs(crossProducts) > minCorrelation * std::sqrt(commandSquares * valueSquares);
  return isCopy ? std::optional(std::copysign(std::sqrt(valueSquares / commandSquares), crossProducts))
                : std::nullopt;
}

std::optional<double> scaleToSlope(const Series& position, const Series& velocity) {
  constexpr std::size_t maxSpanSamples = 10;
  constexpr std::size_t minSpans = 5;
  const Series positions = position.withoutMissing();
  const Series velocities = velocity.withoutMissing();
  const std::size_t length = std::min(velocities.size() / (2 * minSpans), maxSpanSamples);
  Series slopes;
  Series means;
  for (std::size_t i = 0; length > 0 && i + length < velocities.size() && !positions.empty();
       i += std::max(length, velocities.size() / maxComparedSamples)) {
    const double from = velocities.time[i];
    const double to = velocities.time[i + length];
    double travel = 0.0;  // By the trapezoid rule.
    for (std::size_t k = i; k < i + length; ++k) {
      travel +=
          (velocities.value[k] + velocities.value[k + 1]) / 2 * (velocities.time[k + 1] - velocities.time[k]);
    }
    if (from >= positions.time.front() && to <= positions.time.back() && to > from) {
      const auto at = [&](double time) { return interpolate(positions.time, positions.value, time); };
      slopes.append(from, (at(to) - at(from)) / (to - from));
      means.append(from, travel / (to - from));
    }
  }
  if (slopes.size() < minSpans) {
    return std::nullopt;
  }
  // A steady speed has no variance to correlate.
  const std::optional<double> steadySlope = settledValue(slopes.value);
  const std::optional<double> steadyMean = settledValue(means.value);
  return steadySlope && steadyMean ? *steadyMean / *steadySlope : scaleBetween(slopes, means);
}

long turnsBetween(const Series& commanded, const Series& measured) {
  const auto [commands, values] = pairsOf(commanded, measured);
  std::vector<double> turns(values.size());
  std::transform(values.begin(), values.end(), commands.begin(), turns.begin(),
                 [](double value, double command) { return (value - command) / (2 * std::numbers::pi); });
  const double whole = turns.empty() ? 0.0 : std::round(meanOf(turns));
  const auto near = std::count_if(turns.begin(), turns.end(),
                                  [&](double each) { return std::abs(each - whole) < turnTolerance; });
  return 4 * near > 3 * std::ssize(turns) ? std::lround(whole) : 0;
}

std::string explainScale(double factor, Quantity quantity, Motion motion, double gearRatio,
                         std::string_view comparedWith) {
  const double sign = std::copysign(1.0, factor);
  std::vector<std::string> causes;
  for (const MixUp& mixUp : mixUpsOf(quantity, motion, gearRatio)) {
    for (const double candidate : {mixUp.factor, 1 / mixUp.factor}) {
      if (std::abs(std::abs(factor) / candidate - 1) <= scaleTolerance) {
        causes.push_back(fmt::format("{} (undone by scale {:.6g})", mixUp.cause, sign / candidate));
      }
    }
  }
  if (causes.empty() && std::abs(factor + 1) <= scaleTolerance) {
    causes.emplace_back("the two directions (undone by scale -1)");
  }
  return causes.empty() ? ""
                        : fmt::format("the measured {} is about {:.3g} times {}, as if from mixing up {}",
                                      nameOf(quantity), factor, comparedWith, join(causes, ", or "));
}

}  // namespace twinbench
