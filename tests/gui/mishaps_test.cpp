#include <QFileDialog>
#include <QMessageBox>
#include <clocale>

#include "app/workflow/runs/runs.h"
#include "storage/file/files.h"
#include "storage/project/study_record.h"
#include "tests/gui/workbench.h"
#include "tests/support/checks.h"
#include "tests/support/patience.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"
#include "viz/plot/signal_plot.h"
#include "viz/scene/viewport.h"

namespace twinbench::test {
namespace {

struct Home : Scratch {
  std::string experiment;

  explicit Home(Rig rig = {.duration = 0.4}) {
    useHome(*this);
    rig.reference = steps("1");
    write("Prüf stand/model.xml", linkModel());
    experiment = write("Prüf stand/essai é.toml", rig.text());
  }
};

}  // namespace

/// All of it on a German desktop that has no OpenGL.
class MishapsTest : public QObject {
  Q_OBJECT

  Scratch locales_;

 public:
  static void initMain() { qputenv("QT_XCB_GL_INTEGRATION", "none"); }

 private slots:
  void initTestCase() {
    QCOMPARE(runProgram({"localedef", "-i", "de_DE", "-f", "UTF-8", "./de_DE.UTF-8"}, locales_.path()).status,
             0);
    qputenv("LOCPATH", locales_.path().c_str());
    qputenv("LC_ALL", "de_DE.UTF-8");
    QVERIFY(std::setlocale(LC_ALL, "") != nullptr && std::setlocale(LC_NUMERIC, "C") != nullptr);
    QLocale::setDefault(QLocale::German);
    QVERIFY(!Viewport::isSupported());
  }

  void allButTheViewportWorks() {
    const Home home;
    Workbench bench(home.experiment);
    CHECK_CONTAINS(bench.label("caption"), "Everything else works");
    bench.type("control.position_kp", "5.5");
    bench.run();
    QCOMPARE(bench.field("control.position_kp"), "5.5 /s");
    const Result expected = Rig{.model = linkModel(),
                                .duration = 0.4,
                                .reference = steps("1"),
                                .parameters = "control.position_kp = 5.5"}
                                .run();
    QVERIFY(compareTraces(expected.trace, storedTrace(*bench.workspace.document.project(), 1)).identical);
    for (const char* tab : {"Trajectory", "Steps", "Frequency", "Envelope", "Signals"}) {
      bench.openTab(tab);
    }
    QCOMPARE(bench.find<SignalPlot>().findChild<QWidget*>()->locale().toString(0.5), "0.5");
    bench.photograph("no-opengl");
    bench.trigger("newPlatform");
    bench.photograph("no-opengl-designer", QApplication::activeWindow());
    QCOMPARE(bench.label("notice"), "");
  }

  void theTwinIsExported() {
    const Home home;
    Workbench bench(home.experiment);
    bench.trigger("exportTwin");
    bench.type("export.step", "1 s");
    bench.click("ok");
    CHECK_CONTAINS(bench.label("error"), "Training step");
    bench.type("export.step", "5 ms");
    bench.click("export.fmu");
    bench.photograph("export-choice", bench.find<QWidget>("export.step").window());
    bench.click("ok");
    bench.giveFile(home.path("a twin"));
    bench.settle();
    CHECK_CONTAINS(home.read("a twin/mujoco/native.xml"), "timestep=\"0.005\"");
    QVERIFY(!fileExists(home.path("a twin/fmu")));
    CHECK_CONTAINS(home.read("a twin/mujoco/twin.xml"), "mass=\"1.7\"");
    QCOMPARE(bench.label("study.summary"), bench.workspace.document.studies().at(0).summary);
    bench.photograph("export", bench.find<QWidget>("study.summary").window());
  }

