#include <fmt/core.h>
#include <QLabel>
#include <QPushButton>

#include "tests/gui/workbench.h"
#include "tests/support/checks.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"

namespace twinbench::test {
namespace {

/// A step to 0.5 rad at 0.5 s, with a tolerance and a log that follows it at once, in radians times `scale`.
std::string experimentIn(Scratch& home, double scale) {
  useHome(home);
  std::string log = "t,q\n";
  for (int i = 0; i <= 100; ++i) {
    log += fmt::format("{},{}\n", i / 100.0, i < 50 ? 0.0 : 0.5 * scale);
  }
  home.write("log.csv", log);
  home.write("model.xml", linkModel("armature='0.01'"));
  return home.write("test.toml",
                    Rig{.reference = steps("0, 0.5", 0.5),
                        .joint = "measured = { file = 'log.csv', position = 'q' }",
                        .simulation = "[[tolerance]]\nmetric = 'peak_margin'\nof = 'hinge'\nmin = 0\n"
                                      "[[tolerance]]\nmetric = 'rmse'\nof = 'hinge.torque'\nmax = 1"}
                        .text());
}

}  // namespace

class FindingsTest : public QObject {
  Q_OBJECT

 private slots:
  void anErrorIsSaidOnceAndFailsTheVerdictUntilItIsAccepted() {
    Scratch home;
    Workbench bench(experimentIn(home, 57.2958));
    bench.run();
    bench.type("control.position_kp", "5");
    bench.run();
    const QString shown = QString::fromStdString(bench.label("warnings"));
    QVERIFY2(shown.startsWith("✗ hinge: the measured position is about 57.3 times"), qPrintable(shown));
    QCOMPARE(shown.count("57.3 times"), 1);
    QVERIFY(!shown.contains("armature") && bench.find<QLabel>("warnings").toolTip().contains("armature"));
    CHECK_CONTAINS(bench.results(), "meets 0 of 1");
    CHECK_CONTAINS(bench.results(), "– RMSE of hinge.torque: none: it has no recording");
    CHECK_CONTAINS(bench.results(), "100 % covered");
    bench.photograph("findings-error");

    bench.click("acceptError");
    bench.settle();
    QCOMPARE(bench.workspace.document.experiment()->bundle.spec.accepted,
             std::vector<std::string>{"wrong-scale"});
    QVERIFY(!bench.find<QPushButton>("acceptError").isVisible());
    CHECK_CONTAINS(bench.results(), "Preview meets 1 of 1");
    bench.photograph("findings-accepted");
  }

  void theCommandAsPredictionFollowsAnEditOfTheReference() {
    Scratch home;
    Workbench bench(experimentIn(home, 1));
    bench.run();
    CHECK_CONTAINS(bench.results(), "Command as prediction|0");
    bench.workspace.document.edit("Go further", [](ExperimentBundle& bundle) {
      std::get<Steps>(std::get<GeneratedReference>(bundle.spec.joints[0].reference).profile).values[1] = 0.6;
    });
    bench.settle();
    // 51 of the 101 samples are 0.1 rad from the new command.
    CHECK_CONTAINS(bench.results().substr(bench.results().rfind("\nPreview|")), "Command as prediction|71.1");
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::FindingsTest)
#include "findings_test.moc"
