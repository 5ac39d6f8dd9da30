#include "core/platform/workspace.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "core/platform/boundary_mesh.h"

namespace twinbench {
namespace {

/// From the pose that comes nearest to being feasible: one violation of each kind.
std::string whyEmpty(const PlatformPose& best) {
  std::string text = fmt::format("There is no workspace at {}.", formatAngles(best.placement.rotation));
  if (best.feasible()) {
    return text + (best.pastSingularity ? " Every position that the legs reach lies past a singularity."
                                        : fmt::format(" What is feasible around {} is too thin to measure.",
                                                      formatPoint(best.placement.position)));
  }
  text += fmt::format(" The nearest miss is at {}:", formatPoint(best.placement.position));
  std::set<PlatformLimit> named;
  for (const Violation& violation : best.violations) {
    if (named.insert(violation.limit).second) {
      text.append(" ").append(violation.message);
    }
  }
  return text;
}

void addSurface(const Reach& reach, const BoundaryMesh& mesh, PlatformWorkspace& workspace) {
  const Vector3 origin = mesh.points.front();
  workspace.surface.reserve(mesh.faces.size());
  for (const BoundaryMesh::Face& face : mesh.faces) {
    const Vector3 a = mesh.points[face.corners[0]];
    const Vector3 b = mesh.points[face.corners[1]];
    const Vector3 c = mesh.points[face.corners[2]];
    const Bound& bound = reach.bounds()[face.bound];
    const Vector3 normal = -1 * reach.gradient(face.bound, (a + b + c) / 3).normalized();
    const Vector3 area = (b - a).cross(c - a) / 2;
    workspace.surface.push_back({{a, b, c}, normal, bound.limit, bound.leg});
    workspace.volume += area.dot(a - origin) / 3;  // The divergence theorem.
    // With its sign, since a triangle beside a crease may fold back over its neighbour.
    workspace.areaFractions[static_cast<std::size_t>(bound.limit)] += area.dot(normal);
  }
  std::replace_if(
      workspace.areaFractions.begin(), workspace.areaFractions.end(), [](double area) { return area < 0; },
      0.0);
  const double whole = std::accumulate(workspace.areaFractions.begin(), workspace.areaFractions.end(), 0.0);
  for (double& fraction : workspace.areaFractions) {
    fraction /= whole;
  }
  workspace.creases.reserve(mesh.creases.size());
  for (const auto& [from, to] : mesh.creases) {
    workspace.creases.push_back({mesh.points[from], mesh.points[to]});
  }
}

void addToExtremes(Vector3 position, const Reach& reach, double legRadius, PlatformWorkspace& workspace) {
  for (int axis = 0; axis < 3; ++axis) {
    workspace.low[axis] = std::min(workspace.low[axis], position[axis]);
    workspace.high[axis] = std::max(workspace.high[axis], position[axis]);
  }
  const LegLines legs = reach.legsAt(position);
  workspace.worstConditioning = std::min(workspace.worstConditioning, legs.conditioning());
  for (std::size_t first = 0; first < legCount; ++first) {
    for (std::size_t second = first + 1; second < legCount; ++second) {
      // A point of the surface may lie a little outside, where legs overlap.
      const double gap = std::max(legs.distanceBetween(first, second) - 2 * legRadius, 0.0);
      workspace.worstClearance = std::min(workspace.worstClearance, gap);
    }
  }
}

}  // namespace

PlatformWorkspace workspaceOf(const Platform& platform, const Rotation& rotation, std::size_t cells) {
  PlatformWorkspace workspace{rotation};
  const Reach reach(platform, rotation);
  const Reach::Search search = reach.search();
  const BoundaryMesh mesh = search.box ? meshBoundary(reach, *search.box, cells) : BoundaryMesh();
  if (mesh.faces.empty()) {
    workspace.whyEmpty = whyEmpty(platform.at({search.best, rotation}));
    return workspace;
  }
  addSurface(reach, mesh, workspace);
  workspace.low = workspace.high = mesh.inside.front();
  workspace.worstConditioning = workspace.worstClearance = unlimited;
  for (const std::vector<Vector3>* positions : {&mesh.points, &mesh.inside}) {
    for (const Vector3& position : *positions) {
      addToExtremes(position, reach, platform.design().legRadius, workspace);
    }
  }
  return workspace;
}

}  // namespace twinbench
