#pragma once

#include <optional>

#include "core/engine/vector_engines.h"
#include "core/mechanism/plant/plant.h"
#include "core/simulation/batch/batch.h"
#include "core/simulation/scorer.h"

namespace twinbench {

class BatchSamples;

/// Runs variants of a single-joint experiment side by side. It belongs to one thread.
class LaneRunner {
 public:
  /// Given a variant's number, what it gave, and its lane's scorer and number.
  using LaneTaker = std::function<void(std::size_t, RunOutcome, const Scorer&, std::size_t)>;

  /// If `recorded` is null, the runs have no samples and no figures.
  LaneRunner(const Experiment& experiment, const BatchOptions& options, BatchSamples* recorded);

  /// Runs the variants from `first` up to `end`. It returns those that no lane took to the end.
  std::vector<std::size_t> run(const std::vector<Variant>& variants, std::size_t first, std::size_t end,
                               const LaneTaker& take);

 private:
  struct Group;

  /// Nothing if the variant needs a clock or channels of its own, or is not valid.
  std::optional<JointLane> laneFor(const Variant& variant);
  void begin(Group& group) const;
  void simulate(Group& group) const;
  [[nodiscard]] RunOutcome outcomeOf(const Group& group, std::size_t lane) const;

  const Experiment& experiment_;
  const JointSetup& joint_;
  Clock clock_;
  ScoreSheet sheet_;
  BatchOptions options_;
  BatchSamples* recorded_;
  Experiment rig_;  ///< Without its signals, so that it is cheap to copy.
  double rate_;
  std::optional<Plant> plant_;
  double plantInertia_ = 0.0;
  double apparentInertia_ = 0.0;
  ParameterValues plantBodies_;
};

}  // namespace twinbench
