#include "storage/recording/signals/tables.h"

#include <algorithm>
#include <map>

#include "storage/recording/headings.h"
#include "storage/recording/settings.h"
#include "storage/recording/signals/element_names.h"
#include "storage/recording/signals/parts.h"
#include "storage/recording/signals/table_clocks.h"

namespace twinbench {
namespace {

/// In "q (alpha)" beside "q (beta)", the unknown word tells them apart, and is no unit.
void clearWordsThatTellApart(Recording& table) {
  const auto isDoubtful = [](const RecordedChannel& channel) {
    return channel.isUnitImplied && channel.name.ends_with(')') && !isAnyUnit(channel.unit);
  };
  std::map<std::string, int> uses;
  for (const RecordedChannel& channel : table.channels) {
    uses[channel.name.substr(0, channel.name.rfind('('))] += isDoubtful(channel) ? 1 : 0;
  }
  for (RecordedChannel& channel : table.channels) {
    if (uses[channel.name.substr(0, channel.name.rfind('('))] > 1 && isDoubtful(channel)) {
      channel.unit.clear();
      channel.isUnitImplied = false;
    }
  }
}

/// As in JSON's {"units": {"q": "deg"}}, which holds for each element of a list too.
void takeUnitsFromSettings(Recording& table) {
  for (const Setting& setting : table.settings) {
    if (!setting.name.starts_with("units/")) {
      continue;
    }
    for (RecordedChannel& channel : table.channels) {
      if (setting.name == "units/" + channel.name.substr(0, channel.name.find('[')) && channel.unit.empty()) {
        channel.unit = bareUnit(setting.text);
      }
    }
  }
}

}  // namespace

Recording arrangeTable(Recording table, const TableLayout& stated) {
  takeUnitsFromSettings(table);
  clearWordsThatTellApart(table);
  nameElements(table, table.settings);
  if (stated.splitSeconds != false && joinSecondsAndFractions(table)) {
    table.layouts[""].splitSeconds = true;
  } else if (stated.splitSeconds == true) {
    throw InputError(
        "split_seconds: no two channels of whole numbers are named as `sec` and `nsec` are. Give them such "
        "names in `columns`");
  } else {
    table.layouts[""].splitSeconds = stated.splitSeconds;
  }
  table.layouts[""].clocks = splitByClock(table, stated.clocks);
  return table;
}

Recording joinTables(std::vector<Recording> tables, Warnings warnings) {
  std::vector<Recording> parts;
  std::vector<Setting> settings;
  TableLayouts layouts;
  for (Recording& table : tables) {
    if (table.layouts.contains("")) {
      layouts[table.name] = table.layouts.at("");
    }
    for (Setting& setting : table.settings) {
      setting.name.insert(0, tables.size() > 1 ? table.name + '/' : "");
      addSetting(settings, std::move(setting));
    }
    if (table.parts.empty()) {
      parts.push_back(std::move(table));
      continue;
    }
    table.parts.front().warnings = table.warnings;
    for (Recording& part : table.parts) {
      part.name = table.name;
      part.synthetic = table.synthetic;
      parts.push_back(std::move(part));
    }
  }
  alignParts(parts);
  Recording whole = joinParts(std::move(parts), std::move(warnings));
  whole.settings = std::move(settings);
  whole.layouts = std::move(layouts);
  return whole;
}

}  // namespace twinbench
