#include "viz/scene/scene_surface.h"

#include <GL/gl.h>

namespace twinbench {
namespace {

using Vertex = SceneSurface::Vertex;

constexpr QColor lineColour(0x20, 0x24, 0x2A);

Vertex vertexAt(Vector3 point, const QColor& colour, double shade = 1) {
  const auto byte = [&](int value) { return static_cast<std::uint8_t>(shade * value); };
  return {{static_cast<float>(point.x), static_cast<float>(point.y), static_cast<float>(point.z)},
          {byte(colour.red()), byte(colour.green()), byte(colour.blue())}};
}

/// While it lives, OpenGL blends unlit colours from arrays.
struct PlainDrawing {
  PlainDrawing() {
    glPushAttrib(GL_ENABLE_BIT | GL_DEPTH_BUFFER_BIT | GL_COLOR_BUFFER_BIT | GL_POLYGON_BIT | GL_LINE_BIT);
    glPushClientAttrib(GL_CLIENT_VERTEX_ARRAY_BIT);
    for (const GLenum feature : {GL_LIGHTING, GL_TEXTURE_2D, GL_FOG}) {
      glDisable(feature);
    }
    for (const GLenum feature : {GL_DEPTH_TEST, GL_BLEND, GL_CULL_FACE}) {
      glEnable(feature);
    }
    glEnableClientState(GL_VERTEX_ARRAY);
    glEnableClientState(GL_COLOR_ARRAY);
    glBlendFunc(GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA);
    glDepthMask(GL_FALSE);
    glLineWidth(1);
  }
  ~PlainDrawing() {
    glPopClientAttrib();
    glPopAttrib();
  }
  PlainDrawing(const PlainDrawing&) = delete;
  PlainDrawing& operator=(const PlainDrawing&) = delete;
};

/// `depthTest` picks what is drawn. MuJoCo's depths fall with the distance.
void drawPass(const std::vector<Vertex>& vertices, GLenum shape, GLenum depthTest, float opacity) {
  if (vertices.empty()) {
    return;
  }
  glDepthFunc(depthTest);
  glBlendColor(0, 0, 0, opacity);
  glVertexPointer(3, GL_FLOAT, sizeof(Vertex), vertices.front().position.data());
  glColorPointer(3, GL_UNSIGNED_BYTE, sizeof(Vertex), vertices.front().colour.data());
  glDrawArrays(shape, 0, static_cast<GLsizei>(vertices.size()));
}

}  // namespace

void SceneSurface::addFace(const std::array<Vector3, 3>& corners, Vector3 normal, const QColor& colour) {
  // Lit gently from one side, so that its form shows and its colours still match a legend's.
  const double shade = 0.86 + 0.14 * normal.dot(Vector3{1, -2, 2} / 3);
  for (const Vector3 corner : corners) {
    faces_.push_back(vertexAt(corner, colour, shade));
  }
}

void SceneSurface::addLine(const std::array<Vector3, 2>& ends) {
  for (const Vector3 end : ends) {
    lines_.push_back(vertexAt(end, lineColour));
  }
}

void SceneSurface::draw() const {
  const PlainDrawing drawing;
  // The far side's lines end up behind the near side's faces. Its faces are left out, since they would mix
  // their colours into those.
  drawPass(lines_, GL_LINES, GL_ALWAYS, 0.45F);
  drawPass(faces_, GL_TRIANGLES, GL_LESS, 0.4F);
  glDepthMask(GL_TRUE);
  glEnable(GL_POLYGON_OFFSET_FILL);
  glPolygonOffset(-1.5F, -4);
  drawPass(faces_, GL_TRIANGLES, GL_GEQUAL, 0.6F);
  drawPass(lines_, GL_LINES, GL_GEQUAL, 0.8F);
}

void drawHiddenParts(const ScenePath& path) {
  std::vector<Vertex> ends;
  ends.reserve(2 * path.pieces->size());
  for (const auto& [from, to] : *path.pieces) {
    ends.insert(ends.end(), {vertexAt(from, path.colour), vertexAt(to, path.colour)});
  }
  const PlainDrawing drawing;
  drawPass(ends, GL_LINES, GL_LESS, 0.7F);
}

}  // namespace twinbench
