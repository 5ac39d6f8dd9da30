#pragma once

#include <memory>

#include "core/actuator/capability.h"
#include "core/engine/tick_log.h"
#include "core/simulation/clock.h"
#include "core/simulation/run_figures.h"
#include "core/simulation/step_gatherer.h"

namespace twinbench {

/// Works out a run's figures from its engine's log of every tick. How the ticks are divided among calls
/// changes no bit of them.
class Gatherer {
 public:
  /// `experiment` must outlive this. Each column of the log is one of its joints, in their order.
  Gatherer(const Experiment& experiment, const Clock& clock);
  /// Each column is its one joint, with one of these actuators.
  Gatherer(const Experiment& experiment, const Clock& clock, const std::vector<ActuatorParameters>& lanes);

  /// The max number of ticks that the log holds.
  [[nodiscard]] std::int64_t capacity() const { return capacity_; }
  [[nodiscard]] TickLog log() { return {values_.data(), stride_}; }

  /// Takes the first `count` ticks of the log, which follow those before. It allocates only where a step
  /// begins or ends.
  void take(std::int64_t count);

  /// From the next tick on, its margins are those of this actuator.
  void retune(std::size_t column, const ActuatorParameters& actuator);

  /// After the last tick.
  [[nodiscard]] const JointFigures& figuresOf(std::size_t column) const { return columns_[column].figures; }

 private:
  struct Column {
    const Series* reference;
    TickLog::Row followed;
    TorqueEnvelope envelope;
    StepGatherer steps;
    std::int64_t responseStride = 0;  ///< Ticks between the samples for a bandwidth; 0 for none.
    std::size_t nextSample = 0;       ///< An index into the reference.
    double fullUpTo = 0.0;  ///< The envelope is known to be at its ceiling up to this speed, either way.
    JointFigures figures;
  };

  void addColumn(const Experiment& experiment, const JointSetup& joint, const ActuatorParameters& actuator);
  void beginSlice();
  /// Both add the log's `count` ticks from `row` on, which lie in one slice.
  void addDuty(std::size_t column, std::int64_t row, std::int64_t count);
  void addFollowed(std::size_t column, std::int64_t row, std::int64_t count);
  [[nodiscard]] TickColumn columnOf(std::size_t column, TickLog::Row quantity, std::int64_t row) const;

  Clock clock_;
  std::int64_t capacity_;
  std::size_t stride_;
  std::vector<double> values_;
  std::vector<std::int64_t> cuts_;  ///< The ticks at which slices begin, and one beyond the run.
  std::size_t nextCut_ = 0;
  std::int64_t tick_;
  std::vector<Column> columns_;
};

}  // namespace twinbench
