#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "core/actuator/firmware/command_bus.h"
#include "core/actuator/parts/noise_seeds.h"
#include "core/actuator/parts/signals.h"
#include "core/simulation/clock.h"
#include "core/trajectory/reference.h"

namespace twinbench {

/// Plays a reference to a firmware. Each sample takes effect at the firmware's nearest tick, or the later of
/// two, and is held until the next. The first is also held until it is due.
///
/// The command bus makes samples late, or loses them, alike for all signals that are sent at one time.
/// Samples stay in order. The disturbance and the load do not pass through it.
///
/// Outer loops that are averaged over a long step get each signal's mean over the step around the tick.
class CommandStream {
 public:
  /// `reference` must outlive this. A firmware's period may be less than a tick.
  CommandStream(const Reference& reference, const Clock& clock, double ticksPerPeriod,
                const CommandBus& bus = {}, NoiseSeeds seeds = {}, bool isAveraged = false);

  /// `tick` never decreases from call to call.
  const Command<double>& at(std::int64_t tick) {
    if (tick >= nextChange_) {
      takeSamplesUpTo(tick);
    }
    return command_;
  }

  /// The command stays as it is before this tick.
  [[nodiscard]] std::int64_t nextChange() const { return nextChange_; }

  /// Adds a sample of position, velocity, torque and enable, later than any before it. From the first call
  /// on, these signals are only what is sent, and a sample is forgotten once it has been played.
  void send(double time, const Command<double>& command);

 private:
  struct Signal {
    const Series* series;
    double Command<double>::*member;
    bool isOnBus = true;
    std::size_t next = 0;
    std::int64_t due = 0;   ///< The tick of the next sample.
    double lateness = 0.0;  ///< The fraction of the step around that tick that passes before it.
  };

  void takeSamplesUpTo(std::int64_t tick);
  void schedule(Signal& signal) const;
  /// When the signal's next sample arrives. It moves on past those that never do.
  double arrivalOf(Signal& signal) const;

  Clock clock_;
  double ticksPerPeriod_;
  bool isAveraged_;
  CommandBus bus_;
  std::uint32_t busSeed_;
  double resendPeriod_;
  std::array<Signal, 8> signals_;
  std::shared_ptr<std::array<Series, 6>> sent_;
  Command<double> held_{0, 0, 0, 1};
  Command<double> command_ = held_;
  std::int64_t nextChange_ = 0;
};

}  // namespace twinbench
