#pragma once

#include <functional>

#include "core/base/quantity.h"
#include "core/export/rig_model.h"

namespace twinbench {

/// How far the plain model deviates from the twin, on the experiment's own references.
struct PlainError {
  static constexpr double maxSpan = 20;        ///< s
  static constexpr double defaultStep = 2e-3;  ///< MuJoCo's, in s.

  struct Joint {
    Quantity quantity = Quantity::Position;  ///< The velocity, if that is what it follows.
    std::vector<double> twin;
    std::array<std::vector<double>, 2> plain;  ///< At each of `steps`; empty if it diverged.

    /// `rmse` and `largest` are NaN if the plain model diverged.
    [[nodiscard]] double rmse(std::size_t step) const;
    [[nodiscard]] double largest(std::size_t step) const;
  };

  std::array<double, 2> steps{};  ///< The twin's and `defaultStep`.
  std::vector<double> time;
  std::vector<Joint> joints;
  Warnings warnings;  ///< The findings of the twin's run.

  /// `main` is the plain model among `files`. `progress` may throw. Throws InputError, also if the twin
  /// itself diverges.
  static PlainError measure(Experiment experiment, const FolderFiles& files, const std::string& main,
                            const std::function<void(double)>& progress);
};

}  // namespace twinbench
