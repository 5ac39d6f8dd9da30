#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "storage/recording/cells.h"
#include "storage/recording/recording.h"

namespace twinbench {

/// Fills a channel cell by cell. Its first value decides whether it holds numbers or clock times, and
/// whether it is so large that `sinceFirst` is needed. If that value has a unit, the channel takes it.
class ChannelBuilder {
 public:
  explicit ChannelBuilder(RecordedChannel channel, DecimalMark mark = DecimalMark::Point);

  void add(std::string_view cell, std::uint32_t line);

  /// The fast path of `add`, for a cell that is blank or that readPlainNumber has read as `value`.
  void addPlain(std::string_view cell, double value, std::uint32_t line) {
    const bool needsText = !hasValue_ || stamps_.first || channel_.clockForm != ClockForm::None;
    if (needsText && !cell.empty()) {
      addAnyCell(cell, line);
    } else {
      channel_.values.push_back(value);
    }
  }

  /// For binary files. What is not finite is missing.
  void add(double value);
  /// A value that has more digits than a double.
  void add(const Stamp& stamp);

  void reserve(std::size_t rows);

  /// Adds missing values until there are `rows`.
  void padTo(std::size_t rows);

  [[nodiscard]] const RecordedChannel& channel() const { return channel_; }

  /// Ends the builder's use.
  [[nodiscard]] RecordedChannel finish();

 private:
  /// Times counted from the first, under one interpretation of the dates: day first or month first.
  struct ElapsedTimes {
    std::optional<Stamp> first;
    std::vector<double> elapsed;
    std::size_t count = 0;

    void add(std::size_t row, const std::optional<Stamp>& stamp);
    [[nodiscard]] double span() const;
  };

  void addAnyCell(std::string_view cell, std::uint32_t line);
  bool addClockTime(std::string_view cell, std::uint32_t line);
  std::optional<double> valueWithUnit(std::string_view cell);
  void addUnreadable(std::string_view cell, std::uint32_t line);
  void addText(std::string_view cell, std::uint32_t line);
  void addLabel(std::string_view cell);

  RecordedChannel channel_;
  DecimalMark mark_;
  bool hasValue_ = false;
  ElapsedTimes stamps_;
  ElapsedTimes monthFirst_;
  bool hasTooManyLabels_ = false;
  std::string cellUnit_;              ///< The last unit that a cell had.
  std::optional<double> cellFactor_;  ///< From that to the channel's unit; empty if they do not convert.
};

/// Throws InputError if a recording has too many columns or cells.
void checkSize(std::size_t columns, std::size_t rows);
/// Throws InputError if a recording has too many cells.
void checkCells(std::size_t cells);

}  // namespace twinbench
