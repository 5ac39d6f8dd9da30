#pragma once

#include <vector>

#include "core/base/geometry.h"

namespace twinbench {

/// A point that a tracker saw, and the tool frame in which it rode at the time.
struct Sighting {
  Vector3 measured;
  Placement commanded;
};

/// base·measured = commanded·reflector, as nearly as can be.
struct RigidFit {
  Placement base;         ///< The tracker's frame, in the robot's.
  Vector3 reflector;      ///< In the tool frame.
  int reflectorAxes = 0;  ///< How many of its three components the sightings tell from a shift of the base.
  double residual = 0.0;  ///< RMS, in m.
};

/// Least squares. What cannot be told of the reflector is left at zero, and all of it unless `withReflector`.
RigidFit fitRigidly(const std::vector<Sighting>& sightings, bool withReflector);

/// The rotation nearest to all of these. There must be one.
Rotation meanOf(const std::vector<Rotation>& rotations);

}  // namespace twinbench
