#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/analysis/prediction_error.h"
#include "core/base/error.h"
#include "storage/recording/progress.h"
#include "storage/recording/signals/timeline.h"

namespace twinbench {

struct ComparisonOptions {
  std::vector<std::string> channels;        ///< At least one. The first is the one that is aligned.
  std::optional<double> lag = 0.0;          ///< s; empty to have it estimated.
  TimeWindow window;                        ///< On the first recording's clock.
  std::vector<std::string> secondChannels;  ///< The names in the second recording; empty if the same.
  RecordingClock firstClock;
  RecordingClock secondClock;
  TableLayouts layouts;  ///< For both.
  bool isRaw = false;    ///< No angle is unwrapped, and no logger's unit is assumed.
  ReadProgress progress;
};

struct ComparedChannel {
  std::string name;
  std::string unit;       ///< SI, if the files state one that is known.
  ErrorStatistics error;  ///< Second minus first, at the times of whichever has fewer samples.
};

struct Comparison {
  double lag = 0.0;                   ///< s; positive when the second recording is the later one.
  std::optional<double> correlation;  ///< If the lag was estimated.
  std::vector<ComparedChannel> channels;
  bool synthetic = false;  ///< At least one recording is synthetic.
  Warnings warnings;
};

/// Compares channels of two recordings' files. Throws InputError.
Comparison compareRecordings(const std::string& firstPath, const std::string& secondPath,
                             const ComparisonOptions& options);

}  // namespace twinbench
