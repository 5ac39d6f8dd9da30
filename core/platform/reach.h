#pragma once

// What bounds the platform's centre at one orientation, as a margin for each limit.

#include <optional>

#include "core/platform/leg_lines.h"
#include "core/platform/platform_pose.h"

namespace twinbench {

/// One limit of one leg, or of one pair of legs.
struct Bound {
  PlatformLimit limit = PlatformLimit::Retracted;
  std::size_t leg = 0;
  std::size_t otherLeg = 0;  ///< Only for a clearance.
  /// For a joint or a plate: the cone about this axis that the leg must stay in.
  Vector3 axis;
  double cosine = 0.0;
  double sine = 1.0;
};

struct Box {
  Vector3 low;
  Vector3 high;
};

class Reach {
 public:
  /// `platform` must outlive this.
  Reach(const Platform& platform, const Rotation& rotation);

  /// The singularity is the last.
  [[nodiscard]] const std::vector<Bound>& bounds() const { return bounds_; }

  /// Negative where the bound forbids the position. But for the singularity's it is in m, and changes by no
  /// more than the position does.
  [[nodiscard]] double margin(std::size_t bound, Vector3 position) const;
  [[nodiscard]] Vector3 gradient(std::size_t bound, Vector3 position) const;
  /// Whether no margin is below −`slack`.
  [[nodiscard]] bool contains(Vector3 position, double slack = 0) const;

  struct Search {
    std::optional<Box> box;  ///< Around every feasible position; nothing if there is certainly none.
    Vector3 best;            ///< The position tried with the smallest sum of squared violations.
  };
  /// Branch and bound: it halves cells and drops those that the margins rule out, so it finds a workspace
  /// however small that is.
  [[nodiscard]] Search search() const;

  [[nodiscard]] LegLines legsAt(Vector3 position) const { return legs_.movedTo(position); }

 private:
  [[nodiscard]] double marginOf(const Bound& bound, const LegLines& legs) const;

  const PlatformDesign& design_;
  LegLines legs_;
  double homeDeterminant_;
  std::vector<Bound> bounds_;
};

}  // namespace twinbench
