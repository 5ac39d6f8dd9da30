#pragma once

#include <cstddef>
#include <cstring>

#include "core/actuator/parts/signals.h"

namespace twinbench {

/// Where an engine writes each joint's, or lane's, true state after every tick. A tick has a row for each
/// quantity, with a column for each joint, so that a pack is written in one store.
struct TickLog {
  /// The torque is the source's at the output, whatever a sensor reads. `Loss` and `Temperature` are the
  /// winding's.
  enum Row : std::size_t { Position, Velocity, Torque, Loss, Temperature, Rows };

  /// A row's length is a multiple of this, so that the last pack fits.
  static constexpr std::size_t widestPack = 8;

  double* values = nullptr;  ///< Null to write nothing.
  std::size_t stride = 0;    ///< From one row to the next.

  /// Moves on to the next tick. It is inlined everywhere, since each instruction set's code calls it.
  [[gnu::always_inline]] void nextTick() { values += Rows * stride; }

  /// `T` is a double or a pack.
  template <class Kernel, class T>
  void write(std::size_t column, const Kernel& kernel, const typename Kernel::State& state, const T& position,
             const T& velocity) const {
    const auto put = [&](Row row, const T& value) {
      std::memcpy(values + row * stride + column, &value, sizeof(T));
    };
    put(Position, position);
    put(Velocity, velocity);
    if constexpr (requires { kernel.source(); }) {
      put(Torque, kernel.source().torque(state.source));
    } else {
      Telemetry<T> sample;
      kernel.report(state, sample);
      put(Torque, sample.torque);
    }
    if constexpr (requires { state.source.electrics; }) {
      put(Loss, state.source.electrics.loss);
      put(Temperature, state.source.electrics.temperature.winding);
    }
  }
};

}  // namespace twinbench
