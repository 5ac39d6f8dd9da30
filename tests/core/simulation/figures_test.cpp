#include <fmt/core.h>
#include <numbers>
#include "app/workflow/experiment/loading.h"
#include "app/workflow/runs/runs.h"
#include "core/actuator/capability.h"
#include "core/analysis/coverage.h"
#include "core/metrics/joint_analysis.h"
#include "core/simulation/batch/batch.h"
#include "core/simulation/setup.h"
#include "storage/project/result_packing.h"
#include "storage/resolve/resolve.h"
#include "tests/support/checks.h"
#include "tests/support/drives.h"
#include "tests/support/scratch.h"

namespace twinbench::test {
namespace {

constexpr double pi = std::numbers::pi;

/// On the flange, ω = 20 rad/s and ζ = 1/√2: a step of 1 rad overshoots by e^−π, and takes 0.8 N·m at once.
Rig secondOrder(double hold, const std::string& simulation) {
  return {.actuator = "pd.toml",
          .duration = 2 * hold,
          .reference = steps("0, 1", hold),
          .simulation = simulation,
          .files = {{"pd.toml",
                     "kind = 'ideal-pd'\ncontrol.stiffness = 0.8\ncontrol.damping = "
                     "0.05656854\ncontrol.torque_limit = 2"}}};
}

JointAnalysis analysisOf(const Rig& rig, const TimeWindow& window = {}) {
  const Result run = rig.run();
  return analyseRun(resolve(rig.bundle()), 0, run.outcome, run.trace, window);
}

/// Two links on PULSE115s. The shoulder's step takes it to its limits of current and voltage.
Experiment arm(const std::string& simulation) {
  const std::string model = R"(<mujoco><worldbody><body><joint name="shoulder" axis="0 1 0"/>
    <inertial pos="0.15 0 0" mass="2" diaginertia="0.02 0.02 0.02"/><body pos="0.3 0 0"><joint name="elbow" axis="0 1 0"/>
    <inertial pos="0.1 0 0" mass="1" diaginertia="0.01 0.01 0.01"/></body></body></worldbody></mujoco>)";
  return resolve(bundleOf(
      "[mechanism]\nmodel = 'arm.xml'\n[simulation]\nduration = 1.5\n" + simulation +
          "\n[[joint]]\nname = 'shoulder'\nactuator = 'pulse115'\nreference = " + steps("0, 2", 0.51) +
          "\n[[joint]]\nname = 'elbow'\nactuator = 'pulse115'\nreference = " + steps("0"),
      {{"arm.xml", model}}));
}

Series samplesAt(const std::vector<std::pair<double, double>>& spans, double interval) {
  Series series;
  for (const auto& [from, to] : spans) {
    for (int i = 0; from + i * interval <= to + 1e-9; ++i) {
      series.append(from + i * interval, 0);
    }
  }
  return series;
}

}  // namespace

class FiguresTest : public QObject {
  Q_OBJECT

 private slots:
  void aStepHasItsClosedFormsAtAnyRecordingRate() {
    for (const char* recording : {"", "record_rate = 3", "record_rate = 0.1\nchannels = ['limit']"}) {
      const JointAnalysis analysis = analysisOf(secondOrder(2.05, recording));
      CHECK_NEAR(analysis.steps.at(0).overshoot.value(), std::exp(-pi), 1e-3);
      CHECK_NEAR(analysis.duty.value().peakTorque, 0.8, 1e-9);
      CHECK_NEAR(analysis.duty->peakMargin.value(), 1 - 0.8 / 2, 1e-9);
      // ∫τ²dt = J²ω³/(4ζ)
      CHECK_NEAR(analysis.duty->rmsTorque, std::sqrt(0.002 * 0.002 * 8000 / (2 * std::numbers::sqrt2) / 4.1),
                 1e-4);
      CHECK_NEAR(largestOf(analysis.duty->torque), 0.8, 1e-9);  // The plot has the peak too.
    }
  }

  void aVeryLongHoldKeepsItsFigures() {
    const StepResponse brief = analysisOf(secondOrder(2, "record_rate = 1")).steps.at(0);
    const StepResponse longer = analysisOf(secondOrder(45, "record_rate = 1")).steps.at(0);
    CHECK_NEAR(longer.overshoot.value(), brief.overshoot.value(), 1e-9);
    CHECK_NEAR(longer.settling.value(), brief.settling.value(), 1e-9);
  }

  void aSpanCountsOnlyItsOwnTicks() {
    const Rig rig = secondOrder(2, "record_rate = 3");
    QCOMPARE(analysisOf(rig, {.to = 2}).duty.value().peakTorque, 0.0);
    CHECK_CONTAINS(analysisOf(rig, {.to = 2}).whyNoStep, "leaves out the step at 2 s");
    CHECK_NEAR(analysisOf(rig, {.from = 2, .to = 2.001}).duty.value().peakTorque, 0.8, 1e-9);
  }

