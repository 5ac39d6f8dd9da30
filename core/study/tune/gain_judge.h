#pragma once

// Checks one joint's gains against the goals of a tuning, at every payload.

#include "core/loop/margins.h"
#include "core/study/tune/step_trial.h"
#include "core/study/tune/tuning.h"

namespace twinbench {

/// The experiment with one of the payloads.
struct PayloadCase {
  double payload = 0.0;  ///< kg
  Experiment experiment;
  std::vector<LoopLoad> loads;  ///< Of each joint, in the commanded poses.
};

/// One for each of `payloads`, or else one with none. `warnings` is told where they are put. Throws
/// InputError.
std::vector<PayloadCase> payloadCasesOf(const Experiment& experiment, const std::vector<double>& payloads,
                                        Warnings& warnings);

/// One figure at the worst payload, and its goal if it has one.
struct GoalCheck {
  /// In the order in which they matter.
  enum class Kind { Margin, Bandwidth, Simulated };

  std::string_view key;
  std::string_view label;
  std::string_view unit;  ///< The unit that the value is shown in.
  double scale = 1.0;     ///< From SI to `unit`.
  Kind kind = Kind::Simulated;
  double value = 0.0;
  std::optional<double> limit;  ///< An infinite upper limit asks only that the value be finite.

  [[nodiscard]] bool isUpperLimit() const { return kind == Kind::Simulated; }
  /// By what fraction the value misses its goal, from −1 to 1. It is not above zero if the goal is met.
  [[nodiscard]] double shortfall() const;
  [[nodiscard]] bool isMet() const { return shortfall() <= 0; }
};

struct GainVerdict {
  std::vector<Margins> margins;            ///< For each payload; none for a cylinder.
  std::vector<StepTrial::Outcome> trials;  ///< For each payload, if it was simulated.
  std::vector<GoalCheck> checks;

  [[nodiscard]] bool isStable() const;
  [[nodiscard]] bool isMet() const;
};

class GainJudge {
 public:
  enum class Depth {
    Linear,  ///< No simulation.
    Search,  ///< Only as much as decides the goals, and none if the linear ones are missed.
    Full,
  };

  /// It simulates the present gains, which set the goals that are left open. `cases` must outlive it. Throws
  /// InputError.
  GainJudge(const std::vector<PayloadCase>& cases, std::size_t joint, TuningGoals goals,
            const TimeWindow& window);

  [[nodiscard]] const JointSetup& joint() const { return cases_->front().experiment.joints[joint_]; }
  [[nodiscard]] const LoopLoad& loadAt(std::size_t payload) const { return (*cases_)[payload].loads[joint_]; }
  [[nodiscard]] const GainVerdict& present() const { return present_; }
  [[nodiscard]] std::optional<double> ownStep() const { return trials_.front().ownStep(); }
  /// In Hz: about the bandwidth that the joint should end up with.
  [[nodiscard]] double likelyBandwidth() const { return likelyBandwidth_; }

  /// `gains` may hold those of other joints too.
  [[nodiscard]] ActuatorParameters actuatorWith(const Variant& gains) const;
  /// One for each set of gains. They are simulated side by side.
  [[nodiscard]] std::vector<GainVerdict> judgeAll(const std::vector<Variant>& gains, Depth depth,
                                                  unsigned threads) const;
  [[nodiscard]] GainVerdict judge(const Variant& gains, Depth depth) const {
    return judgeAll({gains}, depth, 1).front();
  }

 private:
  void checkMargins(GainVerdict& verdict) const;
  void checkTrials(GainVerdict& verdict) const;

  const std::vector<PayloadCase>* cases_;
  std::size_t joint_;
  TuningGoals goals_;
  double steadyError_ = unlimited;  ///< The upper limit, as a fraction of the step.
  double likelyBandwidth_ = 0.0;
  std::vector<StepTrial> trials_;
  GainVerdict present_;
};

}  // namespace twinbench
