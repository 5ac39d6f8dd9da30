#include "storage/recording/signals/devices.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/base/text.h"
#include "storage/recording/signals/channel_choice.h"

namespace twinbench {
namespace {

constexpr std::size_t maxDevices = 64;
constexpr std::size_t minCounterValues = 4;
constexpr std::size_t maxRowsLookedAt = 2000;

/// The cell as a filter states it; empty if it is missing.
std::string cellText(const RecordedChannel& channel, std::size_t row) {
  return std::isnan(channel.values[row]) ? std::string(channel.labelAt(row))
                                         : fmt::format("{}", channel.values[row]);
}

/// For each of some rows, which of a column's values it has.
struct Turns {
  std::vector<std::string> values;
  std::vector<std::size_t> order;
};

/// Nothing unless the column has a few whole numbers or texts that come again, and changes in most rows.
std::optional<Turns> turnsIn(const RecordedChannel& column, const std::vector<std::size_t>& rows) {
  std::size_t changes = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const double value = column.values[rows[i]];
    if (std::isnan(value) ? column.labelAt(rows[i]).empty() : value != std::floor(value)) {
      return std::nullopt;
    }
    const std::size_t before = rows[i == 0 ? 0 : i - 1];
    changes += (std::isnan(value) ? column.labelAt(rows[i]) != column.labelAt(before)
                                  : value != column.values[before])
                   ? 1
                   : 0;
  }
  Turns turns;
  for (std::size_t i = 0; i < rows.size() && 2 * changes > rows.size() && turns.values.size() <= maxDevices;
       ++i) {
    const std::string text = cellText(column, rows[i]);
    turns.order.push_back(std::ranges::find(turns.values, text) - turns.values.begin());
    if (turns.order.back() == turns.values.size()) {
      turns.values.push_back(text);
    }
  }
  const std::size_t count = turns.values.size();
  return count > 1 && count <= maxDevices && 2 * count <= rows.size() ? std::optional(turns) : std::nullopt;
}

bool isNamedAsId(const std::string& name) {
  const std::string lower = lowerCase(name);
  const std::string leaf = lower.substr(lower.find_last_of("/.") + 1);
  return name.ends_with("Id") || name.ends_with("ID") || lower.ends_with("_id") || lower.ends_with(" id") ||
         std::ranges::any_of(
             std::array{"id", "name", "motor", "joint", "axis", "servo", "actuator", "device", "node"},
             [&](const std::string& word) {
               return leaf == word || leaf.starts_with(word + "_n") || leaf.starts_with(word + "_i");
             });
}

/// Whether each value is nearly always followed by the same other one.
bool isRegular(const Turns& turns) {
  constexpr double minFraction = 0.8;
  std::vector<std::vector<int>> successors(turns.values.size(), std::vector<int>(turns.values.size()));
  for (std::size_t i = 1; i < turns.order.size(); ++i) {
    ++successors[turns.order[i - 1]][turns.order[i]];
  }
  double usual = 0.0;
  for (const std::vector<int>& counts : successors) {
    usual += std::ranges::max(counts);
  }
  return usual >= minFraction * static_cast<double>(turns.order.size() - 1);
}

/// A signal's steps, summed: from row to row, and from one row to the next of the same value.
struct RowSteps {
  double across = 0.0;
  double within = 0.0;

  /// A signal that is constant within each value's rows is that value in another form.
  [[nodiscard]] bool isSmootherWithin() const {
    constexpr double minRatio = 4;
    return within > 0 && across > minRatio * within;
  }
  /// One signal beside a rolling counter takes a whole turn's steps between two rows of a value.
  [[nodiscard]] bool runsThrough(const Turns& turns) const {
    constexpr double minFraction = 0.75;
    return within >= minFraction * static_cast<double>(turns.values.size()) * across;
  }
};

RowSteps stepsOf(const Turns& turns, const std::vector<std::size_t>& rows, const RecordedChannel& signal) {
  std::vector<double> last(turns.values.size(), std::nan(""));
  double across = 0.0;
  double within = 0.0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const double value = signal.values[rows[i]];
    if (const double own = std::exchange(last[turns.order[i]], value); !std::isnan(own)) {
      within += std::abs(value - own);
      across += std::abs(value - signal.values[rows[i - 1]]);
    }
  }
  return {across, within};
}

}  // namespace

std::vector<bool> rowsWhere(const Recording& part, const RowFilter& filter) {
  std::vector<bool> passes(part.rows(), true);
  for (const auto& [name, wanted] : filter) {
    const RecordedChannel& column = findChannel(part, name);
    const double number = parseNumber(wanted).value_or(std::nan(""));
    std::vector<bool> isWanted{false};  // By each label's number.
    for (const std::string& label : column.labels) {
      isWanted.push_back(lowerCase(label) == lowerCase(wanted));
    }
    for (std::size_t row = 0; row < passes.size(); ++row) {
      passes[row] = passes[row] && (column.values[row] == number ||
                                    (!column.labels.empty() && isWanted[column.labelNumbers[row]]));
    }
    if (std::ranges::find(passes, true) == passes.end()) {
      std::vector<std::string> present;
      for (std::size_t row = 0; row < std::min(passes.size(), maxRowsLookedAt) && present.size() < maxDevices;
           ++row) {
        addUnique(present, {cellText(column, row)});
      }
      throw InputError(
          fmt::format("where: no row has {} = {}. {}", name, wanted, suggestion(wanted, present)));
    }
  }
  return passes;
}

std::string DeviceColumn::advice() const {
  const bool isBareKey = name.find_first_of(" /.[(") == std::string::npos;
  return fmt::format("the table has a row for each {} ({}). Pick one, as in where = {{ {} = {} }}", name,
                     join(values), isBareKey ? name : inQuotes(name),
                     parseNumber(values.front()) ? values.front() : inQuotes(values.front()));
}

std::optional<DeviceColumn> findDeviceColumn(const Recording& part, std::span<const std::size_t> rows,
                                             const RecordedChannel* signal) {
  std::vector<std::size_t> sample;
  for (std::size_t i = 0; i < rows.size() && sample.size() < maxRowsLookedAt; ++i) {
    if (signal == nullptr || !std::isnan(signal->values[rows[i]])) {
      sample.push_back(rows[i]);
    }
  }
  constexpr int maxCandidates = 16;  // Bounds the work on a table of flags.
  int candidates = 0;
  for (const RecordedChannel& column : part.channels) {
    const std::optional<Turns> turns = &column != signal ? turnsIn(column, sample) : std::nullopt;
    if (!turns || ++candidates > maxCandidates) {
      continue;
    }
    const bool isSmoother = std::ranges::any_of(part.channels, [&](const RecordedChannel& other) {
      return (signal == nullptr || signal == &other) && stepsOf(*turns, sample, other).isSmootherWithin();
    });
    const bool isCounter = column.labels.empty() && turns->values.size() >= minCounterValues &&
                           std::ranges::all_of(part.channels, [&](const RecordedChannel& other) {
                             return &other == &column || (signal != nullptr && signal != &other) ||
                                    stepsOf(*turns, sample, other).runsThrough(*turns);
                           });
    if (!isCounter &&
        std::ranges::count(std::array{isNamedAsId(column.name), isRegular(*turns), isSmoother}, true) >= 2) {
      return DeviceColumn{column.name, turns->values};
    }
  }
  return std::nullopt;
}

}  // namespace twinbench
