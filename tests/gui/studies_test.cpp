#include <QCheckBox>
#include <QComboBox>
#include <QDirIterator>
#include <QLabel>
#include <QListWidget>
#include <QPainter>
#include <QPlainTextEdit>
#include <QPointer>
#include <QProgressBar>
#include <QPushButton>
#include <QTabWidget>
#include <QTreeWidget>
#include <cmath>
#include "app/workflow/experiment/edits.h"
#include "app/workflow/export/reports.h"
#include "tests/gui/parameter_ticks.h"
#include "tests/gui/workbench.h"
#include "tests/support/checks.h"
#include "tests/support/patience.h"
#include "tests/support/scratch.h"
#include "ui/figures/chart_view.h"
#include "ui/panels/study/study_dialog.h"
#include "ui/window/theme.h"
#include "viz/plot/colours.h"
#include "viz/plot/signal_plot.h"

namespace twinbench::test {
namespace {

/// A user's home folder.
struct Home : Scratch {
  Home() {
    useHome(*this);
    qputenv("XDG_CACHE_HOME", path("cache").c_str());
    qputenv("MESA_SHADER_CACHE_DISABLE", "true");  // It would outlive the folder.
  }

  /// Of the rows that sweeps have kept so far.
  [[nodiscard]] qint64 journalBytes() const {
    qint64 bytes = 0;
    for (QDirIterator files(path("cache").c_str(), {"*.csv"}, QDir::Files, QDirIterator::Subdirectories);
         files.hasNext();) {
      bytes += files.nextFileInfo().size();
    }
    return bytes;
  }
};

const std::string pendulum = sourcePath("projects/pendulum/link-steps.toml");
const std::string arm = sourcePath("projects/arm/reach.toml");

/// In both themes.
void photograph(Workbench& bench, const QString& name) {
  if (qEnvironmentVariableIsSet("TWINBENCH_SCREENSHOTS")) {
    for (const Theme theme : {Theme::Dark, Theme::Light}) {
      applyTheme(theme);
      bench.photograph("study-" + name + (theme == Theme::Dark ? "-dark" : ""), &bench.find<StudyDialog>());
    }
  }
}

void startAndWait(Workbench& bench) {
  bench.click("study.start");
  bench.settle();
}

void closeDialog(Workbench& bench) {
  bench.click("study.close");
  QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
  bench.activate();
}

/// The dialog shows the project's latest study, which is of this kind, with all its tables and charts.
StudyResult shownResult(Workbench& bench, const std::string& kind) {
  const std::vector<StudyRecord> studies = bench.workspace.document.studies();
  if (studies.empty() || studies.back().kind != kind ||
      bench.label("study.summary") != studies.back().summary) {
    throw std::runtime_error("there is no result of " + kind + ". " + bench.label("error"));
  }
  StudyResult result = bench.workspace.document.project()->studyResult(studies.back().id);
  if (bench.find<QTabWidget>("study.tables").count() != std::ssize(result.tables) + 1 ||
      bench.window.findChildren<ChartView*>().size() != std::ssize(result.charts)) {
    throw std::runtime_error("a table or a chart of " + kind + " is missing");
  }
  photograph(bench, QString("%1-%2").arg(kind.c_str(), studies.back().name.c_str()).section(' ', 0, 0) +
                        QString::number(studies.back().id));
  return result;
}

void setUp(Workbench& bench, const char* kind, const QString& method, const QString& samples) {
  bench.trigger(kind);
  tick(bench, "control.position_kp");
  tick(bench, "motor.inertia");
  bench.choose("study.method", method);
  if (!samples.isEmpty()) {
    bench.type("study.samples", samples);
  }
}

void openFromTree(Workbench& bench, const QString& row) {
  bench.clickRow(row);
  QTest::keyClick(&bench.find<QTreeWidget>("project"), Qt::Key_Return);
  bench.settle();
}

double positionGain(Workbench& bench) {
  const ExperimentBundle& bundle = bench.workspace.document.experiment()->bundle;
  return bundle.valuesOf(bundle.spec.joints[0]).at("control.position_kp");
}

QImage pictureOf(const Chart& chart) {
  XyPlot plot;
  plot.setPanels({panelOf(chart, plot.palette())});
  const PlotPicture picture = plot.picture({600, 300});
  QImage image(picture.size, QImage::Format_RGB32);
  QPainter(&image).drawPicture(0, 0, picture.drawing);
  return image;
}

/// The pixels of this colour, as a share of all.
double shareOf(const QImage& image, const QColor& colour) {
  int count = 0;
  for (int pixel = 0; pixel < image.width() * image.height(); ++pixel) {
    count += image.pixel(pixel % image.width(), pixel / image.width()) == colour.rgb() ? 1 : 0;
  }
  return count / static_cast<double>(image.width() * image.height());
}

bool isNear(const QColor& a, const QColor& b) {
  return std::abs(a.red() - b.red()) + std::abs(a.green() - b.green()) + std::abs(a.blue() - b.blue()) < 6;
}

/// The pixels of the window's plots that have a band's tint.
int tintedPixels(Workbench& bench, const QColor& tint) {
  const QImage image = bench.find<SignalPlot>("signals").grab().toImage();
  int count = 0;
  for (int pixel = 0; pixel < image.width() * image.height(); ++pixel) {
    const QColor drawn = image.pixelColor(pixel % image.width(), pixel / image.width());
    count += isNear(drawn, tint) ? 1 : 0;
  }
  return count;
}

}  // namespace

class StudiesTest : public QObject {
  Q_OBJECT

