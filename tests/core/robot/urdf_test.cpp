
#include "core/base/text.h"
#include "core/mechanism/kinematics.h"
#include "tests/support/checks.h"
#include "tests/support/rig.h"
#include "tests/support/urdf_text.h"

namespace twinbench::test {
namespace {

std::string pendulum(const std::string& arm, const std::string& jointRest = "") {
  return urdfRobot(urdfLink("base", 2) + arm + urdfJoint("revolute", "base", "arm", "0 0 0", jointRest, 1));
}

std::string armWith(const std::string& inertia, const std::string& origin = "") {
  return "<link name='arm'><inertial>" + origin + "<mass value='1'/><inertia " + inertia +
         "/></inertial></link>";
}

double valueOf(const LoadedModel& model, const std::string& path) {
  return findParameter(model.mechanism->parameters(), path)->defaultValue;
}

std::string block(const std::string& at = "0 0 0") {
  return "<collision><origin xyz='" + at + "'/><geometry><box size='0.2 0.2 0.2'/></geometry></collision>";
}

}  // namespace

class UrdfTest : public QObject {
  Q_OBJECT

 private slots:
  void aFixedLinkIsAFrameWhereItsJointPutsIt() {
    const auto model =
        modelOf(pendulum(urdfLink("arm") + urdfLink("tool", 0.25) +
                         "<joint name='mount' type='fixed'><parent link='arm'/><child link='tool'/>"
                         "<origin xyz='0.4 0 0' rpy='0.1 0.2 0.3'/></joint>"));
    QCOMPARE(model->mechanism->mass(), 3.25);
    QCOMPARE(join(model->warnings), "");
    Kinematics kinematics(*model->mechanism, {"tool"});
    kinematics.place(std::vector{0.0});
    CHECK_NEAR(distance(kinematics.tool().rotation.rollPitchYaw(), {0.1, 0.2, 0.3}), 0, 1e-12);
    kinematics.place(std::vector{0.5});
    CHECK_NEAR(distance(kinematics.tool().position, {0.4 * std::cos(0.5), 0, -0.4 * std::sin(0.5)}), 0,
               1e-12);
  }

  void anInertiaIsTurnedIntoTheLinksFrame() {
    // A yaw of 45° makes xx' = (xx + yy)/2 − xy, and yy' = (xx + yy)/2 + xy.
    const auto model = modelOf(pendulum(
        armWith("ixx='0.03' iyy='0.02' izz='0.04' ixy='0.004'", "<origin rpy='0 0 0.7853981633974483'/>")));
    CHECK_NEAR(valueOf(*model, "body.arm.inertia_x"), 0.021, 1e-12);
    CHECK_NEAR(valueOf(*model, "body.arm.inertia_y"), 0.029, 1e-12);
    CHECK_NEAR(valueOf(*model, "body.arm.inertia_z"), 0.04, 1e-12);
  }

  void anOriginMayHaveAQuaternion() {
    const auto tipOf = [](const std::string& turn) {
      const auto model = modelOf(
          urdfRobot("<link name='base'/>" + urdfLink("arm") + "<link name='tip'/>" +
                    "<joint name='j' type='continuous'><parent link='base'/><child link='arm'/><origin " +
                    turn + "/></joint>" + urdfJoint("fixed", "arm", "tip", "1 2 3")));
      Kinematics kinematics(*model->mechanism, {"tip"});
      kinematics.place(std::array{0.0});
      return kinematics.tool().position;
    };
    CHECK_NEAR(distance(tipOf("quat_xyzw='2 0 0 2'"), {1, -3, 2}), 0, 1e-12);
    CHECK_CONTAINS(messageOf([&] { return tipOf("quat_xyzw='0 0 0 0'"); }), "of no length");
    CHECK_CONTAINS(messageOf([&] { return tipOf("quat_xyzw='0 0 0 1' rpy='0 0 0'"); }),
                   "both rpy and quat_xyzw");
  }

  void aWorldNeedNotBeDeclared() {
    QCOMPARE(modelOf(urdfRobot(urdfLink("arm") + urdfJoint("revolute", "world", "arm")))
                 ->mechanism->joints()
                 .size(),
             1);
  }

  void likelySlipsOfUnitArePointedOut() {
    const Warnings heavy = modelOf(pendulum(armWith("ixx='2e4' iyy='3e4' izz='4e4'")))->warnings;
    QCOMPARE(heavy.at(0).severity, Severity::Error);
    CHECK_CONTAINS(heavy[0].text, "radius of gyration");
    const auto limited = [](double limit) {
      return join(
          modelOf(urdfRobot(urdfLink("arm") + urdfJoint("revolute", "world", "arm", "0 0 0", "", limit)))
              ->warnings);
    };
    CHECK_CONTAINS(limited(90), "degrees");
    QVERIFY((limited(6.3) + limited(1e16)).find("degrees") == std::string::npos);
    CHECK_CONTAINS(join(modelOf(linkModel("range='-1.57 1.57'"))->warnings), "meant as radians");
  }

