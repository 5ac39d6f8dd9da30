#pragma once

#include <vector>

#include "core/base/geometry.h"

namespace twinbench {

/// A point that a tracker measured, and the tool's commanded frame at the time.
struct Correspondence {
  Vector3 measured;
  Placement commanded;
};

/// base·measured = commanded·reflector, as nearly as can be.
struct RigidFit {
  Placement base;         ///< The tracker's frame, in the robot's.
  Vector3 reflector;      ///< In the tool frame.
  int reflectorAxes = 0;  ///< How many of its three components the points tell from a shift of the base.
  double residual = 0.0;  ///< RMS, in m.
};

/// Least squares. What cannot be told of the reflector is left at zero, and all of it unless `withReflector`.
RigidFit fitRigidly(const std::vector<Correspondence>& pairs, bool withReflector);

/// The mean rotation: the dominant eigenvector of Σ q·qᵀ over the quaternions. There must be one.
Rotation meanOf(const std::vector<Rotation>& rotations);

}  // namespace twinbench
