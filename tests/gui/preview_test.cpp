#include <QDialogButtonBox>
#include <QListWidget>
#include <QPushButton>

#include "core/metrics/tolerances.h"
#include "tests/gui/workbench.h"
#include "tests/support/checks.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"
#include "viz/plot/signal_plot.h"

namespace twinbench::test {
namespace {

Curve frontCurve(Workbench& bench) {
  return bench.find<SignalPlot>().lanes().at(0).curves.back();
}

/// The first row of the results that has this name, without it.
std::string scoresOf(Workbench& bench, const std::string& name) {
  return QString::fromStdString(bench.results())
      .section(('\n' + name + '|').c_str(), 1, 1)
      .section('\n', 0, 0)
      .toStdString();
}

std::string experimentIn(Scratch& home, const Rig& rig) {
  useHome(home);
  home.write("model.xml", rig.model);
  return home.write("test.toml", rig.text());
}

void acceptDialog(Workbench& bench) {
  QTest::mouseClick(bench.find<QDialogButtonBox>().button(QDialogButtonBox::Ok), Qt::LeftButton);
  bench.window.activateWindow();
  QVERIFY(QTest::qWaitForWindowActive(&bench.window));
  bench.settle();
}

}  // namespace

class PreviewTest : public QObject {
  Q_OBJECT

 private slots:
  void theStepsAndTheirRmseFollowADraggedGain() {
    const Scratch home;
    useHome(home);
    Workbench bench;
    QCOMPARE(scoresOf(bench, "Preview"), "");  // The stored run is of the experiment as it is.

    bench.grab("control.position_kp");
    bench.dragBy(-10);
    bench.settle();
    const Curve halfway = frontCurve(bench);
    const std::string halfwayScores = scoresOf(bench, "Preview");
    QCOMPARE(halfway.name, "Preview");
    QCOMPARE(halfway.time->back(), 14.0);
    bench.dragBy(-10);
    bench.settle();
    QVERIFY(*frontCurve(bench).value != *halfway.value);
    const std::string previewed = scoresOf(bench, "Preview");
    QVERIFY(std::stod(previewed) > std::stod(halfwayScores) &&
            std::stod(halfwayScores) > std::stod(scoresOf(bench, "#1 PULSE115")));
    const std::vector<Curve> curves = bench.find<SignalPlot>().lanes().at(0).curves;
    QVERIFY(curves.end()[-2].name == "#1 PULSE115" && curves.end()[-2].colour.alpha() < 128);
    bench.photograph("preview");
    bench.release();
    QCOMPARE(bench.workspace.document.project()->runs().size(), 2);

    bench.run();
    QCOMPARE(scoresOf(bench, "Preview"), "");
    QCOMPARE(scoresOf(bench, frontCurve(bench).name.toStdString()), previewed);
    CHECK_CONTAINS(bench.label("status"), "single-joint engine");
  }

  void theEarlierPreviewStaysBehindUntilPreviewIsSwitchedOff() {
    Scratch home;
    Workbench bench(experimentIn(home, {.reference = steps("1")}));
    bench.type("control.position_kp", "3");
    bench.settle();
    CHECK_CONTAINS(bench.label("legend"), "Before the edit");
    bench.press(Qt::Key_F4);
    bench.type("control.position_kp", "4");
    bench.settle();
    QCOMPARE(frontCurve(bench).name, "Reference");
  }

  void theLatestEditWinsOnASlowMechanism() {
    Scratch home;
    Rig rig{.duration = 100, .reference = steps("0, 1", 99.5), .simulation = "record_rate = 100"};
    Workbench bench(experimentIn(home, rig));
    bench.find<QAction>("exact").trigger();
    for (const char* gain : {"7", "5", "2"}) {
      bench.type("control.position_kp", gain);
    }
    bench.settle();
    rig.parameters = "control.position_kp = 2";
    QCOMPARE(frontCurve(bench).name, "Preview");
    CHECK_NEAR(frontCurve(bench).value->back(),
               simulate(rig.bundle(), EngineKind::Exact)["hinge.position"].back(), 0);
    CHECK_CONTAINS(bench.label("status"), "exact engine");
  }