  void impossibleInertiasAreRepairedWithAWarning() {
    const auto tooFlat = modelOf(pendulum(armWith("ixx='0.001' iyy='0.001' izz='0.003'")));
    CHECK_CONTAINS(join(tooFlat->warnings), "link \"arm\" has the principal moments 0.001, 0.001 and 0.003");
    CHECK_NEAR(valueOf(*tooFlat, "body.arm.inertia_x"), 0.0015, 1e-9);
    CHECK_NEAR(valueOf(*tooFlat, "body.arm.inertia_z"), 0.003, 1e-9);
    for (const auto& [arm, warning] :
         {std::pair{armWith("ixx='1' iyy='1' izz='1' ixy='2'"), "no solid can have"},
          {armWith("ixx='-1' iyy='-1' izz='-1'"), "no solid can have"},
          {armWith(""), "has mass but no inertia"},
          {urdfLink("arm", -1), "a mass of -1 kg"},
          {"<link name='arm'/>", "moves but has no mass"}}) {
      CHECK_CONTAINS(join(modelOf(pendulum(arm))->warnings), warning);
    }
    QCOMPARE(join(modelOf(pendulum(armWith("ixx='0.001' iyy='0.002' izz='0.003'")))->warnings),
             "");  // A plate.
    QCOMPARE(join(modelOf(pendulum("<link name='arm'/>" + urdfLink("weight") +
                                   urdfJoint("fixed", "arm", "weight")))
                      ->warnings),
             "");
  }

  void aMimicJointStartsAndStaysCoupledUnderLoad() {
    const std::string robot = pendulum(
        urdfLink("arm") + urdfLink("twin", 2, "0.2 0 0") + urdfLink("third") +
        urdfJoint("revolute", "base", "third", "0 0 0", "<mimic joint='twin_joint' multiplier='2'/>") +
        urdfJoint("revolute", "base", "twin", "0 0 0",
                  "<mimic joint='arm_joint' multiplier='-0.5' offset='0.1'/>"));
    const Result run = simulate(
        onRobot(robot, driven("arm_joint", "initial_position = 0.4\nreference = " + steps("-0.6", 1))));
    CHECK_NEAR(run["arm_joint.position"].back(), -0.6, 0.01);
    for (std::size_t i = 0; i < run.trace.size(); ++i) {
      CHECK_NEAR(run["twin_joint.position"][i], 0.1 - 0.5 * run["arm_joint.position"][i], 1e-5);
      CHECK_NEAR(run["third_joint.position"][i], 2 * run["twin_joint.position"][i], 1e-5);
    }
  }

  void aLimitStopsTheJoint() {
    const Result run =
        simulate(onRobot(pendulum(urdfLink("arm")), driven("arm_joint", "reference = " + steps("2", 1))));
    CHECK_NEAR(run["arm_joint.position"].back(), 1, 1e-4);
  }

  void neighboursThatOverlapDoNotJam() {
    // The base overlaps the arm, and the arm the hand, across a link with no shape.
    const std::string robot = urdfRobot(
        urdfLink("base", 1, "0 0 0", block()) + urdfLink("arm", 1, "0 0 0", block()) + urdfLink("cross") +
        urdfLink("hand", 1, "0 0 0", block()) + urdfJoint("revolute", "base", "arm", "0 0 0.15") +
        urdfJoint("revolute", "arm", "cross", "0 0 0.21") + urdfJoint("revolute", "cross", "hand"));
    const Result run = simulate(onRobot(robot, "other_joints = 'held'" +
                                                   driven("arm_joint", "reference = " + steps("0.3", 1.5)) +
                                                   driven("hand_joint", "reference = " + steps("0.8", 1.5))));
    CHECK_NEAR(run["arm_joint.position"].back(), 0.3, 0.005);
    CHECK_NEAR(run["hand_joint.position"].back(), 0.8, 0.005);
    QCOMPARE(*std::max_element(run["mujoco.contacts"].begin(), run["mujoco.contacts"].end()), 0.0);
  }

