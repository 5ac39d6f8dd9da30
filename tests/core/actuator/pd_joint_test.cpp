#include "app/workflow/experiment/edits.h"
#include "app/workflow/experiment/trajectories.h"
#include "storage/resolve/resolve.h"
#include "tests/support/checks.h"
#include "tests/support/rig.h"
#include "tests/support/urdf_text.h"

namespace twinbench::test {
namespace {

constexpr const char* noFriction = "friction = { coulomb = 0, viscous = 0 }\n";

/// It holds 0 against a load of 2 N·m, with the gains of `log`.
Rig sentGains(const std::string& log) {
  return {.actuator = "generic-joint",
          .duration = 2,
          .reference =
              "{ kind = 'recorded', file = 'log.csv', position = 'q', stiffness = 'kp', damping = 'kd' }",
          .parameters = noFriction,
          .joint = "load = " + steps("2"),
          .files = {{"log.csv", "time,q,kp,kd\n" + log}}};
}

/// A wheel about z, whose URDF has an effort limit of 6 N·m and a velocity limit of 10 rad/s.
Result wheelUnder(const std::string& parameters) {
  const std::string model = urdfRobot(
      urdfLink("base") + urdfLink("wheel") +
      "<joint name='axle' type='continuous'><parent link='base'/><child link='wheel'/><axis xyz='0 0 1'/>"
      "<limit effort='6' velocity='10'/></joint>");
  return simulate(onRobot(model,
                          "[simulation]\nduration = 1\n[[joint]]\nname = 'axle'\nactuator = 'generic-joint'\n"
                          "reference = " +
                              steps("100") +
                              "\n[joint.parameters]\ncontrol.mode = 'torque'\n"
                              "control.delay = 0\nmotor.inertia = 0.09\n" +
                              noFriction + parameters));
}

}  // namespace

class PdJointTest : public QObject {
  Q_OBJECT

 private slots:
  /// J·ω̇ = τ₀·(1 − ω/ω₀), so ω = ω₀·(1 − exp(−t·τ₀/(J·ω₀))).
  void itsLineIsTheModelsOwnUnlessItIsStated() {
    const Result own = wheelUnder("");
    const Result stated = wheelUnder("motor.stall_torque = 3\nmotor.no_load_speed = 20");
    for (const double time : {0.05, 0.2, 1.0}) {
      CHECK_NEAR(own.at("axle.velocity", time), 10 * (1 - std::exp(-time * 6 / (0.1 * 10))), 0.01);
      CHECK_NEAR(stated.at("axle.velocity", time), 20 * (1 - std::exp(-time * 3 / (0.1 * 20))), 0.01);
    }
  }

  void anMjcfGivesItsActuatorsForceLimit() {
    for (const std::string& model :
         {flangeModel("actuatorfrcrange='-4 4'"),
          flangeModel("", "<actuator><motor joint='hinge' gear='2' ctrlrange='-2 2'/></actuator>"),
          flangeModel("", "<actuator><position joint='hinge' kp='9' forcerange='-4 4'/></actuator>")}) {
      const Result run = Rig{.model = model, .actuator = "generic-joint", .reference = steps("1")}.run();
      CHECK_NEAR(std::ranges::max(run["hinge.torque"]), 4, 1e-12);
    }
  }

  void eachCommandBringsItsGains() {
    const Result run = sentGains("0,0,40,1\n1,0,10,0.7\n2,0,10,0.7\n").run();
    CHECK_NEAR(run.at("hinge.position", 0.99), 2.0 / 40, 1e-6);
    CHECK_NEAR(run.at("hinge.position", 2), 2.0 / 10, 1e-6);
    // The gains travel with the command, which takes 2 ms.
    CHECK_NEAR(run.at("hinge.torque", 1.0015), -2, 1e-3);
    CHECK_NEAR(run.at("hinge.torque", 1.0021), -0.5, 0.02);
    CHECK_CONTAINS(run.warnings(), "sends control.stiffness with each command, from 10 to 40");
  }

  void aGainThatIsSetReplacesTheRecordings() {
    ExperimentBundle bundle = sentGains("0,0,40,1\n1,0,10,0.7\n2,0,10,0.7\n").bundle();
    useIdealCounterparts(bundle);
    CHECK_NEAR(simulate(bundle).at("hinge.position", 2), 2.0 / 10, 1e-4);
    applyAssignment(bundle, "control.stiffness=20");
    CHECK_NEAR(simulate(bundle).at("hinge.position", 2), 2.0 / 20, 1e-4);
  }

  void aRecordingThatIsEditedLeavesItsGains() {
    ExperimentBundle bundle = sentGains("0,0,40,1\n2,0,40,1\n").bundle();
    setTrajectory(bundle, {0}, asSegments(bundle, resolve(bundle), {0}));
    CHECK_NEAR(simulate(bundle).at("hinge.position", 2), 2.0 / 40, 1e-6);
  }

  /// With no stiffness, the load is carried by the damping alone.
  void aGainOfZeroIsSentToo() {
    const Result run = sentGains("0,0,0,4\n1,0,0,0.5\n2,0,0,0.5\n").run();
    CHECK_NEAR(run.at("hinge.velocity", 0.99), 2 / 4.0, 1e-6);
    CHECK_NEAR(run.at("hinge.velocity", 2), 2 / 0.5, 1e-6);
  }

  void gainsThatNothingCanTakeAreRefused() {
    CHECK_CONTAINS(messageOf([] { return sentGains("0,0,40,1\n1,0,-1,1\n").run(); }), "a negative value");
    Rig cascade = sentGains("0,0,40,1\n1,0,10,1\n");
    cascade.actuator = "pulse115";
    CHECK_CONTAINS(messageOf([&] { return cascade.run(); }), "only a PD in impedance mode");
    cascade.parameters += "control.mode = 'impedance'";
    CHECK_NEAR(cascade.run().at("hinge.position", 2), 2.0 / 10, 1e-3);
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::PdJointTest)
#include "pd_joint_test.moc"
