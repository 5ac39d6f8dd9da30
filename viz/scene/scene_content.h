#pragma once

#include <QColor>
#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/base/geometry.h"

namespace twinbench {

struct Pose {
  std::vector<double> coordinates;  ///< MuJoCo's qpos.
  std::optional<QColor> colour;     ///< For the moving parts, which otherwise keep their own.

  bool operator==(const Pose&) const = default;
};

/// Straight pieces in the world, drawn as lines.
struct ScenePath {
  using Pieces = std::vector<std::array<Vector3, 2>>;
  static constexpr std::size_t mostPieces = 4000;

  std::shared_ptr<const Pieces> pieces;
  QColor colour;
  float width = 1;  ///< In pixels.

  bool operator==(const ScenePath&) const = default;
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
};

}  // namespace twinbench
