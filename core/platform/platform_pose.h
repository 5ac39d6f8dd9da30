#pragma once

// A Stewart platform's kinematics and statics, in closed form. A pose is the platform's frame in the base's.

#include <optional>
#include <vector>

#include "core/platform/design.h"

namespace twinbench {

/// What can forbid a pose. `Plate` is a leg that would pass through the base or the platform.
enum class PlatformLimit { Retracted, Extended, BaseAngle, PlatformAngle, Clearance, Singularity, Plate };

/// For people.
inline constexpr std::array<std::string_view, 7> platformLimitNames{
    "Leg retracted", "Leg extended", "Base joint angle", "Platform joint angle",
    "Legs touch",    "Singularity",  "Leg meets a plate"};

// Heuristic limits of `PlatformPose::conditioning`.
inline constexpr double singularConditioning = 1e-6;  ///< Below it, a pose is singular.
inline constexpr double poorConditioning = 0.02;      ///< Below it, a pose is near a singularity.

struct Violation {
  PlatformLimit limit = PlatformLimit::Retracted;
  std::size_t leg = 0;  ///< The first, if it concerns two; 0 for a singularity.
  std::string message;  ///< A sentence with the leg, the value and the limit.
  std::optional<std::size_t> otherLeg;
};

struct PlatformPose {
  Placement placement;
  PerLeg<double> lengths{};
  PerLeg<double> baseAngles{};
  PerLeg<double> platformAngles{};
  /// What each actuator gives to hold the pose, with the legs' own weight, in N. Positive when it pushes, and
  /// NaN in a singular pose.
  PerLeg<double> staticForces{};
  /// From 0 in a singular pose to 1: the smallest singular value over the largest, of the legs' Jacobian with
  /// its turns scaled by the platform's radius.
  double conditioning = 0.0;
  double clearance = 0.0;  ///< The minimum gap between two legs' surfaces, in m; negative if they overlap.
  std::array<std::size_t, 2> closestLegs{};
  std::vector<Violation> violations;
  /// The Jacobian's determinant has another sign than at home, so every way here leads through a singularity.
  bool pastSingularity = false;
  Warnings warnings;  ///< About a singularity that is near, or on the way from home.

  [[nodiscard]] bool feasible() const { return violations.empty(); }
};

class Platform {
 public:
  /// Throws InputError.
  explicit Platform(const PlatformDesign& design);

  [[nodiscard]] const PlatformDesign& design() const { return design_; }
  [[nodiscard]] const PlatformGeometry& geometry() const { return geometry_; }
  /// Level, at half the stroke.
  [[nodiscard]] Placement home() const { return {{0, 0, geometry_.middleHeight}}; }

  /// Inverse kinematics, and all that follows from it.
  [[nodiscard]] PlatformPose at(const Placement& placement) const;

  /// Forward kinematics: the pose that is reached from `home` as the legs go to these lengths. Throws
  /// InputError if there is none, or a singularity is in the way.
  [[nodiscard]] Placement placementFor(const PerLeg<double>& lengths) const;

 private:
  PlatformDesign design_;
  PlatformGeometry geometry_;
  double homeDeterminant_;
};

}  // namespace twinbench
