#pragma once

#include "core/actuator/parts/signals.h"
#include "core/engine/limbs/slot_table.h"

namespace twinbench {

struct PortRows {
  enum Row : std::size_t {
    // From the mechanics, after each step.
    Position,
    Velocity,
    DryFriction,
    // From the drives, for the coming step.
    Torque,
    ExtraFrictionLimit,
    Limiting,
    Saturated,  ///< Written only when a demand has reached another limit than it last did.
    BusCurrent,
    OtherCurrent,  ///< What the other joints on the same supply draw.
    Rows
  };
};

/// Where the drives and the mechanics meet.
struct Ports : SlotTable<PortRows::Rows>, PortRows {};

/// A row for each member of `Telemetry`.
using Samples = SlotTable<sizeof(Telemetry<double>) / sizeof(double)>;

}  // namespace twinbench
