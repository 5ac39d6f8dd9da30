#pragma once

#include "core/platform/reach.h"

namespace twinbench {

/// The closed boundary of a `Reach`. Marching tetrahedra find it, and each triangle that spans several bounds
/// is then cut along the creases between them, so that edges stay sharp on a coarse grid.
struct BoundaryMesh {
  struct Face {
    std::array<std::size_t, 3> corners{};  ///< Indices of `points`, anticlockwise from outside.
    std::size_t bound = 0;
  };

  std::vector<Vector3> points;
  std::vector<Face> faces;
  std::vector<std::array<std::size_t, 2>> creases;
  std::vector<Vector3> inside;  ///< The grid's feasible nodes.
};

/// `box` must hold every feasible position.
BoundaryMesh meshBoundary(const Reach& reach, const Box& box, std::size_t cells);

}  // namespace twinbench
