#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QDockWidget>
#include <QJsonDocument>
#include <QJsonObject>
#include <QListWidget>
#include <QTabWidget>
#include <QTreeWidget>
#include <csignal>

#include "app/workflow/studies/stored_studies.h"
#include "tests/gui/workbench.h"
#include "tests/support/checks.h"
#include "tests/support/patience.h"
#include "tests/support/scratch.h"
#include "ui/figures/live_lanes.h"
#include "ui/window/theme.h"
#include "viz/scene/closed_pose.h"
#include "viz/scene/viewport.h"

namespace twinbench::test {
namespace {

constexpr double degree = std::numbers::pi / 180;

void await(const std::function<bool()>& condition, const char* what) {
  if (!QTest::qWaitFor(condition, patience())) {
    throw std::runtime_error(std::string("waited in vain for ") + what);
  }
}

/// The window on an experiment, and the other end of its connection. Both take a free port on loopback.
struct Lab : Scratch {
  explicit Lab(const std::string& experiment = "projects/live/swing.toml") : bench(prepare(experiment)) {}

  Workbench bench;
  LiveSession& live = bench.workspace.live;
  UdpWire peer{Endpoint()};

  std::string prepare(const std::string& experiment) {
    useHome(*this);
    return sourcePath(experiment);
  }

  const Project& project() const { return *bench.workspace.document.project(); }
  const std::vector<Lane>& lanes() { return bench.find<SignalPlot>("live.signals").lanes(); }
  void turnTo(int page) { bench.find<QTabWidget>("live.pages").setCurrentIndex(page); }

  void enterDialog() {
    QWidget* dialog = QApplication::activeModalWidget();
    dialog->activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(dialog));
  }

  void setUp(const QString& role) {
    QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    bench.trigger(role);
    enterDialog();
    bench.type("live.port", "0");
    QCOMPARE(bench.label("error"), "");
  }

  void load(const std::string& file) {
    bench.click("live.load");
    bench.giveFile(file);
    enterDialog();
  }

  void start() {
    bench.click("ok");
    await([&] { return live.isShown() || !bench.label("error").empty(); }, "the start");
    if (!live.isShown()) {
      throw std::runtime_error(bench.label("error"));
    }
    bench.activate();
  }

  std::string refusal() {
    bench.click("ok");
    await([&] { return !live.isActive(); }, "a refusal");
    return bench.label("error");
  }

  void awaitEnd() {
    await([&] { return !live.isActive(); }, "the end");
    bench.settle();
  }

  void awaitState(const std::string& words) {
    await([&] { return bench.label("live.state").find(words) != std::string::npos; }, words.c_str());
  }

  /// Until one of the live panel's tables has these cells.
  void awaitCells(const std::string& cells) {
    const auto hasThem = [&](const QTreeWidget* table) {
      return bench.rows(table->objectName()).find(cells) != std::string::npos;
    };
    await(
        [&] {
          return std::ranges::any_of(bench.find<QDockWidget>("liveDock").findChildren<QTreeWidget*>(),
                                     hasThem);
        },
        cells.c_str());
  }

  /// The reply.
  QJsonObject command(int sequence, double position) {
    peer.send(
        live.setup().endpoint,
        QString(R"({"sequence":%1,"hinge":{"reference":%2}})").arg(sequence).arg(position).toStdString());
    return QJsonDocument::fromJson(peer.receive(peer.now() + 1e-3 * patience()).value().bytes.c_str())
        .object();
  }

  void serveInLockstep(int periods) {
    setUp("serve");
    bench.choose("live.pace", "Lockstep: one period for each command");
    bench.type("live.rate", "100 Hz");
    start();
    for (int period = 0; period < periods; ++period) {
      command(period, 0.5);
    }
  }

  void photograph(const QString& name) {
    for (const Theme theme : {Theme::Dark, Theme::Light}) {
      applyTheme(theme);
      bench.photograph(name + (theme == Theme::Dark ? "-dark" : ""), QApplication::activeModalWidget());
    }
  }
};

std::vector<double> gapsIn(const std::vector<double>& time, const std::vector<double>& value) {
  std::vector<double> gaps;
  for (std::size_t i = 0; i < time.size(); ++i) {
    if (std::isnan(value[i])) {
      gaps.push_back(time[i]);
    }
  }
  return gaps;
}

}  // namespace

