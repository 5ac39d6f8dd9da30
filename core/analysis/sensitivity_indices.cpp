#include "core/analysis/sensitivity_indices.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "core/analysis/sampling.h"
#include "core/base/error.h"
#include "core/base/statistics.h"

namespace twinbench {
namespace {

using Rows = std::vector<std::vector<double>>;
using Choice = std::vector<std::size_t>;

constexpr int resamples = 200;

/// The values in groups of `size`, with the indices of the groups that have every value.
std::pair<Rows, Choice> groupsOf(const std::vector<double>& values, std::size_t size) {
  Rows groups;
  Choice complete;
  for (auto first = values.begin(); first != values.end(); first += static_cast<std::ptrdiff_t>(size)) {
    const std::vector<double>& group = groups.emplace_back(first, first + static_cast<std::ptrdiff_t>(size));
    if (std::all_of(group.begin(), group.end(), [](double value) { return std::isfinite(value); })) {
      complete.push_back(groups.size() - 1);
    }
  }
  if (complete.size() < 2) {
    throw WorkError("too few samples have a value");
  }
  return {groups, complete};
}

/// A percentile bootstrap over the complete groups.
template <class Statistic>
Figure95 bootstrap(const Choice& complete, std::uint32_t seed, const Statistic& statistic) {
  std::mt19937_64 generator(seed);
  std::vector<double> values;
  Choice drawn(complete.size());
  for (int i = 0; i < resamples; ++i) {
    std::generate(drawn.begin(), drawn.end(), [&] { return complete[generator() % complete.size()]; });
    if (const double value = statistic(drawn); std::isfinite(value)) {
      values.push_back(value);
    }
  }
  const double value = statistic(complete);
  return values.empty() ? Figure95{value, value, value}
                        : Figure95{value, quantileOf(values, 0.025), quantileOf(values, 0.975)};
}

template <class Term>
double meanOver(const Choice& choice, const Term& term) {
  double sum = 0;
  for (const std::size_t group : choice) {
    sum += term(group);
  }
  return sum / static_cast<double>(choice.size());
}

}  // namespace

std::vector<MorrisIndex> morrisIndices(const CubeFunction& function, std::size_t dimensions,
                                       std::size_t paths, std::uint32_t seed) {
  std::mt19937_64 generator(seed);
  Rows points;
  std::vector<Choice> orders(paths,
                             Choice(dimensions));  // For each path and coordinate, the step that moves it.
  for (Choice& order : orders) {
    std::vector<double> point(dimensions);
    std::generate(point.begin(), point.end(), [&] { return static_cast<double>(generator() % 4) / 3; });
    points.push_back(point);
    std::iota(order.begin(), order.end(), 0);
    std::shuffle(order.begin(), order.end(), generator);
    for (std::size_t step = 0; step < dimensions; ++step) {
      double& moved = point[std::find(order.begin(), order.end(), step) - order.begin()];
      moved = std::clamp(moved + (moved < 0.5 ? 2.0 : -2.0) / 3, 0.0, 1.0);
      points.push_back(point);
    }
  }
  const auto groups = groupsOf(function(points), dimensions + 1);
  const Choice& complete = groups.second;
  std::vector<MorrisIndex> indices;
  for (std::size_t axis = 0; axis < dimensions; ++axis) {
    const auto effectOn = [&](std::size_t path) {
      const std::size_t step = orders[path][axis];
      const std::size_t before = path * (dimensions + 1) + step;
      return (groups.first[path][step + 1] - groups.first[path][step]) /
             (points[before + 1][axis] - points[before][axis]);
    };
    std::vector<double> effects(complete.size());
    std::transform(complete.begin(), complete.end(), effects.begin(), effectOn);
    const auto meanAbsolute = [&](const Choice& choice) {
      return meanOver(choice, [&](std::size_t path) { return std::abs(effectOn(path)); });
    };
    indices.push_back({bootstrap(complete, seed, meanAbsolute), meanOf(effects), deviationOf(effects)});
  }
  return indices;
}

std::vector<SobolIndex> sobolIndices(const CubeFunction& function, std::size_t dimensions,
                                     std::size_t samples, std::uint32_t seed) {
  // A group is two independent points, A and B, and then A with each coordinate of B in turn.
  Rows points;
  for (const std::vector<double>& pair : QuasiRandom(2 * dimensions, seed).points(0, samples)) {
    const std::vector<double> a(pair.begin(), pair.begin() + static_cast<std::ptrdiff_t>(dimensions));
    points.push_back(a);
    points.emplace_back(pair.begin() + std::ssize(a), pair.end());
    for (std::size_t axis = 0; axis < dimensions; ++axis) {
      points.emplace_back(a)[axis] = pair[dimensions + axis];
    }
  }
  const auto groups = groupsOf(function(points), dimensions + 2);
  const Rows& y = groups.first;
  // About one of the values, so that the variance of a constant is exactly 0.
  const double origin = y[groups.second.front()][0];
  const double mean =
      origin + meanOver(groups.second, [&](std::size_t i) { return (y[i][0] + y[i][1]) / 2 - origin; });
  const auto variance = [&](const Choice& choice) {
    return meanOver(choice, [&](std::size_t i) {
      return (std::pow(y[i][0] - mean, 2) + std::pow(y[i][1] - mean, 2)) / 2;
    });
  };
  const auto varianceFractionOf = [&](const auto& term) {
    return bootstrap(groups.second, seed,
                     [&](const Choice& choice) { return meanOver(choice, term) / variance(choice); });
  };
  // Sᵢ = mean((f(B) − mean f)·(f(ABᵢ) − f(A)))/V  and  STᵢ = mean((f(ABᵢ) − f(A))²/2)/V.
  std::vector<SobolIndex> indices;
  for (std::size_t mixed = 2; mixed < dimensions + 2; ++mixed) {
    indices.push_back(
        {varianceFractionOf([&](std::size_t i) { return (y[i][1] - mean) * (y[i][mixed] - y[i][0]); }),
         varianceFractionOf([&](std::size_t i) { return std::pow(y[i][mixed] - y[i][0], 2) / 2; })});
  }
  return indices;
}

}  // namespace twinbench
