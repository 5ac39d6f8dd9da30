#include <QAbstractButton>
#include <QCheckBox>
#include <QComboBox>
#include <QElapsedTimer>
#include <QLineEdit>
#include <QSlider>
#include <QTabWidget>
#include <QTreeWidget>

#include "app/workflow/experiment/loading.h"
#include "app/workflow/experiment/platforms.h"
#include "app/workflow/project/examples.h"
#include "core/mechanism/kinematics.h"
#include "storage/experiment/design_file.h"
#include "tests/gui/workbench.h"
#include "tests/support/checks.h"
#include "tests/support/scratch.h"
#include "ui/document/platform_draft.h"
#include "ui/panels/platform/platform_scene.h"
#include "ui/widgets/fields.h"
#include "ui/window/theme.h"
#include "viz/plot/signal_plot.h"
#include "viz/scene/closed_pose.h"
#include "viz/scene/viewport.h"

namespace twinbench::test {
namespace {

constexpr double degree = std::numbers::pi / 180;

/// A user's home folder, and the window on an empty project.
struct Lab : Scratch {
  Workbench bench{prepare()};

  std::string prepare() {
    useHome(*this);
    return Project(path("lab.twinbench"), Project::Open::OrCreate).path();
  }

  QWidget& designer() { return bench.find<QWidget>("designer"); }
  PlatformDraft& draft() { return bench.find<PlatformDraft>(); }
  Viewport& picture() { return bench.find<Viewport>("platformViewport"); }
  const ExperimentBundle& bundle() { return bench.workspace.document.experiment()->bundle; }
  bool offers(const QString& button) { return bench.find<QAbstractButton>(button).isEnabled(); }
  QString version() { return bench.find<QComboBox>("design.version").currentText(); }

  void enterDesigner() {
    designer().activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(&designer()));
  }

  void openDesigner(const QString& action) {
    bench.trigger(action);
    enterDesigner();
  }

  void set(const QString& field, const QString& text) {
    bench.type(field, text);
    bench.settle();
  }

  void click(const QString& button) {
    bench.click(button);
    bench.settle();
  }

  bool hasDesigner() {
    QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    return bench.window.findChild<QWidget*>("designer") != nullptr;
  }

  void activateRow(const QString& text) {
    auto& tree = bench.find<QTreeWidget>("project");
    tree.setCurrentItem(tree.findItems(text, Qt::MatchContains | Qt::MatchRecursive).at(0));
    QTest::keyClick(&tree, Qt::Key_Return);
    bench.settle();
  }

  void photographInBothThemes(const QString& name, QWidget* dialog = nullptr) {
    bench.photograph(name, dialog);
    applyTheme(Theme::Dark);
    bench.photograph(name + "-dark", dialog);
    applyTheme(Theme::Light);
  }
};

/// How many pixels have about this colour's hue, and are not grey.
int pixelsOf(const QColor& colour, const QImage& picture) {
  int count = 0;
  for (int y = 0; y < picture.height(); ++y) {
    for (int x = 0; x < picture.width(); ++x) {
      const QColor pixel = picture.pixelColor(x, y);
      count += pixel.saturation() > 90 && std::abs(pixel.hue() - colour.hue()) < 8 ? 1 : 0;
    }
  }
  return count;
}

}  // namespace

class DesignerTest : public QObject {
  Q_OBJECT