  void aRobotsFiguresAreThoseOfEveryTicksSamples() {
    const Experiment experiment = arm("");
    const Result run = simulate(experiment, {.engine = engineUnderTest()});
    for (std::size_t joint = 0; joint < 2; ++joint) {
      const ActuatorParameters actuator = actuatorOf(experiment.joints[joint]);
      const std::vector<double>& torque = run[experiment.joints[joint].name + ".torque"];
      const std::vector<double>& speed = run[experiment.joints[joint].name + ".velocity"];
      double room = unlimited;
      for (std::size_t i = 0; i < torque.size(); ++i) {
        room = std::min({room, torqueAvailable(actuator, speed[i]) - torque[i],
                         torqueAvailable(actuator, -speed[i]) + torque[i]});
      }
      const RunSlice whole = merged(run.outcome.figures->joints[joint].slices);
      QCOMPARE(whole.ticks, static_cast<double>(torque.size()));
      QCOMPARE(std::abs(whole.peakTorque), largestOf(torque));
      QCOMPARE(whole.topSpeed, largestOf(speed));
      QCOMPARE(whole.minMargin, room / stallTorqueOf(actuator));
    }
    const Result sparse = simulate(arm("record_rate = 25"), {.engine = engineUnderTest()});
    QVERIFY(largestOf(sparse["elbow.torque"]) < 0.9 * largestOf(run["elbow.torque"]));
    QVERIFY(packFigures(*sparse.outcome.figures) == packFigures(*run.outcome.figures));
  }

  void aTorqueSensorHasNoSayInTheMargin() {
    const Rig plain{
        .model = linkModel(), .reference = steps("0.2"), .parameters = "sensor.torque_gain = 1.0000001"};
    Rig sensed = plain;
    sensed.parameters = "sensor.torque_gain = 0.5\nsensor.torque_noise = 3";
    QCOMPARE(analysisOf(sensed).duty.value().peakMargin.value(),
             analysisOf(plain).duty.value().peakMargin.value());
  }

  void lanesGatherAndFindWhatRunsAloneDo() {
    Experiment experiment = resolve(Rig{.model = linkModel(), .reference = steps("0, 1", 0.3)}.bundle());
    experiment.recordRate = 5;
    experiment.channels = {"position"};
    std::vector<Variant> variants;
    for (const double gain : {3.0, 900.0, 5.0, 700.0, 8.0}) {
      variants.push_back({{"hinge", "control.velocity_kp", gain}});
    }
    QVERIFY(recordedLanes(experiment) >= variants.size());
    std::vector<RunOutcome> inLanes(variants.size());
    recordBatch(experiment, variants,
                [&](std::size_t place, const Experiment&, const RunOutcome& outcome, const Trace&) {
                  inLanes[place] = outcome;
                },
                {.threads = 1});
    const std::vector<BatchResult> scored = runBatch(experiment, variants);
    for (std::size_t i = 0; i < variants.size(); ++i) {
      const RunOutcome alone = simulate(withVariant(experiment, variants[i]), {}).outcome;
      QVERIFY(packFigures(*inLanes[i].figures) == packFigures(*alone.figures));
      QCOMPARE(join(inLanes[i].warnings), join(alone.warnings));
      QCOMPARE(join(scored[i].warnings), join(alone.warnings));
      QCOMPARE(join(alone.warnings).find("chatters") != std::string::npos, i % 2 == 1);
    }
  }

  void aPreviewAndAStoredRunHaveTheSameFigures() {
    const Scratch folder;
    Project project(folder.path("a.twinbench"), Project::Open::OrCreate);
    const ExperimentBundle bundle = secondOrder(20, "record_rate = 2").bundle();
    const std::int64_t id = performAndStoreRun(project, bundle).id;
    const RunOutcome stored = Project(folder.path("a.twinbench"), Project::Open::Existing).run(id).outcome;
    QVERIFY(packFigures(*stored.figures) == packFigures(*previewRun(resolve(bundle), {}).figures));
    CHECK_NEAR(stored.figures->joints.at(0).steps.at(0).steps.at(0).overshoot.value(), std::exp(-pi), 1e-3);
  }

