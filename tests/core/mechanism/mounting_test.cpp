#include <random>

#include "core/mechanism/body_parameters.h"
#include "core/simulation/batch/batch.h"
#include "storage/resolve/resolve.h"
#include "tests/support/checks.h"
#include "tests/support/legs.h"
#include "tests/support/rig.h"

namespace twinbench::test {
namespace {

/// A disc with no friction, under a steady torque.
Rig pushed(double torque, const std::string& stops) {
  return {.model = flangeModel("limited='true' range='-60 60'"),
          .actuator = "ideal-pd",
          .reference = steps(std::to_string(torque)),
          .parameters = "control.mode = 'torque'",
          .mechanism = "parameters = { " + stops + " }"};
}

}  // namespace

class MountingTest : public QObject {
  Q_OBJECT

 private slots:
  void aProductOfInertiaActsAboutASlantedAxis() {
    const Result run =
        Rig{.model =
                "<mujoco><worldbody><body name='link'><joint name='hinge' axis='1 1 0'/>"
                "<inertial pos='0 0 0' mass='1' diaginertia='0.02 0.02 0.03'/></body></worldbody></mujoco>",
            .actuator = "ideal-pd",
            .duration = 0.1,
            .reference = steps("1"),
            .parameters = "control.mode = 'torque'\nbody.link.inertia_xy = 0.005"}
            .run();
    CHECK_NEAR(run["hinge.velocity"].back(), 0.1 / ((0.02 + 0.02) / 2 + 0.005), 1e-6);  // nᵀ·I·n
  }

  void anyTensorHasANearestSolidThatIsItsOwn() {
    std::mt19937 random(3);
    std::uniform_real_distribution<double> uniform(0.01, 1);
    int possible = 0;
    for (int trial = 0; trial < 500; ++trial) {
      InertiaTensor tensor;
      for (std::size_t i = 0; i < tensor.size(); ++i) {
        tensor.at(i) = i < 3 ? uniform(random) : 0.3 * (uniform(random) - 0.5);
      }
      const auto isSolid = [](const InertiaTensor& each) {
        const Vector3 moments = principalInertiaOf(each).moments;
        return moments.x > 0 && moments.x + moments.y > moments.z;
      };
      const InertiaTensor solid = nearestSolid(tensor);
      QVERIFY(isSolid(solid) && nearestSolid(solid) == solid && isSolid(tensor) == (solid == tensor));
      possible += solid == tensor ? 1 : 0;
    }
    QVERIFY(possible > 100 && possible < 400);
  }

  void aSpringStopGivesByTorqueOverStiffness() {
    const std::string spring = "joint.hinge.stop_stiffness = 20, joint.hinge.stop_damping = 0.4, ";
    CHECK_NEAR(pushed(0.5, spring + "joint.hinge.upper = 0.1").run()["hinge.position"].back(), 0.1 + 0.5 / 20,
               1e-6);
    CHECK_NEAR(pushed(-1, spring + "joint.hinge.lower = '-200 mrad'").run()["hinge.position"].back(),
               -0.2 - 1.0 / 20, 1e-6);
  }

  /// Its depth peaks at v·√(J/k), and it leaves with the speed that it came with. The constraint's impedance
  /// of 0.01 adds 1 % to the inertia.
  void anUndampedStopReturnsTheEnergy() {
    Rig rig = pushed(0, "joint.hinge.upper = 0.1, joint.hinge.stop_stiffness = 2");
    rig.joint = "initial_position = 0\ninitial_velocity = 1";
    rig.duration = 0.3;
    const Result run = rig.run();
    const double depth = std::sqrt(flangeInertia / 2);
    CHECK_NEAR(std::ranges::max(run["hinge.position"]) - 0.1, depth, 0.01 * depth);
    CHECK_NEAR(run["hinge.velocity"].back(), -1, 2e-3);
  }

  void aLinkOnATiltedBaseHangsPlumb() {
    Rig rig{.model = linkModel(),
            .actuator = "ideal-pd",
            .duration = 4,
            .reference = steps("0"),
            .parameters = "control.mode = 'velocity'\ncontrol.damping = 0.5"};
    // The hinge turns about y, so a pitch of the base turns the link back by as much, and a roll does
    // nothing.
    rig.mechanism = "parameters = { base.pitch = 0.2, base.roll = 0 }";
    CHECK_NEAR(rig.run()["hinge.position"].back(), -0.2, 1e-6);
    rig.mechanism = "parameters = { base.roll = 0.2 }";
    CHECK_NEAR(rig.run()["hinge.position"].back(), 0, 1e-9);
  }

  void eachVariantOfABatchHasItsOwnTiltAndStops() {
    std::string text = "[mechanism]\nmodel = 'legs.xml'\n";
    for (const char* joint : {"leg0_hip", "leg0_knee"}) {
      text += std::string("[[joint]]\nactuator = 'generic-joint'\nname = '") + joint +
              "'\nreference = " + steps("1") + "\nmeasured = { file = 'log.csv', position = 'q' }\n";
    }
    const Experiment experiment =
        resolve(bundleOf(text, {{"legs.xml", legsModel(1)}, {"log.csv", "t,q\n0,0\n0.5,0.3\n1,0.6\n"}}));
    const std::vector<Variant> variants{{},
                                        {{"", "base.pitch", 0.3}},
                                        {{"", "joint.leg0_hip.upper", 0.4}},
                                        {{"", "joint.leg0_hip.stop_stiffness", 30}}};
    const std::vector<BatchResult> together = runBatch(experiment, variants, {.threads = 1});
    for (std::size_t i = 1; i < variants.size(); ++i) {
      QVERIFY(together[i].scores != together[0].scores);
      QVERIFY(together[i].scores == runBatch(withVariant(experiment, variants[i]), {{}}).front().scores);
    }
  }

  void stopsThatCrossAreRefused() {
    CHECK_CONTAINS(messageOf([] { return pushed(0, "joint.hinge.upper = -2").run(); }),
                   "joint.hinge.lower must be below joint.hinge.upper");
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::MountingTest)
#include "mounting_test.moc"
