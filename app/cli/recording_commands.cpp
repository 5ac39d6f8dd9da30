#include <fmt/core.h>

#include "app/cli/commands.h"
#include "app/cli/support/log_options.h"
#include "app/cli/support/model_report.h"
#include "app/cli/support/progress.h"
#include "app/cli/support/text_table.h"
#include "app/workflow/experiment/loading.h"
#include "app/workflow/runs/comparison.h"
#include "core/base/text.h"
#include "core/metrics/score_table.h"
#include "storage/recording/settings.h"
#include "storage/recording/signals/summary.h"

namespace twinbench::cli {
namespace {

/// An option that is given once holds for both files.
std::string valueFor(std::size_t file, const std::vector<std::string>& values, const char* option) {
  if (values.size() > 2) {
    throw InputError(fmt::format("{} is given {} times; give it once for both files, or once for each",
                                 option, values.size()));
  }
  return values.empty() ? "" : values[std::min(file, values.size() - 1)];
}

void addSettings(const Recording& recording, Report& report) {
  report.json["settings"] = Json::object();
  TextTable table("ll", {"Setting", "Value"});
  for (const Setting& setting : recording.settings) {
    report.json["settings"][setting.name] = {
        {"value", setting.value ? Json(*setting.value) : Json(setting.text)}, {"unit", setting.unit}};
    table.add({setting.name, textOf(setting)});
  }
  report.text += recording.settings.empty() ? "" : '\n' + table.text();
}

void addLayouts(const Recording& recording, Report& report) {
  report.json["layout"] = Json::object();
  std::string lines;
  for (const auto& [table, layout] : recording.layouts) {
    Json& json = table.empty() ? report.json["layout"] : report.json["layout"]["tables"][table];
    std::vector<std::string> pairs;
    for (const LayoutPart& part : layoutParts()) {
      const std::vector<std::string> words = part.get(layout);
      if (words.empty()) {
        continue;
      }
      pairs.push_back(fmt::format("{}={}", part.key, join(words, ",")));
      if (part.form == LayoutPart::Form::List) {
        json[part.key] = words;
      } else {
        json[part.key] =
            part.form == LayoutPart::Form::Text ? Json(words.front()) : Json::parse(words.front());
      }
    }
    lines += pairs.empty()
                 ? ""
                 : fmt::format("Layout{}: {}\n", table.empty() ? "" : " of " + table, join(pairs, "  "));
  }
  report.text += lines.empty() ? "" : '\n' + lines;
}

struct InspectCommand : Command {
  std::string file;
  std::vector<std::string> packagePaths;
  ClockOptions clockOptions;
  TableOptions tables;

  void declare(Options& options) override {
    options.add("RECORDING", file, "A log, or a folder of its tables; or a URDF, SDF or MJCF file")
        .required();
    options.list("--package-path", packagePaths, "Look here for a URDF's packages and meshes", "FOLDER");
    clockOptions.declare(options);
    tables.declare(options);
  }

  Report run() override {
    if (isModelFile(file)) {
      return reportOnModel(file, packagePaths);
    }
    const RecordingClock clock = tables.narrowed(clockOptions.clock());
    const Recording recording = loadSamples(file, progressLines("read"), tables.layouts());
    const RecordingSummary summary = locateErrors(file, [&] { return summarise(recording, clock); });

    Report report{.json = {{"duration", summary.duration},
                           {"synthetic", recording.synthetic},
                           {"channels", Json::object()}},
                  .warnings = summary.warnings};
    TextTable table("llr", {"Channel", "Unit", "Samples", "Min", "Max", "Mean"});
    auto& channels = report.json["channels"].get_ref<Json::object_t&>();
    channels.reserve(summary.channels.size());
    for (const ChannelSummary& channel : summary.channels) {
      // The names differ, and looking each up would take quadratic time.
      channels.emplace_back(channel.name, Json{{"unit", channel.unit},
                                               {"samples", channel.samples},
                                               {"min", channel.min},
                                               {"max", channel.max},
                                               {"mean", channel.mean}});
      table.add({channel.name, channel.unit, std::to_string(channel.samples),
                 fmt::format("{:g}", channel.min), fmt::format("{:g}", channel.max),
                 fmt::format("{:g}", channel.mean)});
    }
    report.text =
        fmt::format("{} of {:g} s.\n\n{}", recording.synthetic ? "A synthetic recording" : "A recording",
                    summary.duration, table.text());
    addSettings(recording, report);
    addLayouts(recording, report);
    return report;
  }
};

struct CompareCommand : Command {
  std::string first;
  std::string second;
  std::vector<std::string> channels;
  bool aligns = false;
  bool isRaw = false;
  std::string lag;
  WindowOptions span;
  std::vector<std::string> secondChannels;
  // Each clock option has one value for both files, or one for each.
  std::vector<std::string> times;
  std::vector<std::string> timeUnits;
  std::vector<std::string> rates;
  std::vector<std::string> runs;
  TableOptions tables;  ///< For both files.

