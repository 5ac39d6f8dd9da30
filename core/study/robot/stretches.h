#pragma once

// The parts of the fitting logs that a search runs, and how their samples are grouped.

#include "core/study/robot/joint_survey.h"

namespace twinbench {

/// Half a second of one joint's samples, by their places among a stretch's errors. An unexplained span is
/// weighted down window by window.
struct SampleWindow {
  std::size_t joint = 0;
  std::size_t block = 0;
  std::size_t first = 0;
  std::size_t count = 0;
};

/// One run, from the measured state a little before its first scored sample.
struct Stretch {
  Experiment experiment;
  std::vector<SampleWindow> windows;  ///< In the order of their blocks.
};

struct SearchData {
  std::vector<Stretch> stretches;
  /// For each block, its log. A block is a span of a stretch: the unit that is set aside, and jackknifed.
  std::vector<std::size_t> logOfBlock;
  std::size_t windows = 0;
};

/// Drops the commands that a run never plays. Each half of a log comes with those of the whole.
void trimCommands(Experiment& log);

/// All of the logs, or evenly spread parts of them if a run at this step would take too long. Those parts
/// that have the `wanted` moments are added. A fast log is thinned to a position for every two steps.
SearchData searchDataOf(const std::vector<Experiment>& logs, double step,
                        const std::vector<Moment>& wanted = {});

}  // namespace twinbench
