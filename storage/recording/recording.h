#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/base/error.h"
#include "storage/recording/clock_text.h"

namespace twinbench {

/// One column of a recording, in the file's own unit. A missing or unreadable cell is NaN.
struct RecordedChannel {
  std::string name;
  std::string heading;  ///< As the file has it, with any unit.
  std::string unit;     ///< Empty if the file states none.
  std::vector<double> values;

  std::size_t unreadable = 0;  ///< Cells that hold something other than a number.
  std::uint32_t firstUnreadableLine = 0;
  std::string firstUnreadableText;

  /// Each value minus the first, taken before rounding. Only for clock times and for values as large as
  /// epochs.
  std::vector<double> sinceFirst;
  ClockForm clockForm = ClockForm::None;  ///< Clock times have their `values` in s.
  std::vector<std::string> aliases;       ///< Other words that find the channel, if none has that name.
};

/// A log as it was read, before any channel has been given a meaning.
struct Recording {
  std::vector<RecordedChannel> channels;
  std::vector<std::uint32_t> lines;  ///< Each row's line in the file.
  bool synthetic = false;            ///< The file says that a simulation made it.
  Warnings warnings;

  [[nodiscard]] std::size_t rows() const { return lines.size(); }
};

}  // namespace twinbench
