#include "app/cli/support/text_table.h"

#include <algorithm>

namespace twinbench::cli {
namespace {

/// The width in characters, counting each UTF-8 sequence once.
std::size_t widthOf(const std::string& text) {
  return static_cast<std::size_t>(std::count_if(text.begin(), text.end(), [](char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U;
  }));
}

}  // namespace

TextTable::TextTable(std::string alignment, std::vector<std::string> header)
    : alignment_(std::move(alignment)), rows_{std::move(header)} {}

std::string TextTable::text() const {
  std::vector<std::size_t> widths(rows_.front().size());
  for (const auto& row : rows_) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths.at(column) = std::max(widths.at(column), widthOf(row[column]));
    }
  }
  std::string text;
  for (const auto& row : rows_) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string padding(widths[column] - widthOf(row[column]), ' ');
      const bool left = alignment_[std::min(column, alignment_.size() - 1)] == 'l';
      line += (left ? row[column] + padding : padding + row[column]) + "  ";
    }
    std::replace(line.begin(), line.end(), '\n', ' ');
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string printable(std::string text) {
  std::replace_if(
      text.begin(), text.end(),
      [](char byte) { return byte != '\n' && (static_cast<unsigned char>(byte) < 0x20 || byte == 0x7F); },
      ' ');
  return text;
}

std::string textOf(const Table& table) {
  TextTable text(std::string(table.textColumns, 'l') + 'r', table.headings);
  for (const Table::Row& row : table.rows) {
    text.add(row.cells);
  }
  return text.text();
}

}  // namespace twinbench::cli