class LiveTest : public QObject {
  Q_OBJECT

 private slots:
  void aControllerDrivesThePlantAndStopKeepsTheRun() {
    Lab lab;
    Workbench& bench = lab.bench;
    lab.setUp("serve");
    CHECK_CONTAINS(bench.label("live.safety"), "soft real time, not a safety system");
    lab.load(sourcePath("projects/live/faults.toml"));
    bench.choose("live.pace", "Lockstep: one period for each command");
    bench.type("live.rate", "100 Hz");
    lab.photograph("serve-setup");
    lab.start();
    QCOMPARE(lab.live.setup().connection.faults.size(), 6);
    CHECK_CONTAINS(bench.label("live.listening"), lab.live.setup().endpoint.text());
    CHECK_CONTAINS(bench.label("live.state"), "Waiting for a controller");
    QVERIFY(!bench.find<QAction>("run").isEnabled() && !bench.find<QAction>("shadow").isEnabled());
    bench.workspace.runner.run();
    QVERIFY(!bench.workspace.runner.isRunning() && bench.workspace.runs.shown().empty());

    QJsonObject reply;
    for (int period = 0; period < 290; ++period) {  // Until just before packets are lost.
      reply = lab.command(period, period < 100 ? 0.2 : 0.6);
    }
    lab.peer.send(lab.live.setup().endpoint, "not JSON");
    lab.awaitCells("Dropped as malformed|1|");
    const double position = reply["hinge"].toObject()["position"].toDouble();
    CHECK_NEAR(position, 0.6, 0.01);
    CHECK_NEAR(lab.lanes().front().curves.back().value->back(), position, 1e-4);
    CHECK_NEAR(bench.find<Viewport>().content().solid.coordinates.at(0), position, 1e-4);
    QVERIFY(bench.find<Viewport>().content().ghosts.empty());
    CHECK_CONTAINS(bench.rows("live.table1"), "Latency");
    CHECK_CONTAINS(bench.rows("live.table2"), "Periods|290|");
    CHECK_CONTAINS(bench.find<QListWidget>("live.events").item(0)->text().toStdString(), "dropped");
    lab.photograph("serve");

    bench.trigger("stop");
    lab.awaitEnd();
    CHECK_CONTAINS(bench.label("study.summary"), "Served 2.9 s at 100 Hz in lockstep");
    lab.photograph("serve-study");
    bench.click("study.rows");
    bench.giveFile(lab.path("events.csv"));
    CHECK_CONTAINS(lab.read("events.csv"), "\n0.5000,fault,");
    bench.click("study.close");
    CHECK_CONTAINS(bench.rows("project"), "S1 Served plant");
    CHECK_CONTAINS(bench.rows("project"), "#1 PULSE115, served in lockstep");
    QVERIFY(bench.find<QDockWidget>("gainDock").isVisible() && bench.find<QAction>("run").isEnabled());
    bench.trigger("repeat");
    CHECK_CONTAINS(bench.label("notice"), "Identical to run 1");
  }

