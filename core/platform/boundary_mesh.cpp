#include "core/platform/boundary_mesh.h"

#include <algorithm>
#include <map>

namespace twinbench {
namespace {

using Pair = std::pair<std::size_t, std::size_t>;

/// A cell's six tetrahedra, each right-handed. A corner's bits are its steps along x, y and z.
constexpr std::array<std::array<std::size_t, 4>, 6> tetrahedra{
    {{0, 1, 3, 7}, {0, 3, 2, 7}, {0, 2, 6, 7}, {0, 6, 4, 7}, {0, 4, 5, 7}, {0, 5, 1, 7}}};

/// The orders of a tetrahedron's corners that keep its handedness.
constexpr std::array<std::array<std::size_t, 4>, 12> evenOrders{{{0, 1, 2, 3},
                                                                 {0, 2, 3, 1},
                                                                 {0, 3, 1, 2},
                                                                 {1, 0, 3, 2},
                                                                 {1, 2, 0, 3},
                                                                 {1, 3, 2, 0},
                                                                 {2, 0, 1, 3},
                                                                 {2, 1, 3, 0},
                                                                 {2, 3, 0, 1},
                                                                 {3, 0, 2, 1},
                                                                 {3, 1, 0, 2},
                                                                 {3, 2, 1, 0}}};

// Heuristics. Lengths are in diagonals of a cell.
constexpr int boundaryBisections = 16;
constexpr int creaseIterations = 4;
constexpr double coincidentMargin = 1e-9;
constexpr double maxCreaseShift = 3;
constexpr double creaseTolerance = 1e-6;

class Mesher {
 public:
  Mesher(const Reach& reach, const Box& box, std::size_t cells)
      : reach_(reach),
        low_(box.low),
        cell_((box.high - box.low) / static_cast<double>(cells)),
        side_(cells + 1),
        feasible_(side_ * side_ * side_) {}

  BoundaryMesh run() {
    std::vector<std::size_t> cells;
    for (std::size_t node = 0; node < feasible_.size(); ++node) {
      const auto [minIndex, maxIndex] =
          std::minmax({node % side_, node / side_ % side_, node / side_ / side_});
      if (maxIndex + 1 < side_) {
        cells.push_back(node);
        // The outermost nodes count as outside, which closes the surface whatever the box is.
        feasible_[node] = minIndex > 0 && reach_.contains(positionOf(node));
      }
      if (feasible_[node]) {
        mesh_.inside.push_back(positionOf(node));
      }
    }
    for (const std::size_t origin : cells) {
      for (std::array<std::size_t, 4> nodes : tetrahedra) {
        for (std::size_t& node : nodes) {
          node = origin + node % 2 + side_ * (node / 2 % 2 + side_ * (node / 4));
        }
        march(nodes);
      }
    }
    return std::move(mesh_);
  }

 private:
  [[nodiscard]] Vector3 positionOf(std::size_t node) const {
    const std::array steps{node % side_, node / side_ % side_, node / side_ / side_};
    Vector3 position = low_;
    for (int axis = 0; axis < 3; ++axis) {
      position[axis] += cell_[axis] * static_cast<double>(steps[axis]);
    }
    return position;
  }

  std::size_t addPoint(Vector3 point, std::size_t bound) {
    mesh_.points.push_back(point);
    boundAt_.push_back(bound);
    return boundAt_.size() - 1;
  }

  /// Where the way from a feasible node to an infeasible one first meets a bound.
  std::size_t crossing(std::size_t inner, std::size_t outer) {
    const auto [known, isNew] = crossings_.try_emplace({inner, outer});
    if (!isNew) {
      return known->second;
    }
    const Vector3 from = positionOf(inner);
    Vector3 to = positionOf(outer);
    std::size_t met = 0;
    for (std::size_t bound = 0; bound < reach_.bounds().size(); ++bound) {
      // Of two bounds that coincide, as a level platform's joint limits can, the first is kept.
      if (reach_.margin(bound, to) < -coincidentMargin * cell_.norm()) {
        to = lastFeasible(bound, from, to);
        met = bound;
      }
    }
    return known->second = addPoint(to, met);
  }

  [[nodiscard]] Vector3 lastFeasible(std::size_t bound, Vector3 inner, Vector3 outer) const {
    for (int halving = 0; halving < boundaryBisections; ++halving) {
      const Vector3 middle = between(inner, outer, 0.5);
      if (reach_.margin(bound, middle) >= 0) {
        inner = middle;
      } else {
        outer = middle;
      }
    }
    return inner;
  }

