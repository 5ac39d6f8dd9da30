#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QRegularExpression>
#include <csignal>
#include <filesystem>

#include "app/workflow/experiment/loading.h"
#include "storage/recording/text/csv_reader.h"
#include "tests/support/checks.h"
#include "tests/support/patience.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"

namespace twinbench::test {
namespace {

QJsonValue jsonIn(const std::string& text) {
  return QJsonDocument::fromJson(text.c_str()).object();
}

std::string example(const std::string& name) {
  return sourcePath("projects/" + name + ".toml");
}

/// `serve` or `shadow` in a process of its own, on a loopback port that the system picks.
class Listener {
 public:
  Listener(const Scratch& folder, const std::vector<std::string>& words) : folder_(folder) {
    QStringList arguments;
    std::ranges::transform(words, std::back_inserter(arguments), QString::fromStdString);
    process_.setWorkingDirectory(folder.path().c_str());
    process_.setReadChannel(QProcess::StandardError);
    process_.start("env", QStringList{"--default-signal", cliProgram} << arguments << "--port"
                                                                      << "0"
                                                                      << "--json");
    while (!process_.canReadLine() && process_.waitForReadyRead(patience())) {
    }
    const QString line = process_.readLine();
    port_ = QRegularExpression(R"(Listening on 127\.0\.0\.1:(\d+))").match(line).captured(1).toStdString();
    if (port_.empty()) {
      throw std::runtime_error(line.toStdString());
    }
  }

  /// Runs another program against it.
  [[nodiscard]] Finished meet(std::vector<std::string> command) const {
    command.insert(command.end(), {"--port", port_});
    return runProgram(command, folder_.path());
  }

  /// Ends it as a user would, unless it ends by itself, and gives what it printed.
  QJsonValue finish(bool waits = false) {
    if (!waits) {
      process_.terminate();
    }
    process_.waitForFinished(patience());
    return jsonIn(process_.readAllStandardOutput().toStdString());
  }

  /// As when its terminal closes: the shell and the kernel each send a signal.
  void hangUp() {
    process_.closeReadChannel(QProcess::StandardError);
    for (int count = 0; count < 2; ++count) {
      kill(static_cast<pid_t>(process_.processId()), SIGHUP);
    }
  }

  [[nodiscard]] int status() const {
    return process_.exitStatus() == QProcess::NormalExit ? process_.exitCode() : -1;
  }

 private:
  const Scratch& folder_;
  QProcess process_;
  std::string port_;
};

std::vector<std::string> controller(std::vector<std::string> options) {
  options.insert(options.begin(), {"/usr/bin/env", "python3", sourcePath("projects/live/controller.py")});
  return options;
}

}  // namespace

class LiveCommandsTest : public QObject {
  Q_OBJECT

 private slots:
  void anOutsideControllerInLockstepReproducesTheOfflineRun() {
    Scratch folder;
    folder.write("key", std::string(40, 'k') + '\n');
    const Result offline = simulate(loadExperiment(example("pendulum/link-steps")));
    for (const std::string key : {"--json", "--key-file=key"}) {
      Listener plant(folder, {"serve", example("pendulum/link-steps"), "--lockstep", "--project", "p", key});
      const Finished outside = plant.meet(controller({"--lockstep", key == "--json" ? "--hold=2" : key}));
      QVERIFY2(outside.status == 0, outside.errors.c_str());
      const Recording replies = readCsv(outside.output);
      QCOMPARE(replies.rows(), 600);
      for (std::size_t row = 0; row < replies.rows(); ++row) {
        CHECK_NEAR(replies.channels[1].values[row],
                   offline.at("hinge.position", replies.channels[0].values[row] + 1e-6), 1e-8);
      }
      const QJsonValue summary = plant.finish();
      QCOMPARE(plant.status(), 0);
      const Finished again = runProgram(
          {cliProgram, "rerun", std::to_string(summary["run"].toInt()), "--project", "p", "--json"},
          folder.path());
      QVERIFY(jsonIn(again.output)["identical"].toBool());
    }
  }

