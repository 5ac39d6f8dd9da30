#include "storage/recording/excel/sheet_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>

#include "core/base/text.h"

#include "storage/file/unpacking.h"
#include "storage/recording/channel_builder.h"

namespace twinbench::excel {
namespace {

constexpr std::size_t maxCellBytes = 1000;
constexpr std::size_t maxRows = 1 << 24;
constexpr std::size_t maxMerges = 10'000'000;

/// The whole number in `digits`; npos if there is none.
std::size_t countIn(std::string_view digits) {
  std::size_t count = std::string::npos;
  std::from_chars(digits.begin(), digits.end(), count);
  return count;
}

/// The column, from 0, of a cell such as "AB12". The letters are digits in base 26, with A or a as 1.
std::size_t columnOf(std::string_view reference) {
  constexpr std::size_t maxLetters = 4;
  std::size_t column = 0;
  for (const char letter :
       reference.substr(0, std::min<std::size_t>(reference.find_first_of("0123456789"), maxLetters))) {
    column = 26 * column + (letter & 0x1F);
  }
  return column - 1;
}

/// For "B1:D2", or any other two opposite corners. Nothing if it is no such range.
std::optional<CellRange> rangeOf(std::string_view reference) {
  std::string plain(reference);
  std::erase(plain, '$');
  const std::size_t colon = plain.find(':');
  if (colon == std::string::npos) {
    return std::nullopt;
  }
  const auto rowOf = [](std::string_view cell) {
    return countIn(cell.substr(std::min(cell.find_first_of("0123456789"), cell.size())));
  };
  const std::string from = plain.substr(0, colon);
  const std::string to = plain.substr(colon + 1);
  const auto [top, bottom] = std::minmax({rowOf(from), rowOf(to)});
  const auto [left, right] = std::minmax({columnOf(from), columnOf(to)});
  return bottom <= maxRows && right <= maxRows ? std::optional(CellRange{top, bottom, left, right})
                                               : std::nullopt;
}

/// A count of days as a date and a time; or, within the first year, as hours, minutes and seconds.
std::string clockText(double days, bool from1904) {
  using namespace std::chrono;
  constexpr double firstDatedDay = 366;
  constexpr double microsecondsPerDay = 8.64e10;
  constexpr int dateResolution = 10;  // µs. A date with 15 digits is exact to about this.
  const bool dated = days >= firstDatedDay;
  const microseconds time(dated ? dateResolution * std::llround(days * (microsecondsPerDay / dateResolution))
                                : std::llround(days * microsecondsPerDay));
  const auto whole = dated ? floor<std::chrono::days>(time) : std::chrono::days(0);
  const hh_mm_ss clock(time - whole);
  const std::string ofDay =
      fmt::format("{:02}:{:02}:{:02}.{:06}", clock.hours().count(), clock.minutes().count(),
                  clock.seconds().count(), clock.subseconds().count());
  const year_month_day date = sys_days(from1904 ? 1904y / 1 / 1 : 1899y / 12 / 30) + whole;
  return dated ? fmt::format("{}-{:02}-{:02} {}", int{date.year()}, unsigned{date.month()},
                             unsigned{date.day()}, ofDay)
               : ofDay;
}

class Sheet {
 public:
  explicit Sheet(const Shared& shared) : shared_(shared) {}

  void open(const XmlElement& element) {
    if (element.name == "c") {
      const std::string_view reference = element.attribute("r");
      column_ = reference.empty() ? column_ + 1 : columnOf(reference);
      type_ = element.attribute("t");
      const std::size_t style = countIn(element.attribute("s"));
      showsTime_ = style < shared_.showsTime.size() && shared_.showsTime[style];
      hasFormula_ = false;
      value_.clear();
    } else if (element.name == "row") {
      const std::string_view number = element.attribute("r");
      row_ = number.empty() ? row_ + 1 : countIn(number);
      column_ = std::string::npos;
    } else if (element.name == "mergeCell") {
      addMerge(element.attribute("ref"));
    }
    hasFormula_ = hasFormula_ || element.name == "f";
    phonetic_ = phonetic_ || element.name == "rPh";
    inValue_ = (element.name == "v" || element.name == "t") && !phonetic_;
  }

  void text(std::string_view piece) {
    if (inValue_) {
      appendCellText(value_, piece);
    }
  }

  void close(std::string_view name) {
    inValue_ = false;
    phonetic_ = phonetic_ && name != "rPh";
    if (const std::string cell = name == "c" ? cellText() : ""; !cell.empty()) {
      add(cell);
    }
  }

