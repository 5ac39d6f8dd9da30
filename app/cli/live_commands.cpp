// The UDP commands: serve (the twin as a controller's plant), shadow (the twin beside a rig) and rig.

#include <fmt/core.h>

#include <optional>
#include <utility>

#include "app/cli/commands.h"
#include "app/cli/support/common_options.h"
#include "app/cli/support/study_report.h"
#include "app/live/end_on_signals.h"
#include "app/live/live.h"
#include "app/workflow/identify/study_setup.h"
#include "app/workflow/storing.h"
#include "core/base/text.h"
#include "storage/experiment/parameter_file.h"
#include "storage/file/files.h"
#include "storage/file/output_guard.h"
#include "storage/wire/seal.h"

namespace twinbench::cli {
namespace {

constexpr int maxLinesOfAKind = 20;      // In each `eventLimitPeriod`.
constexpr double eventLimitPeriod = 60;  // s

/// Prints events, with a rate limit for each kind. The log still gets them all.
std::function<void(const LiveUpdate&)> eventPrinter() {
  return [printed = std::array<int, LiveEvent::names.size()>(),
          since = 0.0](const LiveUpdate& update) mutable {
    if (update.time > since + eventLimitPeriod) {
      printed = {};
      since = update.time;
    }
    for (const LiveEvent& event : update.events) {
      if (const int count = ++printed.at(static_cast<std::size_t>(event.kind)); count <= maxLinesOfAKind) {
        printMessage(
            fmt::format("{:.3f} s, {}: {}{}", event.time, event.name(), event.text,
                        count == maxLinesOfAKind ? " For a minute, more of these go only to the log." : ""));
      }
    }
  };
}

/// What serve, shadow and rig have in common.
struct LiveCommand : Command {
  ExperimentOptions source;
  std::uint16_t port = 0;
  std::string address = "127.0.0.1";
  std::string keyFile;
  std::string connectionPath;
  std::string duration;

  ExperimentBundle original;
  ExperimentBundle bundle;
  LiveOptions live;
  LiveControl control;
  std::optional<EndOnSignals> signals;  ///< Until the summary has been printed.

  /// `listens` is true if the command binds the port, and false if it sends to the port.
  void declareConnection(Options& options, bool listens) {
    source.declare(options, listens ? fileOrListedHelp : "An experiment file");
    options
        .add("--port", port,
             listens ? "The UDP port to listen on; 0 takes any that is free" : "The shadow's UDP port")
        .required()
        .within(listens ? 0 : 1, UINT16_MAX);
    options.add(
        listens ? "--listen" : "--to", address,
        fmt::format("The address to {}; the default is 127.0.0.1, and any but loopback needs --key-file",
                    listens ? "listen on" : "send to"),
        "ADDRESS");
    options.add("--key-file", keyFile, "Authenticate every message with the key in this file", "FILE");
    options.add("--connection", connectionPath, "A TOML file of faults, mappings and other settings", "FILE");
    options.add("--duration", duration, "Stop after this much simulated time", "TIME");
    options.output("--log", live.log, "Write every event to this CSV file");
    if (listens) {
      options.project(live.project, "Store the session in this project file, which is created if need be");
    }
  }

  /// Reads the files that the options name.
  void load() {
    original = experimentNamed(source.name, live.project);
    bundle = source.variantOf(original);
    if (!connectionPath.empty()) {
      live.connection = loadConnection(connectionPath, bundle);
    }
    if (!keyFile.empty()) {
      live.key = readKey(keyFile);
    }
    live.duration = quantityOf("--duration", duration, "s", above(0)).value_or(unlimited);
    live.control = &control;
    live.onUpdate = eventPrinter();
  }

  /// The socket comes first, so that a refusal leaves no project behind.
  LiveResult listen(LiveResult (*connect)(const ExperimentBundle&, Wire&, const LiveOptions&)) {
    UdpWire wire({address, port}, live.key);
    projectToStoreIn(live.project, {original.snapshot()});
    signals.emplace(control);
    // Scripts wait for this line, so it comes only once nothing can be refused.
    LiveOptions announcing = live;
    announcing.onUpdate = [this, local = wire.local().text()](const LiveUpdate& update) mutable {
      if (!local.empty()) {
        printMessage(fmt::format("Listening on {}. Ctrl+C ends it.", std::exchange(local, {})));
      }
      live.onUpdate(update);
    };
    return connect(bundle, wire, announcing);
  }
};

Report conclude(const LiveResult& result, Report report) {
  if (result.study != 0) {
    report.noteStoredStudy(result.study);
  }
  report.succeeded = result.summary.succeeded;
  return report;
}

struct ServeCommand : LiveCommand {
  std::string rate;

