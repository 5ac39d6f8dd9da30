#pragma once

// The result of any study but an identification, in one form for the terminal, the window, the store and a
// report.

#include <functional>
#include <variant>

#include "core/base/chart.h"
#include "core/base/error.h"
#include "core/base/table.h"
#include "core/simulation/batch/batch.h"

namespace twinbench {

/// Called with the fraction of a study that is done, on the thread that began it. It may throw, to end the
/// study.
using StudyProgress = std::function<void(double fraction)>;

struct StudyResult {
  struct Section {
    std::string title;
    Table table;
  };

  /// A value for programs, in SI, and the keys that lead to it in a JSON object. A NaN is null there.
  struct Datum {
    std::vector<std::string> keys;
    std::variant<double, bool, std::string> value;
  };

  std::string summary;  ///< The answer, in a sentence or two.
  std::vector<Section> tables;
  std::vector<Chart> charts;
  std::vector<Datum> data;
  Warnings warnings;
  bool succeeded = true;  ///< False if goals were missed, or a result has not converged.
  Variant proposal;       ///< Values that the user may apply to the experiment.
  std::string rows;       ///< A sweep's samples, as CSV.

  /// Throws std::out_of_range if there is no such number.
  [[nodiscard]] double numberAt(const std::vector<std::string>& keys) const {
    for (const Datum& datum : data) {
      if (datum.keys == keys && std::holds_alternative<double>(datum.value)) {
        return std::get<double>(datum.value);
      }
    }
    throw std::out_of_range("the study has no such number");
  }
};

/// Puts the experiments' findings before the result's own. An error among them clears `succeeded`.
void carryFindings(const std::vector<Experiment>& experiments, StudyResult& result);

}  // namespace twinbench