  void declare(Options& options) override {
    options.add("A", first, "The first recording").required();
    options.add("B", second, "The recording to compare with A, such as a run's --csv").required();
    options.list("--channel", channels, "A channel to compare, as named in A", "NAME").required();
    options.flag("--align", aligns, "Estimate the lag from the first channel");
    options.flag("--raw", isRaw, "Unwrap no angle, and assume no logger's units");
    options.add("--lag", lag, "The time by which B lags A", "TIME").excludes("--align");
    span.declare(options, ", on A's clock");
    options.list("--as", secondChannels, "The name in B of each --channel, if the names differ", "NAME");
    const std::string each = " (once for both files, or for A and then for B)";
    options.list("--time", times, "The time channel" + each, "NAME");
    options.list("--time-unit", timeUnits, "The time channel's unit" + each, "UNIT");
    options.list("--rate", rates, "Samples per second" + each, "HZ");
    options.list("--run", runs, "The run to read if the clock restarts" + each, "N");
    tables.declare(options);
  }

  Report run() override {
    const auto clockFor = [&](std::size_t file) {
      return ClockOptions{valueFor(file, times, "--time"), valueFor(file, timeUnits, "--time-unit"),
                          valueFor(file, rates, "--rate"), valueFor(file, runs, "--run")}
          .clock();
    };
    const Comparison comparison = compareRecordings(
        first, second,
        {.channels = channels,
         .lag = aligns ? std::nullopt : std::optional(quantityOf("--lag", lag, "s").value_or(0)),
         .window = span.window(),
         .secondChannels = secondChannels,
         .firstClock = tables.narrowed(clockFor(0)),
         .secondClock = tables.narrowed(clockFor(1)),
         .layouts = tables.layouts(),
         .isRaw = isRaw,
         .progress = progressLines("read")});
    Report report{.json = {{"lag", comparison.lag}, {"synthetic", comparison.synthetic}},
                  .warnings = comparison.warnings};
    std::string method = "as given";
    if (comparison.correlation) {
      report.json["correlation"] = *comparison.correlation;
      method = fmt::format("by cross-covariance, with a correlation of {:.4f}", *comparison.correlation);
    }
    using enum ScoreColumn;
    ScoreTable table({"B − A"}, {Rmse, Mae, Max, Bias, Samples});
    for (const auto& [name, unit, error] : comparison.channels) {
      report.json["errors"][name] = jsonOf(error);
      report.json["errors"][name]["unit"] = unit;
      table.add({name}, {.unit = unit, .error = error});
    }
    report.text =
        fmt::format("B lags A by {:.6g} s, {}.{}\n\n{}", comparison.lag, method,
                    comparison.synthetic ? " At least one of them is synthetic." : "", textOf(table.table()));
    return report;
  }
};

}  // namespace

void addRecordingCommands(CommandList& commands) {
  commands.add<InspectCommand>(Group::Twin, "inspect", "Summarise a recording's channels, or a model");
  commands.add<CompareCommand>(Group::Runs, "compare",
                               "Give the lag and the difference between two recordings");
}

}  // namespace twinbench::cli
