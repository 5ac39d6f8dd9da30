#pragma once

#include <array>
#include <string_view>

namespace twinbench {

/// docs/reference/performance.md says what each can run. `Auto` stands for the fastest that is valid.
enum class EngineKind { Auto, Exact, SingleJoint, MultiRate };

inline constexpr std::array<std::string_view, 4> engineNames{"auto", "exact", "single-joint", "multi-rate"};

constexpr std::string_view nameOf(EngineKind kind) {
  return engineNames.at(static_cast<std::size_t>(kind));
}

/// Throws InputError.
EngineKind engineNamed(std::string_view name);

/// Which instructions the SIMD lanes use. No result depends on it.
enum class VectorPath { Widest, Baseline };

/// For example "avx2".
std::string_view nameOf(VectorPath path);

}  // namespace twinbench
