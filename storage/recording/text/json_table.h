#pragma once

#include "storage/recording/progress.h"
#include "storage/recording/text/keyed_table.h"

namespace twinbench {

/// What a JSON document holds. A table's columns are named by their path within an element, which is empty
/// for an array of numbers.
struct JsonContent {
  std::vector<KeyedTable> tables;  ///< One for each array that no other array holds.
  std::vector<Setting> settings;   ///< The values outside arrays.
};

/// Where and why the parser stopped.
struct JsonFault {
  std::uint32_t line = 0;
  bool cutShort = false;
};

/// After a fault the tables have the whole elements that came before it. Throws InputError past a limit.
std::optional<JsonFault> readJsonDocument(std::string_view text, JsonContent& content,
                                          const ReadProgress& progress = {});

/// The values in one object or array, by their paths; false if it is not valid JSON. `line` is for messages.
bool readJsonCells(std::string_view text, std::uint32_t line, KeyedTable::Cells& cells);

}  // namespace twinbench
