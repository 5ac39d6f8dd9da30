#pragma once

#include <string>
#include <vector>

namespace twinbench {

/// Results in words and figures, the same for the terminal, the window and a report.
struct Table {
  enum class Tone { Plain, Good, Bad, Caution };

  struct Row {
    std::vector<std::string> cells;
    Tone tone = Tone::Plain;

    bool operator==(const Row&) const = default;
  };

  std::vector<std::string> headings;
  std::vector<Row> rows;
  std::size_t textColumns = 1;  ///< The columns after these hold figures, and are aligned right.
};

}  // namespace twinbench
