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
  /// `experiment` must outlive this. Each of its joints has one of `actuators`, and one of `jointSlots` in
  /// `log`.
  Gatherer(const Experiment& experiment, const Clock& clock, std::span<const ActuatorParameters> actuators,
           std::span<const std::size_t> jointSlots, TickLog log);

  /// Takes the first `count` ticks of the log, which follow those before. It allocates only where a step
  /// begins or ends.
  void take(std::int64_t count);

  /// From the next tick on, its margins are those of this actuator.
  void retune(std::size_t column, const ActuatorParameters& actuator);

  /// After the last tick.
  [[nodiscard]] const JointFigures& figuresOf(std::size_t column) const { return columns_[column].figures; }

 private:
  struct Column {
    std::size_t slot;
    const Series* reference;
    TickLog::Row followed;
    TorqueEnvelope envelope;
    StepGatherer steps;
    std::int64_t responseStride = 0;  ///< Ticks between the samples for a bandwidth; 0 for none.
    std::size_t nextSample = 0;       ///< An index into the reference.
    double fullUpTo = 0.0;  ///< The envelope is known to be at its ceiling up to this speed, either way.
    JointFigures figures;
  };

  void addColumn(const Experiment& experiment, const JointSetup& joint, const ActuatorParameters& actuator,
                 std::size_t slot);
  void beginSlice();
  /// Both add the log's `count` ticks from `row` on, which lie in one slice.
  void addDuty(std::size_t column, std::int64_t row, std::int64_t count);
  void addFollowed(std::size_t column, std::int64_t row, std::int64_t count);
  [[nodiscard]] TickColumn columnOf(std::size_t column, TickLog::Row quantity, std::int64_t row) const;

  Clock clock_;
  TickLog log_;
  std::vector<std::int64_t> cuts_;  ///< The ticks at which slices begin, and one beyond the run.
  std::size_t nextCut_ = 0;
  std::int64_t tick_;
  std::vector<Column> columns_;
};

}  // namespace twinbench
