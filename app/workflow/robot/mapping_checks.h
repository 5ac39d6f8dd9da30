#pragma once

#include <set>

#include "core/base/finding.h"
#include "core/base/series.h"
#include "core/mechanism/mechanism.h"

namespace twinbench {

/// How a position follows a command that is held, and `delay` late.
struct Tracking {
  double offset = 0.0;  ///< The mean of position minus command.
  double commandDeviation = 0.0;
  double positionDeviation = 0.0;
  double covariance = 0.0;

  Tracking(const Series& command, const Series& position, double delay = 0);

  /// RMS, with the offset.
  [[nodiscard]] double error() const;
  /// Zero if either stands still.
  [[nodiscard]] double correlation() const;
};

struct MappingCheck {
  Warnings doubts;  ///< Each is an error with the code "doubtful-mapping".
  /// Joints whose doubt a right match could cause too: friction or a table held them, or their commands
  /// outran them.
  std::set<std::string> excusable;
};

/// Checks each joint's order, sign, scale and zero by the data: against its command, the other joints'
/// commands and the model's limits.
MappingCheck checkMapping(const std::vector<JointInfo>& joints, const std::vector<std::string>& channels,
                          const std::vector<Series>& commands, const std::vector<Series>& positions);

}  // namespace twinbench
