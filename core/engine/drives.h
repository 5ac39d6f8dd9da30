#pragma once

#include <span>
#include <vector>

#include "core/engine/lane_buffer.h"
#include "core/engine/layout.h"

namespace twinbench {

/// The drives of an engine's rigs, in SIMD lanes. A drive is named by its slot.
class Drives {
 public:
  /// The layout, the rigs and the ports' rows outlive this. `step` is in s.
  Drives(const Layout& layout, std::span<Rig> rigs, Ports ports, double step);

  /// Takes each drive's kernel and state from its rig, and keeps its command.
  void load();
  /// Gives the rig's drives their state back.
  void save(std::size_t rig);

  void setCommand(std::size_t slot, const Command<double>& command) { setCommand({&slot, 1}, command); }
  void setCommand(std::span<const std::size_t> receivers, const Command<double>& command);

  /// The next tick's number, counted from the run's first. A firmware is due at multiples of its period.
  void seek(std::int64_t tick);
  /// Takes a tick, or a part of one. The tick has passed once the firmware has had its turn.
  void take(DriveTurn turn, TickLog log) {
    if (turn.endsStep && !supplies_.empty()) {
      shareSupplies();
    }
    for (Bank& bank : banks_) {
      const bool due = turn.runsFirmware && bank.ticksLeft-- == 0;
      bank.ticksLeft = due ? bank.place.ticksPerPeriod - 1 : bank.ticksLeft;
      if (bank.place.code.tick(bank.packs, {turn.endsStep, due}, log)) [[unlikely]] {
        watchForChatter(bank);
      }
    }
    tick_ += turn.runsFirmware ? 1 : 0;
  }

  /// Brings every `sample` up to date.
  void report();
  /// It stays in place.
  [[nodiscard]] const double& sample(std::size_t slot, double Telemetry<double>::*member) const;

 private:
  struct Bank {
    Layout::Bank place;
    std::size_t stateSize = 0;
    std::size_t blockSize = 0;
    LaneBuffer blocks;
    std::vector<Stages> stages;
    DrivePacks packs;
    std::int64_t ticksLeft = 0;  ///< Before its firmware is due.

    void require(std::size_t pack, Stages needed) {
      stages[pack].add(needed);
      packs.anyStages.add(needed);
    }
  };

  /// A slot's drive, and its place in its bank's blocks.
  struct Lane {
    JointDrive* drive = nullptr;
    Bank* bank = nullptr;
    std::size_t pack = 0;
    std::size_t lane = 0;
  };

  void shareSupplies() const;
  void watchForChatter(const Bank& bank);

  const Layout& layout_;
  Ports ports_;
  double step_;
  std::int64_t tick_ = 0;
  std::vector<Bank> banks_;
  std::vector<Lane> lanes_;                         ///< For each slot.
  std::vector<std::vector<std::size_t>> supplies_;  ///< The slots on each supply that is shared.
  LaneBuffer sampleRows_;
  Samples samples_;
};

}  // namespace twinbench