  void aLongPreviewIsDraftedDuringADrag() {
    Scratch home;
    const Rig rig{.model = linkModel(), .duration = 400, .reference = steps("0, 1", 399.5)};
    Workbench bench(experimentIn(home, rig));
    bench.grab("control.position_kp");
    bench.dragBy(-10);
    bench.settle();
    const Curve draft = frontCurve(bench);
    QCOMPARE(draft.name, "Draft");
    QCOMPARE(bench.workspace.runs.shown().back().record.outcome.step, 2e-3);
    bench.release();
    bench.settle();
    QCOMPARE(frontCurve(bench).name, "Preview");
    QCOMPARE(bench.workspace.runs.shown().back().record.outcome.step, 1e-4);
    CHECK_NEAR(draft.value->back(), frontCurve(bench).value->back(), 2e-3);
  }

  void suggestedGainsAreOneEdit() {
    const Scratch home;
    useHome(home);
    Workbench bench(sourcePath("projects/arm/reach.toml"));
    bench.press(Qt::CTRL | Qt::Key_G);
    bench.type("bandwidth", "3 kg");
    CHECK_CONTAINS(bench.label("error"), "wrong kind of unit");
    bench.type("bandwidth", "3");
    bench.photograph("gains", bench.find<QDialogButtonBox>().window());
    acceptDialog(bench);
    bench.choose("joint", "elbow");
    QCOMPARE(bench.field("control.position_kp"), "13.7 /s");  // 2π·3 Hz over 1.38
    bench.workspace.playhead.setTime(1.2);
    bench.photograph("arm");
    bench.press(Qt::CTRL | Qt::Key_Z);
    QCOMPARE(bench.field("control.position_kp"), "9.55 /s");
    QVERIFY(!bench.find<QAction>("undo").isEnabled());
  }

  void theUserChoosesWhatIsRecorded() {
    Scratch home;
    Workbench bench(experimentIn(home, {.reference = steps("1")}));
    bench.find<QAction>("sampling").trigger();
    const auto& channels = bench.find<QListWidget>("channels");
    for (int row = 1; row < channels.count(); ++row) {
      channels.item(row)->setCheckState(Qt::Unchecked);
    }
    bench.type("recordRate", "0.1 kHz");
    bench.type("step", "1 ms");
    CHECK_CONTAINS(bench.label("size"), "Steps of 1 ms. 101 samples of 1 channel");
    bench.photograph("sampling", channels.window());
    acceptDialog(bench);
    bench.run();
    const Trace stored = storedTrace(*bench.workspace.document.project(), 1);
    QCOMPARE(bench.workspace.document.project()->run(1).outcome.step, 1e-3);
    QCOMPARE(stored.size(), 101);
    QCOMPARE(stored.channels.size(), 2);
    CHECK_CONTAINS(bench.label("legend"), "#1 PULSE115 has no torque");
  }

  void aRunTooLargeForTheWindowIsThinnedAndSaysSo() {
    Scratch home;
    const std::string file = experimentIn(home, {.duration = 60});
    for (const bool reopened : {false, true}) {
      Workbench bench(reopened ? "" : file);
      if (!reopened) {
        bench.run();
      }
      QCOMPARE(frontCurve(bench).name, "#1 PULSE115, 1 sample in 2");
      QVERIFY(frontCurve(bench).time->size() > 300'000 && frontCurve(bench).time->size() < 301'000);
      QCOMPARE(bench.workspace.document.project()->sampleCount(1), 600'001);
    }
  }

  void aStoredRunKeepsItsOwnLimitsAndAMissingFigureIsExplained() {
    const Scratch home;
    useHome(home);
    Workbench bench;
    bench.trigger("template.duty-cycle");
    bench.run();
    bench.openTab("Envelope");
    bench.settle();
    const RunRecord run = bench.workspace.runs.records().back();
    bench.workspace.document.edit("Limit", [](ExperimentBundle& bundle) {
      bundle.spec.joints[0].overrides["drive.current_limit"] = 0.8;
    });
    bench.settle();
    CHECK_CONTAINS(bench.rows("envelopeTable"), describe(run.outcome.checks.at(0)).value);
    CHECK_CONTAINS(bench.label("envelopeLegend"), "in #" + std::to_string(run.id));
    bench.photograph("preview-limits");
    bench.openTab("Frequency");
    bench.settle();
    CHECK_CONTAINS(bench.label("frequencyLegend"), "too few frequencies");
    bench.photograph("preview-no-bandwidth");
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::PreviewTest)
#include "preview_test.moc"
