#include "core/study/robot/effects.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/mechanism/body_parameters.h"

namespace twinbench {

double Adjustable::valueAt(double x) const {
  constexpr double rounding = 1e-12;
  if (!isLogarithmic && std::abs(start + spread * x) < rounding * spread) {
    return 0;
  }
  return std::clamp(isLogarithmic ? start * std::exp(spread * x) : start + spread * x, parameter.low,
                    parameter.high);
}

double Adjustable::xOf(double value) const {
  return isLogarithmic ? std::log(std::max(value, 0.0) / start) / spread : (value - start) / spread;
}

std::pair<double, double> Adjustable::bounds() const {
  constexpr double maxDeviations = 12;
  return {std::clamp(xOf(parameter.low), -maxDeviations, maxDeviations),
          std::clamp(xOf(parameter.high), -maxDeviations, maxDeviations)};
}

Candidate Effects::start() const {
  Candidate candidate{.x = std::vector<double>(adjustables.size())};
  for (const Explanation& effect : effects) {
    candidate.levels.push_back(effect.isBasic ? effect.first : Sharing::Off);
  }
  return candidate;
}

std::vector<Unknown> Effects::unknownsOf(const Candidate& candidate) const {
  std::vector<Unknown> unknowns;
  std::map<std::pair<std::size_t, std::string_view>, std::size_t> places;
  for (std::size_t i = 0; i < adjustables.size(); ++i) {
    const Adjustable& value = adjustables[i];
    const Sharing level = candidate.levels[value.effect];
    if (level == Sharing::Each) {
      unknowns.push_back({i});
    } else if (level != Sharing::Off) {
      const std::string& group = value.groupAt(level);
      const std::size_t place = places.try_emplace({value.effect, group}, unknowns.size()).first->second;
      unknowns.resize(std::max(unknowns.size(), place + 1));
      unknowns[place].push_back(i);
    }
  }
  return unknowns;
}

Candidate Effects::coarsened(Candidate candidate, std::size_t effect, Sharing level) const {
  const std::vector<double> before = candidate.x;
  candidate.levels[effect] = level;
  for (std::size_t i = 0; i < adjustables.size(); ++i) {
    if (adjustables[i].effect == effect) {
      candidate.x[i] = 0;
    }
  }
  for (const Unknown& members : unknownsOf(candidate)) {
    double sum = 0.0;
    for (const std::size_t i : members) {
      sum += before[i];
    }
    for (const std::size_t i : members) {
      candidate.x[i] =
          adjustables[i].effect == effect ? sum / static_cast<double>(members.size()) : before[i];
    }
  }
  return candidate;
}

Candidate Effects::without(Candidate candidate, std::size_t effect) const {
  for (std::size_t other = 0; other < effects.size(); ++other) {
    if (other == effect || effects[other].comesWith == std::vector{effect}) {
      candidate = coarsened(std::move(candidate), other, Sharing::Off);
    }
  }
  return candidate;
}

Candidate Effects::withTrial(const Candidate& candidate, std::size_t effect, double x) const {
  Candidate tried = candidate;
  tried.levels[effect] = effects[effect].first;
  for (std::size_t i = 0; i < tried.x.size(); ++i) {
    tried.x[i] = adjustables[i].effect == effect ? x : tried.x[i];
  }
  for (std::size_t other = 0; other < effects.size(); ++other) {
    if (std::ranges::count(effects[other].comesWith, effect) > 0) {
      tried.levels[other] = effects[other].first;
    }
  }
  return tried;
}

Candidate Effects::possible(Candidate candidate) const {
  for (const std::size_t first : tensors) {
    const std::span x = std::span(candidate.x).subspan(first, inertiaNames.size());
    if (std::ranges::count(x, 0.0) == std::ssize(x)) {
      continue;
    }
    InertiaTensor tensor;
    for (std::size_t i = 0; i < x.size(); ++i) {
      tensor.at(i) = adjustables[first + i].valueAt(x[i]);
    }
    const InertiaTensor solid = nearestSolid(tensor);
    for (std::size_t i = 0; i < x.size() && solid != tensor; ++i) {
      x[i] = adjustables[first + i].xOf(solid.at(i));
    }
  }
  return candidate;
}

Variant Effects::variantOf(const Candidate& any, const Experiment& experiment) const {
  const Candidate candidate = possible(any);
  Variant variant;
  for (std::size_t i = 0; i < adjustables.size(); ++i) {
    const VariedParameter& parameter = adjustables[i].parameter;
    if (candidate.levels[adjustables[i].effect] != Sharing::Off || candidate.x[i] != 0) {
      const double own = parameter.scales ? valueIn(experiment, parameter).value_or(0) : 1.0;
      variant.push_back({parameter.joint, parameter.path, own * adjustables[i].valueAt(candidate.x[i])});
    }
  }
  return variant;
}

}  // namespace twinbench