 private slots:
  void eachStudyRuns_data() {
    QTest::addColumn<QString>("experiment");
    QTest::newRow("pendulum") << pendulum.c_str();
    QTest::newRow("arm") << arm.c_str();
  }

  void eachStudyRuns() {
    QFETCH(const QString, experiment);
    const Home home;
    Workbench bench(experiment.toStdString());
    setUp(bench, "sensitivity", "Sobol indices", "8");
    photograph(bench, QString("setup-") + QTest::currentDataTag());
    startAndWait(bench);
    QCOMPARE(shownResult(bench, "sensitivity").charts.at(0).categories.size(), 2);
    CHECK_CONTAINS(bench.rows("table1"), "motor.inertia");
    closeDialog(bench);

    setUp(bench, "uncertainty", "Normal", "12");
    photograph(bench, "setup-uncertainty");
    startAndWait(bench);
    QVERIFY(!shownResult(bench, "uncertainty").charts.at(0).series.back().low.empty());
    closeDialog(bench);

    bench.trigger("tune");
    photograph(bench, "setup-tune");
    startAndWait(bench);
    QVERIFY(!shownResult(bench, "tune").proposal.empty());
    closeDialog(bench);

    bench.trigger("size");
    bench.type("study.ratios", "6; 9");
    photograph(bench, "setup-size");
    startAndWait(bench);
    QVERIFY(shownResult(bench, "size").tables.at(0).table.rows.size() > 2);
    closeDialog(bench);

    bench.trigger("converge");
    QVERIFY(!shownResult(bench, "converge").tables.empty());
    closeDialog(bench);

    setUp(bench, "sweep", "Grid", "16");
    startAndWait(bench);
    QCOMPARE(shownResult(bench, "sweep").charts.at(0).series.at(0).cells.size(), 16);
    bench.click("study.rows");
    bench.giveFile(home.path("rows.csv"));
    QCOMPARE(home.read("rows.csv"), bench.workspace.document.project()->studyRows(6));
    closeDialog(bench);

    bench.run();
    bench.photograph("study-tree");
    ReportRequest report{bench.workspace.document.project()->path(), home.path("review.html")};
    writeReport(report);
    const std::string html = home.read("review.html");
    for (const StudyRecord& study : bench.workspace.document.studies()) {
      CHECK_CONTAINS(html, '>' + nameOf(study) + "</h3>");
      CHECK_CONTAINS(html, QString(study.summary.c_str()).toHtmlEscaped().toStdString());
      CHECK_CONTAINS(html, study.fingerprint);
    }
  }

