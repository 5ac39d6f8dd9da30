#pragma once

// For the files that are compiled once for each instruction set. All code in them must be a template of the
// pack's type, or else the linker may hand one set's copy of a function to a processor that has only another.

#include <xsimd/xsimd.hpp>

#include "core/engine/drive_lanes.h"
#include "core/engine/limbs/limb_lanes.h"

namespace twinbench {

template <class Pack, class Kinds>
struct KernelTable;

template <class Pack, class... Kinds>
struct KernelTable<Pack, std::variant<Kinds...>> {
  static constexpr std::array entries{KernelCode{DriveLanes<KernelOf<Kinds, Pack>, Pack>::tick,
                                                 DriveLanes<KernelOf<Kinds, Pack>, Pack>::report}...};
};

template <class Architecture>
constexpr VectorCode vectorCodeFor() {
  using Pack = xsimd::batch<double, Architecture>;
  return {Architecture::name(), Pack::size, KernelTable<Pack, ActuatorParameters>::entries, limbCodeOf<Pack>};
}

/// Only on x86-64. They are data, so that nothing of their files runs until the processor has been checked.
extern const VectorCode avx2Code;
extern const VectorCode avx512Code;

}  // namespace twinbench
