#pragma once

// Collision shapes are coarse, and those of neighbouring links often overlap. MuJoCo lets a body pass through
// its parent, but not through a fixed base, nor through a grandparent with a small link between the two.

#include "core/mechanism/model_compiler.h"

namespace twinbench {

enum class OverlapRule {
  /// For URDF, which has no way to say it: links with no shape between them never collide, nor do any that
  /// overlap in the model's own pose.
  AllNeighbours,
  /// For MJCF, whose author has chosen: only a fixed base and a body on it, if they overlap deeply.
  JammedBase,
};

/// Excludes such pairs from contact in `spec`, from which `model` was compiled. Returns whether there were
/// any.
bool excludeOverlaps(mjSpec_& spec, const mjModel_& model, OverlapRule rule, Warnings& warnings);

}  // namespace twinbench
