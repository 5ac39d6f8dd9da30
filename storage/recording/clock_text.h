#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace twinbench {

/// A time too long for one double: nanoseconds since 1970 have 19 digits, and a double holds 16.
struct Stamp {
  std::int64_t whole = 0;
  double fraction = 0.0;

  [[nodiscard]] double rounded() const { return static_cast<double>(whole) + fraction; }
  [[nodiscard]] double since(const Stamp& start) const {
    return static_cast<double>(whole - start.whole) + (fraction - start.fraction);
  }
};

/// Reads plain digits with at most one decimal point or comma, such as "1735689600.000000100".
std::optional<Stamp> parseStamp(std::string_view text);

/// How much of the calendar a channel of clock times gives.
enum class ClockForm {
  None,          ///< The channel holds numbers.
  WithinHour,    ///< "59:58.5", as a spreadsheet shortens it.
  WithinDay,     ///< "23:59:58.5"
  LocalDate,     ///< "2025-03-30 23:59:58.5"
  AbsoluteDate,  ///< "2025-03-30T23:59:58.5+01:00"
};

/// Seconds since 1970, or since the day or hour began. "03/04/2025" is two dates, so there are two readings;
/// they are equal for every other form, and one is empty if it names no real day.
struct ClockTime {
  ClockForm form = ClockForm::None;
  std::optional<Stamp> dayFirst;
  std::optional<Stamp> monthFirst;
};

/// Seconds, from a difference of times as pandas and Python print one: "0 days 00:00:01.5" or
/// "1 day, 0:00:01".
std::optional<double> parseTimeDifference(std::string_view text);

/// Reads a time of day, with any date before it, and any AM or PM and offset from UTC after it.
std::optional<ClockTime> parseClockTime(std::string_view text);

}  // namespace twinbench
