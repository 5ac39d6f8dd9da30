#include "app/workflow/batches.h"

#include <fmt/core.h>

#include <cmath>

#include "app/workflow/edits.h"
#include "app/workflow/loading.h"
#include "storage/recording/channel_choice.h"

namespace twinbench {
namespace {

void addColumn(const Recording& file, const RecordedChannel& column, const ExperimentBundle& bundle,
               VariantTable& table) {
  if (column.unreadable > 0) {
    throw InputError(describeUnreadable(column));
  }
  const std::vector<ParameterTarget> targets = findTargets(bundle, column.name);
  if (!targets.front().info->choices.empty()) {
    throw InputError("is a choice, which a batch cannot vary");
  }
  table.columns.push_back(column.name);
  for (std::size_t row = 0; row < file.rows(); ++row) {
    double value = column.values[row];
    for (const ParameterTarget& target : std::isnan(value) ? std::vector<ParameterTarget>() : targets) {
      const std::string_view unit = target.info->unit.on(target.motion);
      value = column.values[row] * (column.unit.empty() ? 1.0 : conversionFactor(column.unit, unit));
      locateErrors(fmt::format("line {}: {:g}", file.lines[row], column.values[row]),
                   [&] { return target.info->range.check(value, unit); });
      table.variants[row].push_back({bundle.spec.joints[target.joint].name, target.info->path, value});
    }
    table.rows[row].push_back(value);
  }
}

}  // namespace

VariantTable loadVariants(const std::string& path, const ExperimentBundle& bundle) {
  const auto loaded = loadRecording(path);
  const Recording& file = loaded->recording;
  VariantTable table{.rows = decltype(table.rows)(file.rows()),
                     .variants = std::vector<Variant>(file.rows())};
  for (const std::string& warning : file.warnings) {
    table.warnings.push_back(fmt::format("{}: {}.", path, warning));
  }
  for (const RecordedChannel& column : file.channels) {
    locateErrors(path + ": " + column.name,
                 [&] { addColumn(file, findChannel(file, column.name), bundle, table); });
  }
  return table;
}

}  // namespace twinbench
