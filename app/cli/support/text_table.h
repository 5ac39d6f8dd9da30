#pragma once

#include <string>
#include <vector>

#include "core/base/table.h"

namespace twinbench::cli {

/// Columns of text, lined up for a terminal. The first row is the header.
class TextTable {
 public:
  /// `alignment` has an "l" or an "r" for each column; any further columns are aligned as the last.
  TextTable(std::string alignment, std::vector<std::string> header);

  void add(std::vector<std::string> row) { rows_.push_back(std::move(row)); }

  [[nodiscard]] std::string text() const;

 private:
  std::string alignment_;
  std::vector<std::vector<std::string>> rows_;
};

std::string textOf(const Table& table);

/// Replaces control characters other than newlines with spaces, so that a name cannot inject terminal
/// escapes.
std::string printable(std::string text);

}  // namespace twinbench::cli
