#pragma once

// A Stewart platform as its designer states it. docs/tasks/stewart.md gives the conventions.

#include <array>
#include <span>
#include <variant>

#include "core/base/error.h"
#include "core/base/geometry.h"
#include "core/base/parameter.h"

namespace twinbench {

inline constexpr std::size_t legCount = 6;
inline constexpr double platformGravity = 9.81;  // m/s², along −z of the base.

template <class Value>
using PerLeg = std::array<Value, legCount>;

/// Each leg is three uniform rods: a cylinder from the base joint, a piston that slides in it and ends at the
/// load cell, and a rod end from there to the platform's joint. Cylinder and piston are `barrelLength` long.
struct PlatformDesign {
  double baseRadius = 0.0;
  double platformRadius = 0.0;
  double baseOffset = 0.0;      ///< β
  double platformOffset = 0.0;  ///< α
  double legLength = 0.0;       ///< Retracted, from joint to joint.
  double stroke = 0.0;
  double baseAngleLimit = unlimited;
  double platformAngleLimit = unlimited;
  bool alignedJoints = false;
  double legRadius = 0.0;
  double loadCellDistance = 0.0;  ///< From the platform's joint.
  double cylinderMass = 0.0;
  double pistonMass = 0.0;
  double rodEndMass = 0.0;
  double platformMass = 0.0;  ///< A thin uniform disc of `platformRadius`.
  double payloadMass = 0.0;
  Vector3 payloadCentre;   ///< In the platform's frame.
  Vector3 payloadInertia;  ///< About its centre, on the platform's axes.

  [[nodiscard]] double barrelLength() const { return legLength - loadCellDistance; }

  bool operator==(const PlatformDesign&) const = default;
};

/// One key of a design's file, and one row of the designer.
struct DesignField {
  std::variant<double PlatformDesign::*, bool PlatformDesign::*, Vector3 PlatformDesign::*> member;
  std::string_view group;  ///< A heading for people.
  FieldInfo info;
};

std::span<const DesignField> designFields();

/// A design to start from. Every value is assumed.
PlatformDesign typicalDesign();

/// Where the joints are, and where they point. Legs are counted from 0 here, and from 1 for people.
struct PlatformGeometry {
  PerLeg<Vector3> baseJoints;      ///< In the base's frame.
  PerLeg<Vector3> platformJoints;  ///< In the platform's frame.
  /// Unit vectors from which the joints' angles are measured, each in its own plate's frame. Both point from
  /// the base towards the platform.
  PerLeg<Vector3> baseAxes;
  PerLeg<Vector3> platformAxes;
  double lowestHeight = 0.0;  ///< Level, with every leg retracted.
  double middleHeight = 0.0;  ///< Level, at half the stroke.
};

/// Throws InputError, which names the key, if a value is out of range or no such platform can stand.
PlatformGeometry geometryOf(const PlatformDesign& design);

/// "leg1" to "leg6": the slide joints of the model, whose positions are the extensions.
std::string legName(std::size_t leg);

}  // namespace twinbench
