#include <QLineEdit>
#include <QMenu>
#include <QTimer>
#include <QTreeWidget>

#include "tests/gui/workbench.h"
#include "tests/support/checks.h"
#include "tests/support/legs.h"
#include "tests/support/scratch.h"
#include "viz/plot/signal_plot.h"
#include "viz/scene/viewport.h"

namespace twinbench::test {
namespace {

/// Two legs that hang below the origin and stand still, beside a log in which they are 1, 2, 4 and 3 mrad
/// off.
std::string hangingLegs(Scratch& home) {
  useHome(home);
  std::string model = legsModel();
  model.insert(model.find("<body"),
               "<geom type='plane' size='0 0 1' pos='0 0 0.9' rgba='1 1 1 1' contype='0' conaffinity='0'/>");
  home.write("legs.xml", model);
  home.write("log.csv", "t,q0,q1,q2,q3\n0,0.001,0.002,0.004,0.003\n1,0.001,0.002,0.004,0.003\n");
  return home.write("legs.toml", R"(
    mechanism.model = "legs.xml"
    simulation.duration = 1
    tolerance = [{ metric = "rmse", of = "leg1_hip.position", max = 0.0035 }]
    [[joint]]
    name = "*"
    actuator = "generic-joint"
    initial_position = 0
    reference = { kind = "steps", values = [0], hold = 1 }
    measured = { file = "log.csv", position = "q{n}" }
  )");
}

int lightnessAtTop(Viewport& viewport) {
  return viewport.picture().pixelColor(2, 2).lightness();
}

/// The box around the pixels that have the run's colour.
QRect colouredPartOf(const QImage& picture) {
  QRect part;
  for (int y = 0; y < picture.height(); ++y) {
    for (int x = 0; x < picture.width(); ++x) {
      part |= picture.pixelColor(x, y).hsvSaturation() > 110 && picture.pixelColor(x, y).value() > 50
                  ? QRect(x, y, 1, 1)
                  : QRect();
    }
  }
  return part;
}

}  // namespace

class WholeRobotTest : public QObject {
  Q_OBJECT

 private slots:
  void theTableSortsAndSharesItsJoint() {
    Scratch home;
    Workbench bench(hangingLegs(home));
    bench.run();
    auto& table = bench.find<QTreeWidget>("jointTable");
    CHECK_CONTAINS(bench.rows("jointTable"), "leg0_knee|2.00 mrad");
    table.sortByColumn(1, Qt::DescendingOrder);
    QTreeWidgetItem& worst = *table.topLevelItem(0);
    QCOMPARE(worst.text(0) + worst.text(7) + table.topLevelItem(1)->text(7), "leg1_hipFAIL");
    QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, table.visualItemRect(&worst).center());
    QCOMPARE(bench.workspace.document.joint(), 2);
    QCOMPARE(bench.find<Viewport>().content().markedJoint, "leg1_hip");
    bench.workspace.document.setJoint(1);
    QCOMPARE(table.currentItem()->text(0), "leg0_knee");

    bench.trigger("tintError");
    const std::map<std::string, QColor> links = bench.find<Viewport>().content().bodyColours;
    QVERIFY(links.at("thigh1").green() < links.at("calf1").green() &&
            links.at("calf1").green() < links.at("thigh0").green());
    CHECK_CONTAINS(bench.label("caption"), "4.00 mrad");
    bench.trigger("tintHeat");
    CHECK_CONTAINS(bench.label("caption"), "the run has none");
  }

  void theRobotFillsTheViewAboveTheFloorAndCanBePicked() {
    Scratch home;
    Workbench bench(hangingLegs(home));
    bench.run();
    auto& viewport = bench.find<Viewport>();
    const QRect robot = colouredPartOf(viewport.picture());
    QVERIFY(viewport.rect().adjusted(1, 1, -1, -1).contains(robot) &&
            robot.height() > 0.75 * viewport.height());
    const int y = robot.bottom() - robot.height() / 10;
    for (int x = robot.left(); x <= robot.right() && bench.workspace.document.joint() == 0; ++x) {
      QTest::mouseClick(&viewport, Qt::LeftButton, {}, {x, y});
    }
    QCOMPARE(bench.workspace.document.joint() % 2, 1);  // A knee.

    QVERIFY(lightnessAtTop(viewport) > 150);
    bench.trigger("darkTheme");
    QVERIFY(lightnessAtTop(viewport) < 90);
    bench.trigger("darkTheme");
    bench.trigger("exportViewport");
    bench.giveFile(home.path("view.png"));
    QCOMPARE(QImage(QString::fromStdString(home.path("view.png"))).convertToFormat(QImage::Format_RGB32),
             viewport.picture().convertToFormat(QImage::Format_RGB32));
  }

  void theGridPlotsEveryJointOnOneSpan() {
    Scratch home;
    Workbench bench(hangingLegs(home));
    bench.run();
    bench.openTab("All Joints");
    bench.choose("gridSignal", "Position's residual");
    auto& last = bench.find<SignalPlot>("grid.3");
    QTRY_COMPARE(last.lanes().at(0).curves.size(), 1);
    CHECK_NEAR(last.lanes().at(0).curves.at(0).value->back(), -0.003, 1e-9);
    last.setView(0.25, 0.5);
    QVERIFY(bench.find<SignalPlot>("grid.0").view() == std::pair(0.25, 0.5));
    QTest::mouseClick(last.childAt(last.rect().center()), Qt::LeftButton);
    QCOMPARE(bench.workspace.document.joint(), 3);
    CHECK_NEAR(bench.workspace.playhead.time(), 0.375, 0.05);
  }

  void thePaletteFindsAndRunsAnyCommand() {
    Scratch home;
    Workbench bench(hangingLegs(home));
    bench.run();
    bench.activate();
    bench.press(Qt::CTRL | Qt::SHIFT | Qt::Key_P);
    auto& words = bench.find<QLineEdit>("palette.words");
    QTest::keyClicks(&words, "links TINT");
    bench.photograph("palette", words.window());
    QTest::keyClick(&words, Qt::Key_Down);
    QTest::keyClick(&words, Qt::Key_Return);
    CHECK_CONTAINS(bench.label("caption"), "RMSE");
  }

  void aRightClickOnAPlotOffersItsExport() {
    Scratch home;
    Workbench bench(hangingLegs(home));
    bench.run();
    auto& plot = bench.find<SignalPlot>("signals");
    // The menu runs its own event loop.
    QString offered;
    QTimer::singleShot(0, &plot, [&] {
      if (auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget())) {
        offered = menu->actions().at(0)->text();
        menu->close();
      }
    });
    const QPoint centre = plot.rect().center();
    QContextMenuEvent click(QContextMenuEvent::Mouse, centre, plot.mapToGlobal(centre));
    QApplication::sendEvent(plot.childAt(centre), &click);
    QCOMPARE(offered, "&Export the Plot…");
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::WholeRobotTest)
#include "whole_robot_test.moc"
