#include "storage/recording/text/text_settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "storage/recording/headings.h"
#include "storage/recording/settings.h"
#include "storage/recording/text/csv_sample.h"
#include "storage/recording/text/labelled_rows.h"

namespace twinbench {
namespace {

/// Whether the row names each cell of the next, and no more such rows follow, as they would "name,value".
bool namesRowBelow(const RowSample& rows, std::size_t index) {
  const auto isValues = [&](std::size_t at) {
    return at < rows.size() && rows[at].numberCells > 0 && rows[at].width == rows[index].width;
  };
  return rows[index].numberCells == 0 && rows[index].width > 1 && isValues(index + 1) &&
         !isValues(index + 2) && (rows[index + 1].startsWithValue || rows[index].width > 2);
}

}  // namespace

std::vector<Setting> settingsIn(std::string_view preamble, char delimiter) {
  std::vector<Setting> settings;
  const RowSample rows = sampleRows(preamble, delimiter);
  std::vector<LabelledValue> pairs;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::vector<std::string_view>& cells = rows[i].cells;
    const std::size_t width = rows[i].width;
    if (splitPairs({cells.front().begin(), cells[width - 1].end()}, pairs); !pairs.empty()) {
      for (const auto& [label, value] : pairs) {
        addSetting(settings, label, value);
      }
    } else if (namesRowBelow(rows, i)) {
      for (std::size_t column = 0; column < width; ++column) {
        addSetting(settings, cells[column], rows[i + 1].cells[column]);
      }
      ++i;
    } else if (!rows[i].startsWithValue && width > 1 && (rows[i].numberCells == 1 || holdsValue(cells[1]))) {
      const bool hasUnit = width == 3 && isAnyUnit(bareUnit(cells[2]));
      if (width == 2 || hasUnit) {
        addSetting(settings, cells[0],
                   std::string(cells[1]) + (hasUnit ? ' ' + std::string(bareUnit(cells[2])) : ""));
      }
    }
  }
  return settings;
}

void takeSettingsBeside(Recording& table) {
  std::vector<RecordedChannel>& channels = table.channels;
  const auto rowsFilled = [](const RecordedChannel& channel) {
    return channel.unreadable + static_cast<std::size_t>(std::ranges::count_if(
                                    channel.values, [](double value) { return !std::isnan(value); }));
  };
  constexpr std::size_t width = 3;  // A blank column, the names and the values.
  if (channels.size() <= width) {
    return;
  }
  const auto gap = channels.end() - width;
  const RecordedChannel& names = gap[1];
  const RecordedChannel& values = gap[2];
  if (!gap->heading.empty() || !holdsValue(values.heading) || rowsFilled(*gap) > 0 ||
      rowsFilled(names) != names.unreadable || rowsFilled(values) > names.unreadable) {
    return;
  }
  addSetting(table.settings, names.heading, values.heading);
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (!names.labelAt(row).empty() && !std::isnan(values.values[row])) {
      addSetting(table.settings, names.labelAt(row), fmt::format("{}", values.values[row]));
    }
  }
  channels.erase(gap, channels.end());
}

}  // namespace twinbench
