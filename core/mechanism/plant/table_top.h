#pragma once

#include <cmath>

#include "core/mechanism/plant/triple.h"

namespace twinbench {

/// A level table on which a link's one point can press. It gives as a spring, and its friction fades in over
/// the sliding speed v₀:
///
///     N = k·depth,        f = −μ·N·v/√(v² + v₀²)
template <class T>
struct TableTop {
  static constexpr double slidingSpeed = 0.02;  // v₀, in m/s; assumed.

  Triple<T> point;  ///< In the link's frame.
  T height;         ///< −∞ if there is no table.
  T stiffness;      ///< k
  T friction;       ///< μ

  /// On the point, in the world's axes. `depth` is not negative.
  [[nodiscard]] Triple<T> forceAt(T depth, const Triple<T>& velocity) const {
    using std::sqrt;
    const T normal = stiffness * depth;
    const T drag = friction * normal /
                   sqrt(velocity.x * velocity.x + velocity.y * velocity.y + T(slidingSpeed * slidingSpeed));
    return {-drag * velocity.x, -drag * velocity.y, normal};
  }
};

}  // namespace twinbench
