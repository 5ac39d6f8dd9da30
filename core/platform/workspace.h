#pragma once

#include "core/platform/platform_pose.h"

namespace twinbench {

struct WorkspaceTriangle {
  std::array<Vector3, 3> corners;  ///< Anticlockwise from outside.
  Vector3 normal;                  ///< The true boundary's outward normal here.
  PlatformLimit limit = PlatformLimit::Retracted;
  std::size_t leg = 0;  ///< As in a `Violation`.
};

/// Where the platform's centre can be at one orientation: the feasible poses that are not past a singularity.
struct PlatformWorkspace {
  Rotation rotation;
  std::vector<WorkspaceTriangle> surface;       ///< Closed. It may have several parts.
  std::vector<std::array<Vector3, 2>> creases;  ///< Where one limit, or one leg, takes over from another.
  double volume = 0.0;                          ///< In m³.
  std::array<double, platformLimitNames.size()> areaFractions{};  ///< Each limit's part of the area.
  Vector3 low;                                                    ///< The minimum x, y and z.
  Vector3 high;
  double worstConditioning = 0.0;  ///< The minimum over the surface's corners and the grid's nodes.
  double worstClearance = 0.0;     ///< The minimum over the surface's corners and the grid's nodes, in m.
  std::string whyEmpty;            ///< Sentences, if there is no surface.

  [[nodiscard]] bool empty() const { return surface.empty(); }
};

/// `cells` along each axis of a grid that is fitted around the workspace. What is thinner than a cell may be
/// missed.
PlatformWorkspace workspaceOf(const Platform& platform, const Rotation& rotation, std::size_t cells = 32);

}  // namespace twinbench
