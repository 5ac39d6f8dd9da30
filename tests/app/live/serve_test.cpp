#include <fmt/core.h>

#include <numeric>

#include "app/workflow/experiment/loading.h"
#include "app/workflow/runs/runs.h"
#include "tests/support/checks.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"
#include "tests/support/scripted_wire.h"

namespace twinbench::test {
namespace {

using Kind = LiveEvent::Kind;

Rig pendulum(const std::string& parameters = "") {
  return {.model = linkModel(), .reference = steps("0.5, -0.3", 0.5), .parameters = parameters};
}

std::string command(int sequence, double reference) {
  return fmt::format(R"({{"sequence": {}, "hinge": {{"reference": {}}}}})", sequence, reference);
}

/// The pendulum's own steps, for 1 s at 100 Hz.
void addSteps(ScriptedWire& wire) {
  for (int sequence = 0; sequence < 100; ++sequence) {
    wire.add(sequence * 0.01, command(sequence, sequence < 50 ? 0.5 : -0.3));
  }
}

LiveOptions lockstep(const ExperimentBundle& bundle, const std::string& connection = "") {
  return {.connection = connection.empty() ? Connection() : readConnection(connection, "c.toml", bundle),
          .lockstep = true};
}

double replied(const ScriptedWire& wire, std::size_t reply, const char* key = "position") {
  return wire.sent.at(reply).json()["hinge"][key].toDouble(noValue);
}

/// Serves the steps in lockstep.
std::unique_ptr<ScriptedWire> served(const Rig& rig, const std::string& connection) {
  auto wire = std::make_unique<ScriptedWire>();
  addSteps(*wire);
  wire->run(serve, rig.bundle(), lockstep(rig.bundle(), connection));
  return wire;
}

}  // namespace

class ServeTest : public QObject {
  Q_OBJECT

 private slots:
  void lockstepIsTheOfflineRunBitForBit() {
    for (const std::string parameters :
         {"", "sensor.output_noise = 1e-3\ncontrol.delay = 0.023\ncontrol.jitter = 0.004\ncontrol.loss = 0.2",
          "drive.rate = 2500\ngear.backlash = 0.01"}) {
      const Result offline = simulate(pendulum(parameters).bundle(), EngineKind::Exact);
      const auto wire = served(pendulum(parameters), "");
      QCOMPARE(wire->sent.size(), 100);
      for (int reply = 0; reply < 100; ++reply) {
        const double time = (reply + 1) / 100.0;
        QCOMPARE(wire->sent[reply].json()["sequence"].toInt(-1), reply);
        CHECK_NEAR(wire->sent[reply].json()["time"].toDouble(), time, 1e-12);
        for (const char* key : {"position", "velocity", "torque"}) {
          CHECK_NEAR(replied(*wire, reply, key), offline.at(channelName("hinge", key), time + 1e-6), 0);
        }
      }
    }
  }

