#include <fmt/core.h>

#include "app/cli/report.h"
#include "app/cli/text_table.h"
#include "app/workflow/comparison.h"
#include "core/base/units.h"

namespace twinbench::cli {
namespace {

double secondsIn(const std::string& option, const std::string& text, double fallback) {
  return text.empty() ? fallback
                      : locateErrors(option + ' ' + text, [&] { return parseQuantity(text, "s"); });
}

}  // namespace

ExitStatus compareCommand(const Arguments& arguments) {
  const Comparison comparison = compareRecordings(
      arguments.subject, arguments.other,
      {.channels = arguments.channels,
       .lag = arguments.aligns ? std::nullopt : std::optional(secondsIn("--lag", arguments.lag, 0)),
       .window = {.from = secondsIn("--from", arguments.from, -unlimited),
                  .to = secondsIn("--to", arguments.to, unlimited)}});
  Report report{.json = {{"lag", comparison.lag}, {"synthetic", comparison.synthetic}},
                .warnings = comparison.warnings};
  std::string method = "as given";
  if (comparison.correlation) {
    report.json["correlation"] = *comparison.correlation;
    method = fmt::format("by cross-covariance, with a correlation of {:.4f}", *comparison.correlation);
  }
  TextTable table("llr", {"B − A", "Unit", "RMSE", "MAE", "Max", "Bias", "Samples"});
  const auto figure = [](double value) { return fmt::format("{:.3g}", value); };
  for (const auto& [name, unit, error] : comparison.channels) {
    report.json["errors"][name] = jsonOf(error);
    report.json["errors"][name]["unit"] = unit;
    table.add({name, displayUnit(unit), figure(error.rmse), figure(error.mae), figure(error.max),
               figure(error.bias), std::to_string(error.samples)});
  }
  report.text = fmt::format("B lags A by {:.6g} s, {}.{}\n\n{}", comparison.lag, method,
                            comparison.synthetic ? " At least one of them is synthetic." : "", table.text());
  report.print(arguments);
  return ExitStatus::Done;
}

}  // namespace twinbench::cli
