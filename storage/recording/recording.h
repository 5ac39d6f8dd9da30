#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/base/error.h"
#include "storage/recording/clock_text.h"
#include "storage/recording/layout.h"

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

  std::string likelyUnit;  ///< What its logger uses, where the file states no unit.
  double tick = 0.0;       ///< s; for a clock that counts ticks whose length the file gives.
  /// For a clock, in its own unit: how long after the recording's first sample its own first one came.
  double lead = 0.0;

  bool isUnitImplied = false;  ///< As `Heading::isUnitImplied`.
  /// The texts in its cells, such as the names of motors, unless there are more than 255 different ones.
  std::vector<std::string> labels;
  std::vector<std::uint8_t> labelNumbers;  ///< For each row, from 1, and 0 for no text. Empty with no labels.

  [[nodiscard]] std::string_view labelAt(std::size_t row) const {
    return labels.empty() || labelNumbers[row] == 0 ? std::string_view() : labels[labelNumbers[row] - 1];
  }
};

/// A value that a log states once, such as a gain or a mass in its header.
struct Setting {
  std::string name;
  std::optional<double> value;  ///< In `unit`. Empty for a text.
  std::string unit;
  std::string text;
};

inline constexpr std::size_t maxSettings = 2000;
/// A longer array holds samples.
inline constexpr std::size_t maxSettingLength = 64;

/// A log as it was read, before any channel has been given a meaning.
struct Recording {
  std::vector<RecordedChannel> channels;
  std::vector<std::uint32_t> lines;  ///< Each row's line in the file.
  bool synthetic = false;            ///< The file says that a simulation made it.
  Warnings warnings;
  std::vector<Setting> settings;
  TableLayouts layouts;  ///< How it was read, with every part that was guessed. Stating these reads it alike.

  /// A file with several clocks has no channels itself, but a part for each: a topic, a struct or a sheet.
  std::vector<Recording> parts;
  std::string name;                  ///< A part's name; empty for a whole file.
  std::optional<std::size_t> clock;  ///< The channel that is the time, if the reader has settled that.
  std::string rowWord = "line";      ///< What `lines` count.

  [[nodiscard]] std::size_t rows() const { return lines.size(); }

  /// For messages: "line 4", or "message 4 of /imu".
  [[nodiscard]] std::string placeOf(std::size_t row) const {
    return rowWord + ' ' + std::to_string(lines[row]) + (name.empty() ? "" : " of " + name);
  }
};

}  // namespace twinbench