  void theOtherMethodsRunToo() {
    const Home home;
    Workbench bench(pendulum);
    for (const auto& [kind, method, samples, setting] : {std::array{"sensitivity", "Local", "", "local"},
                                                         {"sensitivity", "Morris screening", "3", "morris"},
                                                         {"uncertainty", "Uniform", "4", "uniform"}}) {
      setUp(bench, kind, method, samples);
      startAndWait(bench);
      QVERIFY(!shownResult(bench, kind).charts.empty());
      CHECK_CONTAINS(bench.workspace.document.studies().back().settings, setting);
      closeDialog(bench);
    }
  }

  void tunedGainsApplyAsOneUndoStepAndMakeTheStudyStale() {
    const Home home;
    Workbench bench(pendulum);
    const std::string before = bench.workspace.document.experiment()->hash;
    bench.trigger("tune");
    bench.type("study.bandwidth", "5 V");
    bench.click("study.start");
    CHECK_CONTAINS(bench.label("error"), "Min. bandwidth: ");
    bench.type("study.bandwidth", "");
    bench.type("study.overshoot", "0.5 %");
    bench.choose("study.window", "180° steps");
    startAndWait(bench);
    const Variant proposal = shownResult(bench, "tune").proposal;
    CHECK_CONTAINS(bench.find<QPlainTextEdit>("study.provenance").toPlainText().toStdString(), "0.005");
    QCOMPARE(bench.workspace.document.experiment()->hash, before);
    QCOMPARE(bench.label("study.stale"), "");
    bench.accept();
    const auto gain = std::find_if(proposal.begin(), proposal.end(),
                                   [](const Override& each) { return each.path == "control.position_kp"; });
    QVERIFY(gain != proposal.end() && positionGain(bench) == gain->value);

    openFromTree(bench, "S1 Gain tuning");
    CHECK_CONTAINS(bench.label("study.stale"), "Stale");
    photograph(bench, "stale");
    closeDialog(bench);
    QVERIFY(bench.find<QTreeWidget>("project").currentItem()->font(0).italic());
    bench.trigger("undo");
    QCOMPARE(bench.workspace.document.experiment()->hash, before);
    openFromTree(bench, "S1 Gain tuning");
    shownResult(bench, "tune");
    QCOMPARE(bench.label("study.stale"), "");
  }

  void aFaultIsShownBesideTheSetUp() {
    const Home home;
    Workbench bench(pendulum);
    bench.trigger("uncertainty");
    bench.click("study.start");
    CHECK_CONTAINS(bench.label("error"), "Tick at least one parameter");
    bench.choose("study.method", "As identified");
    startAndWait(bench);
    CHECK_CONTAINS(bench.label("error"), "identif");
    bench.choose("study.method", "Uniform");
    tick(bench, "motor.resistance");
    CHECK_CONTAINS(bench.field("motor.resistance.from"), "0.8406");  // A tenth below its value.
    bench.find<QComboBox>("study.output").setEditText("<b>nothing</b>");
    startAndWait(bench);
    CHECK_CONTAINS(bench.label("error"), "<b>nothing</b>");
    QVERIFY(bench.workspace.document.studies().empty());
  }

