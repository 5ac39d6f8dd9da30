#include "core/simulation/batch.h"
#include "storage/experiment/resolve.h"
#include "tests/core/engine/random_rig.h"
#include "tests/support/checks.h"
#include "tests/support/rig.h"

namespace twinbench::test {
namespace {

Experiment withMeasurement(Experiment experiment) {
  experiment.end = 0.4;
  for (const Quantity quantity : quantities) {
    experiment.joints.front().measured.series[quantity] = {{0, 0.01234, 0.2, 0.39999}, {0.1, 0.2, 0.3, 0.4}};
  }
  return experiment;
}

std::vector<BatchResult> oneByOne(const Experiment& experiment, const std::vector<Variant>& variants) {
  std::vector<BatchResult> results;
  for (const Variant& variant : variants) {
    const RunOutcome outcome = runExperiment(withVariant(experiment, variant));
    results.push_back({outcome.failure, outcome.scores});
  }
  return results;
}

}  // namespace

class BatchTest : public QObject {
  Q_OBJECT

 private slots:
  void aResultDependsOnNoLaneThreadOrInstructionSet() {
    for (unsigned seed = 0; seed < 14; ++seed) {
      const Experiment experiment = withMeasurement(randomExperiment(seed, seed < 12 ? 1 : 3));
      const JointSetup& joint = experiment.joints.front();
      const bool twin = joint.actuatorKind == "pmsm";
      std::vector<Variant> variants;
      for (int i = 1; i <= 37; ++i) {
        variants.push_back({{joint.name, twin ? "drive.current_limit" : "control.torque_limit", 0.5 * i}});
        if (twin && i % 3 == 0) {
          variants.back().push_back(
              {joint.name, i % 2 == 0 ? "motor.inertia" : "friction.coulomb", 1e-5 * i});
        }
      }
      std::vector<BatchResult> expected = oneByOne(experiment, variants);
      QCOMPARE(expected.back().scores.size(), 3);
      QVERIFY(runBatch(experiment, variants, {.threads = 1}) == expected);
      std::reverse(variants.begin(), variants.end());
      std::reverse(expected.begin(), expected.end());
      QVERIFY(runBatch(experiment, variants, {.threads = 3}) == expected);
      QVERIFY(runBatch(experiment, variants, {.threads = 2, .vectorPath = VectorPath::Baseline}) == expected);
    }
  }

  void aLaneThatGoesWrongLeavesTheOthersAlone() {
    const Experiment experiment = withMeasurement(resolve(
        Rig{.model = linkModel("range='-65 65'"), .actuator = "ideal-pd", .reference = steps("1")}.bundle()));
    std::vector<Variant> variants{
        {},
        {{"hinge", "control.damping", 0.1}},  // It overshoots into the limit.
        {{"hinge", "drive.rate", 500}},
        {{"", "body.link.mass", 3}},
        {{"hinge", "control.stiffness", 1e308}, {"hinge", "control.torque_limit", unlimited}}};
    const std::vector<BatchResult> expected = oneByOne(experiment, variants);
    variants.push_back({{"", "body.link.inertia_y", 9}});
    const std::vector<BatchResult> results = runBatch(experiment, variants);
    QVERIFY(std::equal(expected.begin(), expected.end(), results.begin()));
    for (const std::size_t changed : {1, 2, 3}) {
      QVERIFY(results[changed].scores != results[0].scores);
    }
    CHECK_CONTAINS(results[4].failure, "diverged");
    CHECK_CONTAINS(results[5].failure, "no solid has");
  }
};

}  // namespace twinbench::test

QTEST_GUILESS_MAIN(twinbench::test::BatchTest)
#include "batch_test.moc"
