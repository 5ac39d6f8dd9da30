#pragma once

#include "core/engine/limbs/slot_table.h"

namespace twinbench {

struct LogRows {
  /// The torque is the source's at the output, whatever a sensor reads. `Loss` and `Temperature` are the
  /// winding's.
  enum Row : std::size_t { Position, Velocity, Torque, Loss, Temperature, Rows };
};

/// Where an engine writes each slot's true state after every tick: one table after another. With no `values`,
/// it writes nothing.
struct TickLog : SlotTable<LogRows::Rows>, LogRows {
  std::size_t stride = 0;  ///< From one tick to the next.

  /// The log from so many ticks on.
  [[nodiscard]] TickLog after(std::size_t ticks) const {
    return {{values != nullptr ? values + ticks * stride : nullptr}, {}, stride};
  }
};

}  // namespace twinbench