  void aCancelledSweepResumes() {
    const Home home;
    Workbench bench(pendulum);
    setUp(bench, "sweep", "Quasi-random", "600");
    const auto& bar = bench.find<QProgressBar>("study.progress");
    int firstStep = 0;
    connect(&bar, &QProgressBar::valueChanged, &bar, [&firstStep](int value) {
      if (firstStep <= 0) {
        firstStep = value;
      }
    });
    bench.click("study.start");
    QVERIFY(QTest::qWaitFor([&] { return bar.value() > bar.maximum() / 3; }, patience()));
    bench.click("study.close");
    QVERIFY(bench.workspace.jobs.isIdle() && bench.workspace.document.studies().empty());
    QVERIFY(home.journalBytes() > 0);

    // Progress is a share of what is left, so each step is larger now.
    const int freshStep = std::exchange(firstStep, 0);
    startAndWait(bench);
    QVERIFY2(firstStep > 1.4 * freshStep, qPrintable(QString("%1 after %2").arg(firstStep).arg(freshStep)));
    shownResult(bench, "sweep");
    QCOMPARE(home.journalBytes(), 0);
  }

  void closingALongStudyAsksFirst() {
    const Home home;
    Workbench bench(pendulum);
    setUp(bench, "sweep", "Quasi-random", "100000");
    bench.click("study.start");
    QTRY_VERIFY(!bench.workspace.jobs.longWork().isEmpty());
    const QPointer dialog = &bench.find<StudyDialog>();
    QTest::keyClick(dialog, Qt::Key_Escape);
    bench.click("work.keep");
    QVERIFY(!dialog->close());
    QVERIFY(dialog->isVisible() && bench.workspace.jobs.isRunning("study"));
    bench.click("work.stop");
    QTRY_VERIFY(dialog.isNull());
    QVERIFY(!bench.workspace.jobs.isRunning("study"));
  }

  void anUncertaintyStudyPutsItsBandsBehindTheCurves() {
    const Home home;
    Workbench bench(pendulum);
    const auto& plot = bench.find<SignalPlot>("signals");
    bench.run();
    QVERIFY(!bench.find<QCheckBox>("predictionBand").isVisible());
    setUp(bench, "uncertainty", "Uniform", "24");
    bench.type("control.position_kp.from", "0.5");
    startAndWait(bench);
    const StudyResult result = shownResult(bench, "uncertainty");
    closeDialog(bench);
    bench.settle();
    QCOMPARE(*plot.lanes().front().areas.at(0).low, result.charts.at(0).series.back().low);
    QCOMPARE(*plot.lanes().back().areas.at(0).high, result.charts.at(1).series.back().high);
    QVERIFY(plot.lanes().at(1).areas.empty());  // The residual.
    const auto legend = [&] {
      return QString(bench.label("legend").c_str()).replace("&nbsp;", " ").toStdString();
    };
    CHECK_CONTAINS(legend(), "95 % of the runs of S1 Uncertainty");
    for (const Theme theme : {Theme::Dark, Theme::Light}) {
      applyTheme(theme);
      bench.settle();
      bench.photograph(theme == Theme::Dark ? "bands-dark" : "bands");
      QVERIFY(tintedPixels(bench, plot.lanes().front().areas.at(0).tint(plot.palette())) > 300);
    }

    const QColor tint = plot.lanes().front().areas.at(0).tint(plot.palette());
    bench.click("predictionBand");
    bench.settle();
    QVERIFY(tintedPixels(bench, tint) < 10 && legend().find("95 %") == std::string::npos);
    bench.click("predictionBand");
    bench.choose("upperChannel", "Velocity");
    bench.settle();
    QVERIFY(plot.lanes().front().areas.empty() && plot.lanes().back().areas.size() == 1);
    bench.choose("upperChannel", "Position");

    bench.workspace.document.edit(
        "Edit", [](ExperimentBundle& bundle) { setParameter(bundle, 0, "control.position_kp", 5); });
    bench.settle();
    CHECK_CONTAINS(legend(), "S1 Uncertainty, stale");
    QVERIFY(tintedPixels(bench, tint) < 10);
    bench.photograph("bands-stale");
    bench.trigger("undo");
    QVERIFY(legend().find("Uncertainty, stale") == std::string::npos && tintedPixels(bench, tint) > 300);

    // Another experiment has a joint of the same name, but not the bands.
    const QString project = bench.workspace.document.projectPath();
    bench.workspace.document.importExperiment(sourcePath("projects/pendulum/link-ramps.toml").c_str(),
                                              project);
    bench.settle();
    QVERIFY(plot.lanes().front().areas.empty() && !bench.find<QCheckBox>("predictionBand").isVisible());
    bench.workspace.document.selectExperiment("Steps with the link");
    bench.settle();
    QCOMPARE(plot.lanes().front().areas.size(), 1U);

    Workbench later(project.toStdString());
    const auto& reopened = later.find<SignalPlot>("signals");
    later.workspace.document.selectExperiment("Steps with the link");
    later.settle();
    QVERIFY(reopened.lanes().front().areas.empty());
    openFromTree(later, "S1 Uncertainty");
    closeDialog(later);
    later.settle();
    QCOMPARE(*reopened.lanes().front().areas.at(0).low, result.charts.at(0).series.back().low);
  }

