
#include "core/load/gravity_load.h"
#include "core/simulation/setup.h"
#include "storage/resolve/resolve.h"
#include "tests/support/checks.h"
#include "tests/support/rig.h"
#include "tests/support/urdf_text.h"

namespace twinbench::test {
namespace {

constexpr double quarter = std::numbers::pi / 2;

/// Two links of 1 kg and 0.3 m, each with its mass in the middle, that lie along x and turn about y.
std::string twoLinks(const std::string& more = "") {
  return urdfRobot("<link name='base'/>" + urdfLink("upper", 1, "0.15 0 0") +
                   urdfLink("lower", 1, "0.15 0 0") + "<link name='tip'/>" +
                   urdfJoint("revolute", "base", "upper") +
                   urdfJoint("revolute", "upper", "lower", "0.3 0 0") +
                   urdfJoint("fixed", "lower", "tip", "0.3 0 0") + more);
}

Result swingWith(const std::string& state) {
  return simulate(
      onRobot(twoLinks(),
              "[[joint]]\nname = 'lower_joint'\ninitial_position = '90 deg'\nstate = '" + state + "'" +
                  driven("upper_joint",
                         "reference = " + steps("0.5, 0", 2) + "\nparameters = { friction.coulomb = 0 }")),
      engineUnderTest());
}

double largestMove(const std::vector<double>& positions) {
  const auto [least, most] = std::minmax_element(positions.begin(), positions.end());
  return *most - *least;
}

}  // namespace

class FittingsTest : public QObject {
  Q_OBJECT

 private slots:
  void aLockedJointIsRigidAtItsPosition() {
    const Result run = swingWith("locked");
    QCOMPARE(largestMove(run["lower_joint.position"]), 0.0);
    QCOMPARE(run.outcome.engine, engineUnderTest() == EngineKind::Auto ? "single-joint" : "exact");
    // The lower link hangs from the elbow, so its weight acts at 0.3 m.
    CHECK_NEAR(run["upper_joint.torque"].back(), -gravity * (0.15 + 0.3), 0.02);
    const Result welded = simulate(
        onRobot(urdfRobot("<link name='base'/>" + urdfLink("upper", 1, "0.15 0 0") +
                          urdfLink("lower", 1, "0 0 -0.15") + urdfJoint("revolute", "base", "upper") +
                          urdfJoint("fixed", "upper", "lower", "0.3 0 0")),
                driven("upper_joint",
                       "reference = " + steps("0.5, 0", 2) + "\nparameters = { friction.coulomb = 0 }")));
    CHECK_NEAR(run.at("upper_joint.position", 0.2), welded.at("upper_joint.position", 0.2), 1e-6);
  }

  void aHeldJointGivesByItsSpringAndAPassiveOneSwings() {
    // With the upper link at 0.5 rad, the lower one's weight pulls it back towards the vertical.
    const double stiffness = (0.01 + 0.15 * 0.15) * std::pow(2 * std::numbers::pi * 20, 2);
    CHECK_NEAR(swingWith("held").at("lower_joint.position", 1.99),
               quarter - gravity * 0.15 * std::sin(0.5) / stiffness, 2e-5);
    QVERIFY(largestMove(swingWith("passive")["lower_joint.position"]) > 0.5);
  }

  void lockingAJointLocksThoseThatMimicIt() {
    const std::string fingers =
        urdfLink("left") + urdfLink("right") + urdfJoint("prismatic", "tip", "left") +
        urdfJoint("prismatic", "tip", "right", "0 0 0", "<mimic joint='left_joint' offset='0.02'/>");
    const Result run =
        simulate(onRobot(twoLinks(fingers), "other_joints = 'locked'" +
                                                driven("upper_joint", "reference = " + steps("1", 0.2))));
    QCOMPARE(run.outcome.engine, "single-joint");
    QCOMPARE(run["right_joint.position"].back(), 0.02);
  }

  void aPayloadAddsItsWeightAndInertia() {
    const Experiment experiment = resolve(onRobot(
        twoLinks(),
        "other_joints = 'locked'\n[tool]\nframe = 'tip'\npayload = '2 kg'\npayload_centre = [0.1, 0, 0.05]\n"
        "payload_inertia = [0.03, 0.04, 0.05]" +
            driven("upper_joint")));
    double inertia = 0;
    double force = 0;
    makePlant(experiment, 1e-4).rigidBodyTerms({&inertia, 1}, {&force, 1});
    CHECK_NEAR(force, gravity * (0.15 + 0.45 + 2 * 0.7), 1e-9);
    CHECK_NEAR(inertia,
               pulse::rotorInertia + 0.02 + 0.15 * 0.15 + 0.45 * 0.45 + 0.04 + 2 * (0.7 * 0.7 + 0.05 * 0.05),
               1e-9);
  }

  void anActuatorThatCannotHoldItsJointIsNamed() {
    const auto hanging = [](const std::string& reference) {
      return resolve(
          onRobot(twoLinks(), "[tool]\nframe = 'tip'\npayload = 10" +
                                  driven("upper_joint", "initial_position = '90 deg'\n" + reference) +
                                  driven("lower_joint")));
    };
    const std::vector<GravityLoad> loads = gravityLoads(hanging(""), PoseRange::Any);
    CHECK_NEAR(loads.at(0).needed, gravity * (0.15 + 0.45 + 10 * 0.6), 1e-9);
    CHECK_NEAR(loads.at(1).needed, gravity * (0.15 + 10 * 0.3), 1e-9);
    CHECK_NEAR(loads[0].available, 14 * pulse::torqueConstant, 1e-9);
    QVERIFY(gravityWarnings(hanging("")).empty());
    QCOMPARE(hanging("reference = " + steps("'90 deg', 0", 1)).warnings.at(0).text,
             "upper_joint cannot hold against gravity: that takes up to 64.7 N·m, and its actuator gives "
             "52.9 N·m.");
  }

  void theToolsChannelsFollowTheJoints() {
    const Result run =
        simulate(onRobot(twoLinks(), "other_joints = 'locked'\n[tool]\nframe = 'tip'\noffset = [0.1, 0, 0]" +
                                         driven("upper_joint", "reference = " + steps("1", 0.1))));
    const double angle = run["upper_joint.position"].back();
    CHECK_NEAR(run["tool.z"].back(), -0.7 * std::sin(angle), 1e-12);
    CHECK_NEAR(run["tool.qy"].back(), std::sin(angle / 2), 1e-12);
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::FittingsTest)
#include "fittings_test.moc"
