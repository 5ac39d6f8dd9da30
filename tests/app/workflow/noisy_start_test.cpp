#include <random>

#include "app/workflow/identify/identified_sets.h"
#include "app/workflow/runs/runs.h"
#include "storage/resolve/resolve.h"
#include "tests/support/checks.h"
#include "tests/support/rig.h"

namespace twinbench::test {
namespace {

constexpr double trueCoulomb = 0.5;
constexpr double noise = 2e-4;  // rad

/// The rig with the catalogue's friction and no initial state, and a 200 Hz log of `run`. `memory` is the
/// correlation of each sample's noise with the last's.
ExperimentBundle logged(Rig rig, const Result& run, unsigned seed, double memory = 0) {
  std::mt19937 generator(seed);
  std::normal_distribution<double> normal(0, noise);
  std::string log = "time,q\n";
  double error = normal(generator);
  for (std::size_t i = 0; i < run.trace.size(); i += 50) {
    error = memory * error + std::sqrt(1 - memory * memory) * normal(generator);
    log +=
        QString::asprintf("%.4f,%.9f\n", run.trace.time()[i], run["hinge.position"][i] + error).toStdString();
  }
  rig.parameters = rig.parameters.substr(0, rig.parameters.find("friction.coulomb"));
  rig.joint = "measured = { file = 'log.csv', position = 'q' }";
  rig.files["log.csv"] = log;
  return rig.bundle();
}

/// Its integrator winds up on any error of the start, while friction holds it.
Rig restThenStep() {
  return {.model = linkModel(),
          .duration = 2,
          .reference = steps("0, 1", 1),
          .parameters = "friction.coulomb = 0.5"};
}

/// It is in motion when the log begins, and coasts to rest.
Rig coasting() {
  return {.reference = steps("0"),
          .parameters = "control.mode = 'torque'\nfriction.coulomb = 0.5",
          .joint = "initial_velocity = 10"};
}

StudySetup studyOf(const ExperimentBundle& bundle) {
  return {.fit = {bundle},
          .parameters = {{.path = "friction.coulomb", .low = 0, .high = 1}},
          .options = {.compares = false}};
}

}  // namespace

class NoisyStartTest : public QObject {
  Q_OBJECT

 private slots:
  void aRunStartsAtTheMeanOfTheRest() {
    const Result run = restThenStep().run();
    double squares = 0;
    for (unsigned seed = 0; seed < 20; ++seed) {
      squares += std::pow(resolve(logged(restThenStep(), run, seed)).joints[0].initialPosition, 2);
    }
    CHECK_NEAR(std::sqrt(squares / 20), 0, 2 * noise / std::sqrt(150));
  }

  void aLogThatMovesAtOnceStartsAtItsFirstSample() {
    const Experiment experiment = resolve(logged(coasting(), coasting().run(), 0));
    const JointSetup& joint = experiment.joints[0];
    QCOMPARE(joint.initialPosition, joint.measured.series[Quantity::Position].value[0]);
  }

  void intervalsCoverTheTruth_data() {
    QTest::addColumn<bool>("coasts");
    QTest::addColumn<double>("memory");
    QTest::newRow("at rest") << false << 0.0;
    QTest::newRow("at rest, with correlated noise") << false << 0.75;
    QTest::newRow("in motion") << true << 0.0;
  }

  void intervalsCoverTheTruth() {
    QFETCH(bool, coasts);
    QFETCH(double, memory);
    const Rig rig = coasts ? coasting() : restThenStep();
    const Result run = rig.run();
    int covered = 0;
    double widest = 0;
    for (unsigned seed = 0; seed < 20; ++seed) {
      const Estimate estimate = runIdentification(studyOf(logged(rig, run, seed, memory))).estimates.at(0);
      covered += static_cast<int>(estimate.low <= trueCoulomb && trueCoulomb <= estimate.high);
      widest = std::max(widest, estimate.high - estimate.low);
    }
    qInfo("covered %d of 20, the widest %g", covered, widest);
    QVERIFY(covered >= 17);  // Binomial at 95 %: fewer come once in 60.
    QVERIFY(widest < trueCoulomb / 2);
  }

  void theExperimentTakesItsFittedStart() {
    ExperimentBundle bundle = logged(coasting(), coasting().run(), 0);
    const StudySetup study = studyOf(bundle);
    const Identification result = runIdentification(study);
    useIdentification(bundle, study, result);
    useFittedStarts(bundle, result, 0);
    CHECK_NEAR(bundle.spec.joints[0].initialVelocity.value_or(0), 10, 0.01);
    CHECK_NEAR(performRun(bundle).outcome.scores.at(0).error.rmse, noise, 0.2 * noise);
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::NoisyStartTest)
#include "noisy_start_test.moc"
