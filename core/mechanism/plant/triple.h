#pragma once

namespace twinbench {

/// A vector of doubles, or of packs of lanes.
template <class T>
struct Triple {
  T x;
  T y;
  T z;
};

}  // namespace twinbench
