#pragma once

#include <vector>

#include "core/engine/pack.h"
#include "core/engine/running.h"
#include "core/engine/vector_engines.h"

namespace twinbench {

/// A tick is one long chain of dependent operations, so several packs take it in turn, and the processor
/// overlaps their chains.
template <class Parameters, class Pack>
class PackedLanes : public LaneGroup {
 public:
  explicit PackedLanes(std::span<JointLane> lanes) : lanes_(lanes) {
    // A kernel's constructor would bring shared functions into this instruction set's file.
    const auto blank = std::bit_cast<Running<Parameters, Pack>>(
        std::array<Pack, sizeof(Running<Parameters, Pack>) / sizeof(Pack)>{});
    packs_.resize((lanes.size() + Pack::size - 1) / Pack::size, {blank});
    for (std::size_t index = 0; index < packs_.size() * Pack::size; ++index) {
      JointLane& lane = laneAt(index);
      Packed& pack = packs_[index / Pack::size];
      putLane(pack.running, index % Pack::size, lane.drive.running<Parameters>());
      putLane(pack.joint, index % Pack::size, lane.start);
      putLane(pack.shaft, index % Pack::size, lane.terms.shaft());
      expandLoad(index);
    }
  }

  void advance(const Command<double>& command, std::int64_t tick, std::int64_t count, TickLog log) override {
    for (Packed& pack : packs_) {
      pack.command = {Pack(command.position), Pack(command.velocity),    Pack(command.torque),
                      Pack(command.enable),   Pack(command.disturbance), Pack(command.load)};
    }
    run(tick, count, log);
  }

  void advanceEach(std::span<const Command<double>> commands, std::int64_t tick, std::int64_t count,
                   TickLog log) override {
    for (std::size_t index = 0; index < packs_.size() * Pack::size; ++index) {
      putLane(packs_[index / Pack::size].command, index % Pack::size,
              commands[index < commands.size() ? index : commands.size() - 1]);
    }
    run(tick, count, log);
  }

  void report(const Command<double>& command, std::span<Telemetry<double>> samples) const override {
    Telemetry<Pack> wide;
    for (std::size_t index = 0; index < lanes_.size(); ++index) {
      const Packed& pack = packs_[index / Pack::size];
      const std::size_t lane = index % Pack::size;
      if (lane == 0) {
        pack.running.kernel.report(pack.running.state, wide);
      }
      reportJoint(command, {laneOf(pack.joint.position, lane), laneOf(pack.joint.velocity, lane)},
                  samples[index]);
      samples[index].torque = laneOf(wide.torque, lane);
    }
  }

  [[gnu::flatten]] void record(std::span<const std::size_t> members, double* values,
                               std::size_t stride) const override {
    Telemetry<Pack> wide;
    const char* const bytes = reinterpret_cast<const char*>(&wide);
    for (std::size_t index = 0; index < lanes_.size(); ++index) {
      const std::size_t lane = index % Pack::size;
      if (lane == 0) {
        const Packed& pack = packs_[index / Pack::size];
        wide.position = wide.motorPosition = pack.joint.position;
        wide.velocity = pack.joint.velocity;
        wide.referencePosition = pack.command.position;
        wide.referenceVelocity = pack.command.velocity;
        wide.referenceTorque = pack.command.torque;
        pack.running.kernel.report(pack.running.state, wide);
      }
      for (const std::size_t member : members) {
        std::memcpy(values, bytes + member * sizeof(Pack) + lane * sizeof(double), sizeof(double));
        values += stride;
      }
    }
  }

  [[nodiscard]] bool hasDroppedOut(std::size_t lane) const override {
    const Packed& pack = packs_[lane / Pack::size];
    return laneOf(pack.load.high, lane % Pack::size) == unlimited ||
           isRunaway(laneOf(pack.joint.velocity, lane % Pack::size));
  }

 private:
  struct Packed {
    Running<Parameters, Pack> running;
    JointState<Pack> joint{};
    Command<Pack> command{};
    Shaft<Pack> shaft{};
    LoadExpansion<Pack> load{};
    Pack lastSaturated{};
  };

  [[gnu::flatten, gnu::noinline]] void run(std::int64_t tick, std::int64_t count, TickLog log) {
    FirmwareTimer firmware(lanes_[0].drive.ticksPerPeriod(), tick);
    for (const std::int64_t end = tick + count; tick < end; ++tick) {
      for (Packed& pack : packs_) {
        auto& [kernel, state] = pack.running;
        const Pack friction =
            pack.shaft.stepUnder(pack.joint, kernel, state, pack.load.at(pack.joint.position));
        if (any(pack.joint.position < pack.load.low || pack.joint.position > pack.load.high)) [[unlikely]] {
          followLoads(pack);
        }
        finishStep(kernel, state, pack.joint.velocity, friction);
      }
      if (firmware.isDue()) {
        for (Packed& pack : packs_) {
          pack.running.kernel.control(pack.running.state, pack.command, pack.joint);
          // Only a demand that has not stayed at the limit where it last was says anything new.
          if (const Pack demand = pack.running.kernel.saturatedDemand(pack.running.state);
              any(demand != Pack(0.0) && demand * pack.lastSaturated <= Pack(0.0))) [[unlikely]] {
            watchForChatter(pack, tick, demand);
          }
        }
      }
      if (log.values != nullptr) {
        for (std::size_t i = 0; i < packs_.size(); ++i) {
          const Packed& pack = packs_[i];
          log.write(i * Pack::size, pack.running.kernel, pack.running.state, pack.joint.position,
                    pack.joint.velocity);
        }
        log.nextTick();
      }
    }
  }

  [[gnu::noinline, gnu::flatten]] void watchForChatter(Packed& pack, std::int64_t tick, Pack demand) {
    const std::size_t first = static_cast<std::size_t>(&pack - packs_.data()) * Pack::size;
    for (std::size_t index = first; index < first + Pack::size && index < lanes_.size(); ++index) {
      lanes_[index].drive.watchForChatter(tick, laneOf(demand, index - first));
    }
    pack.lastSaturated = select(demand != Pack(0.0), demand, pack.lastSaturated);
  }

  /// Spare lanes repeat the last one.
  JointLane& laneAt(std::size_t index) { return lanes_[index < lanes_.size() ? index : lanes_.size() - 1]; }

  [[gnu::noinline]] void followLoads(Packed& pack) {
    for (std::size_t lane = 0; lane < Pack::size; ++lane) {
      if (const double position = laneOf(pack.joint.position, lane);
          position < laneOf(pack.load.low, lane) || position > laneOf(pack.load.high, lane)) {
        expandLoad(static_cast<std::size_t>(&pack - packs_.data()) * Pack::size + lane);
      }
    }
  }

  /// A lane that drops out gets an infinite range, so that it asks for nothing more.
  void expandLoad(std::size_t index) {
    Packed& pack = packs_[index / Pack::size];
    const LoneJointTerms& terms = laneAt(index).terms;
    JointState<double> joint{};
    getLane(pack.joint, index % Pack::size, joint);
    const bool valid = terms.joint.allows(joint.position) && !isRunaway(joint.velocity);
    putLane(pack.load, index % Pack::size,
            valid ? terms.expandAbout(joint.position) : LoadExpansion<double>{0, -unlimited, unlimited});
  }

  std::span<JointLane> lanes_;
  std::vector<Packed> packs_;
};

}  // namespace twinbench
