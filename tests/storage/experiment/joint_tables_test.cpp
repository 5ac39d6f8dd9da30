#include "app/workflow/experiment/loading.h"
#include "tests/support/checks.h"
#include "tests/support/legs.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"

namespace twinbench::test {
namespace {

ExperimentBundle legsWith(const std::string& tables) {
  return bundleOf(
      "[mechanism]\nmodel = 'legs.xml'\n[[joint]]\nname = '*'\nactuator = 'generic-joint'\n"
      "reference = { kind = 'recorded', file = 'log.csv', position = 'q{n}_des' }\n"
      "parameters = { control.stiffness = 8, control.damping = 0.3 }\n" +
          tables,
      {{"legs.xml", legsModel()}, {"log.csv", "t,q0_des,q1_des,q2_des,q3_des\n0,0,0,0,0\n1,0,0,0,0\n"}});
}

Result swingOf(const std::string& mechanism, const std::string& joint) {
  Scratch scratch;
  const ExperimentBundle bundle =
      loadExperiment(scratch.write("e.toml", "[mechanism]\n" + mechanism +
                                                 "\n[[joint]]\nname = 'hinge'\nactuator = 'ideal-pd'\n"
                                                 "parameters.control.mode = 'torque'\n" +
                                                 joint));
  return simulate(readExperiment(bundle.snapshot()));
}

}  // namespace

class JointTablesTest : public QObject {
  Q_OBJECT

 private slots:
  void aPatternStandsForItsJointsAndALaterTableChangesThem() {
    const ExperimentBundle bundle = legsWith(
        "[[joint]]\nname = '*_knee'\nparameters.control.damping = 0.6\nmeasured = { file = 'log.csv', "
        "position = '{joint}:{n+1}' }\n"
        "[[joint]]\nname = 'leg0_hip'\nstate = 'locked'\n");
    QCOMPARE(bundle.spec.joints.size(), 3);
    const JointSpec& knee = bundle.spec.joints.back();
    QCOMPARE(knee.name, "leg1_knee");
    QVERIFY((knee.overrides == ParameterValues{{"control.stiffness", 8}, {"control.damping", 0.6}}));
    QCOMPARE(bundle.spec.joints[1].overrides.at("control.damping"), 0.3);
    const std::string text = writeExperiment(bundle);
    CHECK_CONTAINS(text, "q3_des");
    CHECK_CONTAINS(text, "leg1_knee:2");
    QVERIFY(bundle.spec.fittings.locks("leg0_hip"));
  }

  void aPatternThatFitsNothingAndAJointNamedTwiceAreRefused() {
    CHECK_CONTAINS(messageOf([] { return legsWith("[[joint]]\nname = '*_toe'\n"); }),
                   "fits none of the model's joints");
    const std::string hip = "[[joint]]\nname = 'leg0_hip'\nactuator = 'ideal-pd'\n";
    CHECK_CONTAINS(messageOf([&] { return legsWith(hip + hip); }), "has an actuator already");
  }

  /// θ = θ₀·cos(√(g/l)·t), and θ = τ·t²/2J.
  void aBenchRigNeedsNoFile() {
    const Result swing =
        swingOf("model = 'point-mass'\nparameters = { body.load.mass = 0.5, body.load.com_z = -0.25 }",
                "initial_position = 0.001\nreference = " + steps("0", 1));
    CHECK_NEAR(swing.at("hinge.position", 0.4), 0.001 * std::cos(std::sqrt(gravity / 0.25) * 0.4), 1e-6);
    const Result spin =
        swingOf("model = 'inertia'\nparameters.body.load.inertia_z = 0.05", "reference = " + steps("0.2", 1));
    CHECK_NEAR(spin.at("hinge.position", 1), 0.2 / 2 / 0.05, 1e-3);
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::JointTablesTest)
#include "joint_tables_test.moc"
