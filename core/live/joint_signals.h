#pragma once

#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "core/actuator/parts/signals.h"
#include "core/base/quantity.h"
#include "core/mechanism/mechanism.h"

namespace twinbench {

/// What crosses the wire for one joint: its commands, then its measurements.
enum class Signal {
  ReferencePosition,
  ReferenceVelocity,
  ReferenceTorque,
  Enable,
  Stiffness,
  Damping,
  Position,
  Velocity,
  Torque,
  LoadCell
};

inline constexpr std::array commandSignals{Signal::ReferencePosition, Signal::ReferenceVelocity,
                                           Signal::ReferenceTorque,   Signal::Enable,
                                           Signal::Stiffness,         Signal::Damping};
inline constexpr std::array measuredSignals{Signal::Position, Signal::Velocity, Signal::Torque,
                                            Signal::LoadCell};
inline constexpr std::array allSignals{Signal::ReferencePosition,
                                       Signal::ReferenceVelocity,
                                       Signal::ReferenceTorque,
                                       Signal::Enable,
                                       Signal::Stiffness,
                                       Signal::Damping,
                                       Signal::Position,
                                       Signal::Velocity,
                                       Signal::Torque,
                                       Signal::LoadCell};

template <class Value>
struct PerSignal {
  std::array<Value, allSignals.size()> values{};

  constexpr Value& operator[](Signal signal) { return values[static_cast<std::size_t>(signal)]; }
  constexpr const Value& operator[](Signal signal) const { return values[static_cast<std::size_t>(signal)]; }
  bool operator==(const PerSignal&) const = default;
};

/// As a run calls the channel.
constexpr std::string_view nameOf(Signal signal) {
  return PerSignal<std::string_view>{{"reference_position", "reference_velocity", "reference_torque",
                                      "enable", "stiffness", "damping", "position", "velocity", "torque",
                                      loadCellChannel}}[signal];
}

constexpr Unit unitOf(Signal signal) {
  return PerSignal<Unit>{{unit::position, unit::velocity, unit::torque, unit::none, unit::stiffness,
                          unit::damping, unit::position, unit::velocity, unit::torque, unit::torque}}[signal];
}

constexpr bool isGain(Signal signal) {
  return signal == Signal::Stiffness || signal == Signal::Damping;
}

constexpr Signal commandOf(Quantity quantity) {
  return commandSignals.at(static_cast<std::size_t>(quantity));
}

constexpr Signal measurementOf(Quantity quantity, bool atLoadCell = false) {
  return quantity == Quantity::Torque && atLoadCell ? Signal::LoadCell
                                                    : measuredSignals.at(static_cast<std::size_t>(quantity));
}

inline constexpr double noValue = std::numeric_limits<double>::quiet_NaN();

/// A larger value, in SI, is no real machine's, and would wreck a simulation.
inline constexpr double maxSignal = 1e9;

/// In SI, and `noValue` until it is set.
struct JointSignals : PerSignal<double> {
  JointSignals() { values.fill(noValue); }

  [[nodiscard]] bool has(Signal signal) const { return !std::isnan((*this)[signal]); }

  /// A reference that is missing is zero, and the drive is on unless it is switched off.
  [[nodiscard]] Command<double> command() const {
    const auto orZero = [&](Signal signal) { return has(signal) ? (*this)[signal] + 0.0 : 0.0; };
    const auto gain = [&](Signal signal) { return has(signal) ? (*this)[signal] : gainNotSent; };
    return {.position = orZero(Signal::ReferencePosition),
            .velocity = orZero(Signal::ReferenceVelocity),
            .torque = orZero(Signal::ReferenceTorque),
            .enable = (*this)[Signal::Enable] == 0 ? 0.0 : 1.0,
            .stiffness = gain(Signal::Stiffness),
            .damping = gain(Signal::Damping)};
  }

  /// A gain stays until another is sent.
  void setCommand(const Command<double>& command) {
    (*this)[Signal::ReferencePosition] = command.position;
    (*this)[Signal::ReferenceVelocity] = command.velocity;
    (*this)[Signal::ReferenceTorque] = command.torque;
    (*this)[Signal::Enable] = command.enable;
    for (const auto& [signal, gain] :
         {std::pair{Signal::Stiffness, command.stiffness}, {Signal::Damping, command.damping}}) {
      (*this)[signal] = gain >= 0 ? gain : (*this)[signal];
    }
  }

  /// Takes the values that `newer` has.
  void update(const JointSignals& newer) {
    for (const Signal signal : allSignals) {
      if (newer.has(signal)) {
        (*this)[signal] = newer[signal];
      }
    }
  }
};

/// Every driven joint at one time.
struct Frame {
  double time = 0.0;  ///< s
  std::vector<JointSignals> joints;
};

}  // namespace twinbench
