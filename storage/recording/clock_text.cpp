#include "storage/recording/clock_text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <string>

#include "core/base/text.h"
#include "storage/recording/cells.h"

namespace twinbench {
namespace {

constexpr std::size_t maxClockTimeLength = 64;
constexpr std::size_t yearDigits = 4;
constexpr std::size_t minMonthLetters = 3;
constexpr int maxUtcOffsetHours = 14;  // No time zone is further from UTC.
constexpr std::int64_t minute = 60;    // s
constexpr std::int64_t hour = 60 * minute;
constexpr std::int64_t day = 24 * hour;

std::string_view takeDigits(std::string_view& text) {
  const std::string_view digits(text.begin(), std::find_if(text.begin(), text.end(), [](char letter) {
                                  return letter < '0' || letter > '9';
                                }));
  text.remove_prefix(digits.size());
  return digits;
}

bool take(std::string_view& text, std::string_view word) {
  const bool found = text.starts_with(word);
  if (found) {
    text.remove_prefix(word.size());
  }
  return found;
}

/// The value of one to four digits; -1 for more or none.
int fieldOf(std::string_view digits) {
  int value = -1;
  if (digits.size() <= yearDigits) {
    std::from_chars(digits.begin(), digits.end(), value);
  }
  return value;
}

std::optional<double> takeFraction(std::string_view& text) {
  const char* const mark = text.data();
  if (!take(text, ".") && !take(text, ",")) {
    return std::nullopt;
  }
  double fraction = 0.0;
  readPlainNumber({mark, takeDigits(text).size() + 1}, *mark == '.' ? DecimalMark::Point : DecimalMark::Comma,
                  fraction);
  return fraction;
}

std::optional<std::int64_t> midnightOf(int year, int month, int dayOfMonth) {
  if (month < 1 || month > 12 || dayOfMonth < 1 || dayOfMonth > 31) {
    return std::nullopt;
  }
  const std::chrono::year_month_day date = std::chrono::year(year) / month / dayOfMonth;
  return date.ok() ? std::optional(std::chrono::sys_days(date).time_since_epoch().count() * day)
                   : std::nullopt;
}

/// Seconds from 1970 to a date's midnight, with the day first and with the month first.
using Midnights = std::array<std::optional<std::int64_t>, 2>;

/// From 1 to 12 for an English name, whole or cut to three letters or more; otherwise 0.
int takeMonthName(std::string_view& text) {
  static constexpr std::array<std::string_view, 12> months{"january",   "february", "march",    "april",
                                                           "may",       "june",     "july",     "august",
                                                           "september", "october",  "november", "december"};
  const std::string_view word = text.substr(0, text.find_first_of(" -/"));
  for (std::size_t i = 0; word.size() >= minMonthLetters && i < months.size(); ++i) {
    if (months[i].starts_with(word)) {
      text.remove_prefix(word.size());
      return static_cast<int>(i) + 1;
    }
  }
  return 0;
}

/// Reads "30-mar-2025", "30 march 2025" and "mar 30, 2025".
std::optional<Midnights> takeWordedDate(std::string_view& text) {
  std::string_view rest = text;
  const auto takeMark = [&] {
    return take(rest, ", ") || take(rest, " ") || take(rest, "-") || take(rest, "/");
  };
  int month = takeMonthName(rest);
  takeMark();
  const int dayOfMonth = fieldOf(takeDigits(rest));
  if (month == 0 && takeMark()) {
    month = takeMonthName(rest);
  }
  const std::string_view year = month != 0 && takeMark() ? takeDigits(rest) : "";
  if (year.size() != yearDigits || !takeMark()) {
    return std::nullopt;
  }
  text = trim(rest);
  const auto midnight = midnightOf(fieldOf(year), month, dayOfMonth);
  return Midnights{midnight, midnight};
}

/// Reads a worded date, "2025-03-30", "30.03.2025", which has the day first, or "03/04/2025", which may have
/// the day or the month first.
std::optional<Midnights> takeDate(std::string_view& text) {
  if (const auto worded = takeWordedDate(text)) {
    return worded;
  }
  std::string_view rest = text;
  const std::string_view first = takeDigits(rest);
  const std::string_view mark = rest.substr(0, 1);
  if (first.empty() || (mark != "-" && mark != "/" && mark != ".")) {
    return std::nullopt;
  }
  take(rest, mark);
  const int middle = fieldOf(takeDigits(rest));
  const std::string_view last = take(rest, mark) ? takeDigits(rest) : "";
  if (last.empty() || !(take(rest, "t") || take(rest, ", ") || take(rest, " "))) {
    return std::nullopt;
  }
  text = trim(rest);
  if (first.size() == yearDigits) {
    const auto midnight = midnightOf(fieldOf(first), middle, fieldOf(last));
    return Midnights{midnight, midnight};
  }
  if (last.size() != yearDigits) {
    return Midnights{};  // With a year of two digits, any of the three fields may be the year.
  }
  const auto dayFirst = midnightOf(fieldOf(last), middle, fieldOf(first));
  return Midnights{dayFirst, mark == "." ? dayFirst : midnightOf(fieldOf(last), fieldOf(first), middle)};
}

struct TimeOfDay {
  Stamp seconds;
  bool hasHours = true;
};

/// Reads "23:59:58.5" with any "am" or "pm"; after a date also "23:59", and with no date also "59:58.5".
std::optional<TimeOfDay> takeTimeOfDay(std::string_view& text, bool dated) {
  int first = fieldOf(takeDigits(text));
  const int second = take(text, ":") ? fieldOf(takeDigits(text)) : -1;
  const bool hasThird = take(text, ":");
  const int third = hasThird ? fieldOf(takeDigits(text)) : 0;
  const std::optional<double> fraction = takeFraction(text);
  if (first < 0 || second < 0 || second > 59 || third < 0 || third > 60) {  // 60 is a leap second.
    return std::nullopt;
  }
  if (!hasThird && (fraction || !dated)) {
    // A bare "12:30" may be hours or minutes; "12:30.5" is minutes.
    return fraction && !dated ? std::optional(TimeOfDay{{first * minute + second, *fraction}, false})
                              : std::nullopt;
  }
  text = trim(text);
  if (const bool afternoon = take(text, "pm"); afternoon || take(text, "am")) {
    first = first % 12 + (afternoon ? 12 : 0);
  }
  return TimeOfDay{{first * hour + second * minute + third, fraction.value_or(0)}};
}

/// Seconds ahead of UTC, from "Z", "UTC", "+01", "+0100" or "+01:00".
std::optional<std::int64_t> takeZone(std::string_view& text) {
  std::string_view rest = trim(text);
  const bool named = take(rest, "z") || take(rest, "utc") || take(rest, "gmt");
  const bool behind = take(rest, "-");
  if (!behind && !take(rest, "+")) {
    text = rest;
    return named ? std::optional<std::int64_t>(0) : std::nullopt;
  }
  const std::string_view digits = takeDigits(rest);
  const std::string_view minuteDigits =
      take(rest, ":") ? takeDigits(rest) : digits.substr(std::min<std::size_t>(2, digits.size()));
  const int hours = fieldOf(digits.substr(0, 2));
  const int minutes = minuteDigits.empty() ? 0 : fieldOf(minuteDigits);
  if (hours < 0 || hours > maxUtcOffsetHours || minutes < 0 || minutes > 59) {
    return std::nullopt;
  }
  text = rest;
  return (behind ? -1 : 1) * (hours * hour + minutes * minute);
}

}  // namespace

std::optional<Stamp> parseStamp(std::string_view text) {
  const std::string_view digits = takeDigits(text);
  Stamp stamp;
  if (std::from_chars(digits.begin(), digits.end(), stamp.whole).ec != std::errc()) {
    return std::nullopt;
  }
  stamp.fraction = takeFraction(text).value_or(0);
  return text.empty() ? std::optional(stamp) : std::nullopt;
}

std::optional<double> parseTimeDifference(std::string_view text) {
  const int sign = take(text, "-") ? -1 : 1;
  const int days = fieldOf(takeDigits(text));
  if (days < 0 || !(take(text, " days") || take(text, " day"))) {
    return std::nullopt;
  }
  take(text, ",");
  text = trim(text);
  take(text, "+");
  const std::optional<TimeOfDay> rest = text.empty() ? TimeOfDay() : takeTimeOfDay(text, true);
  return rest && text.empty()
             ? std::optional(static_cast<double>(day * sign * days) + rest->seconds.rounded())
             : std::nullopt;
}

std::optional<ClockTime> parseClockTime(std::string_view text) {
  if (text.size() > maxClockTimeLength || text.find(':') == std::string_view::npos) {
    return std::nullopt;
  }
  const std::string lower = lowerCase(text);
  std::string_view rest = lower;
  const std::optional<Midnights> date = takeDate(rest);
  const std::optional<TimeOfDay> time = takeTimeOfDay(rest, date.has_value());
  const std::optional<std::int64_t> zone = takeZone(rest);
  const Midnights midnights = date.value_or(Midnights{0, 0});
  if (!time || !rest.empty() || midnights == Midnights{}) {
    return std::nullopt;
  }
  const Stamp seconds{time->seconds.whole - zone.value_or(0), time->seconds.fraction};
  const auto after = [&](const std::optional<std::int64_t>& midnight) {
    return midnight ? std::optional(Stamp{*midnight + seconds.whole, seconds.fraction}) : std::nullopt;
  };
  const ClockForm dated = zone ? ClockForm::AbsoluteDate : ClockForm::LocalDate;
  const ClockForm undated = time->hasHours ? ClockForm::WithinDay : ClockForm::WithinHour;
  return ClockTime{date ? dated : undated, after(midnights[0]), after(midnights[1])};
}

}  // namespace twinbench
