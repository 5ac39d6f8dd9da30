#include "core/load/demand.h"
#include <numbers>
#include "core/actuator/capability.h"
#include "core/metrics/joint_analysis.h"
#include "core/metrics/tolerances.h"
#include "core/study/check/motion_check.h"
#include "core/study/size/sizing.h"
#include "storage/resolve/resolve.h"
#include "tests/support/checks.h"
#include "tests/support/rig.h"

namespace twinbench::test {
namespace {

constexpr double pi = std::numbers::pi;

std::string segments(const std::string& list) {
  return "{ kind = 'segments', segments = [" + list + "] }";
}

ActuatorParameters actuatorOf(const Rig& rig) {
  const JointSetup joint = resolve(rig.bundle()).joints[0];
  return makeActuator(joint.actuatorKind, joint.parameters);
}

/// The link steps a little, against a recording that stays at zero.
Rig judged(const std::string& tolerances) {
  return {.model = linkModel(),
          .duration = 2,
          .reference = steps("0.1"),
          .joint = "measured = { file = 'log.csv', position = 'q' }",
          .simulation = "[[window]]\nname = 'Late'\nfrom = 1.5\nto = 2\n" + tolerances,
          .files = {{"log.csv", "t,q\n0,0\n1.5,0\n1.6,0\n1.7,0\n1.8,0\n1.9,0\n2,0\n"}}};
}

}  // namespace

class DemandTest : public QObject {
  Q_OBJECT

 private slots:
  void theEnvelopeIsTheCurrentLimitAndThenTheVoltage() {
    const ActuatorParameters actuator = actuatorOf({.parameters = "drive.continuous_current = 3"});
    const double top = 48 / std::numbers::sqrt3 / (21 * 5 * 0.024);
    CHECK_NEAR(torqueAvailable(actuator, 0), 14 * pulse::torqueConstant, 1e-9);
    CHECK_NEAR(topSpeedOf(actuator), top, 1e-9);
    CHECK_NEAR(torqueAvailable(actuator, top), 0, 1e-9);
    CHECK_NEAR(continuousTorqueOf(actuator), 3 * pulse::torqueConstant, 1e-9);
    QVERIFY(TorqueEnvelope(actuator).margin(top, 1) < 0 &&
            TorqueEnvelope(actuator).margin(top, -50) > 0);  // It can still brake.
  }

  void theSimulatedMotorEndsUpOnTheEnvelope() {
    // Flat out against a damper, it stops gaining speed where the voltage leaves just enough torque.
    const Rig rig{.model = flangeModel("damping='2'"),
                  .reference = steps("50"),
                  .parameters = "control.mode = 'torque'",
                  .mechanism = addingJointDynamics};
    const Result run = rig.run();
    CHECK_NEAR(run.at("hinge.torque", 1) / torqueAvailable(actuatorOf(rig), run.at("hinge.velocity", 1)), 1,
               0.02);
  }

  void theDemandIsTheInverseDynamicsOfTheReference() {
    const Rig rig{.model = linkModel(),
                  .duration = 0,
                  .reference = segments("{ kind = 'sine', duration = 2, amplitude = 1, frequency = 1 }"),
                  .simulation = "reference_rate = 1000"};
    const Demand demand = demandsOf(resolve(rig.bundle()), 1000).at(0);
    for (const std::size_t i : {100, 400, 900, 1300}) {
      const double phase = 2 * pi * demand.time[i];
      const double speed = 2 * pi * std::cos(phase);
      const double acceleration = -4 * pi * pi * std::sin(phase);
      CHECK_NEAR(demand.velocity[i], speed, 1e-4);
      CHECK_NEAR(demand.acceleration[i], acceleration, 1e-3);
      CHECK_NEAR(demand.torque[i],
                 (linkInertia + pulse::rotorInertia) * acceleration + linkMoment * std::sin(std::sin(phase)) +
                     std::copysign(0.1, speed) + 4e-4 * speed,
                 1e-4);
    }
  }

  void aMoveIsTooMuchFromWhereItOutrunsTheVoltage() {
    const auto excessOf = [](const std::string& duration) {
      const Rig rig{.duration = 0,
                    .reference = segments("{ kind = 'cubic', to = 20, duration = " + duration + " }")};
      return demandsOf(resolve(rig.bundle()), 100).at(0).firstExcess();
    };
    QVERIFY(!excessOf("2.8"));  // At most 10.7 rad/s, of 11.
    CHECK_NEAR(excessOf("2").value(), 1 - std::sqrt(1 - 11.0 / 15), 0.015);
  }

  void trajectoryDemandAndSizeCountTheGearsLossesAlike() {
    // Lifting slowly through the level takes the weight's moment over the efficiency.
    const Experiment experiment =
        resolve(Rig{.model = linkModel(),
                    .duration = 0,
                    .reference = segments("{ kind = 'minimum-jerk', to = 3.1415927, duration = 20 }"),
                    .parameters = "gear.efficiency = 0.02\nfriction.coulomb = 0\nfriction.viscous = 0"}
                    .bundle());
    const Demand demand = demandsOf(experiment, 100).at(0);
    const double peak = *std::max_element(demand.torque.begin(), demand.torque.end());
    CHECK_NEAR(demand.load.at(1000), linkMoment, 1e-6);
    CHECK_NEAR(peak, linkMoment / 0.02, 0.01);
    const StudyResult checked = checkMotion(experiment, 100);
    QCOMPARE(checked.numberAt({"joints", "hinge", "motor_torque"}), peak);
    QCOMPARE(checked.numberAt({"first_violation", "time"}), demand.firstExcess().value());
    QCOMPARE(rankActuators(experiment, 100, {}).numberAt({"joints", "hinge", "present", "peak_torque"}),
             peak);
  }

