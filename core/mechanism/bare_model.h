#pragma once

#include "core/mechanism/mechanism.h"

namespace twinbench {

/// The mechanism with a small sphere in place of each mesh, and the same inertias. With contacts off it moves
/// alike, and each copy of it takes kilobytes in place of megabytes. It is `mechanism` itself if something
/// else needs the meshes, or if its shapes feel a fluid.
std::shared_ptr<const Mechanism> withoutMeshes(const std::shared_ptr<const Mechanism>& mechanism);

}  // namespace twinbench
