#pragma once

#include <array>
#include <string_view>

namespace twinbench {

/// docs/reference/performance.md says what each can run. `Auto` stands for the fastest that is valid.
enum class EngineKind { Auto, Exact, SingleJoint, MultiRate, SubStep };

inline constexpr std::array<std::string_view, 5> engineNames{"auto", "exact", "single-joint", "multi-rate",
                                                             "sub-step"};

constexpr std::string_view nameOf(EngineKind kind) {
  return engineNames.at(static_cast<std::size_t>(kind));
}

/// Whether it steps a plain tree's limbs itself, and so can take many variants side by side.
constexpr bool stepsLimbs(EngineKind kind) {
  return kind == EngineKind::SingleJoint || kind == EngineKind::MultiRate;
}

/// Throws InputError.
EngineKind engineNamed(std::string_view name);

/// Which instructions the SIMD lanes use. No result depends on it.
enum class VectorPath { Widest, Baseline };

/// For example "avx2".
std::string_view nameOf(VectorPath path);

}  // namespace twinbench