  void closingInMidJobKeepsWhatWasStored() {
    const Home home({.duration = 3000, .simulation = "record_rate = 100"});
    for (const char* action : {"run", "exportTwin"}) {
      Workbench bench(home.experiment);
      bench.type("control.position_kp", "5");
      bench.find<QAction>(action).trigger();
      if (std::string_view(action) == "exportTwin") {
        bench.click("ok");
        bench.giveFile(home.path("twin"));
      }
      if (!bench.window.close()) {
        bench.click("work.stop");
      }
      QVERIFY(QTest::qWaitFor([&] { return !bench.window.isVisible(); }, patience()));
    }
    QVERIFY(!fileExists(home.path("twin.part1")));
    Workbench bench;
    QCOMPARE(bench.field("control.position_kp"), "5 /s");
    QVERIFY(bench.workspace.document.project()->runs().empty());
  }

  void leavingARunAsksFirst() {
    const Home home({.duration = 3000, .simulation = "record_rate = 100"});
    const std::string other = Project(home.path("other.twinbench"), Project::Open::OrCreate).path();
    Workbench bench(home.experiment);
    bench.find<QAction>("run").trigger();
    QVERIFY(!bench.window.close());
    CHECK_CONTAINS(bench.find<QMessageBox>().text().toStdString(), "A run is under way");
    bench.click("work.keep");
    bench.window.open({other.c_str()});
    bench.click("work.keep");
    QTest::qWait(50);
    QVERIFY(bench.window.isVisible() && bench.workspace.runner.isRunning() &&
            !bench.workspace.document.isOpening());
    bench.window.open({other.c_str()});
    bench.click("work.stop");
    QVERIFY(QTest::qWaitFor([&] { return !bench.workspace.runner.isRunning(); }, patience()));
    QCOMPARE(bench.workspace.document.project()->path(), other);
    bench.settle();
    QVERIFY(bench.window.close());
  }

  void noExportReplacesAProjectOrAnInput() {
    Home home;
    const std::string other = Project(home.path("other.png"), Project::Open::OrCreate).path();
    const std::string bytes = home.read("other.png");
    Workbench bench(home.experiment);
    bench.run();
    for (const auto& [file, why] : {std::pair{other, "is a Twinbench project"},
                                    {home.path("Prüf stand/model.xml"), "was opened as an input"}}) {
      bench.workspace.exportSelectedRun(file.c_str());
      bench.settle();
      CHECK_CONTAINS(bench.label("notice"), why);
    }
    bench.find<QAction>("signals.export").trigger();
    bench.find<QFileDialog>().setOption(QFileDialog::DontConfirmOverwrite);
    bench.giveFile(other);
    CHECK_CONTAINS(bench.find<QMessageBox>().text().toStdString(), "is a Twinbench project");
    QVERIFY(home.read("other.png") == bytes && home.read("Prüf stand/model.xml") == linkModel());
  }

  void aRunThatCannotBeStoredIsStillShown() {
    const Home home;
    Workbench bench(home.experiment);
    const std::string path = bench.workspace.document.project()->path();
    QCOMPARE(runProgram({"python3", "-c",
                         "import sqlite3, sys; sqlite3.connect(sys.argv[1]).execute("
                         "'CREATE TRIGGER refuse BEFORE INSERT ON run BEGIN SELECT RAISE(ABORT, no); END')",
                         path},
                        home.path())
                 .status,
             0);
    bench.run();
    CHECK_CONTAINS(bench.label("notice"), "could not be stored, and is shown as a preview");
    CHECK_NEAR(bench.workspace.runs.shown().at(0).trace->time().back(), 0.4, 2e-3);
  }

  void aDamagedProjectIsExplainedAndLeftAlone() {
    Home home;
    const std::string half = contentsOf(sourcePath("tests/fixtures/version-5.twinbench")).substr(0, 20'000);
    Workbench bench(home.write("half.twinbench", half));
    CHECK_CONTAINS(bench.label("notice"), "Restore it from a backup");
    QVERIFY(home.read("half.twinbench") == half);
  }

  void anotherProgramsRunsAreKept() {
    const Home home;
    Workbench bench(home.experiment);
    const std::string project = bench.workspace.document.project()->path();
    QCOMPARE(
        runProgram({cliProgram, "run", home.experiment, "--ideal", "--project", project}, home.path()).status,
        0);
    bench.run();
    QCOMPARE(bench.workspace.document.project()->runs().size(), 2);
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::MishapsTest)
#include "mishaps_test.moc"