 private slots:
  void everyFieldChangesTheDesign() {
    Lab lab;
    QVERIFY(!lab.bench.find<QAction>("platformDesigner").isEnabled());
    lab.openDesigner("newPlatform");
    QVERIFY(lab.designer().width() <= 1366 && lab.designer().height() <= 768 - 60);
    QCOMPARE(lab.bench.field("base_offset"), "10 deg");
    const QImage before = lab.picture().picture();
    lab.bench.type("base_radius", "650 mm");
    QVERIFY(lab.picture().picture() != before);  // Before any job has ended.
    const std::string file = R"(platform_radius = "0.35"
base_offset = "8 deg"
platform_offset = "12 deg"
leg_length = "90 cm"
stroke = "0.3"
leg_radius = "20 mm"
load_cell_distance = "0.12"
base_angle_limit = "inf"
platform_angle_limit = "25 deg"
cylinder_mass = "5"
piston_mass = "1500 g"
rod_end_mass = "0.4"
platform_mass = "20"
payload_mass = "80 kg")";
    for (const QString& line : QString::fromStdString(file).split('\n')) {
      lab.bench.type(line.section(' ', 0, 0), line.section('"', 1, 1));
    }
    lab.bench.type("payload_centre", "10, 20, 100 mm");
    lab.bench.type("payload_inertia", "1200 1300 1400 kg*m^2");
    QTest::keyClick(&lab.bench.find<QCheckBox>("aligned_joints"), Qt::Key_Space);
    QCOMPARE(lab.bench.label("designError"), "");
    QCOMPARE(writeDesign(lab.draft().platform().design()),
             writeDesign(
                 readDesign(file + "\nbase_radius = '650 mm'\npayload_centre = ['10 mm', '20 mm', '100 mm']\n"
                                   "payload_inertia = [1200, 1300, 1400]",
                            "typed")));
    QLineEdit& inertia = lab.bench.find<QLineEdit>("payload_inertia");  // What it shows can be edited.
    inertia.home(false);
    QTest::keyClick(&inertia, Qt::Key_Delete);
    QTest::keyClick(&inertia, Qt::Key_Return);
    QCOMPARE(lab.draft().platform().design().payloadInertia.x, 200);
    CHECK_CONTAINS(lab.bench.rows("legs"), "6|1050.0|");  // It has stayed at home, at half the new stroke.
  }

  void impossibleGeometryIsNamedAndTheLastGoodDesignStays() {
    Lab lab;
    lab.openDesigner("newPlatform");
    const QImage good = lab.picture().picture();
    lab.set("base_radius", "1.5");
    CHECK_CONTAINS(lab.bench.label("designError"), "leg_length is 0.8 m, but a leg's two joints are 1.2");
    QVERIFY(lab.draft().platform().design() == typicalDesign());
    QVERIFY(!lab.offers("design.save") && !lab.offers("design.export") && !lab.offers("design.start"));
    lab.bench.photograph("designer-impossible", &lab.designer());
    lab.set("leg_length", "1.8");  // Another field can make it good.
    QCOMPARE(lab.bench.label("designError"), "");
    QCOMPARE(lab.draft().platform().design().baseRadius, 1.5);
    lab.click("design.undo");
    lab.click("design.undo");
    QVERIFY(lab.picture().picture() == good);

    for (const auto& [field, text, message] : {std::tuple{"stroke", "3 kg", "stroke: "},
                                               {"stroke", "-1", "stroke: must be"},
                                               {"stroke", "", "stroke: needs a value"},
                                               {"payload_centre", "1, 2", "three numbers"},
                                               {"base_offset", "50 deg", "singular in every pose"}}) {
      lab.set(field, text);
      CHECK_CONTAINS(lab.bench.label("designError"), message);
      QCOMPARE(lab.bench.field(field), text);
      QVERIFY(lab.draft().platform().design() == typicalDesign());
    }
  }

  void joggingReadsTheLegsAndMarksViolations() {
    Lab lab;
    lab.openDesigner("newPlatform");
    QCOMPARE(lab.bench.label("violations"), "The pose is within every limit.");
    for (const char* mass : {"cylinder_mass", "piston_mass", "rod_end_mass"}) {
      lab.set(mass, "0");
    }
    // Each leg spans 40° between circles of 0.6 and 0.4 m, and carries a sixth of 125 kg.
    const double span = std::sqrt(0.36 + 0.16 - 0.48 * std::cos(40 * degree));
    const auto& legs = lab.bench.find<QTreeWidget>("legs");
    const QTreeWidgetItem& first = *legs.topLevelItem(0);
    CHECK_NEAR(first.text(2).toDouble(), (std::asin(span / 0.8) - std::asin(span)) / degree, 0.05);
    CHECK_NEAR(first.text(4).toDouble(), 125 * 9.81 / 6 / std::sqrt(1 - span * span), 0.05);

    lab.set("z", "1.2");
    QCOMPARE(first.text(1), "✕ " + QString::number(1e3 * std::hypot(1.2, span), 'f', 1));
    QCOMPARE(first.foreground(1).color(), legs.palette().color(errorRole));
    QCOMPARE(first.foreground(2).color(), legs.palette().color(QPalette::Text));
    CHECK_CONTAINS(lab.bench.label("violations"), "past its extended length of 1200 mm");
    lab.set("roll", "nan");
    CHECK_CONTAINS(lab.bench.label("poseError"), "roll: ");
    lab.click("home");
    QCOMPARE(first.text(1), "1000.0");
    QCOMPARE(lab.bench.label("poseError"), "");

    lab.set("yaw", "89 deg");
    CHECK_CONTAINS(lab.bench.label("poseWarnings"), "near a singularity");
    lab.set("yaw", "90 deg");
    CHECK_CONTAINS(lab.bench.label("conditioning"), "✕ Conditioning 0.0000");
    CHECK_CONTAINS(lab.bench.label("violations"), "The pose is singular");
    QCOMPARE(first.text(4), "✕ –");
    lab.bench.photograph("designer-singular", &lab.designer());
    lab.click("home");
    lab.set("leg_radius", "80 mm");
    CHECK_CONTAINS(
        lab.bench.label("clearance"),
        QString("✕ Clearance %1 mm").arg(800 * std::sin(10 * degree) - 160, 0, 'f', 1).toStdString());
    QCOMPARE(QString::fromStdString(lab.bench.rows("legs")).count("✕"), 6);
  }

  void thePictureHasThePoseEvenPastASingularity() {
    Lab lab;
    lab.openDesigner("newPlatform");
    for (const auto& [field, text] :
         {std::pair{"x", "0.2"}, {"y", "-100 mm"}, {"roll", "14 deg"}, {"pitch", "-8 deg"}}) {
      lab.set(field, text);
    }
    const QColor alarm(0xC8, 0x1E, 0x14);
    for (const double yaw : {12, 120}) {
      lab.set("yaw", QString("%1 deg").arg(yaw));
      const Mechanism& mechanism = *lab.picture().mechanism();
      const std::vector<double>& shown = lab.picture().content().solid.coordinates;
      CHECK_NEAR(largestGap(mechanism, shown), 0, 1e-9);
      Kinematics kinematics(mechanism, {"tool"});
      kinematics.place(shown);
      CHECK_NEAR(kinematics.tool().position.y, -0.1, 1e-12);
      CHECK_NEAR(kinematics.tool().rotation.rollPitchYaw().z, yaw * degree, 1e-12);
    }
    CHECK_CONTAINS(lab.bench.label("poseWarnings"), "past a singularity");
    QVERIFY(pixelsOf(alarm, lab.picture().picture()) > 3000);
    lab.click("home");
    QVERIFY(pixelsOf(alarm, lab.picture().picture()) < 30);
  }

  void theWorkspaceFollowsTheOrientation() {
    Lab lab;
    lab.openDesigner("newPlatform");
    const auto volumeAt = [](Vector3 angles) {
      const double volume = workspaceOf(Platform(typicalDesign()), Rotation::fromRollPitchYaw(angles)).volume;
      return QString("Workspace: %1 m³</b><br>").arg(volume, 0, 'g', 3).toStdString();
    };
    CHECK_CONTAINS(lab.bench.label("workspaceLegend"), volumeAt({}));
    CHECK_CONTAINS(lab.bench.label("workspaceLegend"), "Leg extended, ");
    lab.bench.photograph("designer-home", &lab.designer());
    const QColor roof = colourOf(PlatformLimit::Extended);
    QVERIFY(pixelsOf(roof, lab.picture().picture()) > 2000);
    QTest::keyClick(&lab.bench.find<QCheckBox>("drawWorkspace"), Qt::Key_Space);
    QVERIFY(pixelsOf(roof, lab.picture().picture()) < 30);
    QTest::keyClick(&lab.bench.find<QCheckBox>("drawWorkspace"), Qt::Key_Space);

    lab.bench.type("x", "0.33");
    lab.bench.type("payload_mass", "120");
    QVERIFY(lab.bench.workspace.jobs.isIdle());  // Neither changes it.
    lab.bench.type("roll", "3 deg");
    lab.bench.type("roll", "8 deg");
    CHECK_CONTAINS(lab.bench.label("workspaceLegend"), "updating");
    lab.bench.settle();
    CHECK_CONTAINS(lab.bench.label("workspaceLegend"), volumeAt({8 * degree, 0, 0}));
    lab.set("z", "1.02");
    lab.photographInBothThemes("designer", &lab.designer());

    lab.set("roll", "55 deg");
    CHECK_CONTAINS(lab.bench.label("workspaceLegend"), "Workspace: empty");
    QVERIFY(!lab.draft().workspace()->whyEmpty.empty());
    QCOMPARE(lab.bench.label("emptyWorkspace"), lab.draft().workspace()->whyEmpty);
    lab.bench.photograph("designer-empty", &lab.designer());
  }

  void aDragShowsEachStepAndIsUndoneAsOne() {
    Lab lab;
    lab.openDesigner("newPlatform");
    for (const char* slider : {"platform_radius", "pitch"}) {
      constexpr int steps = 12;
      lab.bench.grab(slider);
      QElapsedTimer timer;
      timer.start();
      for (int step = 0; step < steps; ++step) {
        const QImage before = lab.picture().picture();
        lab.bench.dragBy(1);
        QApplication::processEvents();
        QVERIFY(lab.picture().picture() != before);
      }
      qInfo("%s: %lld ms a step", slider, timer.elapsed() / steps);
      lab.bench.release();
    }
    lab.bench.settle();
    QVERIFY(lab.draft().isWorkspaceCurrent());
    QVERIFY(lab.draft().values().platformRadius > 0.45);
    lab.click("design.undo");
    QVERIFY(lab.draft().values() == typicalDesign());
    QVERIFY(!lab.offers("design.undo"));

    lab.bench.type("yaw", "5 deg");  // It may be closed while it works.
    lab.click("design.close");
    QVERIFY(!lab.hasDesigner());
  }

  void designsAreVersionedAndApplied() {
    Lab lab;
    lab.openDesigner("newPlatform");
    lab.click("design.save");
    QCOMPARE(lab.version(), "platform.toml, version 1");
    QVERIFY(!lab.offers("design.save"));
    lab.set("payload_mass", "60");
    QCOMPARE(lab.version(), "");
    lab.click("design.close");
    lab.click("design.keep");
    lab.click("design.start");
    lab.bench.accept();
    QVERIFY(!lab.hasDesigner());
    QCOMPARE(designOf(lab.bundle())->payloadMass, 60);
    lab.bench.run();
    QCOMPARE(lab.bench.workspace.runs.records().at(0).outcome.failure, "");

    lab.openDesigner("platformDesigner");
    QCOMPARE(lab.version(), "platform.toml, version 2");
    QVERIFY(!lab.offers("design.apply"));
    lab.set("leg_length", "2");
    lab.click("design.apply");
    CHECK_CONTAINS(lab.bench.label("designError"), "The experiment keeps its design");
    CHECK_CONTAINS(lab.bench.label("designError"), "out of reach");
    QCOMPARE(designOf(lab.bundle())->legLength, 0.8);
    lab.enterDesigner();
    lab.set("leg_length", "0.8");
    lab.set("platform_radius", "0.33");
    lab.click("design.apply");
    QCOMPARE(lab.version(), "platform.toml, version 3");
    lab.bench.choose("design.version", "platform.toml, version 1");
    QVERIFY(lab.draft().values() == typicalDesign());
    lab.click("design.close");
    QVERIFY(!lab.hasDesigner());

    // The run of the design before is shown on the new one, with its loops closed.
    const auto& viewport = lab.bench.find<Viewport>();
    QCOMPARE(viewport.mechanism(), lab.bundle().model->mechanism);
    CHECK_NEAR(largestGap(*viewport.mechanism(), viewport.content().solid.coordinates), 0, 1e-9);
    QCOMPARE(designOf(lab.bundle())->platformRadius, 0.33);
    lab.bench.trigger("undo");
    QCOMPARE(designOf(lab.bundle())->platformRadius, 0.4);
    QCOMPARE(viewport.mechanism(), lab.bundle().model->mechanism);
    // What was undone to is the latest version, and what was undone is kept.
    lab.activateRow("platform.toml, v4");
    QCOMPARE(lab.draft().values().platformRadius, 0.4);
    lab.bench.choose("design.version", "platform.toml, version 3");
    QCOMPARE(lab.draft().values().platformRadius, 0.33);
  }

  void aDroppedDesignOpensAndIsExported() {
    Lab lab;
    QString notice;
    connect(&lab.bench.workspace.notices, &Notices::posted, this,
            [&](auto /*severity*/, const QString& text) { notice = text; });
    const std::string radii =
        "base_radius = 0.2\nplatform_radius = 0.1\nbase_offset = 0.1\nplatform_offset = 0.2\nstroke = 0.05\n";
    lab.bench.drop(lab.write("short.toml", radii + "leg_length = 0.05"));
    CHECK_CONTAINS(notice.toStdString(), "short.toml: leg_length is 0.05 m");
    QVERIFY(!lab.hasDesigner());

    lab.bench.drop(lab.write("small.toml", radii + "leg_length = 0.25"));
    lab.enterDesigner();
    lab.set("stroke", "60 mm");
    lab.bench.photograph("designer-small", &lab.designer());
    for (const auto& [action, file] :
         {std::pair{"export.joints", "joints"}, {"export.model", "model"}, {"export.design", "design"}}) {
      lab.bench.trigger(action);
      lab.bench.giveFile(lab.path(file));
    }
    QVERIFY(loadDesign(lab.path("design.toml")) == lab.draft().values());
    CHECK_CONTAINS(lab.read("joints.csv"),
                   QString::asprintf(",%.9f,%.9f,", 0.2 * std::cos(0.1), -0.2 * std::sin(0.1)).toStdString());
    QCOMPARE(loadRobot(lab.path("model.xml"), {}).model->mechanism->joint("leg6").high, 0.06);

    lab.enterDesigner();
    lab.set("stroke", "70 mm");
    lab.click("design.close");
    lab.click("design.discard");
    QVERIFY(!lab.hasDesigner());
    QCOMPARE(loadDesign(lab.path("small.toml")).stroke, 0.05);
  }

  void aGhostOfRecordedLegsHasClosedLoops() {
    Lab lab;
    lab.write("platform.toml", writeDesign(typicalDesign()));
    lab.write("log.csv", "time,q\n0,0.3\n1,0.3\n");
    std::string text = "[mechanism]\nmodel = 'platform.toml'\n[simulation]\nduration = 0.1\n";
    for (std::size_t leg = 0; leg < legCount; ++leg) {
      text +=
          "[[joint]]\nactuator = 'generic-screw'\ninitial_position = 0.2\n"
          "reference = { kind = 'steps', values = [0.2], hold = 1 }\nname = '" +
          legName(leg) + "'\n";
    }
    lab.bench.drop(lab.write("rig.toml", text + "measured = { file = 'log.csv', position = 'q' }"));
    const auto& viewport = lab.bench.find<Viewport>();
    const Mechanism& mechanism = *viewport.mechanism();
    const std::vector<double>& ghost = viewport.content().ghosts.at(0).coordinates;
    CHECK_NEAR(largestGap(mechanism, ghost), 0, 1e-9);
    Kinematics kinematics(mechanism, {"tool"});
    kinematics.place(ghost);
    const Placement expected = Platform(typicalDesign()).placementFor({1, 1, 1, 1, 1, 1.1});
    CHECK_NEAR(distance(kinematics.tool().position, expected.position), 0, 1e-9);
    lab.bench.photograph("stewart-ghost");
  }

  void theExampleIsComparedVerifiedAndReported() {
    Lab lab;
    Workbench& bench = lab.bench;
    bench.trigger("example.stewart");
    bench.clickRow("Six-axis motion");
    bench.run();
    bench.openTab("Signals");
    bench.choose("upperChannel", "Force");
    bench.choose("lowerChannel", "Position");
    bench.workspace.playhead.setTime(2.2);
    bench.settle();
    auto& viewport = bench.find<Viewport>();
    CHECK_NEAR(largestGap(*viewport.mechanism(), viewport.content().solid.coordinates), 0, 10e-6);
    const QImage withPaths = viewport.picture();  // They run inside the platform and its payload.
    SceneContent bare = viewport.content();
    bare.paths.clear();
    viewport.setContent(bare);
    QVERIFY(viewport.picture() != withPaths);
    bench.workspace.playhead.setTime(2.1);
    const Lane lane = bench.find<SignalPlot>("signals").lanes().at(0);
    QCOMPARE(lane.label, "Load cell [N]");
    QCOMPARE(lane.areas.size(), 1);
    CHECK_NEAR(lane.areas[0].high->at(9) - lane.curves.at(0).value->at(9), 12.5, 1e-9);
    CHECK_NEAR(lane.areas[0].low->at(9) - lane.curves.at(0).value->at(9), -12.5, 1e-9);
    QCOMPARE(*lane.curves.back().value,
             bench.workspace.runs.shown().back().trace->find("leg1.load_cell")->values);
    CHECK_CONTAINS(bench.label("legend"), "Sensor's tolerance, ±12.5 N");
    QCOMPARE(bench.find<SignalPlot>("signals").lanes().at(1).areas.at(0).low->back(), -12.5);
    lab.photographInBothThemes("stewart");
    bench.choose("upperChannel", "leg4.load_cell");
    bench.choose("lowerChannel", "leg4.torque");
    bench.settle();
    const std::vector<Lane> named = bench.find<SignalPlot>("signals").lanes();
    QCOMPARE(named.front().label, "leg4.load_cell [N]");
    QCOMPARE(named.front().areas.size(), 1);
    QCOMPARE(*named.back().curves.at(0).value,
             bench.workspace.runs.shown().front().trace->find("leg4.torque")->values);

    for (const auto& [study, row] : {std::pair{"demand", "leg6|"}, {"verify", "leg6.load_cell|"}}) {
      bench.trigger(study);
      CHECK_CONTAINS(bench.rows("table1"), row);
      lab.photographInBothThemes(QString("stewart-") + study, bench.find<QWidget>("table1").window());
      lab.click("study.close");
      bench.activate();
    }
    bench.trigger("report");
    bench.click("ok");
    bench.giveFile(lab.path("review.html"));
    for (const char* part :
         {"data:image/png", "Twin minus recording", "load cell from", "no evidence about hardware"}) {
      QVERIFY2(lab.read("review.html").find(part) != std::string::npos, part);
    }
    bench.activate();

    lab.activateRow("synthetic-load-cells.csv");
    QWidget* dialog = bench.find<QWidget>("loadCell").window();
    QVERIFY(bench.find<QCheckBox>("loadCell").isChecked());
    QCOMPARE(bench.field("torque.tolerance"), "12.5");
    bench.type("torque.tolerance", "-1");
    CHECK_CONTAINS(bench.label("recordingError"), "tolerance: must be");
    bench.type("torque.tolerance", "0.02 kN");
    bench.type("time.offset", "0");
    lab.click("align");
    CHECK_NEAR(std::stod(bench.field("time.offset")), -0.04, 0.003);
    lab.photographInBothThemes("stewart-recording", dialog);
    QTest::keyClick(dialog, Qt::Key_Return);
    const Measurement& measured = bench.workspace.document.experiment()->resolved.joints[0].measured;
    QVERIFY(measured.atLoadCell);
    QCOMPARE(measured.tolerance[Quantity::Torque], 20);

    bench.activate();
    bench.drop(lab.write("other.csv", "time,a,LoadCell1\n0,1,250\n1,1,260\n"));
    bench.choose("torque", "LoadCell1");
    QVERIFY(bench.find<QCheckBox>("loadCell").isChecked());
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::DesignerTest)
#include "designer_test.moc"
