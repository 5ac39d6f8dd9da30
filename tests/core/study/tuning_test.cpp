#include "core/study/tune/tuning.h"
#include <cmath>
#include "app/workflow/experiment/loading.h"
#include "core/base/text.h"
#include "core/metrics/joint_analysis.h"
#include "storage/resolve/resolve.h"
#include "tests/support/checks.h"
#include "tests/support/drives.h"
#include "tests/support/scratch.h"

namespace twinbench::test {
namespace {

Experiment example(const std::string& name) {
  return resolve(loadExperiment(sourcePath("projects/" + name)));
}

Experiment smallStep(const std::string& actuator = "pulse115", const std::string& parameters = "") {
  return resolve(
      Rig{.model = linkModel(), .actuator = actuator, .reference = steps("0.2"), .parameters = parameters}
          .bundle());
}

/// From the samples of a plain run.
std::vector<StepResponse> stepsOf(Experiment experiment, const TimeWindow& window = {}) {
  experiment.recordRate = unlimited;
  return analyseRun(experiment, 0, {}, simulate(experiment, {}).trace, window).steps;
}

std::vector<double> valuesOf(const Variant& variant) {
  std::vector<double> values;
  for (const Override& each : variant) {
    values.push_back(each.value);
  }
  return values;
}

}  // namespace

class TuningTest : public QObject {
  Q_OBJECT

 private slots:
  void thePendulumsHalfTurnsOvershootByLessThanADegree() {
    const Experiment experiment = example("pendulum/link-steps.toml");
    const StudyResult result = tuneGains(experiment, {.overshoot = 1.0 / 180, .window = "180° steps"}, 1, 0);
    QVERIFY2(result.succeeded, result.summary.c_str());
    const std::vector<StepResponse> before = stepsOf(experiment, experiment.windows.at(1));
    const std::vector<StepResponse> after =
        stepsOf(withVariant(experiment, result.proposal), experiment.windows.at(1));
    QCOMPARE(after.size(), 2U);
    for (std::size_t i = 0; i < after.size(); ++i) {
      QVERIFY(before.at(i).overshoot.value() > 1.0 / 180);
      QVERIFY(after[i].overshoot.value() * 180 + std::abs(after[i].steadyError) * 180 / std::numbers::pi < 1);
      QVERIFY(after[i].settling.value() <= before[i].settling.value());
    }
    CHECK_NEAR(result.numberAt({"joints", "hinge", "after", "settling"}),
               std::max(*after[0].settling, *after[1].settling), 1e-9);
    QCOMPARE(result.charts.size(), 3U);
  }

  void theArmGetsItsMarginsWithStepsOfTheTunersOwn() {
    const Experiment experiment = example("arm/reach.toml");
    const StudyResult result = tuneGains(experiment, {}, 1, 0);
    QVERIFY2(result.succeeded, result.summary.c_str());
    CHECK_CONTAINS(join(result.warnings), "the reference has no steps");
    QVERIFY(result.numberAt({"joints", "shoulder_pitch", "before", "phase_margin"}) < 0.6);
    QVERIFY(result.numberAt({"joints", "shoulder_pitch", "after", "phase_margin"}) >= 0.6);
    Experiment stepped = experiment;
    stepped.end = 2;
    for (JointSetup& joint : stepped.joints) {
      joint.reference = {};
    }
    stepped.joints[0].reference.series[Quantity::Position] = {{0}, {0.1}};
    const StepResponse before = stepsOf(stepped).at(0);
    const StepResponse after = stepsOf(withVariant(stepped, result.proposal)).at(0);
    QVERIFY(after.settling.value() <= before.settling.value());
    QVERIFY(after.overshoot.value() < before.overshoot.value());
  }

  void gainsThatMeetEveryGoalStay() {
    const StudyResult result = tuneGains(smallStep(), {}, 1, 0);
    QVERIFY(result.succeeded);
    QCOMPARE(valuesOf(result.proposal), (std::vector{9.55, 4.0, 40.0}));
    CHECK_CONTAINS(result.summary, "they stay");
  }

  void theResultDependsOnTheSeedAndNotOnTheThreads() {
    const auto tuned = [](std::uint32_t seed, unsigned threads) {
      return valuesOf(tuneGains(smallStep(), {.bandwidth = 6}, seed, threads).proposal);
    };
    QCOMPARE(tuned(1, 1), tuned(1, 3));
    QVERIFY(tuned(1, 2) != tuned(2, 2));
  }

  void eachKindOfLoopGetsItsBandwidthAndLittleMore() {
    for (const auto& [actuator, mode, path, bandwidth] :
         {std::tuple{"pulse115", "position", "control.position_kp", 6.0},
          {"pulse115", "impedance", "control.stiffness", 6.0},
          {"pulse115", "velocity", "control.velocity_ki", 30.0},
          {"ideal-pd", "position", "control.damping", 6.0},
          {"xl330", "position", "control.duty_kp", 6.0}}) {
      const Rig rig{
          .actuator = actuator,
          .reference = steps("0.2"),
          .parameters = std::string("control.mode = '") + mode + "'\n" +
                        (bandwidth > 10 ? "control.velocity_kp = 1\ncontrol.velocity_ki = 10" : "")};
      const StudyResult result = tuneGains(resolve(rig.bundle()), {.bandwidth = bandwidth}, 1, 0);
      QVERIFY2(result.succeeded, result.summary.c_str());
      QVERIFY(result.numberAt({"joints", "hinge", "gains", path}) >= 0);
      QVERIFY(result.numberAt({"joints", "hinge", "before", "bandwidth"}) < bandwidth);
      CHECK_NEAR(result.numberAt({"joints", "hinge", "after", "bandwidth"}), 1.15 * bandwidth,
                 0.15 * bandwidth);
    }
  }