  void holdingALinkLevelHasTheMarginsOfItsWeight() {
    const Rig rig{.model = linkModel(),
                  .duration = 3,
                  .reference = steps("'90 deg'"),
                  .parameters = "drive.continuous_current = 1\nfriction.coulomb = 0"};
    const Result run = rig.run();
    const Duty duty =
        analyseRun(resolve(rig.bundle()), 0, run.outcome, run.trace, {.from = 2.5}).duty.value();
    CHECK_NEAR(duty.rmsTorque, linkMoment, 5e-3);
    CHECK_NEAR(duty.rmsMargin.value(), 1 - linkMoment / pulse::torqueConstant, 2e-3);
    CHECK_NEAR(duty.peakMargin.value(), 1 - linkMoment / (14 * pulse::torqueConstant), 5e-3);
  }

  void anIdealPdOnADiscHasTheSecondOrderResponse() {
    // ω = 20 rad/s and ζ = 1/√2, which makes the bandwidth ω.
    const Rig rig{
        .actuator = "pd.toml",
        .duration = 0,
        .reference = segments(
            "{ kind = 'hold', duration = 2 }, { kind = 'step', duration = 2, to = 1 }, "
            "{ kind = 'chirp', duration = 40, amplitude = 1, frequency = 0.5, last_frequency = 12 }"),
        .simulation = "reference_rate = 1000",
        .files = {{"pd.toml", "kind = 'ideal-pd'\ncontrol.stiffness = 0.8\ncontrol.damping = 0.05656854"}}};
    const Experiment experiment = resolve(rig.bundle());
    const auto [outcome, trace] = rig.run();
    CHECK_NEAR(analyseRun(experiment, 0, outcome, trace, {.to = 4}).steps.at(0).overshoot.value(),
               std::exp(-pi), 1e-3);
    CHECK_NEAR(analyseRun(experiment, 0, outcome, trace, {.from = 4}).response.bandwidth.value(),
               20 / (2 * pi), 0.03);
  }

  void eachToleranceIsJudgedInItsUnitAndWindow() {
    const Rig rig = judged(
        "[[tolerance]]\nmetric = 'rmse'\nof = 'hinge.position'\nwindow = 'Late'\nmax = '6 deg'\n"
        "[[tolerance]]\nmetric = 'bias'\nof = 'hinge.position'\nwindow = 'Late'\nmax = '5 deg'\n"
        "[[tolerance]]\nmetric = 'rmse'\nof = 'hinge.torque'\nmax = 1e9\n"
        "[[tolerance]]\nmetric = 'rise'\nof = 'hinge'\nmin = '1 ms'\n");
    RunOutcome outcome = rig.run().outcome;
    judge(resolve(rig.bundle()), outcome);
    const std::vector<Check>& checks = outcome.checks;
    CHECK_NEAR(checks.at(0).value.value(), 0.1, 1e-3);
    QVERIFY(checks[0].passed() && !checks[1].passed() && checks[3].passed());
    QVERIFY(!checks[2].passed() && !checks[2].failed());  // What was not measured is not judged.
    CHECK_CONTAINS(describe(checks[2]).value, "no recording");
    QVERIFY(readExperiment(rig.bundle().snapshot()).spec.tolerances == rig.bundle().spec.tolerances);
  }

  void aFaultyToleranceOrSegmentIsNamed() {
    for (const auto& [lines, message] : std::vector<std::pair<std::string, std::string>>{
             {"metric = 'rsme'\nmax = 1", "rmse"},
             {"metric = 'rmse'\nof = 'hinge'\nmax = 1", "hinge.position"},
             {"metric = 'rise'\nof = 'hinge'\nmax = '1 deg'", "1 deg"},
             {"metric = 'rise'\nof = 'hinge'", "needs a `max`"},
             {"metric = 'rise'\nof = 'hinge'\nmin = 2\nmax = 1", "needs a `max`"},
             {"metric = 'rise'\nof = 'hinge'\nwindow = 'late'\nmax = 1", "there is no window"}}) {
      CHECK_CONTAINS(messageOf([text = lines] { return judged("[[tolerance]]\n" + text).bundle(); }),
                     message);
    }
    for (const auto& [list, message] : std::vector<std::pair<std::string, std::string>>{
             {"", "from 1 to 10000 segments"},
             {"{ kind = 'step', duration = 1 }", "to"},
             {"{ kind = 'hold', duration = 0 }", "duration"},
             {"{ kind = 'hold', duration = 1, to = 2 }", "to"},
             {"{ kind = 'step', duration = 1, to = '2 rpm' }", "the unit of a velocity"},
             {"{ kind = 'recorded', duration = 1, file = 'gone.csv', position = 'q' }", "no such file"}}) {
      CHECK_CONTAINS(messageOf([text = list] { return resolve(Rig{.reference = segments(text)}.bundle()); }),
                     message);
    }
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::DemandTest)
#include "core/study/check/motion_check.h"
#include "core/study/size/sizing.h"
#include "demand_test.moc"
