#include "storage/recording/text/keyed_table.h"

#include <fmt/core.h>

#include "core/base/text.h"
#include "storage/recording/headings.h"

namespace twinbench {

void KeyedTable::addRow(Cells& cells, std::uint32_t line) {
  const std::size_t row = lines.size();
  lines.push_back(line);
  for (const auto& [key, cell] : cells) {
    const auto [entry, isNew] = columnIndex.try_emplace(key, columns.size());
    if (isNew) {
      columns.emplace_back(isHeaded ? channelHeaded(key) : RecordedChannel{.name = key});
      checkSize(columns.size(), row);
    }
    ChannelBuilder& column = columns[entry->second];
    if (column.channel().values.size() > row) {
      throw InputError(fmt::format("line {}: the sample has {} twice", line, inQuotes(key)));
    }
    column.padTo(row);
    column.add(cell, line);
  }
  cells.clear();
  checkSize(columns.size(), row);
}

}  // namespace twinbench
