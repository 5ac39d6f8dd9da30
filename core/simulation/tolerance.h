#pragma once

#include <optional>
#include <string>

namespace twinbench {

/// What an experiment demands of one figure of its runs. With no bound, it only has the figure gathered.
struct Tolerance {
  std::string metric;  ///< One of `metrics()`.
  std::string
      subject;  ///< A channel for an error; a joint; or, for a figure of accuracy, a pose or path, or empty.
  std::string window;  ///< One of the experiment's, or empty for the whole run.
  std::optional<double> min;
  std::optional<double> max;

  bool operator==(const Tolerance&) const = default;
};

/// How a run stands against a tolerance.
struct Check {
  Tolerance tolerance;
  std::string unit;
  std::optional<double> value;  ///< The worst, where there are several.
  std::string reason;           ///< Why there is none, or why it cannot be trusted.
  bool applies = true;          ///< False if the experiment has no such figure. The check is then ignored.

  [[nodiscard]] bool passed() const {
    return value && reason.empty() && *value >= tolerance.min.value_or(*value) &&
           *value <= tolerance.max.value_or(*value);
  }
  [[nodiscard]] bool failed() const { return applies && !passed(); }
};

}  // namespace twinbench
