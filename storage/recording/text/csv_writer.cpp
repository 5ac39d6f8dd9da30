#include "storage/recording/text/csv_writer.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "core/base/text.h"
#include "core/base/units.h"
#include "storage/file/files.h"

namespace twinbench {
namespace {

std::string headingOf(const Channel& channel) {
  return csvCell(channel.unit.empty() ? channel.name : channel.name + " [" + channel.unit + "]");
}

/// The unit is optional: "-1.5" or "-1.5 mrad", which no spreadsheet would run.
bool isNumberWithUnit(std::string_view cell) {
  return takeNumber(cell) &&
         (cell.empty() ||
          (cell.starts_with(' ') && cell.find_first_of("(,;\"") == std::string_view::npos && isUnit(cell)));
}

/// One cell on one line, however a spreadsheet splits it.
std::string commentLine(std::string comment) {
  std::replace_if(
      comment.begin(), comment.end(),
      [](char letter) { return std::string_view(",;\t\r\n").find(letter) != std::string_view::npos; }, ' ');
  return comment.empty() ? "" : "# " + comment + '\n';
}

void writeRows(const Trace& trace, const WriteText& write) {
  std::string line;
  std::array<char, 32> digits{};
  for (std::size_t row = 0; row < trace.size(); ++row) {
    line.clear();
    for (const Channel& channel : trace.channels) {
      // Adding zero turns -0 into 0.
      line.append(digits.data(), std::to_chars(digits.begin(), digits.end(), channel.values[row] + 0.0).ptr);
      line += ',';
    }
    line.back() = '\n';
    write(line);
  }
}

}  // namespace

std::string csvCell(std::string text) {
  if (text.find_first_of("=+-@\t\r") == 0) {
    text.insert(0, "'");
  }
  if (text.find_first_of(",;\"\r\n\t") == std::string::npos) {
    return text;
  }
  for (auto at = text.find('"'); at != std::string::npos; at = text.find('"', at + 2)) {
    text.insert(at, "\"");
  }
  return '"' + text + '"';
}

void writeCsv(const std::string& path, const Trace& trace, const std::string& comment) {
  streamCsv(
      path, [&](const TraceSink& take) { take(trace); }, comment);
}

void streamCsv(const std::string& path, const std::function<void(const TraceSink&)>& produce,
               const std::string& comment) {
  writeFile(path, [&](const WriteText& write) {
    std::string header;
    produce([&](const Trace& chunk) {
      if (header.empty()) {
        header = commentLine(comment);
        for (const Channel& channel : chunk.channels) {
          header += headingOf(channel) + ',';
        }
        header.back() = '\n';
        write(header);
      }
      writeRows(chunk, write);
    });
  });
}

void writeCells(const std::string& path, const std::vector<std::vector<std::string>>& rows) {
  writeFile(path, [&](const WriteText& write) {
    write("\uFEFF");  // Without the mark, Excel takes UTF-8 for the system's own encoding.
    for (std::vector<std::string> cells : rows) {
      for (std::string& cell : cells) {
        if (!isNumberWithUnit(cell)) {
          cell = csvCell(cell);
        }
      }
      write(join(cells, ",") + '\n');
    }
  });
}

}  // namespace twinbench
