#include <numeric>
#include <random>

#include "core/actuator/kernels.h"
#include "core/analysis/difference.h"
#include "core/simulation/batch/batch.h"
#include "storage/resolve/resolve.h"
#include "tests/support/checks.h"
#include "tests/support/rig.h"
#include "tests/support/urdf_text.h"

namespace twinbench::test {
namespace {

Rig noisy(int seed) {
  return {.duration = 0.5,
          .reference = steps("0.3"),
          .parameters = "sensor = { output_noise = '2 mrad', motor_noise = 1e-5 }",
          .joint = "measured = { file = 'log.csv', position = 'q' }",
          .simulation = "seed = " + std::to_string(seed),
          .files = {{"log.csv", "time,q\n0,0\n0.5,0.3\n"}}};
}

std::vector<double> readingErrors(const Result& run, const std::string& joint) {
  std::vector<double> errors = run[joint + ".measured_position"];
  std::transform(errors.begin(), errors.end(), run[joint + ".position"].begin(), errors.begin(),
                 std::minus());
  return errors;
}

double meanProduct(std::span<const double> left, std::span<const double> right) {
  return std::inner_product(left.begin(), left.end(), right.begin(), 0.0) / static_cast<double>(left.size());
}

}  // namespace

class NoiseTest : public QObject {
  Q_OBJECT

 private slots:
  void theGeneratorIsLehmersInWholeNumbers() {
    std::minstd_rand whole(12345);
    double state = 12345;
    for (int draw = 0; draw < 100'000; ++draw) {
      drawNoise(state);
      whole.discard(3);
      QCOMPARE(state < 0 ? state + noiseModulus : state, static_cast<double>(whole()));
    }
  }

  void itIsWhiteAndHasItsDeviation() {
    // Of 5001 samples: each bound is four standard errors.
    const std::vector<double> errors = readingErrors(noisy(1).run(), "hinge");
    const std::span all(errors);
    CHECK_NEAR(std::sqrt(meanProduct(all, all)), 2e-3, 8e-5);
    CHECK_NEAR(meanProduct(all, std::vector(all.size(), 1.0)), 0, 1.2e-4);
    CHECK_NEAR(meanProduct(all.subspan(1), all) / 4e-6, 0, 0.057);
  }

  void aSeedRepeatsAndAnotherDiffers() {
    QVERIFY(compareTraces(noisy(1).run().trace, noisy(1).run().trace).identical);
    CHECK_NEAR(
        meanProduct(readingErrors(noisy(1).run(), "hinge"), readingErrors(noisy(2).run(), "hinge")) / 4e-6, 0,
        0.057);
  }

  void eachJointHasItsOwnAndEveryEngineTheSame() {
    const std::string lines =
        "reference = " + steps("0.2", 0.5) + "\nparameters = { sensor.output_noise = '2 mrad' }";
    const ExperimentBundle bundle =
        onRobot(planarArm(2), driven("link1_joint", lines) + driven("link2_joint", lines));
    const Result fast = simulate(bundle, EngineKind::MultiRate);
    const std::vector<double> first = readingErrors(fast, "link1_joint");
    CHECK_NEAR(meanProduct(first, readingErrors(fast, "link2_joint")) / 4e-6, 0, 0.057);
    CHECK_NEAR(meanProduct(first, readingErrors(simulate(bundle, EngineKind::Exact), "link1_joint")) /
                   meanProduct(first, first),
               1, 1e-3);
  }

  void aLaneOfABatchHasTheBitsOfARunAlone() {
    const Experiment experiment = resolve(noisy(7).bundle());
    const std::vector<Variant> variants{
        {}, {{"hinge", "sensor.output_noise", 0}, {"hinge", "sensor.motor_noise", 0}}};
    const std::vector<BatchResult> results = runBatch(experiment, variants);
    for (std::size_t lane = 0; lane < variants.size(); ++lane) {
      QCOMPARE(results[lane].scores, runExperiment(withVariant(experiment, variants[lane])).scores);
    }
    QVERIFY(results[0] != results[1]);
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::NoiseTest)
#include "noise_test.moc"
