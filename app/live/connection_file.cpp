#include "app/live/connection.h"
#include "app/live/telemetry_map.h"
#include "app/workflow/identify/study_file.h"
#include "core/base/text.h"
#include "storage/experiment/signal_reader.h"
#include "storage/experiment/toml_pairs.h"
#include "storage/file/files.h"
#include "storage/resolve/resolve.h"

namespace twinbench {
namespace {

/// A command and its measurement have one key, in the tables `reference` and `measured`.
std::string keyOf(Signal signal) {
  const std::string_view name = nameOf(signal);
  return std::string(name.starts_with("reference_") ? name.substr(name.find('_') + 1) : name);
}

void readNumber(const TomlNode& table, std::string_view key, std::string_view unit, const Range& range,
                double& value) {
  if (const TomlNode* node = table.find(key)) {
    value = node->quantity(unit, range);
  }
}

Fault readFault(const TomlNode& table, const Experiment& experiment) {
  std::array<std::string_view, faultKinds.size()> names;
  std::ranges::transform(faultKinds, names.begin(), &FaultInfo::name);
  Fault fault{static_cast<Fault::Kind>(table.at("kind").choice(names))};
  const FaultInfo& info = infoOf(fault.kind);
  std::vector<std::string> keys{"kind", "at", "duration", std::string(info.subjectKey),
                                std::string(info.valueKey)};
  std::erase(keys, "");
  table.allowOnly(keys);
  fault.at = table.at("at").quantity("s", faultTimeRange);
  readNumber(table, "duration", "s", above(0).orUnlimited(), fault.duration);
  fault.subject = fault.kind == Fault::Kind::Load ? table.at("body").text() : table.textOr("joint", "");
  if (!info.valueKey.empty()) {
    const TomlNode& value = table.at(info.valueKey);
    fault.value =
        fault.kind == Fault::Kind::Loss ? readFraction(value) : value.quantity(info.unit, info.range);
    locateErrors(value.place(), [&] { return info.range.check(fault.value, info.unit); });
  }
  locateErrors(table.at("kind").place(), [&] { checkFault(fault, experiment); });
  return fault;
}

/// Calls `take` with each of these signals that the table has.
template <class Take>
void readSignals(const TomlNode* table, std::span<const Signal> signals, const Take& take) {
  if (table == nullptr) {
    return;
  }
  std::vector<std::string> keys(signals.size());
  std::ranges::transform(signals, keys.begin(), keyOf);
  table->allowOnly(keys);
  for (const Signal signal : signals) {
    if (const TomlNode* node = table->find(keyOf(signal))) {
      take(signal, *node);
    }
  }
}

JointTelemetry readJoint(const TomlNode& table, const ExperimentBundle& bundle) {
  table.allowOnly({"name", "reference", "measured", "band", "overload"});
  JointTelemetry joint{table.at("name").text()};
  const Motion motion = bundle.motionOf(bundle.spec.joints[locateErrors(
      table.at("name").place(), [&] { return bundle.jointIndex(joint.name); })]);
  const auto check = [&](Signal signal, const TomlNode& node) {
    if (!hasSignal(bundle, joint.name, signal)) {
      node.fail(isGain(signal) ? "only a PD in impedance mode takes its gains from its commands"
                               : "the model has no load cell on this joint");
    }
  };
  const auto readChannel = [&](Signal signal, const TomlNode& node) {
    check(signal, node);
    joint.channels[signal] = readChoice(&node, unitOf(signal).on(motion));
  };
  readSignals(table.find("reference"), commandSignals, readChannel);
  readSignals(table.find("measured"), measuredSignals, readChannel);
  readSignals(table.find("band"), measuredSignals, [&](Signal signal, const TomlNode& node) {
    check(signal, node);
    joint.bands[signal] = node.quantity(unitOf(signal).on(motion), above(0));
  });
  readNumber(table, "overload", unit::torque.on(motion), above(0).orUnlimited(), joint.overload);
  return joint;
}

void readShadow(const TomlNode& table, Connection& connection) {
  table.allowOnly({"time", "wait", "persist", "settle", "timeout", "ahead", "plan_start", "stop_port"});
  connection.time = readChoice(table.find("time"), "s");
  if (connection.time && connection.time->scale <= 0) {
    table.at("time").fail("needs a scale above 0");
  }
  readNumber(table, "wait", "s", waitRange, connection.times.wait);
  readNumber(table, "persist", "s", persistRange, connection.times.persist);
  readNumber(table, "settle", "s", aheadRange, connection.times.settle);
  readNumber(table, "timeout", "s", shadowTimeoutRange, connection.times.timeout);
  readNumber(table, "ahead", "s", aheadRange, connection.ahead);
  readNumber(table, "plan_start", "s", atLeast(-maxRunDuration).upTo(maxRunDuration), connection.planStart);
  if (const TomlNode* port = table.find("stop_port")) {
    connection.stopPort = static_cast<std::uint16_t>(port->quantity("", atLeast(1).upTo(65'535).whole()));
  }
}

const std::vector<TomlNode>& itemsOf(const TomlNode& top, std::string_view key) {
  static const std::vector<TomlNode> none;
  return top.find(key) != nullptr ? top.at(key).items() : none;
}

std::string textOf(const Fault& fault) {
  const FaultInfo& info = infoOf(fault.kind);
  Pairs table;
  table.text("kind", std::string(info.name));
  table.number("at", fault.at);
  table.number("duration", fault.duration, unlimited);
  table.text(info.subjectKey, info.subjectKey.empty() ? "" : fault.subject);
  table.number(info.valueKey, info.valueKey.empty() ? std::nullopt : std::optional(fault.value));
  return table.under("\n[[fault]]\n");
}

std::string textOf(const JointTelemetry& joint) {
  Pairs table;
  table.text("name", joint.name);
  for (const Signal signal : commandSignals) {
    addChoice(table, "reference." + keyOf(signal), joint.channels[signal]);
  }
  for (const Signal signal : measuredSignals) {
    addChoice(table, "measured." + keyOf(signal), joint.channels[signal]);
    table.number("band." + keyOf(signal), joint.bands[signal], 0.0);
  }
  table.number("overload", joint.overload, unlimited);
  return table.under("\n[[joint]]\n");
}

}  // namespace

Connection readConnection(std::string_view bytes, const std::string& file, const ExperimentBundle& bundle) {
  const TomlNode top = TomlNode::parse(bytes, file);
  top.allowOnly({"rate", "watchdog", "fault", "shadow", "joint", "refit", "parameter"});
  Connection connection;
  if (const TomlNode* rate = top.find("rate")) {
    connection.rate = rate->quantity("Hz", liveRateRange);
  }
  if (const TomlNode* watchdog = top.find("watchdog")) {
    watchdog->allowOnly({"timeout", "state"});
    readNumber(*watchdog, "timeout", "s", timeoutRange, connection.watchdog.timeout);
    if (const TomlNode* state = watchdog->find("state")) {
      connection.watchdog.state = static_cast<Watchdog::State>(state->choice(Watchdog::stateNames));
    }
  }
  const Experiment experiment = itemsOf(top, "fault").empty() ? Experiment() : resolve(bundle);
  for (const TomlNode& table : itemsOf(top, "fault")) {
    connection.faults.push_back(readFault(table, experiment));
  }
  if (const TomlNode* shadow = top.find("shadow")) {
    readShadow(*shadow, connection);
  }
  for (const TomlNode& table : itemsOf(top, "joint")) {
    if (std::ranges::count(connection.joints, table.at("name").text(), &JointTelemetry::name) > 0) {
      table.at("name").fail("this joint is listed already");
    }
    connection.joints.push_back(readJoint(table, bundle));
  }
  if (const TomlNode* refit = top.find("refit")) {
    refit->allowOnly({"window", "every"});
    readNumber(*refit, "window", "s", refitTimeRange, connection.refit.window);
    readNumber(*refit, "every", "s", refitTimeRange, connection.refit.every);
  }
  for (const TomlNode& table : itemsOf(top, "parameter")) {
    connection.refit.parameters.push_back(readVariedParameter(table, bundle));
  }
  return connection;
}

Connection loadConnection(const std::string& path, const ExperimentBundle& bundle) {
  return readConnection(readFile(path, maxBytesOf(FileRole::Experiment)), path, bundle);
}

std::string writeConnection(const Connection& connection) {
  Pairs top;
  top.number("rate", connection.rate);
  Pairs watchdog;
  watchdog.number("timeout", connection.watchdog.timeout);
  watchdog.text("state",
                std::string(Watchdog::stateNames.at(static_cast<std::size_t>(connection.watchdog.state))));
  Pairs shadow;
  addChoice(shadow, "time", connection.time);
  shadow.number("wait", connection.times.wait);
  shadow.number("persist", connection.times.persist);
  shadow.number("settle", connection.times.settle);
  shadow.number("timeout", connection.times.timeout, ShadowTimes().timeout);
  shadow.number("ahead", connection.ahead, 0.0);
  shadow.number("plan_start", connection.planStart, 0.0);
  shadow.number("stop_port", connection.stopPort, 0.0);
  Pairs refit;
  refit.number("window", connection.refit.window);
  refit.number("every", connection.refit.every);
  std::string text = (connection.rate ? top.under("") + '\n' : "") + watchdog.under("[watchdog]\n") +
                     shadow.under("\n[shadow]\n") + refit.under("\n[refit]\n");
  for (const Fault& fault : connection.faults) {
    text += textOf(fault);
  }
  for (const JointTelemetry& joint : connection.joints) {
    text += textOf(joint);
  }
  for (const VariedParameter& parameter : connection.refit.parameters) {
    Pairs table;
    table.text("path", parameter.name());
    table.numbers("range", {parameter.low, parameter.high});
    text += table.under("\n[[parameter]]\n");
  }
  return text;
}

}  // namespace twinbench
