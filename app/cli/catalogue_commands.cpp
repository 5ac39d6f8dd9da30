#include <fmt/core.h>

#include "app/cli/report.h"
#include "app/cli/text_table.h"
#include "app/workflow/loading.h"
#include "core/actuator/signals.h"
#include "core/base/text.h"
#include "storage/experiment/catalogue.h"
#include "storage/experiment/parameter_file.h"

namespace twinbench::cli {
namespace {

ParameterSet loadSet(const std::string& name) {
  return readParameterSet(loadParameterFile(name).bytes(), name);
}

/// A choice by its name. JSON has no infinity, so a limit that is off becomes null.
Json jsonOf(const ParameterInfo& info, double value) {
  return info.choices.empty() ? Json(value) : Json(info.format(value, Motion::Rotary));
}

Report describeSet(const ParameterSet& set) {
  Report report{.json = {{"name", set.name}, {"kind", set.kind}, {"notes", set.notes}}};
  TextTable table("l", {"Parameter", "Value", "Source"});
  for (const ParameterInfo& info : parametersOf(set.kind)) {
    const bool given = set.values.contains(info.path);
    if (!given && info.is(Required)) {
      report.warnings.push_back(info.path + " is missing, and has no default.");
      continue;
    }
    const double value = given ? set.values.at(info.path) : info.defaultValue;
    const Source source = set.sourceOf(info.path);
    report.json["parameters"][info.path] = {{"value", jsonOf(info, value)},
                                            {"unit", info.unit.on(Motion::Rotary)},
                                            {"origin", nameOf(source.origin)},
                                            {"source", source.detail}};
    table.add({info.path, info.format(value, Motion::Rotary), source.text()});
  }
  report.text = fmt::format("{} ({})\n\n{}{}", set.name, set.kind, table.text(),
                            set.notes.empty() ? "" : "\n" + set.notes + "\n");
  return report;
}

std::string unitsText(const Unit& unit) {
  const std::string rotary = displayUnit(unit.on(Motion::Rotary));
  const std::string linear = displayUnit(unit.on(Motion::Linear));
  return rotary == linear ? rotary : std::string(trim(fmt::format("{} ({})", rotary, linear)));
}

void describeKind(const std::string& kind, Report& report) {
  report.text += fmt::format(
      "\n## `kind = \"{}\"`\n\n| Path | Unit | Allowed | Default | Live | Meaning "
      "|\n|---|---|---|---|---|---|\n",
      kind);
  for (const ParameterInfo& info : parametersOf(kind)) {
    const std::string allowed = info.choices.empty() ? info.range.describe("") : join(info.choiceNames());
    const std::string fallback = info.choices.empty() ? fmt::format("{:g}", info.defaultValue)
                                                      : info.format(info.defaultValue, Motion::Rotary);
    const std::string modes = info.modes.empty() ? "" : fmt::format(" Modes: {}.", info.modes);
    report.text += fmt::format("| `{}` | {} | {} | {} | {} | {}{} |\n", info.path, unitsText(info.unit),
                               allowed, info.is(Required) ? "required" : fallback,
                               info.is(FixedInRun) ? "no" : "yes", info.help, modes);
    report.json["kinds"][kind][info.path] = {{"unit", info.unit.on(Motion::Rotary)},
                                             {"allowed", allowed},
                                             {"required", info.is(Required)},
                                             {"default", jsonOf(info, info.defaultValue)},
                                             {"help", info.help}};
  }
}

}  // namespace

ExitStatus catalogueCommand(const Arguments& arguments) {
  if (!arguments.subject.empty()) {
    describeSet(loadSet(arguments.subject)).print(arguments);
    return ExitStatus::Done;
  }
  Report report;
  TextTable table("l", {"Entry", "Kind", "Actuator"});
  for (const std::string& entry : catalogueNames()) {
    const ParameterSet set = loadSet(entry);
    report.json["actuators"][entry] = {{"name", set.name}, {"kind", set.kind}};
    table.add({entry, set.kind, set.name});
  }
  report.text = table.text();
  report.print(arguments);
  return ExitStatus::Done;
}

ExitStatus referenceCommand(const Arguments& arguments) {
  Report report{
      .text =
          "# Parameters and channels\n\n"
          "This page is the output of `twinbench-cli reference`. Units in brackets are those of a slide\n"
          "joint. A live parameter can change during a paced run.\n"};
  for (const std::string& kind : actuatorKinds()) {
    describeKind(kind, report);
  }
  report.text += "\n## Channels of a driven joint\n\n| Channel | Unit | Meaning |\n|---|---|---|\n";
  for (const ChannelInfo& channel : jointChannels) {
    report.text += fmt::format("| `JOINT.{}` | {} | {}{} |\n", channel.name, unitsText(channel.unit),
                               channel.help, channel.needsMotor ? " Not on `ideal-pd`." : "");
    report.json["channels"][std::string(channel.name)] = {{"unit", channel.unit.on(Motion::Rotary)},
                                                          {"help", channel.help}};
  }
  report.print(arguments);
  return ExitStatus::Done;
}

}  // namespace twinbench::cli