  void aRunThatStartsAtRestAlreadyHoldsItsLoad() {
    Rig rig{.model = linkModel(),
            .reference = steps("'90 deg'"),
            .parameters = "friction.coulomb = 0\nsensor.motor_bits = 0\nsensor.output_bits = 0",
            .joint = "initial_position = '90 deg'"};
    const auto sagOf = [](const Result& run) {
      return pi / 2 - *std::min_element(run["hinge.position"].begin(), run["hinge.position"].end());
    };
    const double cold = sagOf(rig.run());
    rig.simulation = "start_at_rest = true";
    const Result run = rig.run();
    QVERIFY(cold > 0.01 && sagOf(run) < cold / 200);
    CHECK_NEAR(run.at("hinge.torque", 0), linkMoment, 1e-3);
    QCOMPARE(run.warnings(), "");
    QVERIFY(readExperiment(rig.bundle().snapshot()).spec.simulation.startAtRest == true);

    // A spring stays where k·δ = m·g·l·cos δ, and the time that this took leaves no heat.
    rig.parameters +=
        "\ncontrol.mode = 'impedance'\ncontrol.stiffness = 100\ncontrol.damping = 4\n"
        "heat.winding_resistance = 5\nheat.winding_capacity = 0.5\nheat.ambient = 20";
    const Result spring = rig.run();
    CHECK_NEAR(spring.at("hinge.position", 0), pi / 2 - linkMoment * std::cos(linkMoment / 100) / 100, 3e-5);
    CHECK_NEAR(spring.at("hinge.winding_temperature", 0), 20, 1e-3);
    QVERIFY(spring.at("hinge.winding_temperature", 1) > 20.3);

    rig.joint += "\ninitial_velocity = 1";
    CHECK_CONTAINS(messageOf([&] { return rig.run(); }), "goes with neither an initial_velocity");
  }

  void aToolsMotionHasNoneOfTheSagAtSwitchingOn() {
    ExperimentBundle bundle = loadExperiment(sourcePath("projects/arm/line.toml"));
    bundle.spec.simulation.duration = bundle.spec.program.task->hold;
    const auto sagOf = [](const Result& run) {
      const std::vector<double>& height = run["tool.z"];
      return height.front() - *std::min_element(height.begin(), height.end());
    };
    const double atRest = sagOf(simulate(bundle, engineUnderTest()));
    bundle.spec.simulation.startAtRest = false;
    const double cold = sagOf(simulate(bundle, engineUnderTest()));
    QVERIFY2(cold > 1e-3 && atRest < cold / 20, fmt::format("{} and {} m", cold, atRest).c_str());
  }

  void aJointThatNeverRestsIsSaidToMove() {
    const Rig rig{.model = linkModel(),
                  .parameters = "control.mode = 'torque'\nfriction.coulomb = 0",
                  .joint = "initial_position = 1",
                  .simulation = "start_at_rest = true"};
    CHECK_CONTAINS(rig.run().warnings(), "still moved after holding their pose for 5 s");
  }

  void theCommandAsPredictionOwesNothingToTheTwin() {
    for (const char* parameters : {"", "control.delay = '50 ms'",
                                   "control.loss = 0.5\ndrive.rate = 1250\ndrive.current_bandwidth = 200"}) {
      const Rig rig{.reference = steps("0, 1", 0.5),
                    .parameters = parameters,
                    .joint = "measured = { file = 'log.csv', position = 'q' }",
                    .files = {{"log.csv", "t,q\n0,0\n0.49,0\n0.5,0.25\n0.52,0.5\n1,1\n"}}};
      CHECK_NEAR(rig.run().outcome.scores.at(0).referenceRmse, std::sqrt((0.75 * 0.75 + 0.25) / 5), 1e-12);
    }
  }

  void coverageIsTheShareOfTimeThatSamplesSpeakFor() {
    const TimeWindow span{.from = 0, .to = 4};
    QCOMPARE(coverageOf(samplesAt({{0, 4}}, 0.1), span), 1.0);
    CHECK_NEAR(coverageOf(samplesAt({{0, 1}}, 0.005), span), 0.25, 2e-3);
    CHECK_NEAR(coverageOf(samplesAt({{0, 1}, {2, 3}}, 0.005), span), 0.5, 3e-3);
    QCOMPARE(coverageOf(samplesAt({{0, 4}}, 1), span), 1.0);
    QCOMPARE(coverageOf(samplesAt({{0, 1}}, 1), span), 0.5);
    QCOMPARE(coverageOf(samplesAt({{5, 6}}, 0.1), span), 0.0);
    for (const auto& [stride, coverage] : {std::pair{20U, 1.0}, {400U, 0.25}}) {
      Series slowInFast = samplesAt({{0, 4}}, 0.001);
      for (std::size_t i = 0; i < slowInFast.size(); ++i) {
        slowInFast.value[i] = i % stride == 0 ? 0.0 : std::nan("");
      }
      CHECK_NEAR(coverageOf(slowInFast, span), coverage, 1e-6);
    }
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::FiguresTest)
#include "figures_test.moc"
