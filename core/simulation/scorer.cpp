#include "core/simulation/scorer.h"

#include <algorithm>

#include <fmt/core.h>

#include "core/base/text.h"

namespace twinbench {

Scorer::Scorer(const Experiment& experiment, const Clock& clock, std::span<const Telemetry<double>> samples)
    : Scorer(experiment, clock, samples, {}) {}

Scorer::Scorer(const Experiment& experiment, const Clock& clock, std::span<const Telemetry<double>> samples,
               std::span<const double> loadCells)
    : clock_(clock), nextTick_(clock.first), windows_(experiment.windows) {
  windows_.insert(windows_.begin(), TimeWindow{});
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const JointSetup& joint = experiment.joints[i];
    const Telemetry<double>& sample = samples[i];
    const PerQuantity<const double*> simulated{
        {&sample.position, &sample.velocity,
         joint.measured.atLoadCell && !loadCells.empty() ? &loadCells[i] : &sample.torque}};
    const PerQuantity<const double*> commanded{
        {&sample.referencePosition, &sample.referenceVelocity, &sample.referenceTorque}};
    const Motion motion = experiment.mechanism->joint(joint.name).motion;
    for (const Quantity quantity : quantities) {
      const Series& recorded = joint.measured.series[quantity];
      if (recorded.empty()) {
        continue;
      }
      const Score heading{.channel = channelName(joint.name, joint.measured.predictedBy(quantity)),
                          .unit = std::string(unitOf(quantity).on(motion)),
                          .recording = joint.measured.recording,
                          .synthetic = joint.measured.synthetic,
                          .shift = joint.measured.shift};
      comparisons_.push_back({heading, &recorded, simulated[quantity], commanded[quantity],
                              Resampler(recorded.time), Resampler(recorded.time)});
    }
  }
}

void Scorer::observe() {
  const double time = clock_.timeOf(nextTick_);
  double nextTime = clock_.timeOf(clock_.last + 1);
  for (Comparison& comparison : comparisons_) {
    comparison.predicted.observe(time, *comparison.simulated);
    comparison.doingNothing.observe(time, *comparison.commanded);
    nextTime = std::min(nextTime, comparison.predicted.nextTime());
  }
  nextTick_ = std::max(nextTick_ + 1, static_cast<std::int64_t>((nextTime + timeTolerance) * clock_.rate));
}

std::vector<Score> Scorer::scores(Warnings& warnings) const {
  std::vector<Score> scores;
  for (const TimeWindow& window : windows_) {
    for (const Comparison& comparison : comparisons_) {
      Score score = comparison.heading;
      score.window = window.name;
      score.error = predictionError(comparison.predicted.values(), *comparison.recorded, window);
      score.referenceRmse =
          predictionError(comparison.doingNothing.values(), *comparison.recorded, window).rmse;
      if (score.error.samples > 0) {
        scores.push_back(score);
      } else {
        warnings.push_back(
            fmt::format("{} has no score: {} has no sample of it within {}.", score.channel, score.recording,
                        window.name.empty() ? "the run" : "the window " + inQuotes(window.name)));
      }
    }
  }
  for (const Comparison& comparison : comparisons_) {
    if (const auto late = comparison.recorded->size() - comparison.predicted.values().size(); late > 0) {
      addUnique(warnings,
                {fmt::format("{} goes on until {:g} s. Its last {} samples come after the run, and "
                             "are not scored.",
                             comparison.heading.recording, comparison.recorded->time.back(), late)});
    }
  }
  return scores;
}

std::vector<double> Scorer::errors() const {
  std::vector<double> errors;
  for (const Comparison& comparison : comparisons_) {
    const std::vector<double>& predicted = comparison.predicted.values();
    std::transform(predicted.begin(), predicted.end(), comparison.recorded->value.begin(),
                   std::back_inserter(errors), std::minus());
  }
  return errors;
}

}  // namespace twinbench
