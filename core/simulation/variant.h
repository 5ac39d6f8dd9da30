#pragma once

#include <string>
#include <vector>

#include "core/simulation/experiment.h"

namespace twinbench {

/// A value that one variant has in place of the experiment's. It is within its parameter's range.
struct Override {
  std::string joint;  ///< Not looked at for a body's parameter.
  std::string path;
  double value = 0.0;

  bool operator==(const Override&) const = default;
};

/// An override may also have one of these paths, for the joint's state at the start.
inline constexpr std::string_view initialPositionPath = "initial_position";
inline constexpr std::string_view initialVelocityPath = "initial_velocity";

using Variant = std::vector<Override>;

/// Throws InputError for a joint that is not driven.
Experiment withVariant(Experiment experiment, const Variant& variant);

}  // namespace twinbench
