#include <QAction>
#include <QMenu>
#include <QPlainTextEdit>
#include <QTreeWidget>
#include "app/workflow/project/project_items.h"
#include "app/workflow/runs/runs.h"
#include "core/base/text.h"
#include "tests/gui/workbench.h"
#include "tests/support/checks.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"

namespace twinbench::test {
namespace {

/// A user's home folder, with an experiment that steps a link.
struct Home : Scratch {
  std::string experiment = prepare();

  std::string prepare() {
    useHome(*this);
    write("model.xml", linkModel());
    return write("Swing.toml", Rig{.duration = 0.5, .reference = steps("1")}.text());
  }
};

std::vector<std::string> experimentsIn(const Workbench& bench) {
  return namesOf(bench.workspace.document.items(FileRole::Experiment, Project::Versions::Latest));
}

void closeTable(Workbench& bench) {
  QTest::keyClick(bench.find<QWidget>("differences").window(), Qt::Key_Escape);
  bench.activate();
}

}  // namespace

class ProjectWindowTest : public QObject {
  Q_OBJECT

 private slots:
  void anExperimentIsCopiedRenamedDeletedAndRestored() {
    const Home home;
    Workbench bench(home.experiment);
    bench.run();
    bench.trigger("rename");
    bench.type("name", "=cmd|<b>");
    bench.accept();
    QCOMPARE(bench.workspace.runs.records().at(0).experiment, "=cmd|<b>");
    bench.trigger("annotate");
    QTest::keyClicks(&bench.find<QPlainTextEdit>("note"), "For Friday");
    bench.accept();
    bench.trigger("duplicate");
    bench.type("name", "Second");
    bench.accept();
    QCOMPARE(bench.workspace.document.experiment()->bundle.spec.description, "For Friday");
    bench.trigger("delete");
    QCOMPARE(experimentsIn(bench), std::vector<std::string>{"=cmd|<b>"});
    auto& deleted = bench.find<QMenu>("deleted");
    emit deleted.aboutToShow();
    deleted.actions().at(0)->trigger();
    bench.settle();
    QCOMPARE(experimentsIn(bench).size(), 2);
    bench.trigger("exportToml");
    bench.giveFile(home.path("second"));
    CHECK_CONTAINS(home.read("second.toml"), "name = \"Second\"");
  }

  void savedGainsAreAVersionToCompare() {
    const Home home;
    Workbench bench(home.experiment);
    bench.run();
    bench.type("control.position_kp", "14");
    bench.press(Qt::CTRL | Qt::Key_S);
    bench.photograph("project-save-gains", bench.find<QWidget>("ok").window());
    bench.accept();
    QVERIFY(bench.workspace.document.experiment()->bundle.spec.joints[0].overrides.empty());
    bench.run();
    for (const char* action : {"compareSets", "compareRuns", "history"}) {
      bench.trigger(action);
      CHECK_CONTAINS(bench.rows("differences"), "control.position_kp");
      bench.photograph(QString("project-") + action, bench.find<QWidget>("differences").window());
      closeTable(bench);
    }
  }

  void aMatrixGivesAHeatTableThatExportsAsText() {
    const Home home;
    Workbench bench(home.experiment);
    bench.trigger("duplicate");
    bench.type("name", "=1+1");
    bench.accept();
    bench.trigger("matrix");
    QTest::keyClicks(&bench.find<QPlainTextEdit>("gains"), "control.position_kp=9.4");
    bench.click("ok");
    bench.settle();
    QCOMPARE(bench.workspace.runs.records().size(), 6);
    const auto& table = bench.find<QTreeWidget>("matrix");
    QVERIFY(table.topLevelItem(1)->background(1) != table.topLevelItem(2)->background(1));
    bench.photograph("project-matrix", table.window());
    bench.trigger("matrix.export");
    bench.giveFile(home.path("matrix.csv"));
    CHECK_CONTAINS(home.read("matrix.csv"), "'=1+1");
  }

  void aThousandRunsOpenWithoutTheirSamples() {
    const Home home;
    {
      Project project(home.path("many.twinbench"), Project::Open::OrCreate);
      const ExperimentBundle bundle = Rig{.duration = 0.002}.bundle();
      Trace trace;
      const RunRecord run = performRun(bundle, {.trace = &trace});
      project.saveExperiment(bundle.snapshot());
      for (int i = 0; i < 1000; ++i) {
        saveRun(project, run, bundle, trace);
      }
    }
    Workbench bench(home.path("many.twinbench"));
    QCOMPARE(bench.workspace.runs.records().size(), 1000);
    QVERIFY(!bench.workspace.runs.shown().empty() && bench.workspace.runs.shown().size() <= 3);
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::ProjectWindowTest)
#include "project_test.moc"
