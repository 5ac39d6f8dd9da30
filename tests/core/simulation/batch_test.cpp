#include "core/simulation/batch/batch.h"
#include "core/simulation/channels.h"
#include "storage/experiment/catalogue.h"
#include "storage/resolve/resolve.h"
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
    results.push_back({outcome.failure, outcome.scores, {}, beyond(experiment.warnings, outcome.warnings)});
  }
  return results;
}

Experiment recordingItsJoint(Experiment experiment, double rate) {
  experiment.recordRate = rate;
  experiment.channels.clear();
  for (const ChannelInfo& channel : jointChannels) {
    experiment.channels.push_back(channelName(experiment.joints.front().name, channel.name));
  }
  return experiment;
}

/// Whether each recorded run has the bits of a run alone.
bool matchRunsAlone(const Experiment& experiment, const std::vector<Variant>& variants,
                    const BatchOptions& options) {
  std::vector<Result> runs(variants.size());
  recordBatch(
      experiment, variants,
      [&](std::size_t place, const Experiment& /*varied*/, const RunOutcome& outcome, const Trace& trace) {
        runs[place] = {outcome, trace};
      },
      options);
  const auto isSame = [](const Channel& a, const Channel& b) {
    return a.name == b.name && a.unit == b.unit && a.values == b.values;
  };
  for (std::size_t place = 0; place < variants.size(); ++place) {
    const auto& [outcome, trace] = runs[place];
    const Result alone = simulate(withVariant(experiment, variants[place]), {});
    if (outcome.status != alone.outcome.status || outcome.scores != alone.outcome.scores ||
        !std::ranges::equal(trace.channels, alone.trace.channels, isSame)) {
      qWarning("%s differs in variant %zu", experiment.joints.front().actuatorKind.c_str(), place);
      return false;
    }
  }
  return true;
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

  void aRecordedLaneHasEachChannelOfARunAlone() {
    for (const std::string& name : catalogueNames()) {
      const bool slides = catalogueFile(name).value().find("\"linear\"") != std::string::npos;
      const std::string slide =
          "<mujoco><worldbody><body><joint name='hinge' type='slide' axis='1 0 0'/>"
          "<geom size='0.1' mass='20' contype='0' conaffinity='0'/></body></worldbody></mujoco>";
      const Rig rig{.model = slides ? slide : flangeModel("armature='0.04'"),
                    .actuator = name,
                    .reference = steps("0.05, 0.2", 0.2),
                    .mechanism = addingJointDynamics};
      const Experiment experiment = withMeasurement(resolve(rig.bundle()));
      std::vector<Variant> variants(19);
      for (std::size_t i = 0; i < variants.size(); ++i) {
        variants[i] = {{"hinge", "control.delay", 0.001 * static_cast<double>(i)}};
      }
      QVERIFY(matchRunsAlone(recordingItsJoint(experiment, unlimited), variants, {.threads = 1}));
      QVERIFY(matchRunsAlone(recordingItsJoint(experiment, 333), variants,
                             {.threads = 2, .vectorPath = VectorPath::Baseline}));
    }
  }

  void soDoesALaneOfAnyRobot() {
    for (unsigned seed = 0; seed < 8; ++seed) {
      Experiment experiment = withMeasurement(randomExperiment(
          seed, 2 + static_cast<int>(seed), seed == 1 ? Population::Touching : Population::Mixed));
      experiment.recordRate = 200;
      QCOMPARE(scoredLanes(experiment) > 1, seed != 1);
      std::vector<Variant> variants(9);
      for (std::size_t i = 0; i < variants.size(); ++i) {
        const std::string& joint = experiment.joints[i % experiment.joints.size()].name;
        variants[i] = {
            {joint, "control.delay", 0.001 * static_cast<double>(i)},
            {"", experiment.mechanism->parameters().front().path, 1 + 0.1 * static_cast<double>(i)}};
      }
      QVERIFY(matchRunsAlone(experiment, variants, {.threads = 1}));
      QVERIFY(matchRunsAlone(experiment, variants, {.threads = 2, .vectorPath = VectorPath::Baseline}));
    }
  }

  void progressRisesToTheEnd() {
    std::vector<double> fractions;
    runBatch(withMeasurement(resolve(Rig().bundle())), std::vector<Variant>(100),
             {.threads = 2, .onProgress = [&](double fraction) { fractions.push_back(fraction); }});
    QVERIFY(fractions.size() > 2 && std::ranges::is_sorted(fractions));
    CHECK_NEAR(fractions.back(), 1, 1e-9);
  }

  void lanesMayDifferInTheirStopsRatesAndChannels() {
    Experiment experiment = recordingItsJoint(
        withMeasurement(resolve(Rig{
            .model = linkModel("range='-65 65'"), .reference = steps("1"), .joint = "initial_position = 0"}
                                    .bundle())),
        1000);
    const std::vector<Variant> variants{
        {},
        {{"", "body.link.mass", 3}},
        {{"hinge", "control.velocity_kp", 0.3}},  // It overshoots into the limit.
        {{"hinge", "drive.rate", 5000}},
        {{"hinge", "gear.backlash", 0.01}}};  // It has more channels.
    QVERIFY(matchRunsAlone(experiment, variants, {.threads = 1}));
    experiment.channels = {"position", "mujoco.contacts"};
    QVERIFY(matchRunsAlone(experiment, variants, {.threads = 1}));
  }

  void longTracesGetFewerLanes() {
    Experiment experiment = resolve(Rig{.duration = 100}.bundle());
    experiment.channels = {"position", "velocity"};  // With the time, a million samples each, or 24 MB.
    QCOMPARE(recordedLanes(experiment, {.threads = 2}), 2U);
    QCOMPARE(recordedLanes(experiment, {.threads = 64}), 1U);
    experiment.recordRate = 100;
    QVERIFY(recordedLanes(experiment, {.threads = 64}) >= 8);
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::BatchTest)
#include "batch_test.moc"
