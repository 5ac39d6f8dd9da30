#pragma once

// Options that say how logs are read. Each function throws InputError.

#include "app/cli/support/options.h"
#include "app/cli/support/report.h"
#include "app/workflow/robot/robot_study.h"

namespace twinbench::cli {

/// --time, --time-unit, --rate and --run.
struct ClockOptions {
  std::string time;
  std::string unit;  ///< Such as "ms", or the length of a tick, such as "125 us".
  std::string rate;
  std::string run;

  void declare(Options& options);
  [[nodiscard]] RecordingClock clock() const;
};

/// --where and --layout.
struct TableOptions {
  std::vector<std::string> conditions;
  std::vector<std::string> parts;

  void declare(Options& options);
  [[nodiscard]] RecordingClock narrowed(RecordingClock clock) const;
  [[nodiscard]] TableLayouts layouts() const;
};

/// How a robot's logs are matched to its joints. The command fills in the model, the logs and the actuators.
struct RobotLogOptions {
  RobotRequest stated;
  ClockOptions clock;
  TableOptions tables;

  void declare(Options& options);
  [[nodiscard]] RobotRequest request() const;
  /// Whether any of these options was given.
  [[nodiscard]] bool isUsed() const;
};

/// Adds the first log's mapping, as `mapping` and as a table.
void describeMapping(const RobotStudy& study, Report& report);

}  // namespace twinbench::cli
