#include "app/workflow/edits.h"
#include "app/workflow/loading.h"
#include "app/workflow/runs.h"
#include "storage/file/files.h"
#include "tests/support/checks.h"
#include "tests/support/scratch.h"

namespace twinbench::test {

/// Against DFKI's recordings of a real AK80-6.
class HardwareTest : public QObject {
  Q_OBJECT

 private slots:
  void initTestCase() {
    if (!fileExists(sourcePath("projects/ak80-pendulum/data/ddp/data_measured.csv"))) {
      QSKIP("The real recordings are not there. Run ./dev data.");
    }
  }

  void theTwinPredictsTheSwingUpBetterThanTheIdealPd() {
    for (const auto& [name, position, torque] :
         {std::tuple{"ddp", 6e-3, 0.4}, {"direct-collocation", 7e-3, 0.45}}) {
      ExperimentBundle bundle =
          loadExperiment(sourcePath("projects/ak80-pendulum/" + std::string(name) + ".toml"));
      const std::vector<Score> twin = performRun(bundle).outcome.scores;
      applyActuatorChoice(bundle, sourcePath("projects/ak80-pendulum/ideal-pd.toml"));
      const std::vector<Score> ideal = performRun(bundle).outcome.scores;
      CHECK_NEAR(twin.at(0).error.rmse, 0, position);
      CHECK_NEAR(twin.at(2).error.rmse, 0, torque);
      QVERIFY(twin[0].error.rmse < ideal.at(0).error.rmse && twin[2].error.rmse < ideal.at(2).error.rmse);
      QVERIFY(twin[0].error.rmse < twin[0].referenceRmse / 3 && !twin[0].synthetic);
    }
  }
};

}  // namespace twinbench::test

QTEST_GUILESS_MAIN(twinbench::test::HardwareTest)
#include "hardware_test.moc"
