#include <fmt/core.h>

#include "app/cli/report.h"
#include "app/cli/text_table.h"
#include "app/workflow/baseline_table.h"
#include "app/workflow/loading.h"
#include "core/base/text.h"
#include "storage/recording/summary.h"

namespace twinbench::cli {
namespace {

Json orNull(const std::optional<double>& value) {
  return value ? Json(*value) : Json();
}

std::string textOf(const BaselineTable::Cell& cell) {
  return (cell.rmse ? fmt::format("{:.3g}", *cell.rmse) : "no score") +
         (cell.published ? fmt::format(" ({:g})", *cell.published) : "");
}

}  // namespace

ExitStatus inspectCommand(const Arguments& arguments) {
  if (isModelFile(arguments.subject)) {
    return inspectModel(arguments);
  }
  RecordingClock clock;
  if (!arguments.rate.empty()) {
    clock.rate = locateErrors("--rate " + arguments.rate,
                              [&] { return above(0).check(parseQuantity(arguments.rate, "Hz"), "Hz"); });
  } else if (!arguments.time.empty()) {
    clock.time = ChannelChoice{.channel = arguments.time};
  }
  const auto loaded = loadRecording(arguments.subject);
  const RecordingSummary summary =
      locateErrors(arguments.subject, [&] { return summarise(loaded->recording, clock); });

  Report report{.json = {{"duration", summary.duration},
                         {"synthetic", loaded->recording.synthetic},
                         {"channels", Json::object()}},
                .warnings = summary.warnings};
  TextTable table("llr", {"Channel", "Unit", "Samples", "Min", "Max", "Mean"});
  for (const ChannelSummary& channel : summary.channels) {
    report.json["channels"][channel.name] = {{"unit", channel.unit},
                                             {"samples", channel.samples},
                                             {"min", channel.min},
                                             {"max", channel.max},
                                             {"mean", channel.mean}};
    table.add({channel.name, channel.unit, std::to_string(channel.samples), fmt::format("{:g}", channel.min),
               fmt::format("{:g}", channel.max), fmt::format("{:g}", channel.mean)});
  }
  report.text = fmt::format("{} of {:g} s.\n\n{}",
                            loaded->recording.synthetic ? "A synthetic recording" : "A recording",
                            summary.duration, table.text());
  report.print(arguments);
  return ExitStatus::Done;
}

ExitStatus tableCommand(const Arguments& arguments) {
  const BaselineTable table = computeBaselineTable(
      arguments.subject, [](const std::string& name) { printMessage("Running " + name); });
  std::vector<std::string> header{"RMSE"};
  header.insert(header.end(), table.columns.begin(), table.columns.end());
  TextTable text("lr", header);
  Report report{.json = {{"title", table.title}, {"columns", table.columns}, {"rows", Json::object()}},
                .warnings = table.warnings};
  for (const Quantity quantity : BaselineTable::compared) {
    for (const BaselineTable::Row& row : table.rows) {
      std::vector<std::string> line{fmt::format("{}, {}", row.name, displayUnit(table.units[quantity]))};
      for (const BaselineTable::Cell& cell : row.cells[quantity]) {
        report.json["rows"][row.name][std::string(nameOf(quantity))].push_back(
            {{"rmse", orNull(cell.rmse)}, {"published", orNull(cell.published)}});
        line.push_back(textOf(cell));
      }
      text.add(line);
    }
  }
  report.text = (table.title.empty() ? "" : table.title + "\n\n") + text.text();
  report.print(arguments);
  return ExitStatus::Done;
}

}  // namespace twinbench::cli