  void aBadDatagramIsCountedAndChangesNothing() {
    ScriptedWire wire;
    addSteps(wire);
    for (const std::string& bad : std::vector<std::string>{
             "hello", R"({"hinge": {"reference": 9}})", R"({"sequence": 31.5, "hinge": {"reference": 9}})",
             R"({"sequence": 99, "hinge": {"reference": "9"}})",
             R"({"sequence": 99, "hinge": {"reference": null}})",
             R"({"sequence": 99, "hinge": {"referense": 9}})", R"({"sequence": 99, "hinge": 9})",
             R"({"sequence": 99, "hinge": {"reference": 9}, "knee": {"reference": 9}})",
             R"({"sequence": 99, "hinge": {"reference_velocity": 9}})",
             R"({"sequence": 99, "hinge": {"reference": NaN}})", command(99, 1e300),
             command(99, 9) + std::string(20'000, ' '), command(7, 9)}) {
      wire.add(0.305, bad);
    }
    const StudyResult summary = wire.run(serve, pendulum().bundle(), {.lockstep = true}).summary;
    QCOMPARE(wire.sent.size(), 100);
    QCOMPARE(wire.sent.back().bytes, served(pendulum(), "")->sent.back().bytes);
    for (const auto& [key, count] : {std::pair{"messages", 100.0},
                                     {"malformed", 9},
                                     {"non_finite", 2},
                                     {"oversized", 1},
                                     {"stale", 1}}) {
      QCOMPARE(summary.numberAt({key}), count);
    }
  }

  void anEndStopIsLoggedOnceForEachVisit() {
    for (const auto& [range, visits] : {std::pair{"-2 2", 0}, {"-2 0.25", 2}}) {
      Rig rig = pendulum();
      rig.model = linkModel(fmt::format("limited='true' range='{}'", range), "<compiler angle='radian'/>");
      ScriptedWire wire;
      for (int sequence = 0; sequence < 300; ++sequence) {
        wire.add(sequence * 0.01, command(sequence, sequence / 100 == 1 ? -0.3 : 0.5));
      }
      wire.run(serve, rig.bundle(), {.lockstep = true});
      const QString told = QString::fromStdString(wire.told(Kind::Note));
      QCOMPARE(told.count("end stop"), visits);
      QCOMPARE(told.count("hinge has hit its end stop at 0.25 rad."), visits);
    }
  }

  void aRepeatedCommandMovesThePlantOnce() {
    ScriptedWire wire;
    for (const int sequence : {0, 0, 1}) {
      wire.add(0, command(sequence, 1));
    }
    wire.run(serve, pendulum().bundle(), {.lockstep = true});
    QCOMPARE(wire.sent.at(1).bytes, wire.sent[0].bytes);
    CHECK_NEAR(wire.sent.at(2).json()["time"].toDouble(), 0.02, 1e-12);
  }

  void eachFaultDoesWhatItSays() {
    const auto clean = served(pendulum(), "");
    const auto sensors = served(pendulum(),
                                "fault = [{ kind = 'freeze', at = 0.1, duration = 0.05 }, { kind = "
                                "'dropout', at = 0.6, duration = 0.02 }]");
    for (std::size_t reply = 0; reply < 100; ++reply) {
      const bool isFrozen = reply >= 9 && reply < 14;
      QCOMPARE(replied(*sensors, reply),
               reply == 59 || reply == 60 ? noValue : replied(*clean, isFrozen ? 8 : reply));
      QCOMPARE(replied(*sensors, reply, "torque"), replied(*clean, reply, "torque"));
    }
    const auto delayed = served(pendulum(), "fault = [{ kind = 'delay', at = 0.2, delay = '30 ms' }]");
    QCOMPARE(delayed->sent.back().bytes, served(pendulum("control.delay = 0.03"), "")->sent.back().bytes);

    const auto lossy =
        served(pendulum(), "fault = [{ kind = 'loss', at = 0, duration = 0.8, share = '50 %' }]");
    CHECK_NEAR(static_cast<double>(lossy->sent.size()), 60, 3 * std::sqrt(80 * 0.25));
    CHECK_NEAR(lossy->sent.back().json()["time"].toDouble(), 1, 1e-12);

    // With next to no voltage, the motor cannot pass the speed at which its back-EMF takes it all.
    Rig spinning{.reference = steps("0"), .parameters = "control.mode = 'velocity'"};
    ScriptedWire dip;
    for (int sequence = 0; sequence < 150; ++sequence) {
      dip.add(0, command(sequence, 5));
    }
    dip.run(
        serve, spinning.bundle(),
        lockstep(spinning.bundle(), "fault = [{ kind = 'supply', at = 0.5, duration = 0.5, voltage = 6 }]"));
    CHECK_NEAR(replied(dip, 98, "velocity"), 6 / std::numbers::sqrt3 / (pulse::torqueConstant / 1.5), 0.1);
    CHECK_NEAR(replied(dip, 149, "velocity"), 5, 0.1);
  }

  void aLoadChangeWeighsWhatItShould() {
    const Rig rig = pendulum("friction.coulomb = 0");
    ScriptedWire wire;
    for (int sequence = 0; sequence < 600; ++sequence) {
      wire.add(0, command(sequence, std::numbers::pi / 2));
    }
    wire.run(serve, rig.bundle(),
             lockstep(rig.bundle(),
                      "fault = [{ kind = 'load', at = 2, duration = 2, body = 'link', mass = 1.7 }]"));
    const auto meanTorque = [&](double from) {
      const auto begin = wire.twin.find("hinge.torque")->values.begin() +
                         static_cast<std::ptrdiff_t>(wire.twin.indexAt(from));
      return std::accumulate(begin, begin + 2000, 0.0) / 2000;
    };
    CHECK_NEAR(meanTorque(3.7), 2 * linkMoment, 0.01);
    CHECK_NEAR(meanTorque(5.7), linkMoment, 0.01);
  }

  void inLockstepTheWatchdogCountsSimulatedTime() {
    for (const std::string state : {"hold", "off"}) {
      ScriptedWire wire;
      wire.add(0, command(0, 3));
      for (int sequence = 1; sequence < 100; ++sequence) {
        wire.add(sequence, fmt::format(R"({{"sequence": {}}})", sequence));
      }
      wire.add(100, command(100, 3));
      const ExperimentBundle bundle = pendulum().bundle();
      wire.run(serve, bundle, lockstep(bundle, "watchdog = { timeout = 0.05, state = '" + state + "' }"));
      const auto trips = [&](std::size_t reply) {
        return wire.sent.at(reply).json()["hinge"]["watchdog"].toBool();
      };
      QVERIFY(!trips(4) && trips(5) && trips(99) && !trips(100));
      CHECK_CONTAINS(wire.told(Kind::Watchdog), state == "hold" ? "holds its position" : "is switched off");
      CHECK_NEAR(state == "hold" ? replied(wire, 99) - replied(wire, 4) : replied(wire, 99, "torque"), 0,
                 5e-3);
    }
  }

  void thePlantFollowsTheWallClockAndLogsEachOverrun() {
    ScriptedWire wire;
    for (int sequence = 0; sequence < 200; ++sequence) {
      wire.add(7 + sequence * 0.005 + (sequence > 0 ? 4e-4 : 0), command(sequence, 0.5));
    }
    wire.stalls[7.5001] = 0.0101;
    wire.costOfReading = 2e-5;
    const StudyResult summary = wire.run(serve, pendulum().bundle(), {.connection = {.rate = 1000}}).summary;
    QCOMPARE(wire.sent.size(), 200);
    CHECK_NEAR(wire.sent[50].json()["time"].toDouble(), 0.25, 1e-12);
    CHECK_NEAR(wire.sent[199].json()["time"].toDouble(), 0.995, 1e-12);
    // The stall lasts from 500.4 to 510.5 ms, so the periods that should end at 502 to 510 ms are late.
    QCOMPARE(summary.numberAt({"overruns"}), 9.0);
    QCOMPARE(QString::fromStdString(summary.rows).count(",overrun,"), 9);
    CHECK_NEAR(summary.numberAt({"jitter", "max"}), 9.5e-3, 1e-4);
    CHECK_NEAR(summary.numberAt({"latency", "max"}), 10.1e-3, 1e-4);
    CHECK_NEAR(summary.numberAt({"latency", "p99"}), 1e-4, 1e-4);
    CHECK_NEAR(summary.numberAt({"interval", "mean"}), 5e-3, 1e-5);
    CHECK_CONTAINS(
        messageOf([&] { return wire.run(serve, pendulum().bundle(), {.connection = {.rate = 2000}}); }),
        "the limit is 1000 Hz");
  }

  void aFloodCostsNoDeadline() {
    ScriptedWire wire;
    wire.add(0, command(0, 0.5));
    for (int count = 0; count < 30'000; ++count) {
      wire.add(0.1 + count * 1e-5, "{");
    }
    wire.costOfReading = 5e-5;  // They come five times as fast as they can be read.
    const StudyResult summary = wire.run(serve, pendulum().bundle(), {.connection = {.rate = 1000}}).summary;
    QVERIFY(summary.numberAt({"malformed"}) > 9000);
    CHECK_NEAR(summary.numberAt({"simulated_seconds"}), wire.end, 2e-3);
    QCOMPARE(summary.numberAt({"overruns"}), 0.0);
    QCOMPARE(QString::fromStdString(summary.rows).count(",dropped,"), 1);
  }

  void theExchangeReplaysOffline() {
    const Scratch scratch;
    Rig awkward = pendulum(
        "drive.rate = 1000\ncontrol.velocity_kp = 1\ndrive.current_bandwidth = 100\ncontrol.loss = 0.1");
    awkward.simulation = "record_rate = 70";
    awkward.joint = "load = " + steps("0, 1", 0.2);
    for (const Rig& rig : {pendulum(), awkward}) {
      ScriptedWire wire;
      for (int sequence = 0; sequence < 80; ++sequence) {
        wire.add(sequence * 0.0071, command(sequence, std::sin(sequence)));
      }
      const ExperimentBundle bundle = rig.bundle();
      Project project(scratch.path("p"), Project::Open::OrCreate);
      const Connection connection = readConnection(
          "rate = 300\nwatchdog = { timeout = 0.1, state = 'off' }\nfault = [{ kind = 'supply', at = 0, "
          "duration = 0.1, voltage = 9 }, "
          "{ kind = 'load', at = 0.3, body = 'link', mass = 1 }, { kind = 'delay', at = 0.2, duration = 0.1, "
          "delay = 0.02 }]",
          "c.toml", bundle);
      const LiveResult result =
          wire.run(serve, bundle, {.connection = connection, .project = project.path()});
      QCOMPARE(result.run->outcome.edits.size(), 3);
      const Rerun again = rerun(project, result.run->id);
      QVERIFY2(again.identical(), again.verdict().c_str());
      CHECK_NEAR(again.repeat.outcome.simulatedSeconds, result.run->outcome.simulatedSeconds, 1e-9);
      QCOMPARE(project.studyRows(result.study), result.summary.rows);
    }
  }

  /// Under a load of 2 N·m, the joint gives way by 2/kp.
  void aCommandCarriesItsGains() {
    const Scratch scratch;
    Project project(scratch.path("p"), Project::Open::OrCreate);
    const Rig rig{
        .actuator = "generic-joint", .parameters = "friction.coulomb = 0", .joint = "load = " + steps("2")};
    ScriptedWire wire;
    const std::map<int, std::string> gains{{5, R"(, "stiffness": 40, "damping": 1)"},
                                           {100, R"(, "stiffness": 10, "damping": 0.6)"},
                                           {150, R"(, "stiffness": -1)"}};
    for (int sequence = 0; sequence <= 200; ++sequence) {
      wire.add(sequence * 0.01, R"({"sequence": )" + std::to_string(sequence) +
                                    R"(, "hinge": {"reference": 0)" +
                                    (gains.contains(sequence) ? gains.at(sequence) : "") + "}}");
    }
    const LiveResult result = wire.run(serve, rig.bundle(), {.project = project.path()});
    QCOMPARE(result.summary.numberAt({"malformed"}), 1.0);
    const Result run{{}, storedTrace(project, result.run->id)};
    CHECK_NEAR(run.at("hinge.position", 0.98), 2.0 / 40, 1e-5);
    CHECK_NEAR(run.at("hinge.position", 1.98), 2.0 / 10, 1e-5);
    const Rerun again = rerun(project, result.run->id);
    QVERIFY2(again.identical(), again.verdict().c_str());
  }

  void aPlatformsExchangeReplaysToo() {
    const Scratch scratch;
    Project project(scratch.path("p"), Project::Open::OrCreate);
    ScriptedWire wire;
    for (int sequence = 0; sequence < 200; ++sequence) {
      wire.add(0,
               fmt::format(R"({{"sequence": {}, "leg2": {{"reference": 0.21, "reference_velocity": 0.01}}}})",
                           sequence));
    }
    const ExperimentBundle bundle = loadExperiment(sourcePath("projects/stewart/motion.toml"));
    LiveOptions options =
        lockstep(bundle, "fault = [{ kind = 'load', at = 0.1, body = 'payload', mass = 20 }]");
    options.project = project.path();
    QVERIFY(rerun(project, wire.run(serve, bundle, options).run->id).identical());
    QVERIFY(wire.sent.back().json()["leg1"]["load_cell"].toDouble() > 100);
  }

  void anExchangeThatIsTooLongEndsWholeAndADivergedOneSaysSo() {
    const Scratch scratch;
    Project project(scratch.path("p"), Project::Open::OrCreate);
    ScriptedWire wire;
    addSteps(wire);
    const LiveResult full =
        wire.run(serve, pendulum().bundle(), {.lockstep = true, .project = project.path(), .partSize = 10});
    QCOMPARE(wire.sent.size(), 40);
    CHECK_CONTAINS(full.summary.warnings.back().text, "as long as a project can store");
    QVERIFY(rerun(project, full.run->id).identical());

    ScriptedWire wild;
    addSteps(wild);
    const Rig unstable{.actuator = "ideal-pd",
                       .parameters = "control.damping = 1e3\ncontrol.torque_limit = inf"};
    const LiveResult diverged =
        wild.run(serve, unstable.bundle(), {.lockstep = true, .project = project.path()});
    QVERIFY(!diverged.summary.succeeded);
    CHECK_CONTAINS(diverged.summary.summary, "diverged at joint hinge");
    QCOMPARE(rerun(project, diverged.run->id).repeat.outcome.status, RunStatus::Diverged);
  }

  void aConnectionFileReadsBackAndNamesItsFaults() {
    const ExperimentBundle bundle = loadExperiment(sourcePath("projects/live/swing.toml"));
    for (const std::string name : {"faults", "watch", "added-payload"}) {
      const Connection connection = loadConnection(sourcePath("projects/live/" + name + ".toml"), bundle);
      const Connection again = readConnection(writeConnection(connection), "c.toml", bundle);
      QVERIFY(again.faults == connection.faults && again.watchdog == connection.watchdog);
      QCOMPARE(writeConnection(again), writeConnection(connection));
    }
    for (const auto& [text, message] :
         {std::pair{"fault = [{ kind = 'freez', at = 1 }]", "freeze"},
          {"fault = [{ kind = 'freeze', at = 1, joint = 'hing' }]", "hinge"},
          {"fault = [{ kind = 'load', at = 1, body = 'lnk', mass = 1 }]", "\"link\""},
          {"fault = [{ kind = 'load', at = 1, body = 'link', mass = -2 }]", "only 1.7 kg to lose"},
          {"fault = [{ kind = 'delay', at = 1 }]", "delay"},
          {"fault = [{ kind = 'loss', at = 1, share = 20 }]", "share"},
          {"joint = [{ name = 'hinge', band.position = '1 mm' }]", "c.toml:1"},
          {"joint = [{ name = 'hinge', band.load_cell = 1 }]", "no load cell"},
          {"[shadow]\npersits = 1", "persist"}}) {
      CHECK_CONTAINS(messageOf([&, file = text] { return readConnection(file, "c.toml", bundle); }), message);
    }
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::ServeTest)
#include "serve_test.moc"
