#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "storage/recording/channel_builder.h"
#include "storage/recording/progress.h"

namespace twinbench {

/// The samples in one JSON array, or in all the lines of a JSON Lines file.
struct JsonTable {
  std::string path;                  ///< The array's keys from the top, joined by "/".
  std::vector<std::uint32_t> lines;  ///< Where each element starts.
  /// Named by their path within an element, which is empty for an array of numbers.
  std::vector<ChannelBuilder> columns;
  std::unordered_map<std::string, std::size_t> columnIndex;
};

/// Where and why the parser stopped.
struct JsonFault {
  std::uint32_t line = 0;
  bool cutShort = false;
};

/// Adds a table for each array that no other array holds. After a fault they have the whole elements that
/// came before it. Throws InputError past a limit.
std::optional<JsonFault> readJsonArrays(std::string_view text, std::vector<JsonTable>& tables,
                                        const ReadProgress& progress = {});

/// Adds the one value in `text` as a row; returns false, and adds nothing, if it is not valid JSON.
bool readJsonRow(std::string_view text, std::uint32_t line, JsonTable& table);

}  // namespace twinbench
