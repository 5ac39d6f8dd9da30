#include "core/study/parameter_labels.h"

#include "core/actuator/parameter_set.h"
#include "core/mechanism/body_parameters.h"
#include "core/mechanism/mounting_parameters.h"
#include "core/simulation/batch/batch.h"

namespace twinbench {

std::string_view parameterLabel(std::string_view name) {
  if (isMechanismPath(name)) {
    return name.starts_with("body.") ? bodyLabelOf(name) : mountingLabelOf(name);
  }
  // An initial state's name goes on with its experiment's.
  if (name.find(initialPositionPath) != std::string_view::npos) {
    return "Initial position";
  }
  if (name.find(initialVelocityPath) != std::string_view::npos) {
    return "Initial velocity";
  }
  for (const std::string& kind : actuatorKinds()) {
    if (const ParameterInfo* info = findParameter(parametersOf(kind), name.substr(name.rfind(':') + 1))) {
      return info->label;
    }
  }
  return {};
}

Table withParameterLabels(Table table) {
  table.headings.front() = "Path";
  table.headings.insert(table.headings.begin(), "Parameter");
  ++table.textColumns;
  for (Table::Row& row : table.rows) {
    row.cells.insert(row.cells.begin(), std::string(parameterLabel(row.cells.front())));
  }
  return table;
}

}  // namespace twinbench
