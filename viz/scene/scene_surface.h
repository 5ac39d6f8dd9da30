#pragma once

#include <QColor>
#include <array>
#include <cstdint>
#include <vector>

#include "viz/scene/scene_content.h"

namespace twinbench {

/// A closed, translucent surface in the world, with lines on it. It shows faintly through what hides it.
class SceneSurface {
 public:
  struct Vertex {
    std::array<float, 3> position;
    std::array<std::uint8_t, 3> colour;
  };

  /// The corners go anticlockwise from outside.
  void addFace(const std::array<Vector3, 3>& corners, Vector3 normal, const QColor& colour);
  void addLine(const std::array<Vector3, 2>& ends);

  /// Over what MuJoCo has just rendered, with the camera and the depths that it has left in OpenGL.
  void draw() const;

 private:
  std::vector<Vertex> faces_;
  std::vector<Vertex> lines_;
};

/// Draws the hidden parts of a path faintly over MuJoCo's picture.
void drawHiddenParts(const ScenePath& path);

}  // namespace twinbench
