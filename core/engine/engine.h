#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "core/engine/drives.h"
#include "core/engine/mechanics.h"

namespace twinbench {

/// Moves rigs on in time, side by side. A tick is the physics step that leads to it, and then the firmware. A
/// rig's results do not depend on the others, nor on how the ticks are divided among calls.
class Engine {
 public:
  /// `kind` is not `Auto`, and is valid for the rigs, which outlive this. Only the engines that step limbs
  /// take more than one. `step` is in s.
  Engine(EngineKind kind, VectorPath path, std::span<Rig> rigs, double step);

  /// Gives the rig its state back, so that it can be changed.
  void save(std::size_t rig);
  /// Goes on from the rigs as they are now.
  void load();

  struct Progress {
    std::int64_t ticks = 0;
    bool hasRunaway = false;  ///< A rig ran away at the last of them.
  };

  /// Takes `count` ticks with each drive's command held, and writes them to `log`. It stops early if a rig
  /// runs away. It allocates nothing. Throws MujocoError.
  Progress advance(std::int64_t count, TickLog log);
  /// The two halves of a tick. A run's first tick has only the second.
  void stepPhysics();
  void runFirmware(TickLog log);

  [[nodiscard]] std::size_t slotOf(std::size_t rig, std::size_t joint) const {
    return layout_.driveSlots[rig][joint];
  }
  [[nodiscard]] std::size_t slotCount() const { return layout_.slotCount; }
  /// It stays in place, and is always up to date.
  [[nodiscard]] const double& port(Ports::Row row, std::size_t slot) const { return ports_.at(row, slot); }
  [[nodiscard]] Drives& drives() { return drives_; }
  [[nodiscard]] Mechanics& mechanics() { return *mechanics_; }

 private:
  Layout layout_;
  LaneBuffer rows_;
  Ports ports_;
  Drives drives_;
  std::unique_ptr<Mechanics> mechanics_;
};

/// While this lives, the thread takes numbers below 1e-308 for zero. A filter at rest decays into that range
/// and stays there, where some processors are many times slower.
class FlushToZero {
 public:
  FlushToZero();
  ~FlushToZero();
  FlushToZero(const FlushToZero&) = delete;
  FlushToZero& operator=(const FlushToZero&) = delete;

 private:
  std::uint64_t saved_ = 0;
};

}  // namespace twinbench