  void aPayloadRaisesTheAlarmAndOnlyAnArmedShadowStopsTheRig() {
    Lab lab;
    Workbench& bench = lab.bench;
    lab.setUp("shadow");
    bench.type("hinge.torque.band", "0.4 N*m");
    lab.photograph("shadow-setup");
    lab.turnTo(1);
    lab.photograph("shadow-alarms");
    lab.turnTo(3);
    bench.click("fault.add");
    bench.choose("fault.kind", "Load");
    bench.type("fault.at", "5 s");
    bench.type("fault.value", "1 kg");
    lab.photograph("shadow-stand-in");
    lab.start();
    lab.photograph("shadow-waiting");
    bench.click("live.standIn");
    lab.awaitState("Within the bands");
    QVERIFY(!bench.find<QAction>("standIn").isEnabled());
    await([&] { return lab.live.feed().time > 8; }, "the payload");
    lab.awaitState("ALARM");
    QVERIFY(lab.live.feed().alarm->time > 5 && !lab.live.feed().stop);
    CHECK_CONTAINS(bench.label("live.danger"), "hinge.torque");
    CHECK_CONTAINS(bench.label("live.legend"), "Stand-in rig, synthetic");
    QCOMPARE(lab.lanes().at(1).label, "Residual [N·m]");
    QCOMPARE(lab.lanes().at(1).areas.at(0).high->front(), 0.4);
    bench.photograph("shadow-alarm");

    bench.click("live.arm");
    lab.awaitState("STOP SENT");
    await([&] { return bench.label("notice").find("was told to stop") != std::string::npos; },
          "the rig to stop");
    lab.photograph("shadow-stopped");
    bench.click("live.end");
    lab.awaitEnd();
    CHECK_CONTAINS(bench.label("study.summary"), "The rig was told to stop.");
    QVERIFY(!bench.find<QWidget>("ok").isVisible());
    bench.click("study.close");
    CHECK_CONTAINS(bench.rows("project"), "Swing, shadowed ");
    CHECK_CONTAINS(bench.rows("project"), "S1 Live shadow");

    lab.setUp("shadow");
    QCOMPARE(bench.field("hinge.torque.band"), "0.4 N·m");
    QCOMPARE(bench.field("fault.value"), "1 kg");
    lab.start();
    QVERIFY(!lab.live.isArmed() && !bench.find<QCheckBox>("live.arm").isChecked() && !lab.live.feed().alarm);
  }

