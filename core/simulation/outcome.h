#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/accuracy/assessment.h"
#include "core/analysis/prediction_error.h"
#include "core/base/error.h"
#include "core/simulation/tolerance.h"

namespace twinbench {

enum class RunStatus { Completed, Diverged, Cancelled };

constexpr std::string_view nameOf(RunStatus status) {
  if (status == RunStatus::Completed) {
    return "completed";
  }
  return status == RunStatus::Diverged ? "diverged" : "cancelled";
}

/// Channels of every run: MuJoCo's counts in the step that led to each sample.
inline constexpr std::array<std::string_view, 3> solverChannels{"mujoco.contacts", "mujoco.constraints",
                                                                "mujoco.solver_iterations"};

/// The channel of a mechanism with closed loops: the furthest that any loop has come apart since the sample
/// before, in m.
inline constexpr std::string_view loopGapChannel = "mujoco.loop_gap";

/// Channels of a run with a tool: its position in the world, and its orientation as a quaternion.
inline constexpr std::array<std::string_view, 7> toolChannels{"tool.x",  "tool.y",  "tool.z", "tool.qw",
                                                              "tool.qx", "tool.qy", "tool.qz"};

/// A parameter that changes during a run, from the step that leads to `tick`.
struct LiveEdit {
  std::int64_t tick = 0;
  double time = 0.0;  ///< The time of `tick`, in s.
  std::string joint;
  std::string path;
  double value = 0.0;

  bool operator==(const LiveEdit&) const = default;
};

/// How well one channel predicts a recording.
struct Score {
  std::string channel;
  std::string unit;
  std::string window;  ///< Empty for the whole run.
  std::string recording;
  bool synthetic = false;
  double shift = 0.0;  ///< What was added to the recording's timestamps, in s.
  ErrorStatistics error;
  double referenceRmse = 0.0;  ///< With the command taken as the prediction.
  /// The fraction of the run, or of the window, that the scored samples cover. A stored score may have none.
  std::optional<double> coverage;

  bool operator==(const Score&) const = default;
};

struct RunFigures;

/// All that a run gives, apart from its samples.
struct RunOutcome {
  RunStatus status = RunStatus::Completed;
  std::string failure;  ///< If it diverged: the joint and the time.
  std::string engine;
  std::string engineReason;  ///< A clause that says why it was that engine.
  double step = 0.0;         ///< s
  double simulatedSeconds = 0.0;
  double wallSeconds = 0.0;   ///< Simulating and recording in memory, without any pacing.
  std::vector<Score> scores;  ///< Empty unless it completed.
  std::vector<LiveEdit> edits;
  Warnings warnings;
  Assessment accuracy;        ///< Empty unless it completed, and had a task.
  std::vector<Check> checks;  ///< Filled in by `judge`.
  /// The widest gap of any closed loop, in m. A project keeps it only in `loopGapChannel`.
  std::optional<double> loopGap;
  /// Null unless it completed; also for a live session, in a list of stored runs, and before format 6.
  std::shared_ptr<const RunFigures> figures;
};

}  // namespace twinbench
