#include "app/cli/support/log_options.h"

#include <fmt/core.h>

#include "app/cli/support/text_table.h"
#include "core/base/text.h"

namespace twinbench::cli {
namespace {

/// Splits "KEY=VALUE". `form` is for the message.
std::pair<std::string, std::string> splitAtEquals(const std::string& option, const std::string& text,
                                                  std::string_view form) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos) {
    throw InputError(fmt::format("{} {}: must be {}", option, text, form));
  }
  return {std::string(trim(std::string_view(text).substr(0, equals))), text.substr(equals + 1)};
}

}  // namespace

void ClockOptions::declare(Options& options) {
  options.add("--time", time, "The name of the time channel", "NAME");
  options.add("--rate", rate, "Samples per second, in place of a time channel", "HZ").excludes("--time");
  options.add("--time-unit", unit, "The time channel's unit, such as ms or \"125 us\"", "UNIT")
      .excludes("--rate");
  options.add("--run", run, "The run to read, from 1, if the recording's clock restarts", "N");
}

RecordingClock ClockOptions::clock() const {
  RecordingClock clock;
  if (!rate.empty()) {
    clock.rate = quantityOf("--rate", rate, "Hz", above(0));
  } else if (!time.empty() || !unit.empty()) {
    clock.time = ChannelChoice{.channel = time};
  }
  if (!unit.empty() && clock.time) {
    clock.time->unit = "s";
    clock.time->scale = locateErrors("--time-unit " + unit, [&] {
      return above(0).check(isUnitOfKind(unit, "s") ? conversionFactor(unit, "s") : parseQuantity(unit, "s"),
                            "s");
    });
  }
  if (!run.empty()) {
    clock.run = static_cast<int>(quantityOf("--run", run, "", runRange).value());
  }
  return clock;
}

void TableOptions::declare(Options& options) {
  options.list("--where", conditions, "Read only these rows of a table with one for each motor",
               "NAME=VALUE");
  options.list("--layout", parts, "Overrule a part of the guessed layout, such as header_line=3",
               "[TABLE:]KEY=VALUE");
}

RecordingClock TableOptions::narrowed(RecordingClock clock) const {
  for (const std::string& condition : conditions) {
    clock.where.insert(splitAtEquals("--where", condition, "NAME=VALUE, such as motor_id=1"));
  }
  return clock;
}

TableLayouts TableOptions::layouts() const {
  TableLayouts stated;
  for (const std::string& part : parts) {
    const auto [place, value] = splitAtEquals("--layout", part, "[TABLE:]KEY=VALUE, such as header_line=3");
    const std::size_t colon = place.rfind(':');
    TableLayout& layout = stated[colon == std::string::npos ? "" : place.substr(0, colon)];
    locateErrors("--layout", [&, key = place.substr(colon + 1), text = value] {
      layoutPartNamed(key).setTyped(layout, text);
    });
  }
  return stated;
}

void RobotLogOptions::declare(Options& options) {
  options.list("--joints", stated.joints, "The logged joints, in the log's order; others are locked", "A,B,…")
      .splitsAtCommas();
  options.add("--commanded", stated.commanded,
              "The commanded positions, with {n} or {joint}; guessed if not given", "PATTERN");
  options.add("--measured", stated.measured, "The measured positions, likewise", "PATTERN");
  options.list("--correct", stated.corrections,
               "The positions' unit, scale or offset, such as knee:scale=-1 or measured.unit=deg",
               "[JOINTS:]KEY=VALUE");
  options.list("--set", stated.assignments, "A value that is known, and so is not fitted",
               "[JOINTS:]PATH=VALUE");
  options.list("--accept", stated.accepted, "Go on despite an error with this code", "CODE");
  clock.declare(options);
  tables.declare(options);
}

RobotRequest RobotLogOptions::request() const {
  RobotRequest request = stated;
  request.clock = tables.narrowed(clock.clock());
  request.layouts = tables.layouts();
  return request;
}

bool RobotLogOptions::isUsed() const {
  return !stated.joints.empty() || !(stated.commanded + stated.measured).empty() ||
         !stated.assignments.empty() || !stated.corrections.empty() || !stated.accepted.empty() ||
         request().clock != RecordingClock() || !tables.parts.empty();
}

void describeMapping(const RobotStudy& study, Report& report) {
  const MappedLog& first = study.logs.front();
  for (const JointMapping& joint : first.mapping.joints) {
    Json& entry = report.json["mapping"][joint.joint] = {{"tracking_error", joint.trackingError}};
    for (const auto& [key, choice] : {std::pair{"commanded", joint.commanded.channels[Quantity::Position]},
                                      {"measured", joint.measured.channels[Quantity::Position]},
                                      {"commanded_velocity", joint.commanded.channels[Quantity::Velocity]},
                                      {"commanded_torque", joint.commanded.channels[Quantity::Torque]}}) {
      if (choice) {
        entry[key] = choice->channel;
      }
    }
    for (const auto& [key, gain] : {std::pair{"stiffness", joint.stiffness}, {"damping", joint.damping}}) {
      if (gain) {
        entry[key] = gain->source;
      }
    }
  }
  report.text.insert(0, fmt::format("Mapping of {}\n{}\n", first.path, textOf(mappingTable(first))));
}

}  // namespace twinbench::cli