  /// Every line is as wide as the widest, so that a note beside the table is one more column.
  [[nodiscard]] std::string finish() const {
    std::string text;
    std::size_t number = 1;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      const Row& row = rows_[i];
      const std::size_t end = i + 1 < rows_.size() ? rows_[i + 1].start : cells_.size();
      text.append(row.number - number, '\n').append(row.first - first_, '\t');
      text.append(cells_, row.start, end - row.start).append(last_ - row.last, '\t');
      number = row.number;
    }
    return text + '\n';
  }

  /// Merged ranges follow the cells in the file, so they are known only once the whole sheet has been read.
  [[nodiscard]] std::vector<CellRange> merges() const {
    std::vector<CellRange> within;
    for (const CellRange& range : merges_) {
      if (range.left >= first_ && range.left <= last_) {
        within.push_back(
            {range.top, range.bottom, range.left - first_, std::min(range.right, last_) - first_});
      }
    }
    std::stable_sort(within.begin(), within.end(),
                     [](const CellRange& a, const CellRange& b) { return a.top < b.top; });
    return within;
  }

 private:
  struct Row {
    std::size_t number;
    std::size_t start;  ///< In `cells_`.
    std::size_t first;  ///< Its first and last columns that hold anything.
    std::size_t last;
  };

  [[nodiscard]] std::string cellText() const {
    if (value_.empty()) {
      return hasFormula_ && type_ != "str" ? "=formula with no saved value" : "";
    }
    if (type_ == "s") {
      const std::size_t index = countIn(value_);
      return index < shared_.strings.size() ? shared_.strings[index] : "#REF!";
    }
    if (!type_.empty() && type_ != "n") {
      return value_;
    }
    constexpr double maxDay = 2'958'465;  // The end of 9999.
    if (const auto days = showsTime_ ? parseNumber(value_) : std::nullopt;
        days && *days >= 0 && *days <= maxDay) {
      return clockText(*days, shared_.from1904);
    }
    // Beside texts with decimal commas, "1.234" would pass for a thousand.
    const bool looksGrouped = value_.size() > 4 && value_[value_.size() - 4] == '.' &&
                              value_.find_first_of("eE") == std::string::npos;
    return looksGrouped ? value_ + "e0" : value_;
  }

  void add(const std::string& cell) {
    const bool startsRow = rows_.empty() || row_ > rows_.back().number;
    if (row_ == 0 || row_ > maxRows || column_ > maxRows ||
        (!startsRow && (row_ < rows_.back().number || column_ <= rows_.back().last))) {
      throw InputError(fmt::format("is damaged: the cells of row {} are out of order", row_));
    }
    first_ = std::min(first_, column_);
    last_ = std::max(last_, column_);
    checkSize(last_ - first_ + 1, rows_.size());
    checkUnpackedSize(cells_.size(), maxUnpackedAtOnce);
    if (startsRow) {
      rows_.push_back({row_, cells_.size(), column_, column_});
    }
    cells_.append(column_ - rows_.back().last, '\t').append(cell.starts_with('"') ? "'" : "").append(cell);
    rows_.back().last = column_;
  }

  void addMerge(std::string_view reference) {
    if (merges_.size() == maxMerges) {
      throw InputError("has more than 10 million merged ranges, which is the maximum");
    }
    if (const std::optional<CellRange> range = rangeOf(reference)) {
      merges_.push_back(*range);
    }
  }

  const Shared& shared_;
  std::vector<CellRange> merges_;
  std::string cells_;
  std::vector<Row> rows_;
  std::size_t first_ = std::string::npos;
  std::size_t last_ = 0;

  std::size_t row_ = 0;
  std::size_t column_ = std::string::npos;
  std::string type_;
  std::string value_;
  bool showsTime_ = false;
  bool hasFormula_ = false;
  bool inValue_ = false;
  bool phonetic_ = false;
};

}  // namespace

void appendCellText(std::string& cell, std::string_view piece) {
  for (const char letter : piece) {
    const bool startsLetter = (letter & 0xC0) != 0x80;  // No continuation byte of UTF-8.
    if (cell.size() >= maxCellBytes && startsLetter) {
      return;
    }
    cell += letter == '\t' || letter == '\n' || letter == '\r' ? ' ' : letter;
  }
}

SheetText sheetWithMerges(const ZipArchive& archive, const ZipArchive::Entry& sheet, const Shared& shared,
                          const ReadProgress& progress) {
  Sheet cells(shared);
  streamXml(
      archive, sheet,
      {[&](const XmlElement& element) { cells.open(element); },
       [&](std::string_view name) { cells.close(name); }, [&](std::string_view piece) { cells.text(piece); }},
      progress);
  return {cells.finish(), cells.merges()};
}

}  // namespace twinbench::excel