  void aControllerClosesTheLoopAgainstTheWallClock() {
    const Scratch folder;
    Listener plant(folder, {"serve", example("live/swing"), "--set", "control.mode=torque", "--rate", "500",
                            "--log", "events.csv", "--duration", "2.5"});
    const Finished outside =
        plant.meet(controller({"--rate", "500", "--pd", "3", "0.3", "--steps", "45", "--hold", "1"}));
    QVERIFY2(outside.status == 0, outside.errors.c_str());
    const QJsonValue summary = plant.finish(true);
    QCOMPARE(summary["periods"].toInt(), 1250);
    QVERIFY(summary["messages"].toInt() > 0 && summary["latency"]["max"].toDouble() > 0);
    QCOMPARE(QString::fromStdString(folder.read("events.csv")).count(",overrun,"),
             summary["overruns"].toInt());
  }

  void aPayloadStopsTheRigAndAnUnchangedRigRunsOn() {
    Scratch folder;
    folder.write("key", std::string(40, 'k'));
    for (const bool changes : {false, true}) {
      Listener twin(folder, {"shadow", example("live/swing"), "--band", "torque=0.4", "--band",
                             "hinge:position=1deg", "--arm", "--key-file", "key", "--project", "p"});
      const QJsonValue rig =
          jsonIn(twin.meet({cliProgram, "rig", example("live/swing"), "--json", "--key-file", "key",
                            "--noise", "torque=0.05", "--noise", "position=1e-3",
                            changes ? "--connection=" + example("live/added-payload") : "--duration=4"})
                     .output);
      const QJsonValue summary = twin.finish();
      QCOMPARE(rig["stopped"].toBool(!changes), changes);
      QCOMPARE(summary["alarms"].toInt(-1) > 0, changes);
      QCOMPARE(twin.status(), changes ? 1 : 0);
      QVERIFY(summary["synthetic"].toBool() && summary["duration"].toDouble() > 3);
      QVERIFY(summary["done"].toBool() && summary["watched"].toDouble() > 0);
      if (changes) {
        CHECK_NEAR(summary["first_alarm"].toDouble(), 3.15, 0.05);
        CHECK_CONTAINS(rig["reason"].toString().toStdString(), "hinge.torque");
      }
    }
    CHECK_CONTAINS(runProgram({cliProgram, "list", "recordings", "--project", "p"}, folder.path()).output,
                   "synthetic");
  }

  void theManualsBridgeFromRosCopesWithWhatIsNotMeasured() {
    const Scratch folder;
    Listener twin(folder, {"shadow", example("live/swing"), "--band", "position=1deg", "--arm"});
    const Finished bridge = twin.meet({"/usr/bin/env", "python3", sourcePath("tests/app/cli/ros_stand_in.py"),
                                       sourcePath("docs/reference/protocol.md")});
    QVERIFY2(bridge.status == 0, bridge.errors.c_str());
    const QJsonValue summary = twin.finish();
    QCOMPARE(summary["non_finite"].toInt(-1), 0);
    QVERIFY(summary["done"].toBool());
    CHECK_NEAR(summary["first_alarm"].toDouble(), 1.1, 0.02);
  }

  void anOverloadOfThePlatformIsPredictedBeforeTheRigReachesIt() {
    const Result offline = simulate(loadExperiment(example("stewart/motion")));
    const std::vector<double>& force = offline["leg5.load_cell"];
    const auto first = std::ranges::find_if(force, [](double each) { return each > 350; });
    QVERIFY(first != force.end());
    const double reached = offline.trace.time()[first - force.begin()];

    const Scratch folder;
    Listener twin(
        folder, {"shadow", example("stewart/motion"), "--connection", example("stewart/overload"), "--arm"});
    const QJsonValue rig = jsonIn(
        twin.meet({cliProgram, "rig", example("stewart/motion"), "--json", "--noise", "torque=1.5"}).output);
    const QJsonValue summary = twin.finish();
    qInfo("Leg 5 is overloaded at %.3f s, and the rig stopped at %.3f s.", reached,
          rig["simulated_seconds"].toDouble());
    QCOMPARE(summary["first_prediction"]["joint"].toString(), "leg5");
    CHECK_NEAR(summary["first_prediction"]["time"].toDouble(), reached, 0.01);
    QVERIFY(rig["stopped"].toBool() && rig["simulated_seconds"].toDouble() < reached);
    QCOMPARE(summary["alarms"].toInt(-1), 0);
  }

