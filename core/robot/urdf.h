#pragma once

// A robot as its URDF file states it, in SI.

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/base/error.h"
#include "core/base/geometry.h"

namespace twinbench {

/// Red, green, blue and opacity, from 0 to 1.
using Colour = std::array<float, 4>;

struct UrdfShape {
  enum class Kind { Box, Cylinder, Capsule, Sphere, Mesh };

  Kind kind = Kind::Box;
  Placement origin;
  Vector3 size;  ///< A box's edges, a mesh's scale, or the radius and the length.
  std::string mesh;
  std::optional<Colour> colour;
};

struct UrdfLink {
  std::string name;
  double mass = 0.0;
  Placement centre;
  std::array<double, 6> inertia{};  ///< xx, yy, zz, xy, xz and yz, in `centre`.
  std::vector<UrdfShape> visuals;
  std::vector<UrdfShape> collisions;
};

struct UrdfJoint {
  enum class Kind { Revolute, Continuous, Prismatic, Fixed, Floating, Planar };

  std::string name;
  Kind kind = Kind::Fixed;
  std::string parent;
  std::string child;
  Placement origin;
  Vector3 axis{1, 0, 0};
  std::optional<std::array<double, 2>> range;
  std::array<double, 2> ratings{};  ///< Its limit's effort and velocity; 0 for none.
  double damping = 0.0;
  double friction = 0.0;
  std::string mimics;  ///< Its position is multiplier·(that joint's) + offset.
  double multiplier = 1.0;
  double offset = 0.0;
  std::size_t line = 0;

  [[nodiscard]] bool isHingeOrSlide() const { return kind <= Kind::Prismatic; }
};

struct UrdfRobot {
  std::vector<UrdfLink> links;    ///< The root first.
  std::vector<UrdfJoint> joints;  ///< joints[i] carries links[i + 1], and comes after its parent's joint.
  std::string meshFolder;         ///< From MuJoCo's extension to the format.
};

inline constexpr std::size_t maxLinks = 1000;
inline constexpr double minLinkMass = 1e-12;  // kg. A lighter link counts as massless.

/// The name of an XML document's root, such as "robot", even if the rest is broken.
std::string rootElementOf(std::string_view text);

/// Whether an XML document has xacro's macros.
bool holdsMacros(std::string_view text);

/// `text` is UTF-8, and `file` its name in messages. What is repaired or ignored goes into `warnings`.
/// Throws InputError.
UrdfRobot readUrdf(std::string_view text, const std::string& file, Warnings& warnings);

/// Puts links and joints in the order that UrdfRobot promises. Throws InputError if they are not one tree, or
/// if a joint mimics one that it cannot.
void arrangeAsTree(UrdfRobot& robot);

}  // namespace twinbench
