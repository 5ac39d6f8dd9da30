#include "storage/recording/channel_builder.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/base/text.h"
#include "core/base/units.h"
#include "storage/file/large_memory.h"
#include "storage/recording/headings.h"

namespace twinbench {
namespace {

constexpr double missing = std::numeric_limits<double>::quiet_NaN();
constexpr std::size_t maxColumns = 10'000;
constexpr std::size_t maxCells = 400'000'000;

/// From here on, the year 2001 in seconds, a double's last digit is worth 0.1 µs or more.
constexpr double minStamp = 1e9;
constexpr double maxStamp = 9e18;  // Just under 2⁶³, the limit of `Stamp::whole`.
/// Relative. Well above a double's rounding, and far below the factor of 1000 of a misread comma.
constexpr double stampTolerance = 1e-12;

/// `value` with the digits that rounding took from it, if `cell` has them.
std::optional<Stamp> stampOf(double value, std::string_view cell) {
  if (std::isnan(value) || value < 0 || value >= maxStamp) {
    return std::nullopt;
  }
  const std::optional<Stamp> exact = parseStamp(cell);
  // In "1,234" the comma may group digits, which the two readings then disagree on.
  if (exact && std::abs(exact->rounded() - value) <= stampTolerance * value) {
    return exact;
  }
  return Stamp{static_cast<std::int64_t>(value), value - std::floor(value)};
}

}  // namespace

void ChannelBuilder::ElapsedTimes::add(std::size_t row, const std::optional<Stamp>& stamp) {
  if (stamp) {
    const Stamp start = first.value_or(*stamp);
    first = start;
    elapsed.resize(row, missing);
    elapsed.push_back(stamp->since(start));
    ++count;
  }
}

double ChannelBuilder::ElapsedTimes::span() const {
  double maxElapsed = 0.0;
  for (const double time : elapsed) {
    maxElapsed = std::fmax(maxElapsed, std::abs(time));
  }
  return maxElapsed;
}

ChannelBuilder::ChannelBuilder(RecordedChannel channel, DecimalMark mark)
    : channel_(std::move(channel)), mark_(mark) {}

void ChannelBuilder::add(std::string_view cell, std::uint32_t line) {
  double value = missing;
  if (readPlainNumber(cell, mark_, value) == cell.size()) {
    addPlain(cell, value, line);
  } else {
    addAnyCell(cell, line);
  }
}

void ChannelBuilder::add(double value) {
  channel_.values.push_back(std::isfinite(value) ? value : missing);
}

void ChannelBuilder::add(const Stamp& stamp) {
  if (stamps_.first || (!hasValue_ && stamp.rounded() >= minStamp)) {
    stamps_.add(channel_.values.size(), stamp.whole >= 0 ? std::optional(stamp) : std::nullopt);
  }
  hasValue_ = true;
  channel_.values.push_back(stamp.rounded());
}

void ChannelBuilder::addAnyCell(std::string_view cell, std::uint32_t line) {
  if (!channel_.labels.empty() &&
      cell == channel_.labels.front()) {  // For speed: it is no number, as before.
    addText(cell, line);
    return;
  }
  const bool isClock = channel_.clockForm != ClockForm::None;
  if ((isClock || !hasValue_) && addClockTime(cell, line)) {
    return;
  }
  std::optional<double> value = cellValue(cell, mark_);
  if (!value) {
    value = valueWithUnit(cell);
  }
  if (!value || (isClock && !std::isnan(*value))) {
    addText(cell, line);
    return;
  }
  if (stamps_.first || (!hasValue_ && *value >= minStamp)) {
    stamps_.elapsed.reserve(channel_.values.capacity());
    stamps_.add(channel_.values.size(), stampOf(*value, cell));
  }
  hasValue_ = hasValue_ || !std::isnan(*value);
  channel_.values.push_back(*value);
}

std::optional<double> ChannelBuilder::valueWithUnit(std::string_view cell) {
  const std::optional<double> seconds = parseTimeDifference(cell);
  const std::optional<CellQuantity> quantity =
      seconds ? CellQuantity{*seconds, "s"} : quantityIn(cell, mark_);
  if (!quantity) {
    return std::nullopt;
  }
  if (quantity->unit != cellUnit_) {
    cellUnit_ = quantity->unit;
    if (!hasValue_ && channel_.unit.empty() && isAnyUnit(cellUnit_)) {
      channel_.unit = cellUnit_;
    }
    cellFactor_.reset();
    if (cellUnit_ == channel_.unit) {
      cellFactor_ = 1.0;
    } else if (!channel_.unit.empty() && isUnitOfKind(cellUnit_, channel_.unit)) {
      cellFactor_ = conversionFactor(cellUnit_, channel_.unit);
    }
  }
  return cellFactor_ && std::isfinite(quantity->value * *cellFactor_)
             ? std::optional(quantity->value * *cellFactor_)
             : std::nullopt;
}

void ChannelBuilder::addText(std::string_view cell, std::uint32_t line) {
  addUnreadable(cell, line);
  addLabel(cell);
  channel_.values.push_back(missing);
}

void ChannelBuilder::addLabel(std::string_view cell) {
  constexpr std::size_t maxLabels = std::numeric_limits<std::uint8_t>::max();
  if (hasTooManyLabels_) {
    return;
  }
  std::vector<std::string>& labels = channel_.labels;
  const auto index = static_cast<std::size_t>(std::ranges::find(labels, cell) - labels.begin());
  if (index == maxLabels) {
    hasTooManyLabels_ = true;
    labels.clear();
    channel_.labelNumbers = {};
    return;
  }
  if (index == labels.size()) {
    labels.emplace_back(cell);
  }
  channel_.labelNumbers.resize(channel_.values.size());
  channel_.labelNumbers.push_back(static_cast<std::uint8_t>(index + 1));
}

void ChannelBuilder::reserve(std::size_t rows) {
  channel_.values.reserve(rows);
  adviseHugePages(channel_.values.data(), rows * sizeof(double));
}

void ChannelBuilder::padTo(std::size_t rows) {
  channel_.values.resize(std::max(rows, channel_.values.size()), missing);
}

bool ChannelBuilder::addClockTime(std::string_view cell, std::uint32_t line) {
  const std::optional<ClockTime> time = parseClockTime(cell);
  if (!time) {
    return false;
  }
  if (!hasValue_) {
    channel_.clockForm = time->form;
  }
  hasValue_ = true;
  // A stopwatch gains its hours after "59:59.9"; any other change of form is a change of origin.
  if (time->form == ClockForm::WithinDay && channel_.clockForm == ClockForm::WithinHour) {
    channel_.clockForm = ClockForm::WithinDay;
  }
  if (time->form == channel_.clockForm) {
    stamps_.add(channel_.values.size(), time->dayFirst);
    monthFirst_.add(channel_.values.size(), time->monthFirst);
  } else {
    addUnreadable(cell, line);
  }
  channel_.values.push_back(missing);
  return true;
}

void ChannelBuilder::addUnreadable(std::string_view cell, std::uint32_t line) {
  if (channel_.unreadable++ == 0) {
    channel_.firstUnreadableLine = line;
    channel_.firstUnreadableText = inQuotes(cell);
  }
}

RecordedChannel ChannelBuilder::finish() {
  // Day first or month first: take the order that gives more valid dates, and then the shorter span. A log
  // that runs from 03/04 to 03/05 crossed one midnight, and did not last a month.
  if (std::pair(monthFirst_.count, -monthFirst_.span()) > std::pair(stamps_.count, -stamps_.span())) {
    stamps_ = std::move(monthFirst_);
  }
  if (stamps_.first) {
    const double first = stamps_.first->rounded();
    channel_.sinceFirst = std::move(stamps_.elapsed);
    channel_.sinceFirst.resize(channel_.values.size(), missing);
    for (std::size_t row = 0; row < channel_.values.size(); ++row) {
      if (channel_.clockForm != ClockForm::None) {
        channel_.values[row] = first + channel_.sinceFirst[row];
      } else if (std::isnan(channel_.sinceFirst[row])) {
        channel_.sinceFirst[row] = channel_.values[row] - first;  // Negative, or too large for a Stamp.
      }
    }
  }
  if (channel_.clockForm != ClockForm::None) {
    channel_.unit = "s";
    channel_.isUnitImplied = false;
  }
  channel_.labelNumbers.resize(channel_.labels.empty() ? 0 : channel_.values.size());
  return std::move(channel_);
}

void checkSize(std::size_t columns, std::size_t rows) {
  if (columns > maxColumns) {
    throw InputError(fmt::format("has {} columns, and the maximum is {}", columns, maxColumns));
  }
  checkCells(columns * rows);
}

void checkCells(std::size_t cells) {
  if (cells > maxCells) {
    throw InputError(
        fmt::format("has more than {} million cells, which is the maximum", maxCells / 1'000'000));
  }
}

}  // namespace twinbench