  void linksThatAreNoNeighboursStillCollide() {
    const std::string robot =
        urdfRobot(urdfLink("base", 1, "0 0 0", block("0.5 0 -0.3")) + urdfLink("hub", 1, "0 0 0", block()) +
                  urdfLink("arm", 1, "0 0 0", block("0.5 0 0")) + urdfJoint("revolute", "base", "hub") +
                  urdfJoint("revolute", "hub", "arm"));
    const std::string joint = driven("arm_joint", "reference = " + steps("1.5", 1));
    QVERIFY(simulate(onRobot(robot, "other_joints = 'locked'" + joint))["arm_joint.position"].back() < 0.4);
    const Result ghostly = simulate(onRobot(robot, "other_joints = 'locked'\ncontacts = false" + joint));
    CHECK_NEAR(ghostly["arm_joint.position"].back(), 1.5, 0.01);
    QCOMPARE(ghostly.outcome.engine, "single-joint");
  }

  void anMjcfBaseDoesNotJamItsLink() {
    const Result run =
        Rig{.model =
                "<mujoco><worldbody><body name='base'><geom type='box' size='.1 .1 .1'/>"
                "<body name='link' pos='0 0 .15'><joint name='hinge' axis='0 1 0'/>"
                "<geom type='box' size='.1 .1 .1' mass='1'/></body></body></worldbody></mujoco>",
            .reference = steps("1")}
            .run();
    CHECK_NEAR(run["hinge.position"].back(), 1, 0.005);
    CHECK_CONTAINS(run.warnings(), "never collide: base and link");
  }

  void planarAndFloatingJointsMove() {
    const auto model =
        modelOf(urdfRobot("<link name='world'/>" + urdfLink("cart") + urdfLink("drone") + urdfLink("load") +
                          urdfJoint("planar", "world", "cart", "0 0 0", "<axis xyz='0 0 1'/>") +
                          urdfJoint("floating", "world", "drone") + urdfJoint("floating", "drone", "load")));
    QCOMPARE(model->mechanism->coordinates().size(), 3 + 7 + 7);
    Kinematics kinematics(*model->mechanism, {"cart"});
    std::vector<double> pose =
        startingPose(*model->mechanism, {}, {{"cart_joint_x", 1}, {"cart_joint_y", 2}});
    kinematics.place(pose);
    CHECK_NEAR(distance(kinematics.tool().position, {1, 2, 0}), 0, 1e-12);
  }

  void whatIsIgnoredOrGuessedIsReported() {
    const auto model = modelOf(
        pendulum(urdfLink("arm", 1, "0,25 0 0") + "<gazebo><plugin/></gazebo><gazebo/><transmission/>" +
                     urdfLink("wheel") + urdfJoint("revolute", "arm", "wheel", "0 0 0", "", 0),
                 "<safety_controller/><dynamics damping='0' spring='4'/>"));
    QCOMPARE(valueOf(*model, "body.arm.com_x"), 0.25);
    CHECK_CONTAINS(join(model->warnings),
                   "ignored <dynamics spring>, <gazebo> (2), <safety_controller>, <transmission>.");
    CHECK_CONTAINS(join(model->warnings), "decimal commas");
    CHECK_CONTAINS(join(model->warnings), "\"wheel_joint\" has no range");
    QCOMPARE(model->mechanism->joint("wheel_joint").high, unlimited);
  }

  void aFaultIsNamed() {
    const std::string arm = urdfLink("arm");
    std::string crowd;
    for (int link = 0; link < 1000; ++link) {
      crowd += urdfLink(std::to_string(link));
    }
    for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
             {pendulum(urdfLink("arn")),
              "line 5: joint \"arm_joint\" names the link \"arm\", but there is no such link"},
             {pendulum(arm + arm), "two links are called \"arm\""},
             {pendulum(arm + urdfLink("stray")), "no joint connects the links \"base\" and \"stray\""},
             {pendulum(arm + urdfJoint("fixed", "arm", "base")), "ring of links"},
             {pendulum(arm + urdfLink("b") + urdfJoint("hinge", "arm", "b")), "must be one of revolute"},
             {pendulum(arm, "<mimic joint='arm_joint'/>"), "mimics itself"},
             {pendulum(arm, "<mimic joint='other'/>"), "mimics \"other\", but there is no such joint"},
             {pendulum(arm, "<axis xyz='0 0 0'/>"), "axis of no length"},
             {pendulum(urdfLink("arm", 1, "0 nan 0")),
              "line 4: <origin> xyz = \"0 nan 0\" must be 3 numbers"},
             {pendulum("<link name='arm'>"), "is not valid XML"},
             {pendulum("<xacro:include filename='a'/>"), "xacro 'robot.urdf' > 'robot_expanded.urdf'"},
             {pendulum(urdfLink("arm", 1, "${l/2} 0 0")), "this is a xacro file"},
             {pendulum(crowd), "may have 1000 of each"},
             {"<sdf><model/></sdf>", "is an SDF file"}}) {
      CHECK_CONTAINS(messageOf([&text = text] { return modelOf(text); }), message);
    }
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::UrdfTest)
#include "urdf_test.moc"
