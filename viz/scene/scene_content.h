#pragma once

#include <QColor>
#include <QString>
#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/base/geometry.h"

namespace twinbench {

class SceneSurface;

struct Pose {
  std::vector<double> coordinates;  ///< MuJoCo's qpos.
  std::optional<QColor> colour;     ///< For the moving parts, which otherwise keep their own.

  bool operator==(const Pose&) const = default;
};

/// Straight pieces in the world, drawn as lines.
struct ScenePath {
  using Pieces = std::vector<std::array<Vector3, 2>>;
  static constexpr std::size_t maxPieces = 4000;

  std::shared_ptr<const Pieces> pieces;
  QColor colour;
  float width = 1;  ///< In pixels.

  bool operator==(const ScenePath&) const = default;
};

struct SceneArrow {
  Vector3 from;
  Vector3 to;
  QColor colour;

  bool operator==(const SceneArrow&) const = default;
};

/// An arrow along a joint's axis, by the right-hand rule.
struct JointArrow {
  std::string joint;
  double length = 0.0;  ///< m; negative against the axis.
  QColor colour;

  bool operator==(const JointArrow&) const = default;
};

/// A few letters on a badge, at a point of the world and in front of everything.
struct SceneLabel {
  Vector3 position;
  QString text;
  QColor colour;

  bool operator==(const SceneLabel&) const = default;
};

/// A heading and its lines in the debug overlay.
struct DebugSection {
  std::string title;
  std::vector<std::pair<std::string, std::string>> rows;
};

/// What the viewport shows at one instant.
struct SceneContent {
  Pose solid;
  std::vector<Pose> ghosts;
  std::vector<DebugSection> debug;
  std::vector<ScenePath> paths;  ///< The first three are drawn.
  std::shared_ptr<const SceneSurface> surface;
  std::vector<SceneLabel> labels;
  std::map<std::string, QColor> bodyColours;  ///< For some bodies of the solid, by name; may be translucent.
  std::vector<std::string> markedJoints;      ///< Each gets a dot.
  std::vector<SceneArrow> arrows;
  std::vector<JointArrow> jointArrows;
};

/// What surrounds the model.
struct Staging {
  bool isDark = false;
  std::optional<double> lowest;  ///< m; a floor that nothing can touch is drawn below this height.
  bool hasContacts = true;
  std::optional<double> table;  ///< m; the height of one that the tool can press on.
};

}  // namespace twinbench
