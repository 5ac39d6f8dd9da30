#pragma once

#include <span>

#include "core/actuator/actuator.h"

namespace twinbench {

/// The command bus of an exported twin. Every command is late by `control.delay` and half of
/// `control.jitter`, in whole periods of the firmware, and none is lost. Its state is flat, and all zeros at
/// first.
class CommandDelay {
 public:
  static constexpr std::size_t maxPeriods = 10'000;

  /// Throws InputError beyond `maxPeriods`.
  explicit CommandDelay(const ActuatorParameters& actuator);

  [[nodiscard]] std::size_t stateSize() const;

  /// Call it once in each period. The first command also stands for those before it.
  [[nodiscard]] Command<double> pass(std::span<double> state, const Command<double>& sent) const;

 private:
  std::size_t periods_;
};

}  // namespace twinbench
