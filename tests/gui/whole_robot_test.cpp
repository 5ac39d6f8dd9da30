#include <QComboBox>
#include <QLineEdit>
#include <QMenu>
#include <QTabWidget>
#include <QTableWidget>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTimer>
#include <QTreeWidget>

#include "core/study/varied_parameter.h"
#include "storage/project/database.h"
#include "storage/project/schema.h"
#include "tests/gui/workbench.h"
#include "tests/support/checks.h"
#include "tests/support/legs.h"
#include "tests/support/patience.h"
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
    QCOMPARE(bench.find<Viewport>().content().markedJoints, std::vector<std::string>{"leg1_hip"});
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
             viewport.pictureOf({1920, 1080}).convertToFormat(QImage::Format_RGB32));
  }

  void oneEditReachesAllChosenJoints() {
    Scratch home;
    Workbench bench(hangingLegs(home));
    bench.run();
    const Document& document = bench.workspace.document;
    const auto gains = [&] {
      QStringList all;
      for (const JointSetup& joint : document.experiment()->resolved.joints) {
        all << QString::number(joint.parameters.at("control.stiffness"));
      }
      return all;
    };
    const QString own = gains().front();
    bench.choose("joint", "*_knee");
    auto& table = bench.find<QTreeWidget>("jointTable");
    QCOMPARE(table.selectedItems().size(), 2);
    bench.type("control.stiffness", "7");
    QCOMPARE(gains(), (QStringList{own, "7", own, "7"}));
    QTest::mouseClick(table.viewport(), Qt::LeftButton, Qt::ControlModifier,
                      table.visualItemRect(table.topLevelItem(2)).center());
    QCOMPARE(bench.find<QComboBox>("joint").currentText(), "3 joints");
    QCOMPARE(bench.find<Viewport>().content().markedJoints.size(), 3);
    CHECK_CONTAINS(bench.label({}), "mixed");
    bench.trigger("undo");

    // The stored run is judged again, with no new run and no preview.
    bench.trigger("tolerances");
    bench.click("addTolerance");
    bench.type("atMost", "2.5 mrad");
    bench.accept();
    QCOMPARE(document.experiment()->bundle.spec.tolerances.size(), 4);
    QCOMPARE(bench.workspace.runs.shown().size(), 1);
    QVERIFY(!bench.workspace.runs.isStale(bench.workspace.runs.shown().back().record));
    QCOMPARE(table.topLevelItem(0)->text(7) + '|' + table.topLevelItem(1)->text(7) + '|' +
                 table.topLevelItem(3)->text(7),
             "|pass|FAIL");
    bench.trigger("tolerances");
    QCOMPARE(bench.find<QTableWidget>("tolerances").rowCount(), 2);
    bench.photograph("tolerances", bench.find<QTableWidget>("tolerances").window());
    bench.accept();

    bench.choose("actuator", "PULSE115 (catalogue)");
    const std::vector<JointSetup>& joints = document.experiment()->resolved.joints;
    QCOMPARE(std::ranges::count(joints, joints[1].actuatorKind, &JointSetup::actuatorKind), 3);
  }

  void aBodysInertiasChangeInOneStep() {
    Scratch home;
    Workbench bench(hangingLegs(home));
    const auto valueOf = [&](const std::string& name) {
      return valueIn(bench.workspace.document.experiment()->resolved, {"", "body.calf0." + name}).value();
    };
    const double before = valueOf("inertia_x");
    bench.type("filter", "calf0");
    bench.click("body.calf0.together");
    bench.type("edit.mass", "6 kg");
    bench.click("scaleInertia");
    bench.photograph("body", bench.find<QLineEdit>("edit.mass").window());
    bench.accept();
    CHECK_NEAR(valueOf("inertia_x") / before, 10, 1e-4);
    bench.trigger("undo");
    QCOMPARE(valueOf("mass"), 0.6);
  }

  void aTypedTableIsDrawnAndBringsATool() {
    Scratch home;
    Workbench bench(hangingLegs(home));
    bench.type("filter", "table");
    const auto showsWood = [&] {
      const QImage picture = bench.find<Viewport>().picture();
      const QColor colour = picture.pixelColor(picture.width() / 3, 2 * picture.height() / 3);
      return colour.red() > colour.blue() + 30;
    };
    QVERIFY(!showsWood());
    bench.type("table.height", "780 mm");
    bench.photograph("table");
    QVERIFY(bench.workspace.document.experiment()->resolved.fittings.tool.has_value());
    QVERIFY(showsWood());
    bench.trigger("undo");
    QVERIFY(!showsWood());
  }

  void aNewExperimentOnThisRobotIsPosedByDragging() {
    Scratch home;
    Workbench bench(hangingLegs(home));
    bench.trigger("template.blank");
    const Document& document = bench.workspace.document;
    QCOMPARE(document.experiment()->bundle.spec.model, "legs.xml");
    auto& viewport = bench.find<Viewport>();
    const QRect robot = colouredPartOf(viewport.picture());
    QPoint foot(robot.left(), robot.bottom() - robot.height() / 10);
    for (; foot.x() <= robot.right() && document.joint() == 0; ++foot.rx()) {
      QTest::mouseClick(&viewport, Qt::LeftButton, {}, foot);
    }
    const std::size_t knee = document.joint();
    QTest::mousePress(&viewport, Qt::LeftButton, Qt::ControlModifier, foot);
    QTest::mouseMove(&viewport, foot + QPoint(25, -10));
    QTest::mouseRelease(&viewport, Qt::LeftButton, Qt::ControlModifier, foot + QPoint(25, -10));
    bench.settle();
    const auto sent = [&](std::size_t joint) {
      return std::abs(
          heldValue(document.experiment()->resolved.joints[joint].reference.series[Quantity::Position], 1));
    };
    QVERIFY(sent(knee) + sent(knee - 1) > 0.1 && sent(4 - knee) + sent(3 - knee) == 0);
    bench.type("referenceRate", "50 Hz");
    bench.click("interpolates");
    bench.click("sendsVelocity");
    bench.settle();
    const JointSetup& moved = document.experiment()->resolved.joints[knee];
    QVERIFY(moved.parameters.at("firmware.interpolation") == 0.02 &&
            !moved.reference.series[Quantity::Velocity].empty());

    bench.trigger("torqueArrows");
    bench.workspace.playhead.setTime(0.8);
    const std::vector<JointArrow> arrows = viewport.content().jointArrows;
    QVERIFY(std::abs(arrows.at(knee - 1).length) > 0.01 && std::abs(arrows.at(3 - knee).length) < 1e-6);
    bench.photograph("posed");
  }

  void aVideoHasEachFrameOfTheMarkedSpan() {
    Scratch home;
    Workbench bench(hangingLegs(home));
    bench.workspace.playhead.setWindow(TimeWindow{"", 0.2, 0.5});
    bench.trigger("exportVideo");
    bench.giveFile(home.path("legs.mp4"));
    QTRY_VERIFY_WITH_TIMEOUT(QFile::exists(home.path("legs.mp4").c_str()), patience());
    QCOMPARE(runProgram({"ffprobe", "-v", "error", "-show_entries", "stream=width,height,nb_frames", "-of",
                         "csv=p=0", "legs.mp4"},
                        home.path())
                 .output,
             "1280,720,10\n");
  }

  void aRunIsNamedDeletedAndRestoredFromTheTree() {
    Scratch home;
    Workbench bench(hangingLegs(home));
    bench.run();
    bench.chooseOnRow("#1", "remark");
    bench.type("name", "Baseline");
    bench.accept();
    CHECK_CONTAINS(bench.label("legend"), "#1 Baseline");
    bench.chooseOnRow("#1 Baseline", "deleteRemarked");
    QVERIFY(bench.workspace.runs.records().empty());
    bench.chooseOnRow("log.csv", "deleteRemarked");
    QVERIFY(bench.rows("project").find("log.csv") == std::string::npos);
    auto& deleted = bench.find<QMenu>("deleted");
    emit deleted.aboutToShow();
    QCOMPARE(deleted.actions().front()->text(), "run #1, Baseline");
    deleted.actions().front()->trigger();
    bench.settle();
    CHECK_CONTAINS(bench.rows("project"), "#1 Baseline");
  }

  void editsGoOnWhileAnotherProgramHoldsTheProject() {
    Scratch home;
    Workbench bench(hangingLegs(home));
    const std::string path = bench.workspace.document.project()->path();
    // If the window's thread waited for the lock, it could never give it up.
    Database(path, false, migrations()).write([&] {
      bench.type("control.stiffness", "7");
      bench.type("control.damping", "0.7");
      bench.window.close();
      QTest::qWait(50);
      QVERIFY(bench.workspace.jobs.isStoring() && bench.window.isVisible());
    });
    bench.settle();
    QVERIFY(!bench.window.isVisible());
    QCOMPARE(Project(path, Project::Open::Existing).experiment("legs").hash(),
             bench.workspace.document.experiment()->hash);
  }

  void helpOpensTheManualAtEachPanel() {
    Scratch home;
    Workbench bench(hangingLegs(home));
    for (QWidget* panel : bench.window.findChildren<QWidget*>()) {
      const QString topic = panel->property("helpTopic").toString();
      if (!topic.contains('#')) {
        continue;
      }
      bench.activate();
      if (auto& tabs = bench.find<QTabWidget>("tabs"); tabs.indexOf(panel) >= 0) {
        tabs.setCurrentWidget(panel);
      }
      panel->setFocus();
      bench.press(Qt::Key_F1);
      const QString heading = bench.find<QTextBrowser>("manual").textCursor().block().text();
      QCOMPARE(heading.toLower().replace(' ', '-'), topic.section('#', 1));
    }
    bench.photograph("manual", bench.find<QTextBrowser>("manual").window());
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
