#pragma once

#include <functional>
#include <span>

#include "core/simulation/clock.h"

namespace twinbench {

class JointDrive;
class Plant;

inline constexpr double maxSettlingTime = 5;  // s

/// Brings a robot to rest under its load before its clock starts: the drives hold their joints where they
/// are until all stand still. That winds up integrators, currents, springs and pressures as hardware has them
/// after it has been switched on, but leaves no heat or energy behind.
///
/// Each drive has its first command. `advance(tick, count)` takes whole ticks, and returns false if it
/// cannot. The next tick is then one at which every firmware is due. Returns whether the joints came to rest.
bool settle(const Plant& plant, std::span<JointDrive> drives, const Clock& clock,
            const std::function<bool(std::int64_t, std::int64_t)>& advance);

}  // namespace twinbench
