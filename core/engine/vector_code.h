#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "core/actuator/parts/stages.h"
#include "core/engine/engine_kind.h"
#include "core/engine/limbs/limb_code.h"
#include "core/engine/limbs/ports.h"
#include "core/engine/tick_log.h"

namespace twinbench {

/// Packs of drives that share a kernel and a firmware rate, in neighbouring slots. Each pack's block holds
/// its `Command`, its last saturated demand, the kernel's state, and the kernel.
struct DrivePacks {
  double* blocks = nullptr;
  const Stages* stages = nullptr;  ///< For each pack.
  Stages anyStages;                ///< Those of all the packs together.
  std::size_t count = 0;
  std::size_t firstSlot = 0;
  Ports ports;
};

/// What the drives do at a tick. They always give their torque for the coming step.
struct DriveTurn {
  bool endsStep = false;
  bool runsFirmware = false;
};

struct KernelCode {
  /// Returns whether it has written `Ports::Saturated`.
  bool (*tick)(const DrivePacks& packs, DriveTurn turn, SlotTable<TickLog::Rows> log);
  void (*report)(const DrivePacks& packs, Samples samples);
};

/// All the code that uses SIMD lanes, as built for one instruction set. It holds no memory of its own.
struct VectorCode {
  std::string_view name;
  std::size_t width;                    ///< Lanes in a pack.
  std::span<const KernelCode> kernels;  ///< For each kind of actuator.
  LimbCode (*limbsOf)(std::size_t joints);
};

/// The widest that `lanes` alike joints or limbs can make use of.
const VectorCode& vectorCode(VectorPath path, std::size_t lanes);

/// For limbs that have too few alike to fill a pack: it has one lane.
LimbCode scalarLimbCode(std::size_t joints);

}  // namespace twinbench
