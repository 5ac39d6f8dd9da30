#pragma once

#include <cstdint>
#include <span>

namespace twinbench {

/// SQLite's application_id of a project file: "TWBN".
inline constexpr std::uint32_t projectApplicationId = 0x5457424E;

/// Script n takes a file from format version n to n + 1, so their count is the current version.
/// A script that has been released never changes: add another, and a fixture in tests/fixtures.
std::span<const char* const> migrations();

}  // namespace twinbench
