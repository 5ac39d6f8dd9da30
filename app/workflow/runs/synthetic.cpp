#include "app/workflow/runs/synthetic.h"

#include <fmt/core.h>

#include <cmath>
#include <numbers>
#include <random>

#include "app/workflow/runs/runs.h"
#include "core/actuator/parts/signals.h"
#include "core/base/text.h"
#include "storage/recording/text/csv_writer.h"

namespace twinbench {
namespace {

/// A standard normal sample by the Box-Muller transform: √(−2 ln u₁)·cos(2π u₂), with u uniform on (0, 1).
/// std::normal_distribution is avoided because it differs between standard libraries.
double gaussian(std::mt19937& generator) {
  constexpr double generatorRange = 4294967296.0;  // 2³²
  const auto uniform = [&] { return (static_cast<double>(generator()) + 0.5) / generatorRange; };
  const double radius = std::sqrt(-2 * std::log(uniform()));
  return radius * std::cos(2 * std::numbers::pi * uniform());
}

/// Adds the noise, and rounds as a logger would, to the largest power of ten that is at most deviation / 10.
void addNoise(std::vector<double>& values, double deviation, std::mt19937& generator) {
  const double perUnit = std::pow(10.0, std::ceil(1 - std::log10(deviation)));
  for (double& value : values) {
    value = std::round((value + deviation * gaussian(generator)) * perUnit) / perUnit;
  }
}

}  // namespace

SyntheticRecording writeSyntheticRecording(ExperimentBundle bundle, const SyntheticOptions& options,
                                           const std::string& path) {
  bundle.spec.simulation.recordRate = options.rate;
  bundle.spec.simulation.channels.clear();
  Trace trace;
  const RunRecord run = performRun(bundle, {.trace = &trace});
  if (run.outcome.status != RunStatus::Completed) {
    throw WorkError(run.outcome.failure);
  }
  std::mt19937 generator(options.seed);
  Trace recording{{trace.channels.front()}};
  std::vector<std::string> overrides;
  for (const JointSpec& joint : bundle.spec.joints) {
    const auto add = [&](std::string_view name, double noise) {
      if (const Channel* simulated = trace.find(channelName(joint.name, name))) {
        Channel& channel = recording.channels.emplace_back(*simulated);
        if (noise > 0) {
          addNoise(channel.values, noise, generator);
        }
      }
    };
    for (const Quantity quantity : quantities) {
      add(nameOf(quantity), options.noise[quantity]);
    }
    add(loadCellChannel, options.noise[Quantity::Torque]);
    for (const auto& [parameter, value] : joint.overrides) {
      addUnique(overrides, {fmt::format("{}={:g}", parameter, value)});
    }
  }
  for (const auto& [parameter, value] : bundle.spec.bodyValues) {
    overrides.push_back(fmt::format("{}={:g}", parameter, value));
  }
  const std::string& actuator = bundle.setOf(bundle.spec.joints.front()).name;
  writeCsv(path, recording,
           fmt::format("Synthetic: a simulated {} with noise (seed {}) and not hardware. {}", actuator,
                       options.seed, join(overrides, " ")));
  return {recording.size(), run.outcome.warnings};
}

}  // namespace twinbench
