#pragma once

#include "core/mechanism/body_parameters.h"
#include "core/robot/urdf.h"

namespace twinbench {

struct LinkInertia {
  double mass = 0.0;
  PrincipalInertia principal;  ///< Its axes are in the link's frame.
};

/// The link's inertia, or the nearest that a solid can have, with a warning. A link that `needsMass` gets a
/// small one if it has none.
LinkInertia physicalInertiaOf(const UrdfLink& link, bool needsMass, Warnings& warnings);

}  // namespace twinbench
