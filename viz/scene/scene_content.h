#pragma once

#include <QColor>
#include <optional>
#include <string>
#include <vector>

namespace twinbench {

struct Pose {
  std::vector<double> coordinates;  ///< MuJoCo's qpos.
  std::optional<QColor> colour;     ///< For the moving parts, which otherwise keep their own.

  bool operator==(const Pose&) const = default;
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
};

}  // namespace twinbench