  void driftIsAppliedOnlyByHandAndReported() {
    Lab lab;
    Workbench& bench = lab.bench;
    const std::string before = bench.workspace.document.experiment()->hash;
    lab.setUp("shadow");
    lab.load(lab.write("drift.toml", R"(refit = { window = 2, every = 600 }
        parameter = [{ path = "body.link.mass", range = [0.5, 5] }]
        fault = [{ kind = "load", at = 0, body = "link", mass = 0.5 }])"));
    lab.turnTo(2);
    QCOMPARE(bench.field("body.link.mass.to"), "5 kg");
    lab.photograph("shadow-drift");
    lab.start();
    bench.trigger("standIn");
    lab.awaitState("no band to watch");
    lab.awaitCells("body.link.mass|drifted|");
    lab.photograph("shadow-drifted");
    bench.trigger("endLive");
    lab.awaitEnd();
    lab.photograph("shadow-study");
    QCOMPARE(bench.workspace.document.experiment()->hash, before);
    bench.accept();
    const auto mass = [&] {
      return valueIn(bench.workspace.document.experiment()->resolved, {.path = "body.link.mass"}).value();
    };
    const double refitted = mass();
    bench.trigger("undo");
    CHECK_NEAR(refitted - mass(), 0.5, 0.01);
    QCOMPARE(bench.workspace.document.experiment()->hash, before);

    const Finished report = runProgram(
        {cliProgram, "report", "--project", lab.project().path(), "--out", "review.html"}, lab.path());
    QVERIFY2(report.status == 0, report.errors.c_str());
    CHECK_CONTAINS(lab.read("review.html"), "S1 Live shadow");
    CHECK_CONTAINS(lab.read("review.html"), "Drift of body.link.mass");
    bench.trigger("report");
    bench.click("ok");
    bench.giveFile(lab.path("window.html"));
    bench.settle();
    CHECK_CONTAINS(lab.read("window.html"), "No verdict: there are only studies");
    CHECK_CONTAINS(lab.read("window.html"), "Drift of body.link.mass");
  }

  void mappedTelemetryIsShownWithItsGap() {
    Lab lab;
    Workbench& bench = lab.bench;
    lab.setUp("shadow");
    for (const auto& [field, text] : {std::pair{"time.key", "t"},
                                      {"time.unit", "ms"},
                                      {"hinge.reference_position.key", "goal"},
                                      {"hinge.position.key", "axis/q"},
                                      {"hinge.position.unit", "deg"},
                                      {"hinge.position.scale", "-1"},
                                      {"hinge.position.offset", "1 deg"},
                                      {"hinge.position.band", "5 deg"}}) {
      bench.type(field, text);
    }
    lab.turnTo(1);
    bench.type("live.shadow_timeout", "60 s");
    lab.start();
    for (int time = 0; time <= 3000; time += 20) {
      QTest::qWait(5);
      if (time <= 1000 || time >= 1600) {
        lab.peer.send(lab.live.setup().endpoint,
                      QString(R"({"t":%1,"goal":0.2,"axis":{"q":-9}})").arg(time).toStdString());
      }
    }
    await([&] { return lab.live.feed().time > 2.99; }, "the telemetry");
    const Lane lane = lab.lanes().front();
    const Curve& rig = lane.curves.front();
    QCOMPARE(rig.name, "Rig");
    CHECK_NEAR(rig.value->back(), 10 * degree, 1e-12);
    const std::vector<double> gaps = gapsIn(*rig.time, *rig.value);
    QCOMPARE(gaps.size(), 1);
    QCOMPARE(gaps.front(), 1.3);  // Its last bit depends on which stamp became the clock's origin.
    QCOMPARE(gapsIn(*lane.areas.at(0).time, *lane.areas.at(0).low), gaps);
    CHECK_NEAR(lane.areas.at(0).high->back(), 15 * degree, 1e-12);
    CHECK_NEAR(lab.lanes().at(1).curves.at(0).value->back(), 0.2 - 10 * degree, 1e-3);
    CHECK_NEAR(bench.find<Viewport>().content().ghosts.at(0).coordinates.at(0), 10 * degree, 1e-12);
    lab.awaitState("No data");
    lab.photograph("shadow-gap");

    bench.click("live.hold");
    lab.peer.send(lab.live.setup().endpoint, R"({"t":3020,"goal":0.2,"axis":{"q":-8}})");
    await([&] { return lab.live.feed().time > 3.01; }, "one more");
    CHECK_NEAR(lab.lanes().front().curves.front().value->back(), 10 * degree, 1e-12);
    bench.click("live.hold");
    CHECK_NEAR(lab.lanes().front().curves.front().value->back(), 9 * degree, 1e-12);

    for (int time = 3040; time <= 5200; time += 20) {
      QTest::qWait(5);
      lab.peer.send(lab.live.setup().endpoint,
                    QString(R"({"t":%1,"goal":0.2,"axis":{"q":null}})").arg(time).toStdString());
    }
    await([&] { return lab.live.feed().time > 5.19; }, "the rest");
    CHECK_CONTAINS(bench.label("live.state"), "No values to watch for hinge.position");
    lab.awaitCells("hinge.position|no value|");
    lab.photograph("shadow-missing");
  }

  void aRigThatFallsSilentIsAnAlarmUntilItIsDone() {
    Lab lab;
    Workbench& bench = lab.bench;
    lab.setUp("shadow");
    bench.type("hinge.position.band", "5 deg");
    lab.start();
    for (int step = 0; step <= 50; ++step) {
      QTest::qWait(20);
      lab.peer.send(
          lab.live.setup().endpoint,
          QString(R"({"time":%1,"hinge":{"reference":0,"position":0}})").arg(0.02 * step).toStdString());
    }
    lab.awaitState("ALARM: unable to watch");
    CHECK_CONTAINS(bench.label("live.danger"), "fallen silent");
    lab.awaitCells("Time watched|");
    lab.photograph("shadow-blind");
    bench.click("live.arm");
    CHECK_CONTAINS(lab.peer.receive(lab.peer.now() + 1e-3 * patience()).value().bytes, "fallen silent");
    lab.peer.send(lab.live.setup().endpoint, R"({"done": true})");
    await([&] { return lab.live.feed().isDone && !lab.live.feed().isBlind; }, "the rig to be done");
    bench.click("live.end");
    lab.awaitEnd();
    CHECK_CONTAINS(bench.label("study.summary"), "The bands were watched for");
    lab.photograph("shadow-blind-study");
  }

  void aSignalEndsTheProgramOnlyOnceTheSessionIsStored() {
    static std::atomic<int> caught = 0;
    static_cast<void>(std::signal(SIGHUP, [](int number) { caught = number; }));
    Lab lab;
    lab.serveInLockstep(30);
    QCOMPARE(std::raise(SIGHUP), 0);
    QCOMPARE(caught.load(), 0);
    lab.awaitEnd();
    QCOMPARE(caught.load(), SIGHUP);
    QCOMPARE(lab.project().runs().size(), 1);
    static_cast<void>(std::signal(SIGHUP, SIG_DFL));
  }

  void anOverloadOfThePlatformIsPredicted() {
    Lab lab("projects/stewart/motion.toml");
    Workbench& bench = lab.bench;
    QCOMPARE(bench.find<QComboBox>("lowerChannel").currentText(), "Force");
    lab.setUp("shadow");
    bench.type("leg1.overload", "350 N");
    bench.click("live.copyLimits");
    QCOMPARE(bench.field("leg6.overload"), "350 N");
    lab.photograph("stewart-setup");
    lab.turnTo(1);
    bench.find<QCheckBox>("live.follows").setChecked(true);
    lab.start();
    QCOMPARE(lab.live.setup().connection.ahead, 2.0);
    bench.trigger("standIn");
    lab.awaitState("PREDICTED");
    CHECK_CONTAINS(bench.label("live.danger"), "will carry more than 350 N");
    await([&] { return lab.live.feed().time > 3; }, "the platform to move");
    bench.choose("live.shownJoint", "leg4");
    QCOMPARE(lab.lanes().front().label, "Load cell [N]");
    QCOMPARE(lab.lanes().front().curves.back().value->back(),
             lab.live.feed().twin.find("leg4.load_cell")->values.back());
    auto& viewport = bench.find<Viewport>();
    CHECK_NEAR(largestGap(*viewport.mechanism(), viewport.content().ghosts.at(0).coordinates), 0, 1e-3);
    lab.photograph("stewart-live");
  }

  void aControllerThatFallsSilentTripsTheWatchdog() {
    Lab lab;
    lab.setUp("serve");
    lab.bench.type("live.timeout", "50 ms");
    lab.bench.choose("live.safeState", "Off: switch the drive off");
    lab.start();
    QCOMPARE(lab.live.setup().connection.watchdog, (Watchdog{0.05, Watchdog::State::Off}));
    lab.command(0, 0.5);
    lab.awaitState("after a watchdog trip");
    lab.awaitCells("Watchdog trips|1|");
    lab.awaitCells("Jitter");
    CHECK_CONTAINS(lab.bench.label("live.danger"), "hinge");
    lab.photograph("serve-watchdog");
  }

  void aBadSetUpIsRefusedInTheDialog() {
    Lab lab;
    Workbench& bench = lab.bench;
    lab.setUp("serve");
    bench.type("live.address", "192.0.2.1");  // It is refused before a socket is made.
    QCOMPARE(lab.refusal(), messageOf([] { requireKeyBeyondLoopback({"192.0.2.1"}, ""); }));
    CHECK_CONTAINS(bench.label("error"), "key");
    bench.type("live.address", "");
    bench.type("live.port", QString::number(lab.peer.local().port));
    CHECK_CONTAINS(lab.refusal(), "in use");
    bench.type("live.port", "0");
    bench.type("live.keyFile", lab.write("short.key", "abc").c_str());
    CHECK_CONTAINS(lab.refusal(), "short.key");
    bench.type("live.keyFile", "");
    bench.type("live.rate", "5 kHz");
    CHECK_CONTAINS(lab.refusal(), "serve in lockstep");
    bench.type("live.rate", "");
    bench.click("fault.add");
    bench.click("fault.add");
    bench.choose("fault.kind", "Delay");
    QCOMPARE(lab.refusal(), "Fault 2: Value: needs a value");
    bench.click("fault.remove");
    lab.load(lab.write("bad.toml", "rat = 1"));
    CHECK_CONTAINS(bench.label("error"), "bad.toml");

    const std::string key(40, 'k');
    bench.type("live.keyFile", lab.write("good.key", key).c_str());
    lab.start();
    QCOMPARE(lab.live.setup().key, key);
    QCOMPARE(lab.live.setup().connection.faults, std::vector{Fault{.at = 1}});
    bench.trigger("endLive");
    lab.awaitEnd();
    CHECK_CONTAINS(bench.label("notice"), "No command came");
    QVERIFY(lab.project().runs().empty());
  }

  void aConnectionFileComesBackAsItWas() {
    Lab lab("projects/stewart/motion.toml");
    const std::string file = lab.write("in.toml", R"(rate = 250
        watchdog = { timeout = 0.2, state = "off" }
        shadow = { time = { channel = "t", unit = "us" }, wait = 0.01, timeout = 5, ahead = 3, plan_start = -1, stop_port = 4000 }
        fault = [{ kind = "loss", at = 1, share = 0.125 }, { kind = "freeze", at = 2, duration = 1, joint = "leg2" }]
        parameter = [{ path = "leg2:friction.coulomb", range = [0, 12.3456789] },
                     { path = "leg5:friction.coulomb", range = [1, 2] }, { path = "friction.viscous", range = [0, 7] }]
        [[joint]]
        name = "leg3"
        measured.position = { channel = "q3", unit = "mm", scale = -0.123456789012, offset = 0.01 }
        band.load_cell = 20
        overload = 900)");
    const ExperimentBundle& bundle = lab.bench.workspace.document.experiment()->bundle;
    lab.setUp("shadow");
    lab.load(file);
    lab.load(file);
    QCOMPARE(lab.bench.label("error"), "");
    lab.bench.click("live.save");
    lab.bench.giveFile(lab.path("out.toml"));
    const auto inOrder = [&](const std::string& path) {
      Connection connection = loadConnection(path, bundle);
      connection.joints = telemetryOf(connection, bundle);
      return writeConnection(connection);
    };
    QCOMPARE(inOrder(lab.path("out.toml")), inOrder(file));
  }

  void closingTheWindowKeepsTheSession() {
    Lab lab;
    lab.serveInLockstep(30);
    QVERIFY(!lab.bench.window.close());
    lab.bench.click("work.keep");
    QCOMPARE(lab.live.state(), LiveSession::State::Running);
    QVERIFY(!lab.bench.window.close());
    lab.bench.click("work.stop");
    await([&] { return !lab.bench.window.isVisible(); }, "the window to close");
    CHECK_NEAR(lab.project().runs().at(0).outcome.simulatedSeconds, 0.3, 2e-3);
    QCOMPARE(lab.project().studies().at(0).kind, "serve");
    Workbench again;
    QVERIFY(again.find<QDockWidget>("gainDock").isVisible());
  }

  void anotherExperimentLeavesItGoingAndAnotherProjectEndsIt() {
    Lab lab;
    Document& document = lab.bench.workspace.document;
    const std::string first = lab.project().path();
    lab.serveInLockstep(30);
    lab.bench.drop(sourcePath("projects/stewart/motion.toml"));
    QCOMPARE(document.experiment()->bundle.spec.joints.size(), 6);
    QCOMPARE(lab.command(30, 0.5)["sequence"].toInt(), 30);
    QCOMPARE(lab.bench.find<Viewport>().mechanism(), lab.live.experiment()->resolved.mechanism);
    document.openProject(lab.path("other.twinbench").c_str(), Project::Open::OrCreate);
    lab.awaitEnd();
    CHECK_CONTAINS(lab.bench.label("notice"), "Stored as S1 in " + first);
    QVERIFY(lab.project().runs().empty());
    QCOMPARE(Project(first, Project::Open::Existing).runs().at(0).experiment, "Swing");
  }

  void whatOneMessageLacksIsNoGap() {
    Series samples;
    for (int step = 0; step <= 40;
         ++step) {  // Every other message has the channel, and one of those is lost.
      samples.append(step, step % 2 == 1 || step == 20 ? noValue : 1.0);
    }
    const Series drawn = withGaps(samples);
    QCOMPARE(gapsIn(drawn.time, drawn.value), std::vector{20.0});
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::LiveTest)
#include "live_test.moc"
