#include "core/study/identify/shortcuts.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include "core/actuator/actuator.h"
#include "core/actuator/servo/timing.h"
#include "core/simulation/engine_choice.h"
#include "core/simulation/setup.h"

namespace twinbench {

double searchStepFor(const Experiment& experiment) {
  constexpr std::array steps{5e-3, 2.5e-3, 2e-3, 1e-3, 5e-4, 2e-4};
  constexpr double maxExcess = 1.25;  // A run refuses twice the longest step, and the search must have room.
  constexpr double margin = 1.01;     // For a clock that runs a little fast.
  const std::vector<double> inertias = makeRunPlant(experiment, steps.back()).apparentInertias();
  double longest = unlimited;
  for (std::size_t i = 0; i < experiment.joints.size(); ++i) {
    longest = std::min(longest, maxExcess * longestStepFor(actuatorOf(experiment.joints[i]), inertias[i]));
    const Measurement& measured = experiment.joints[i].measured;
    for (const ChannelId id : measured.recorded()) {
      const Series& series = measured.series[id];
      auto present =
          std::views::iota(std::size_t{0}, series.size()) |
          std::views::filter([&](std::size_t sample) { return !std::isnan(series.value[sample]); });
      if (const auto intervals = static_cast<double>(std::ranges::distance(present) - 1); intervals > 0) {
        const double period = (series.time[present.back()] - series.time[present.front()]) / intervals;
        longest = std::min(longest, std::max(margin * period / 2, steps[2]));
      }
    }
  }
  const auto* const step = std::ranges::find_if(steps, [&](double each) { return each <= longest; });
  return step == steps.end() ? experiment.maxTimeStep : std::max(*step, experiment.maxTimeStep);
}

std::vector<LimbPlace> limbsOf(const Experiment& experiment) {
  std::vector<LimbPlace> places(experiment.joints.size());
  if (!stepsLimbs(chooseEngine(experiment, EngineKind::Auto).kind)) {
    return places;
  }
  const bool sharesSupply = std::ranges::any_of(experiment.joints, [](const JointSetup& joint) {
    return has(partsOf(actuatorOf(joint)), Feature::Sag);
  });
  const std::vector<Limb> limbs = makePlant(experiment, experiment.maxTimeStep).limbs();
  for (std::size_t limb = 0; limb < limbs.size(); ++limb) {
    const std::vector<LimbJoint>& joints = limbs[limb].joints;
    for (std::size_t place = 0; place < joints.size(); ++place) {
      if (const std::optional<std::size_t> driven = joints[place].driven) {
        places[*driven] = {sharesSupply ? 0 : limb, place, joints.size()};
      }
    }
  }
  return places;
}

}  // namespace twinbench
