#include <fmt/core.h>

#include "core/simulation/simulation.h"
#include "storage/resolve/resolve.h"
#include "tests/support/checks.h"
#include "tests/support/rig.h"
#include "tests/support/urdf_text.h"

namespace twinbench::test {
namespace {

/// The driven "hinge", which stops at 0.1 rad, carries a lid on the joint "idle". `rest` adds to the model.
std::string lidded(const std::string& rest = "", const std::string& inLid = "") {
  return R"(<mujoco><compiler angle="radian"/><worldbody><body name="link" pos="0 0 1">
      <joint name="hinge" axis="0 1 0" range="-1 0.1" solreflimit="0.002 1"/><geom size="0.03" pos="0.5 0 0" mass="1"/>
      <body pos="0.3 0 0"><joint name="idle" axis="0 1 0"/><geom size="0.02" mass="0.1"/>)" +
         inLid + "</body></body></worldbody>" + rest + "</mujoco>";
}

std::string locked(const std::string& joint, double position) {
  return fmt::format("\n[[joint]]\nname = '{}'\nstate = 'locked'\ninitial_position = {}\n", joint, position);
}

ExperimentBundle lockedLid(const std::string& model, const std::string& target = "0", double lid = 0.4) {
  return onRobot(model, "[simulation]\nduration = 1" + driven("hinge", "reference = " + steps(target)) +
                            locked("idle", lid));
}

constexpr const char* restingBox = R"(<worldbody><geom type="plane" size="5 5 1"/>
    <body name="box" pos="2 0 0.1"><freejoint name="box"/><geom type="box" size="0.1 0.1 0.1"/></body></worldbody>)";

/// A slide along z, which weighs 1 kg.
constexpr const char* slider = R"(<worldbody><body pos="0 2 1"><joint name="slide" type="slide"/>
    <geom size="0.02" mass="1"/></body></worldbody>)";

}  // namespace

class LockedJointsTest : public QObject {
  Q_OBJECT

 private slots:
  void aBoxRestsAndAnEndStopHolds() {
    const Result run = simulate(lockedLid(lidded(restingBox), "0.2"));
    CHECK_NEAR(run["box.z"].back(), 0.1, 1e-3);
    CHECK_NEAR(run["hinge.position"].back(), 0.1, 2e-3);
    QCOMPARE(run["idle.position"].back(), 0.4);
  }

  void theyStillDoAfterALiveEditOfAMass() {
    const Experiment experiment = resolve(lockedLid(lidded(restingBox), "0.2"));
    Simulation simulation(experiment);
    simulation.advance(100);
    simulation.edit("hinge", "body.link.mass", 1.5);
    simulation.advance(10'000);
    const std::span<const double> pose = simulation.pose();
    CHECK_NEAR(pose[0], 0.1, 2e-3);
    QCOMPARE(pose[1], 0.4);
    CHECK_NEAR(pose[4], 0.1, 1e-3);
  }

  void aPassiveJointsFrictionHolds() {
    const auto fall = [](const std::string& friction) {
      return simulate(lockedLid(lidded("<default><joint frictionloss='" + friction +
                                       "' solimpfriction='0.9999 0.9999 0.001'/></default>" +
                                       slider)))["slide.position"]
          .back();
    };
    CHECK_NEAR(fall("12"), 0, 1e-4);
    CHECK_NEAR(fall("6"), -(gravity - 6) / 2, 2e-3);
  }

  /// The whole model, placed in the same pose, is the reference.
  void anyJointOfABodyCanBeLocked() {
    const std::string model =
        R"(<mujoco><compiler angle="radian"/><worldbody><frame pos="0.1 0 1" euler="0.2 0.3 0">
        <body euler="0 0.4 0.1"><joint name="a" axis="0 1 1" pos="0.1 0 0" ref="0.2"/><joint name="b" axis="1 0 0" pos="0 0.1 0.05" ref="-0.1"/>
        <joint name="c" type="slide" axis="1 1 0"/><geom type="box" size="0.1 0.2 0.05" pos="0.3 0.1 0"/></body></frame></worldbody></mujoco>)";
    const std::array<std::string, 3> names{"a", "b", "c"};
    const std::array positions{0.7, -0.5, 0.3};
    std::array<double, 9> inertia{};
    std::array<double, 3> forces{};
    const auto moving = [&](std::size_t i) {
      return driven(names[i], fmt::format("initial_position = {}\nreference = {}", positions[i], steps("0")));
    };
    makePlant(resolve(onRobot(model, moving(0) + moving(1) + moving(2))), 1e-4)
        .rigidBodyTerms(inertia, forces);
    for (std::size_t i = 0; i < 3; ++i) {
      const std::size_t j = (i + 1) % 3;
      const std::size_t k = (i + 2) % 3;
      const Experiment experiment = resolve(
          onRobot(model, moving(i) + locked(names[j], positions[j]) + locked(names[k], positions[k])));
      double ownInertia = 0;
      double force = 0;
      makePlant(experiment, 1e-4).rigidBodyTerms({&ownInertia, 1}, {&force, 1});
      CHECK_NEAR(ownInertia, inertia[4 * i], 1e-12);
      CHECK_NEAR(force, forces[i], 1e-12);
    }
  }

