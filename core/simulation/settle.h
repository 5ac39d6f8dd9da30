#pragma once

#include <span>

#include "core/simulation/clock.h"

namespace twinbench {

class Engine;
struct Rig;

inline constexpr double maxSettlingTime = 5;  // s

/// Brings an engine's rigs to rest under their loads before the clock starts: the drives hold their joints
/// where they are until all stand still. That winds up integrators, currents, springs and pressures as
/// hardware has them after it has been switched on, but leaves no heat or energy behind.
///
/// Each drive has its first `command`. The engine then goes on from where each rig came to rest, with every
/// firmware due at the next tick. Returns whether each did come to rest.
std::vector<bool> settle(Engine& engine, std::span<Rig> rigs, const Clock& clock);

}  // namespace twinbench