  void aTerminalThatClosesLosesNoSession() {
    const Scratch folder;
    Listener plant(folder, {"serve", example("pendulum/link-steps"), "--lockstep", "--project", "p"});
    QCOMPARE(plant.meet(controller({"--lockstep", "--hold=0.1"})).status, 0);
    plant.hangUp();
    QCOMPARE(plant.finish(true)["run"].toInt(), 1);

    Listener twin(folder, {"shadow", example("live/swing"), "--band", "position=1deg", "--project", "p"});
    QCOMPARE(twin.meet({cliProgram, "rig", example("live/swing"), "--duration=1"}).status, 0);
    twin.hangUp();
    const QJsonValue summary = twin.finish(true);
    const QJsonValue stored =
        jsonIn(runProgram({cliProgram, "show", "S2", "--project", "p", "--json"}, folder.path()).output);
    QVERIFY(stored["watched"].isDouble() && stored["watched"] == summary["watched"]);
  }

  void aSessionOutlivesItsProject() {
    Scratch folder;
    Listener twin(folder, {"shadow", example("live/swing"), "--band", "torque=0.4", "--arm", "--project", "p",
                           "--log", "/dev/full"});
    Listener plant(folder, {"serve", example("pendulum/link-steps"), "--lockstep", "--project", "p", "--log",
                            "/dev/full"});
    std::filesystem::remove(folder.path("p"));
    QVERIFY(jsonIn(twin.meet({cliProgram, "rig", example("live/swing"), "--json", "--connection",
                              example("live/added-payload")})
                       .output)["stopped"]
                .toBool());
    QCOMPARE(plant.meet(controller({"--lockstep", "--hold=0.1"})).status, 0);
    for (Listener* listener : {&twin, &plant}) {
      const QJsonValue summary = listener->finish();
      QCOMPARE(listener->status(), 1);
      QVERIFY(summary["messages"].toInt() > 10 && summary["study"].isUndefined());
      QCOMPARE(summary["findings"][0]["code"].toString(), "not-stored");
    }
  }

  void badInputIsRefusedAndLeavesFilesAlone() {
    Scratch folder;
    folder.write("kept.jsonl", "{}");
    folder.write("short", "secret");
    for (const auto& [option, message] : {std::pair{"--band=speed=1", "position, velocity"},
                                          {"--band=knee:torque=1", "knee"},
                                          {"--record=kept.jsonl", "is there already"},
                                          {"--key-file=short", "at least 32"},
                                          {"--refit=friction.colomb", "friction.coulomb"},
                                          {"--ahead=-1", "--ahead"},
                                          {"--log=p", "reads that file"},
                                          {"--out=absent/set.toml", "its folder does not exist"},
                                          {"--listen=here", "not an IP address"}}) {
      const Finished refused =
          runProgram({cliProgram, "shadow", example("live/swing"), "--port", "0", "--project", "p", option},
                     folder.path());
      QCOMPARE(refused.status, 2);
      CHECK_CONTAINS(refused.errors, message);
    }
    QCOMPARE(folder.names(), (std::vector<std::string>{"kept.jsonl", "short"}));

    const Finished fast =
        runProgram({cliProgram, "serve", example("live/swing"), "--port=0", "--rate=5000"}, folder.path());
    QVERIFY2(fast.errors.starts_with("error: the rate"), fast.errors.c_str());
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::LiveCommandsTest)
#include "live_test.moc"