  void theGainMarginOfALinkThatStandsUpIsItsStiffnessOverGravitys() {
    const Experiment upright = resolve(Rig{.model = linkModel(),
                                           .actuator = "ideal-pd",
                                           .reference = steps("3.1415927"),
                                           .parameters = "control.stiffness = 4\ncontrol.damping = 0.6",
                                           .joint = "initial_position = 3"}
                                           .bundle());
    const StudyResult result = tuneGains(upright, {.gainMargin = 3}, 1, 0);
    CHECK_NEAR(result.numberAt({"joints", "hinge", "before", "gain_margin"}), 4 / linkMoment, 1e-3);
    QVERIFY(result.numberAt({"joints", "hinge", "gains", "control.stiffness"}) >= 3 * linkMoment);
  }

  void theGoalsHoldAtEveryPayload() {
    const TuningGoals goals{.overshoot = 0.02, .settling = 0.5, .payloads = {0, 20}};
    const StudyResult result = tuneGains(smallStep(), goals, 1, 0);
    QVERIFY2(result.succeeded, result.summary.c_str());
    const Experiment loaded = withVariant(smallStep(), {{"", "body.link.mass", 21.7}});
    QVERIFY(stepsOf(loaded).at(0).overshoot.value() > 0.02);
    for (const Experiment& each : {smallStep(), loaded}) {
      const StepResponse step = stepsOf(withVariant(each, result.proposal)).at(0);
      QVERIFY(step.overshoot.value() <= 0.02 && step.settling.value() <= 0.5);
    }

    // The same mass at a tool in the same place is the same load.
    Experiment tooled = smallStep();
    tooled.fittings.tool = Tool{.frame = "link", .payload = 5, .payloadCentre = {0, 0, -0.13}};
    CHECK_NEAR(tuneGains(tooled, {.gainMargin = 1, .phaseMargin = 0, .payloads = {15}}, 1, 0)
                   .numberAt({"joints", "hinge", "before", "phase_margin"}),
               result.numberAt({"joints", "hinge", "payloads", "20", "before", "phase_margin"}), 1e-6);
  }

  void theCurrentAndVoltageStayWithinTheirGoals() {
    const auto peakOf = [](const Experiment& experiment, const char* channel) {
      return largestOf(simulate(experiment, {})[channel]);
    };
    QVERIFY(peakOf(smallStep(), "hinge.current_q") > 1.2 && peakOf(smallStep(), "hinge.voltage_q") > 6);
    const StudyResult result = tuneGains(smallStep(), {.settling = 0.7, .current = 1.2, .voltage = 6}, 1, 0);
    QVERIFY2(result.succeeded, result.summary.c_str());
    QVERIFY(peakOf(withVariant(smallStep(), result.proposal), "hinge.current_q") <= 1.2);
    QVERIFY(peakOf(withVariant(smallStep(), result.proposal), "hinge.voltage_q") <= 6);
  }

  void unstableGainsAreMended() {
    const Experiment heavy =
        smallStep("pulse115", "body.link = { inertia_x = 2, inertia_y = 3, inertia_z = 2 }");
    const StudyResult result = tuneGains(heavy, {}, 1, 0);
    QCOMPARE(result.numberAt({"joints", "hinge", "before", "gain_margin"}), 0.0);
    QVERIFY2(result.succeeded, result.summary.c_str());
    Experiment longer = withVariant(heavy, result.proposal);
    longer.end = 10;
    CHECK_NEAR(simulate(longer, {})["hinge.position"].back(), 0.2, 2e-3);
  }

  void anImpossibleGoalIsNamedAndTheMarginsAreKept() {
    const StudyResult result = tuneGains(smallStep(), {.bandwidth = 2000}, 1, 0);
    QVERIFY(!result.succeeded);
    CHECK_CONTAINS(result.summary, "bandwidth of hinge");
    QVERIFY(result.numberAt({"joints", "hinge", "after", "gain_margin"}) >= 2);
    QVERIFY(result.numberAt({"joints", "hinge", "after", "phase_margin"}) >= 0.6);
  }

  void badGoalsAreRefused() {
    const auto refusal = [](const TuningGoals& goals, const std::string& parameters = "") {
      return messageOf([&] { return tuneGains(smallStep("pulse115", parameters), goals, 1, 1); });
    };
    CHECK_CONTAINS(refusal({.joints = {"knee"}}), "knee");
    CHECK_CONTAINS(refusal({.window = "Late"}), "no window");
    CHECK_CONTAINS(refusal({.payloads = {-1}}), "payloads");
    CHECK_CONTAINS(refusal({.bandwidth = std::nan("")}), "bandwidth");
    CHECK_CONTAINS(refusal({}, "control.mode = 'torque'"), "torque mode");
  }

  void progressRisesAndCanEndTheSearch() {
    std::vector<double> fractions;
    const auto stopHalfWay = [&](double fraction) {
      if (fractions.emplace_back(fraction) > 0.5) {
        throw WorkError("cancelled");
      }
    };
    QCOMPARE(
        messageOf<WorkError>([&] { return tuneGains(smallStep(), {.settling = 0.1}, 1, 2, stopHalfWay); }),
        std::string("cancelled"));
    QVERIFY(std::is_sorted(fractions.begin(), fractions.end()) && fractions.back() < 0.6);
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::TuningTest)
#include "tuning_test.moc"