  void anAreaIsFilledBetweenItsSidesButForItsGaps() {
    const Home home;
    const auto values = [](std::vector<double> all) {
      return std::make_shared<const std::vector<double>>(std::move(all));
    };
    const Area area{"Allowed", Qt::red, values({0, 1, 2, 3, 4}), values({-1, -1, std::nan(""), 1, 1}),
                    values({2, 2, 2, 3, 3})};
    SignalPlot plot;
    plot.resize(600, 300);
    plot.setLanes({{.areas = {area}}});
    plot.setSpan(0, 4);
    plot.show();
    QCoreApplication::processEvents();
    const QImage image = plot.grab().toImage();
    const auto isFilled = [&](QPointF point) {
      return isNear(image.pixelColor((plot.pixelOf(point) * image.devicePixelRatio()).toPoint()),
                    area.tint(plot.palette()));
    };
    QVERIFY(isFilled({0.7, -0.8}) && isFilled({0.7, 1.8}) && isFilled({3.7, 1.2}) && isFilled({3.7, 2.8}));
    QVERIFY(!isFilled({0.7, 2.2}) && !isFilled({3.7, 0.8}) && !isFilled({1.7, 1.3}) && !isFilled({2.7, 1.3}));
    QVERIFY(plot.picture({600, 300}).svg().contains("Allowed"));
  }

  void aHeatMapLeavesMissingCellsBlank() {
    const Home home;
    Chart chart{.kind = Chart::Kind::HeatMap,
                .series = {{.x = {1, 100}, .y = {1, 2}, .cells = {0, std::nan(""), unlimited, 1}}}};
    const QImage image = pictureOf(chart);
    QCOMPARE(image.pixelColor(150, 200), QColor(0x440154));
    QCOMPARE(image.pixelColor(400, 80), QColor(0xFDE725));
    QCOMPARE(image.pixelColor(400, 200), QApplication::palette().color(QPalette::Base));
    QCOMPARE(image.pixelColor(150, 80), QApplication::palette().color(QPalette::Base));
  }

  void barsAndBandsHaveTheirSizes() {
    const Home home;
    const Chart bars{.kind = Chart::Kind::Bars,
                     .categories = {"a", "b"},
                     .series = {{.y = {3, std::nan("")}}, {.y = {0, -1}}}};
    CHECK_NEAR(shareOf(pictureOf(bars), runColour(1)) / shareOf(pictureOf(bars), runColour(2)), 3, 0.2);

    const QColor paper = QApplication::palette().color(QPalette::Base);
    Chart curve{.series = {{.x = {0, 1}, .y = {0, 0}}}};
    const double blank = shareOf(pictureOf(curve), paper);
    curve.series[0].low = {-5, -5};
    curve.series[0].high = {0, 10};
    CHECK_NEAR(blank - shareOf(pictureOf(curve), paper), 0.42, 0.08);  // Two thirds of the area of the data.
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::StudiesTest)
#include "studies_test.moc"
