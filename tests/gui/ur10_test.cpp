#include <QCheckBox>
#include <QDialog>
#include <QTreeWidget>

#include "tests/gui/workbench.h"
#include "tests/support/checks.h"
#include "tests/support/scratch.h"
#include "viz/plot/xy_plot.h"
#include "viz/scene/viewport.h"

namespace twinbench::test {

/// With the UR10 of Gepetto's example-robot-data.
class Ur10Test : public QObject {
  Q_OBJECT

 private slots:
  void initTestCase() {
    if (qEnvironmentVariableIsEmpty("TWINBENCH_UR10")) {
      QSKIP("TWINBENCH_UR10 does not name ur10_robot.urdf.");
    }
  }

  void itOpensWithItsMeshesAndCompletesAPoseTest() {
    const Scratch home;
    useHome(home);
    Workbench bench(qEnvironmentVariable("TWINBENCH_UR10").toStdString());
    bench.choose("role.shoulder_lift_joint", "pulse115");
    CHECK_CONTAINS(bench.label("overloads"), "up to 121 N·m");
    bench.photograph("ur10-import", &bench.find<QDialog>());
    bench.choose("role.shoulder_lift_joint", "generic-100");
    bench.type("payload", "10 kg");
    bench.click("ok");
    bench.settle();
    const LoadedModel& model =
        *bench.workspace.document.experiment()->bundle.model;  // As the project has it.
    QCOMPARE(model.visualMeshes, 7);
    QCOMPARE(model.files.size(), 15);
    bench.activate();
    const QImage tinted = bench.find<Viewport>().picture();
    bench.press(Qt::Key_F9);
    QVERIFY(bench.find<Viewport>().picture() != tinted);

    bench.press(Qt::CTRL | Qt::Key_9);
    for (const char* test : {"direction", "distance", "drift", "settling", "path", "corner"}) {
      bench.find<QCheckBox>(QString("test.") + test).click();
    }
    bench.click("ok");
    bench.settle();
    const QTreeWidget& table = bench.find<QTreeWidget>("accuracy");
    QCOMPARE(table.topLevelItemCount(), 5);
    QCOMPARE(table.topLevelItem(4)->text(2), "30");
    QCOMPARE(bench.find<XyPlot>().panels().at(0).series.at(1).x.size(), 30);
    CHECK_NEAR(bench.workspace.runs.records().at(0).outcome.accuracy.find("pose", "P2", "AP")->value, 0,
               1e-4);
    bench.photograph("ur10-test");
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::Ur10Test)
#include "ur10_test.moc"
