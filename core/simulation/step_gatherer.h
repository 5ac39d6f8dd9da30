#pragma once

#include "core/actuator/actuator.h"
#include "core/simulation/clock.h"
#include "core/simulation/run_figures.h"

namespace twinbench {

/// One quantity of one joint in a `TickLog`.
struct TickColumn {
  const double* first;
  std::int64_t stride;

  double operator[](std::int64_t tick) const { return first[tick * stride]; }
};

/// Measures a joint's steps as its ticks stream past. It holds one step's samples at a time: every tick of
/// the first 2¹⁸, and of a longer hold the lowest and the highest of each stretch.
class StepGatherer {
 public:
  /// `reference` must outlive this.
  StepGatherer(const Series& reference, Stops stops, const Clock& clock, std::vector<TimeWindow> windows);

  /// The ticks follow those before.
  void take(std::int64_t first, std::int64_t count, TickColumn values);

  /// For the whole run, and then for each window.
  [[nodiscard]] std::vector<WindowSteps> found() const;

 private:
  void begin(double initial);
  void prepareNextJump();
  void keep(std::int64_t tick, double value);
  void measure();

  const Series* reference_;
  Stops stops_;
  Clock clock_;
  std::vector<TimeWindow> windows_;
  std::vector<StepSearch> searches_;  ///< One for each window. A window's jumps are among the whole run's.
  std::size_t jump_ = 0;              ///< The index of the whole run's next jump to be measured.
  std::int64_t from_ = 0;             ///< The first and the last tick that it needs.
  std::int64_t to_ = 0;
  std::int64_t thinFrom_ = 0;  ///< From `thinFrom_` to `thinTo_`, a stretch is `stretch_` ticks long.
  std::int64_t thinTo_ = 0;
  std::int64_t stretch_ = 1;
  std::array<std::pair<std::int64_t, double>, 2> extremes_{};  ///< The stretch's lowest and highest.
  Series kept_;
};

/// Where the model or the firmware stops what the joint follows.
Stops stopsOf(const Experiment& experiment, const JointSetup& joint, const ActuatorParameters& actuator);

}  // namespace twinbench
