#pragma once

#include <array>
#include <string_view>

#include "core/base/units.h"

namespace twinbench {

/// The three things that are commanded, measured and scored at a joint.
enum class Quantity { Position, Velocity, Torque };

inline constexpr std::array quantities{Quantity::Position, Quantity::Velocity, Quantity::Torque};

/// One value for each quantity.
template <class Value>
struct PerQuantity {
  std::array<Value, quantities.size()> values{};

  constexpr Value& operator[](Quantity quantity) { return values[static_cast<std::size_t>(quantity)]; }
  constexpr const Value& operator[](Quantity quantity) const {
    return values[static_cast<std::size_t>(quantity)];
  }
};

constexpr std::string_view nameOf(Quantity quantity) {
  return PerQuantity<std::string_view>{{"position", "velocity", "torque"}}[quantity];
}

constexpr Unit unitOf(Quantity quantity) {
  return PerQuantity<Unit>{{unit::position, unit::velocity, unit::torque}}[quantity];
}

}  // namespace twinbench