  void march(const std::array<std::size_t, 4>& nodes) {
    const auto count = std::count_if(nodes.begin(), nodes.end(), [&](std::size_t n) { return feasible_[n]; });
    if (count == 0 || count == 4) {
      return;
    }
    const auto order = *std::find_if(evenOrders.begin(), evenOrders.end(), [&](const auto& each) {
      return std::all_of(each.begin(), each.begin() + count,
                         [&](std::size_t n) { return feasible_[nodes[n]]; });
    });
    const auto at = [&](std::size_t inner, std::size_t outer) {
      return crossing(nodes[order[inner]], nodes[order[outer]]);
    };
    if (count == 1) {
      addTriangle({at(0, 1), at(0, 2), at(0, 3)});
    } else if (count == 2) {
      addTriangle({at(0, 2), at(0, 3), at(1, 3)});
      addTriangle({at(0, 2), at(1, 3), at(1, 2)});
    } else {
      addTriangle({at(0, 3), at(1, 3), at(2, 3)});
    }
  }

  /// The point near `start` at which two or three bounds meet, by Newton's method. If there is none that is
  /// feasible, it is `start`.
  [[nodiscard]] Vector3 intersectionOf(const std::vector<std::size_t>& bounds, Vector3 start) const {
    Vector3 point = start;
    for (int step = 0; step < creaseIterations; ++step) {
      std::array<Vector3, 3> gradients;
      Vector3 margins;
      for (std::size_t row = 0; row < bounds.size(); ++row) {
        gradients[row] = reach_.gradient(bounds[row], point);
        margins[static_cast<int>(row)] = reach_.margin(bounds[row], point);
      }
      if (bounds.size() == 2) {
        gradients[2] = gradients[0].cross(gradients[1]);  // No step along the crease.
      }
      // Solves gradients·Δ = margins by Cramer's rule.
      point = point -
              (margins.x * gradients[1].cross(gradients[2]) + margins.y * gradients[2].cross(gradients[0]) +
               margins.z * gradients[0].cross(gradients[1])) /
                  gradients[0].dot(gradients[1].cross(gradients[2]));
    }
    const double size = cell_.norm();
    return distance(start, point) < maxCreaseShift * size && reach_.contains(point, creaseTolerance * size)
               ? point
               : start;
  }

  std::size_t creaseBetween(std::size_t first, std::size_t second) {
    const auto [known, isNew] = creasePoints_.try_emplace(std::minmax(first, second));
    if (isNew) {
      const Vector3 middle = between(mesh_.points[first], mesh_.points[second], 0.5);
      known->second = addPoint(intersectionOf({boundAt_[first], boundAt_[second]}, middle), boundAt_[first]);
    }
    return known->second;
  }

  void addTriangle(std::array<std::size_t, 3> corners) {
    for (int turn = 0; turn < 2 && boundAt_[corners[0]] != boundAt_[corners[1]]; ++turn) {
      std::rotate(corners.begin(), corners.begin() + 1, corners.end());
    }
    const auto [a, b, c] = corners;
    if (boundAt_[a] != boundAt_[b]) {
      cutInThree(corners);
    } else if (boundAt_[a] != boundAt_[c]) {
      const std::size_t onBc = creaseBetween(b, c);
      const std::size_t onCa = creaseBetween(c, a);
      mesh_.faces.insert(
          mesh_.faces.end(),
          {{{a, b, onBc}, boundAt_[a]}, {{a, onBc, onCa}, boundAt_[a]}, {{c, onCa, onBc}, boundAt_[c]}});
      mesh_.creases.push_back({onBc, onCa});
    } else {
      mesh_.faces.push_back({corners, boundAt_[a]});
    }
  }

  void cutInThree(const std::array<std::size_t, 3>& corners) {
    const auto [a, b, c] = corners;
    const std::array onEdges{creaseBetween(a, b), creaseBetween(b, c), creaseBetween(c, a)};
    const Vector3 middle =
        (mesh_.points[onEdges[0]] + mesh_.points[onEdges[1]] + mesh_.points[onEdges[2]]) / 3;
    const std::size_t apex =
        addPoint(intersectionOf({boundAt_[a], boundAt_[b], boundAt_[c]}, middle), boundAt_[a]);
    for (std::size_t index = 0; index < 3; ++index) {
      const std::size_t corner = corners[index];
      mesh_.faces.push_back({{corner, onEdges[index], apex}, boundAt_[corner]});
      mesh_.faces.push_back({{corner, apex, onEdges[(index + 2) % 3]}, boundAt_[corner]});
      mesh_.creases.push_back({onEdges[index], apex});
    }
  }

  const Reach& reach_;
  Vector3 low_;
  Vector3 cell_;
  std::size_t side_;  ///< Nodes along each axis.
  std::vector<bool> feasible_;
  std::map<Pair, std::size_t> crossings_;     ///< Points, by their two nodes.
  std::map<Pair, std::size_t> creasePoints_;  ///< Points, by the two that they lie between.
  std::vector<std::size_t> boundAt_;          ///< For each point.
  BoundaryMesh mesh_;
};

}  // namespace

BoundaryMesh meshBoundary(const Reach& reach, const Box& box, std::size_t cells) {
  return Mesher(reach, box, cells).run();
}

}  // namespace twinbench
