#pragma once

// A Stewart platform's inverse dynamics from free-body diagrams, with nothing of MuJoCo's or of the product's
// Jacobians.

#include "core/platform/design.h"

namespace twinbench::test {

/// In N, and positive when the leg pushes.
struct LegForces {
  PerLeg<double> actuators;
  PerLeg<double> loadCells;
};

/// At the middle one of three poses that are `interval` apart.
LegForces newtonEuler(const PlatformDesign& design, const std::array<Placement, 3>& poses, double interval);

}  // namespace twinbench::test
