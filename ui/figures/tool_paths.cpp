#include "ui/figures/tool_paths.h"

#include <algorithm>
#include <utility>

#include "core/task/task_plan.h"
#include "viz/plot/colours.h"

namespace twinbench {
namespace {

constexpr double cellsPerExtent = 120;

ScenePath::Pieces dashesOf(const std::vector<Polyline>& paths, double dash) {
  ScenePath::Pieces pieces;
  std::vector<const Polyline*> drawn;
  for (const Polyline& path : paths) {
    const auto isItsReverse = [&](const Polyline* other) {
      return std::equal(path.points().rbegin(), path.points().rend(), other->points().begin(),
                        other->points().end()) ||
             path.points() == other->points();
    };
    if (pieces.size() < ScenePath::maxPieces && std::none_of(drawn.begin(), drawn.end(), isItsReverse)) {
      drawn.push_back(&path);
      const auto count = static_cast<int>(std::min(path.length() / (2 * dash), 1e4));
      for (int index = 0; index <= count; ++index) {
        pieces.push_back({path.pointAt(2 * index * dash), path.pointAt((2 * index + 1) * dash)});
      }
    }
  }
  return pieces;
}

}  // namespace

std::vector<ScenePath> ToolPaths::of(const Experiment& experiment, const ShownRun* run) {
  const double cell = experiment.mechanism->extent() / cellsPerExtent;
  std::vector<ScenePath> paths;
  if (experiment.task) {
    if (std::exchange(plan_, experiment.task) != experiment.task) {
      commanded_ = std::make_shared<const ScenePath::Pieces>(dashesOf(plan_->paths, 1.5 * cell));
    }
    paths.push_back({commanded_, commandedPathColour, 2.5F});
  }
  const auto lacks = [&](std::string_view channel) { return run->trace->find(channel) == nullptr; };
  if (run == nullptr || std::any_of(toolChannels.begin(), toolChannels.begin() + 3, lacks)) {
    return paths;
  }
  if (trace_.lock() != run->trace) {
    trace_ = run->trace;
    attained_ = std::make_shared<const ScenePath::Pieces>();
    cellsPassed_.clear();
    followed_ = 0;
  }
  follow(*run->trace, cell);
  paths.push_back({attained_, runColour(run->record.id), 1.5F});
  return paths;
}

void ToolPaths::follow(const Trace& trace, double cell) {
  const std::array axes{trace.find(toolChannels[0]), trace.find(toolChannels[1]),
                        trace.find(toolChannels[2])};
  ScenePath::Pieces more;
  for (; followed_ < trace.size() && attained_->size() + more.size() < ScenePath::maxPieces; ++followed_) {
    const Vector3 point{axes[0]->values[followed_], axes[1]->values[followed_], axes[2]->values[followed_]};
    if (followed_ == 0) {
      lastPoint_ = point;
    }
    if (distance(lastPoint_, point) > cell) {
      const Vector3 place = 1.5 / cell * between(lastPoint_, point, 0.5);
      if (cellsPassed_.insert({std::lround(place.x), std::lround(place.y), std::lround(place.z)}).second) {
        more.push_back({lastPoint_, point});
      }
      lastPoint_ = point;
    }
  }
  if (!more.empty()) {
    more.insert(more.end(), attained_->begin(), attained_->end());
    attained_ = std::make_shared<const ScenePath::Pieces>(std::move(more));
  }
}

}  // namespace twinbench