  void declare(Options& options) override {
    declareConnection(options, true);
    options.flag("--lockstep", live.lockstep,
                 "Advance one period for each command received, instead of following the wall clock");
    options.add("--rate", rate, "Control periods per second; the default is the reference rate", "HZ");
  }

  Report run() override {
    load();
    if (const std::optional<double> given = quantityOf("--rate", rate, "Hz", liveRateRange)) {
      live.connection.rate = given;
    }
    const LiveResult result = listen(serve);
    return conclude(result, reportOf(result.summary));
  }
};

struct ShadowCommand : LiveCommand {
  std::vector<std::string> bands;
  bool isArmed = false;
  std::string ahead;
  std::vector<std::string> refits;
  std::string out;

  void declare(Options& options) override {
    declareConnection(options, true);
    options.list("--band", bands, "Raise an alarm if the signal's residual stays beyond VALUE",
                 "[JOINT:]SIGNAL=VALUE");
    options.flag("--arm", isArmed, "Tell the rig to stop on an alarm or a prediction");
    options.add("--ahead", ahead,
                "Predict this far ahead, assuming that the rig follows the experiment's references", "TIME");
    options.list("--refit", refits, "Refit this parameter on the latest data", "[JOINT:]PATH");
    options.output("--out", out,
                   "If a refitted parameter has drifted, write the proposed parameter set to this file",
                   Output::Pattern);
    options.output("--record", live.record, "Write every message to this JSON Lines file", Output::NewFile);
  }

  Report run() override {
    load();
    control.armed = isArmed;
    Connection& connection = live.connection;
    connection.ahead = quantityOf("--ahead", ahead, "s", aheadRange).value_or(connection.ahead);
    for (const std::string& band : bands) {
      locateErrors("--band " + band, [&] { applyBand(connection, bundle, band); });
    }
    for (const std::string& name : refits) {
      connection.refit.parameters.push_back(
          locateErrors("--refit " + name, [&] { return variedParameterOf(bundle, name); }));
    }
    const std::vector<std::string> files = setFilesFor(out, bundle.spec.joints);
    for (const std::string& file : files) {
      declareOutput("--out", file, Existing::IsRefused);
    }
    const LiveResult result = listen(shadow);
    Report report = reportOf(result.summary);
    report.json["experiments"] = result.experiments;
    for (const std::string& name : result.experiments) {
      report.text += fmt::format("The stream is the recording of the experiment {}.\n", inQuotes(name));
    }
    report.text += proposalText(result.summary.proposal);
    for (std::size_t joint = 0; joint < std::min(files.size(), result.proposed.size()); ++joint) {
      tryToStore("The proposed set", report.warnings, [&] {
        writeFile(files[joint],
                  [&](const WriteText& write) { write(writeParameterSet(result.proposed[joint])); });
        report.json["files"].push_back(files[joint]);
        report.text += fmt::format("Wrote {}.\n", files[joint]);
      });
    }
    return conclude(result, report);
  }
};

struct RigCommand : LiveCommand {
  SyntheticSignalOptions telemetrySignals;

  void declare(Options& options) override {
    declareConnection(options, false);
    telemetrySignals.declare(options, "the reference's rate");
  }

  Report run() override {
    load();
    const Endpoint shadow{address, port};
    const bool isIpv6 = shadow.host.find(':') != std::string::npos;
    const Endpoint loopback{isIpv6 ? "::1" : "127.0.0.1"};
    requireKeyBeyondLoopback(shadow, live.key);
    UdpWire wire(shadow.isLoopback() ? loopback : Endpoint{isIpv6 ? "::" : "0.0.0.0"}, live.key);
    signals.emplace(control);
    SyntheticOptions telemetry = telemetrySignals.on(bundle);
    if (telemetrySignals.rate.empty()) {
      telemetry.rate = maxWallRate;  // Send every command, or the twin would lag.
    }
    const LiveResult result{standIn(bundle, wire, shadow, live, telemetry)};
    return conclude(result, reportOf(result.summary));
  }
};

}  // namespace

void addLiveCommands(CommandList& commands) {
  commands.add<ServeCommand>(Group::Live, "serve", "Let an outside controller drive the twin, over UDP");
  commands.add<ShadowCommand>(Group::Live, "shadow",
                              "Run the twin beside a rig's live telemetry, and raise alarms");
  commands.add<RigCommand>(Group::Live, "rig",
                           "Stand in for a rig: play an experiment, and send synthetic telemetry");
}

}  // namespace twinbench::cli
