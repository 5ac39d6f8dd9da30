#pragma once

#include <cstdint>
#include <span>

namespace twinbench {

/// SQLite's application_id of a project file: "TWBN".
inline constexpr std::uint32_t projectApplicationId = 0x5457424E;

class Database;

/// Takes a file from one format version to the next: first its SQL, and then what SQL cannot do.
struct Migration {
  const char* script = "";
  void (*convert)(Database& database) = nullptr;
};

/// Migration n takes a file from format version n to n + 1, so their count is the current version.
/// One that has been released never changes: add another, and a fixture in tests/fixtures.
std::span<const Migration> migrations();

}  // namespace twinbench
