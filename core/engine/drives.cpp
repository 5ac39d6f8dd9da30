#include "core/engine/drives.h"

#include <map>

#include "core/actuator/servo/timing.h"

namespace twinbench {
namespace {

// Places in a pack's block; see `DrivePacks`.
constexpr std::size_t lastSaturatedAt = numbersIn<Command<double>>;
constexpr std::size_t stateAt = lastSaturatedAt + 1;

}  // namespace

Drives::Drives(const Layout& layout, std::span<Rig> rigs, Ports ports, double step)
    : layout_(layout),
      ports_(ports),
      step_(step),
      lanes_(layout.slotCount),
      sampleRows_(Samples::sizeFor(layout.slotCount), 1),
      samples_{sampleRows_.data()} {
  for (std::size_t rig = 0; rig < rigs.size(); ++rig) {
    std::map<double, std::vector<std::size_t>> supplies;
    for (std::size_t joint = 0; joint < rigs[rig].drives.size(); ++joint) {
      JointDrive& drive = rigs[rig].drives[joint];
      lanes_[layout.driveSlots[rig][joint]].drive = &drive;
      if (const Supply& supply = drive.parts().supply; supply.shared > 0 && supply.resistance > 0) {
        supplies[supply.shared].push_back(layout.driveSlots[rig][joint]);
      }
    }
    for (auto& [number, slots] : supplies) {
      supplies_.push_back(std::move(slots));
    }
  }
  const std::size_t width = layout.code->width;
  banks_.reserve(layout.banks.size());
  for (const Layout::Bank& place : layout.banks) {
    JointDrive& first = *lanes_[place.firstSlot].drive;
    const std::size_t blockSize = stateAt + first.state().size() + first.kernel().size();
    Bank& bank = banks_.emplace_back(Bank{place,
                                          first.state().size(),
                                          blockSize,
                                          {place.packs * blockSize, width},
                                          std::vector<Stages>(place.packs)});
    bank.packs = {bank.blocks.data(), bank.stages.data(), {}, place.packs, place.firstSlot, ports};
    for (std::size_t i = 0; i < place.packs * width; ++i) {
      Lane& lane = lanes_[place.firstSlot + i];
      lane = {lane.drive, &bank, i / width, i % width};
      if (lane.drive != nullptr) {
        setCommand(place.firstSlot + i, {.enable = 1});
      }
    }
  }
}

void Drives::load() {
  for (const auto& [drive, bank, pack, lane] : lanes_) {
    if (drive != nullptr) {
      const std::size_t block = pack * bank->blockSize;
      bank->blocks.put(block + lastSaturatedAt, lane, 0.0);
      bank->blocks.putAll(block + stateAt, lane, drive->state());
      bank->blocks.putAll(block + stateAt + bank->stateSize, lane, drive->kernel());
      bank->require(pack, drive->stages());
    }
  }
  take({}, {});
}

void Drives::save(std::size_t rig) {
  for (const std::size_t slot : layout_.driveSlots[rig]) {
    const auto& [drive, bank, pack, lane] = lanes_[slot];
    bank->blocks.getAll(pack * bank->blockSize + stateAt, lane, drive->state());
  }
}

void Drives::setCommand(std::span<const std::size_t> receivers, const Command<double>& command) {
  const auto numbers = std::bit_cast<std::array<double, numbersIn<Command<double>>>>(command);
  const Stages needed = stagesOf(command);
  for (const std::size_t slot : receivers) {
    const auto& [drive, bank, pack, lane] = lanes_[slot];
    bank->blocks.putAll(pack * bank->blockSize, lane, numbers);
    bank->require(pack, needed);
  }
}

void Drives::seek(std::int64_t tick) {
  tick_ = tick;
  for (Bank& bank : banks_) {
    const std::int64_t period = bank.place.ticksPerPeriod;
    bank.ticksLeft = (period - tick % period) % period;
  }
}

void Drives::shareSupplies() const {
  for (const std::vector<std::size_t>& slots : supplies_) {
    double total = 0.0;
    for (const std::size_t slot : slots) {
      total += ports_.get<double>(Ports::BusCurrent, slot);
    }
    for (const std::size_t slot : slots) {
      ports_.put(Ports::OtherCurrent, slot, total - ports_.get<double>(Ports::BusCurrent, slot));
    }
  }
}

void Drives::watchForChatter(const Bank& bank) {
  const std::size_t end = bank.place.firstSlot + bank.place.packs * layout_.code->width;
  for (std::size_t slot = bank.place.firstSlot; slot < end; ++slot) {
    if (const auto demand = ports_.get<double>(Ports::Saturated, slot);
        demand != 0 && lanes_[slot].drive != nullptr) {
      lanes_[slot].drive->chatter.observe(static_cast<double>(tick_) * step_, demand);
      ports_.put(Ports::Saturated, slot, 0.0);
    }
  }
}

void Drives::report() {
  for (const Bank& bank : banks_) {
    bank.place.code.report(bank.packs, samples_);
  }
}

const double& Drives::sample(std::size_t slot, double Telemetry<double>::*member) const {
  static constexpr Telemetry<double> any;
  const auto offset = reinterpret_cast<const char*>(&(any.*member)) - reinterpret_cast<const char*>(&any);
  return samples_.at(static_cast<std::size_t>(offset) / sizeof(double), slot);
}

}  // namespace twinbench
