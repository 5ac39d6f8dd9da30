#include "app/cli/study_report.h"

#include <cmath>

#include "app/cli/text_table.h"

namespace twinbench::cli {

Report reportOf(const StudyResult& result) {
  Report report{.json = {{"summary", result.summary}, {"succeeded", result.succeeded}},
                .warnings = result.warnings};
  for (const StudyResult::Datum& datum : result.data) {
    Json* place = &report.json;
    for (const std::string& key : datum.keys) {
      place = &(*place)[key];
    }
    const double* number = std::get_if<double>(&datum.value);
    if (number != nullptr && std::abs(*number) < 1e15 && *number == std::round(*number)) {
      *place = std::llround(*number);  // So that a count reads as one.
    } else {
      std::visit([&](const auto& value) { *place = value; }, datum.value);
    }
  }
  for (const StudyResult::Section& section : result.tables) {
    report.text += section.title + '\n' + textOf(section.table) + '\n';
  }
  report.text += result.summary + '\n';
  return report;
}

}  // namespace twinbench::cli
