#pragma once

#include <set>

#include "core/simulation/experiment.h"
#include "ui/document/run_list.h"
#include "viz/scene/scene_content.h"

namespace twinbench {

inline constexpr QColor commandedPathColour(0x20, 0x24, 0x2A);

/// The tool's commanded and attained paths, as few lines. It remembers its work, since the viewport asks at
/// every frame, and leaves out what a later cycle would only draw over.
class ToolPaths {
 public:
  /// The commanded path if there is a task, then the attained one if `run` has recorded the tool.
  std::vector<ScenePath> of(const Experiment& experiment, const ShownRun* run);

 private:
  void follow(const Trace& trace, double cell);

  std::shared_ptr<const TaskPlan> plan_;
  std::shared_ptr<const ScenePath::Pieces> commanded_;
  std::weak_ptr<const Trace> trace_;
  std::shared_ptr<const ScenePath::Pieces> attained_;
  std::set<std::array<long, 3>> cellsPassed_;
  std::size_t followed_ = 0;  ///< Samples.
  Vector3 lastPoint_;
};

}  // namespace twinbench
