#pragma once

#include <cstring>
#include <type_traits>
#include <xsimd/xsimd.hpp>

// For the files that are compiled once for each instruction set. All code in them must be a template of the
// pack's type, or else the linker may hand one set's copy of a function to a processor that has only the
// other.

namespace twinbench {

/// `Wide` is a flat struct of packs, and `Narrow` the same struct of doubles.
template <class Wide, class Narrow>
void putLane(Wide& wide, std::size_t lane, const Narrow& narrow) {
  static_assert(std::is_trivially_copyable_v<Wide> && sizeof(Wide) % sizeof(Narrow) == 0);
  for (std::size_t at = 0; at < sizeof(Narrow); at += sizeof(double)) {
    std::memcpy(reinterpret_cast<char*>(&wide) + at * (sizeof(Wide) / sizeof(Narrow)) + lane * sizeof(double),
                reinterpret_cast<const char*>(&narrow) + at, sizeof(double));
  }
}

template <class Wide, class Narrow>
void getLane(const Wide& wide, std::size_t lane, Narrow& narrow) {
  for (std::size_t at = 0; at < sizeof(Narrow); at += sizeof(double)) {
    std::memcpy(
        reinterpret_cast<char*>(&narrow) + at,
        reinterpret_cast<const char*>(&wide) + at * (sizeof(Wide) / sizeof(Narrow)) + lane * sizeof(double),
        sizeof(double));
  }
}

template <class Pack>
double laneOf(const Pack& pack, std::size_t lane) {
  double value = 0;
  getLane(pack, lane, value);
  return value;
}

}  // namespace twinbench
