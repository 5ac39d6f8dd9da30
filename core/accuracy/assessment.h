#pragma once

#include <string>
#include <vector>

#include "core/base/error.h"
#include "core/base/trace.h"

namespace twinbench {

/// One result. docs/tasks/accuracy.md defines each symbol.
struct Figure {
  std::string test;     ///< A TestInfo's name.
  std::string subject;  ///< The pose, path or corner.
  std::string symbol;
  std::string unit;
  double value = 0.0;
  int cycles = 0;

  bool operator==(const Figure&) const = default;
};

/// What lies behind one subject's figures. Channels called x, y and perhaps z are points in space; any others
/// are plotted against the first.
struct Diagram {
  std::string test;
  std::string subject;
  Trace columns;
};

/// How accurate a tool was, in a run or in a tracker's data.
struct Assessment {
  std::vector<Figure> figures;
  std::vector<Diagram> diagrams;
  std::vector<std::string> conditions;  ///< Sentences on the load, speed, band, noise and registration.

  /// Null if there is none.
  [[nodiscard]] const Figure* find(std::string_view test, std::string_view subject,
                                   std::string_view symbol) const {
    for (const Figure& figure : figures) {
      if (figure.test == test && figure.subject == subject && figure.symbol == symbol) {
        return &figure;
      }
    }
    return nullptr;
  }
};

inline constexpr std::string_view isoCaveat = "Computed after ISO 9283:1998. This is no certification.";

}  // namespace twinbench
