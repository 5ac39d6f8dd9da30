#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "storage/recording/channel_builder.h"

namespace twinbench {

/// Samples whose values each come with a key, in any order: one JSON array, or rows of labelled values.
struct KeyedTable {
  using Cells = std::vector<std::pair<std::string, std::string>>;  ///< Keys and values.

  std::string path;       ///< A JSON array's keys from the top, joined by "/".
  bool isHeaded = false;  ///< Keys are whole headings. Otherwise each column's name is just its key.
  std::vector<std::uint32_t> lines;  ///< Where each sample starts.
  std::vector<ChannelBuilder> columns;
  std::unordered_map<std::string, std::size_t> columnIndex;

  /// Adds a sample, and empties `cells`. Throws InputError past a limit, or if a key comes twice.
  void addRow(Cells& cells, std::uint32_t line);
};

}  // namespace twinbench
