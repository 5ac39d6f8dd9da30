#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string_view>

#include "core/base/error.h"

namespace twinbench {

/// Counts one kind of faulty row, so that a thousand of them make one note.
struct Tally {
  std::size_t count = 0;
  std::uint32_t firstLine = 0;

  void add(std::uint32_t line) {
    if (count++ == 0) {
      firstLine = line;
    }
  }

  void report(std::string_view fault, Warnings& warnings) const {
    if (count > 0) {
      warnings.push_back(
          Finding::note("faulty-rows", "",
                        fmt::format("line {}{}: {}", firstLine,
                                    count > 1 ? fmt::format(" and {} more", count - 1) : "", fault)));
    }
  }
};

}  // namespace twinbench
