#pragma once

#include <cstddef>

namespace twinbench {

/// A row for each of some signals, and a column, or slot, for each joint of each of an engine's rigs. The
/// lanes of a pack are neighbouring slots, so it is read or written at once. The slots lie in blocks of the
/// widest pack, in which each row has a fixed place.
template <std::size_t Rows>
struct SlotTable {
  static constexpr std::size_t block = 8;

  double* values = nullptr;

  /// The numbers in a table of so many slots.
  static constexpr std::size_t sizeFor(std::size_t count) {
    return (count + block - 1) / block * block * Rows;
  }

  /// It is inlined everywhere, since each instruction set's code calls it.
  [[nodiscard, gnu::always_inline]] double& at(std::size_t row, std::size_t slot) const {
    return values[slot / block * block * Rows + slot % block + row * block];
  }

  /// `T` is a double or a pack.
  template <class T>
  [[nodiscard, gnu::always_inline]] T get(std::size_t row, std::size_t slot) const {
    return *reinterpret_cast<const T*>(&at(row, slot));
  }

  template <class T>
  [[gnu::always_inline]] void put(std::size_t row, std::size_t slot, const T& value) const {
    *reinterpret_cast<T*>(&at(row, slot)) = value;
  }
};

}  // namespace twinbench