  void aCouplingToALockedJointHoldsTheOther() {
    for (const auto& [coupling, position] : std::vector<std::pair<std::string, double>>{
             {"joint1='slide' joint2='idle' polycoef='0.01 0.5 1 0 0'", 0.01 + 0.5 * 0.4 + 0.4 * 0.4},
             {"joint1='idle' joint2='slide' polycoef='0.1 2 0 0 0'", (0.4 - 0.1) / 2}}) {
      ExperimentBundle bundle =
          lockedLid(lidded(slider + ("<equality><joint solref='0.002 1' " + coupling + "/></equality>")));
      bundle.spec.fittings.idleJoints.push_back({"slide", IdleState::Passive});
      CHECK_NEAR(simulate(bundle)["slide.position"].back(), position, 1e-4);
    }
  }

  void aTendonKeepsWhatALockedJointAddsToItsLength() {
    const std::string tendon = R"(<tendon><fixed name="t" stiffness="200" damping="30" springlength="0.1">
        <joint joint="slide" coef="1"/><joint joint="idle" coef="0.5"/></fixed></tendon>)";
    CHECK_NEAR(simulate(lockedLid(lidded(slider + tendon)))["slide.position"].back(),
               0.1 - 0.5 * 0.4 - gravity / 200, 1e-4);
  }

  void whatActsOnlyOnLockedJointsGoesWithThem() {
    const std::string finger =
        "<body name='tip' pos='0.1 0 0'><joint name='other' axis='0 1 0'/><geom size='0.01'/></body>";
    ExperimentBundle bundle = lockedLid(
        lidded(
            R"(<tendon><fixed name="t"><joint joint="idle" coef="1"/><joint joint="other" coef="1"/></fixed></tendon>
        <equality><connect body1="tip" body2="link" anchor="0.05 0 0"/><joint joint1="other" joint2="idle"/></equality>
        <actuator><position name="grip" tendon="t"/><motor joint="idle"/></actuator>
        <sensor><jointpos joint="idle"/><actuatorfrc actuator="grip"/><tendonpos tendon="t"/></sensor>
        <keyframe><key qpos="0 1 1" ctrl="1 1"/></keyframe>)",
            finger),
        "0", 0);
    const Result run = simulate(bundle);
    QCOMPARE(run.outcome.engine, "single-joint");
    QCOMPARE(run.warnings(), "");
  }

  /// A parallelogram's cranks stay parallel, whichever way the locked base has turned it.
  void aLoopStaysClosedThroughALockedJoint() {
    const std::string model =
        R"(<mujoco><compiler angle="radian"/><default><geom contype="0"/></default><worldbody>
        <body pos="0 0 1"><joint name="hinge" axis="0 1 0"/><geom size="0.02" pos="0 0 -0.3"/>
          <body name="bar" pos="0 0 -0.3"><joint name="knee" axis="0 1 0"/><geom size="0.02" pos="0.2 0 0"/></body></body>
        <body pos="0.4 0 1"><joint name="idle" type="slide" axis="1 0 0"/><geom size="0.02"/>
          <body name="crank"><joint name="idler" axis="0 1 0"/><geom size="0.02" pos="0 0 -0.3"/></body></body>
        </worldbody><equality><connect body1="bar" body2="crank" anchor="0.4 0 0"/></equality></mujoco>)";
    const Result run = simulate(lockedLid(model, "0.3", 0.05));
    const auto at = [&](const std::string& joint) { return run[joint + ".position"].back(); };
    const double bar = at("hinge") + at("knee");
    CHECK_NEAR(-0.3 * std::sin(at("hinge")) + 0.4 * std::cos(bar), 0.45 - 0.3 * std::sin(at("idler")), 1e-6);
    CHECK_NEAR(-0.3 * std::cos(at("hinge")) - 0.4 * std::sin(bar), -0.3 * std::cos(at("idler")), 1e-6);
  }

  void aLinkStillPassesThroughItsLockedParent() {
    const std::string model = R"(<mujoco><worldbody><body><joint name="idle"/><geom size="0.1"/>
        <body pos="0.05 0 0"><joint name="hinge"/><geom size="0.1"/></body></body></worldbody></mujoco>)";
    QCOMPARE(simulate(lockedLid(model), EngineKind::Exact)["mujoco.contacts"].back(), 0.0);
  }

  void jointsAndBodiesNeedNoNames() {
    const std::string model =
        R"(<mujoco><worldbody><body><joint/><geom size="0.1"/><body><joint name="hinge"/>
        <geom size="0.1"/><body><joint/><geom size="0.1"/></body></body></body></worldbody></mujoco>)";
    const Result run = simulate(
        onRobot(model, "other_joints = 'locked'" + driven("hinge", "reference = " + steps("0.1", 1))));
    CHECK_NEAR(run["hinge.position"].back(), 0.1, 0.01);
    QCOMPARE(run["joint#2.position"].back(), 0.0);
  }

  void aFixedBaseStaysWhereItsKeyframePutsIt() {
    const std::string model = R"(<mujoco><worldbody><body><freejoint name="root"/><geom size="0.1"/>
        <body><joint name="hinge" axis="0 0 1"/><geom size="0.01" pos="0.5 0 0" mass="1"/></body></body></worldbody>
        <keyframe><key name="home" qpos="0 0 2 1 1 0 0 0"/></keyframe></mujoco>)";
    const Result run =
        simulate(onRobot(model, "keyframe = 'home'\nfixed_base = true" +
                                    driven("hinge", "reference = " + steps("0", 4) +
                                                        "\nparameters = { friction.coulomb = 0 }")));
    QCOMPARE(run["root.z"].back(), 2.0);
    CHECK_NEAR(run["hinge.torque"].back(), gravity * 0.5, 0.01);  // The base is rolled by 90°.
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::LockedJointsTest)
#include "locked_joints_test.moc"
