#include <fmt/core.h>

#include <QJsonArray>

#include "tests/support/checks.h"
#include "tests/support/cli_folder.h"
#include "tests/support/urdf_text.h"

namespace twinbench::test {
namespace {

/// A model, imported as "e.toml".
struct Imported : CliFolder {
  QJsonValue report;

  explicit Imported(const std::string& model, const std::map<std::string, std::string>& others = {}) {
    for (const auto& [name, text] : others) {
      write(name, text);
    }
    write("model.xml", model);
    report = json({"import", "model.xml", "--out", "e.toml"});
  }

  /// "driven", or else the joint's state.
  [[nodiscard]] std::string role(const std::string& joint) const {
    const QJsonValue entry = report["joints"][QString::fromStdString(joint)];
    const std::string name = entry["role"].toString().toStdString();
    return name == "pulse115" || name.starts_with("generic-") ? "driven" : name;
  }
  [[nodiscard]] double start(const std::string& joint) const {
    return report["joints"][QString::fromStdString(joint)]["initial_position"].toDouble(-99);
  }
  /// A channel's `min`, `max` and so on, in a run.
  [[nodiscard]] QJsonValue channel(const QString& name) const {
    static_cast<void>(cli({"run", "e.toml", "--record-rate", "50", "--csv", "run.csv"}));
    return json({"inspect", "run.csv"})["channels"][name];
  }
};

std::string body(const std::string& name, const std::string& joint, const std::string& content = "",
                 const std::string& position = "0.2 0 0") {
  return fmt::format(
      "<body name='{0}_link' pos='{1}'><joint name='{0}' {2}/><geom size='0.02' pos='0.1 0 0' "
      "mass='0.2'/>{3}</body>",
      name, position, joint, content);
}

/// The joints SIDE1 to SIDE3, the site SIDE_tcp, and `hand` beyond it.
std::string arm(const std::string& side, const std::string& position, const std::string& hand = "") {
  return body(side + "1", "axis='0 0 1'",
              body(side + "2", "axis='0 1 0'",
                   body(side + "3", "axis='0 1 0'", "<site name='" + side + "_tcp' pos='0.2 0 0'/>" + hand)),
              position);
}

std::string mjcf(const std::string& world, const std::string& rest = "") {
  return "<mujoco><compiler angle='radian'/><worldbody>" + world + "</worldbody>" + rest + "</mujoco>";
}

constexpr const char* ground = "<geom type='plane' size='2 2 0.1'/>";

/// A box of 5 kg on `joints`, which carries "hinge".
std::string trunk(const std::string& joints) {
  return "<body name='base' pos='0 0 0.6'>" + joints + "<geom type='box' size='0.2 0.2 0.05' mass='5'/>" +
         body("hinge", "axis='0 0 1'", "", "0 0 0.1") + "</body>";
}

}  // namespace

class ImportTest : public QObject {
  Q_OBJECT

 private slots:
  void aQuadrupedDrivesEveryLegInANaturalPose() {
    std::string text = urdfLink("trunk", 7);
    for (const std::string leg : {"FL", "FR", "RL", "RR"}) {
      text += urdfLink(leg + "_hip") + urdfLink(leg + "_thigh", 1, "0 0 -0.1") +
              urdfLink(leg + "_knee_link", 0.2, "0 0 -0.1") +
              urdfJoint("revolute", "trunk", leg + "_hip", "0.2 0 0", "<axis xyz='1 0 0'/>") +
              urdfJoint("revolute", leg + "_hip", leg + "_thigh") +
              urdfJoint("Revolute", leg + "_thigh", leg + "_knee_link", "0 0 -0.2",
                        "<limit lower='-2.6' upper='-0.8'/>");
    }
    const Imported robot(urdfRobot(text));
    for (const std::string leg : {"FL", "FR", "RL", "RR"}) {
      QCOMPARE(robot.role(leg + "_hip_joint"), "driven");
      QCOMPARE(robot.role(leg + "_knee_link_joint"), "driven");
      QCOMPARE(robot.start(leg + "_thigh_joint"), 0.0);
      CHECK_NEAR(robot.start(leg + "_knee_link_joint"), -1.7, 1e-12);
    }
    QCOMPARE(robot.json({"run", "e.toml"})["findings"], QJsonArray());
  }

  void bothArmsAreDrivenAndBentAndBothHandsLocked() {
    const Imported robot(mjcf(body("waist", "axis='0 0 1'",
                                   arm("left", "0 0.4 1", body("left_a", "type='slide'")) +
                                       arm("right", "0 -0.4 1", body("right_a", "type='slide'")))));
    QCOMPARE(robot.role("waist"), "driven");
    QCOMPARE(robot.start("waist"), 0.0);
    for (const std::string side : {"left", "right"}) {
      QCOMPARE(robot.role(side + "1"), "driven");
      QCOMPARE(robot.role(side + "_a"), "locked");
      QVERIFY(std::abs(robot.start(side + "3")) > 0.5);
    }
  }

  void aMobileRobotDrivesItsWheelsAndNotItsCaster() {
    const Imported robot(urdfRobot(
        "<link name='map'/>" + urdfLink("base", 10) + urdfLink("left_wheel") + urdfLink("right_wheel") +
        urdfLink("caster") + urdfJoint("planar", "map", "base", "0 0 0", "<axis xyz='0 0 1'/>") +
        urdfJoint("continuous", "base", "left_wheel") + urdfJoint("continuous", "base", "right_wheel") +
        urdfJoint("continuous", "base", "caster")));
    QCOMPARE(robot.role("left_wheel_joint"), "driven");
    QCOMPARE(robot.role("right_wheel_joint"), "driven");
    QCOMPARE(robot.role("caster_joint"), "passive");
    QCOMPARE(robot.role("base_joint_x"), "locked");
    QCOMPARE(robot.role("base_joint_turn"), "locked");
  }

  void aBaseOnGroundGetsNoMotorAndFallsToIt() {
    for (const char* joints : {"<joint name='x' type='slide' axis='1 0 0'/><joint name='y' type='slide' "
                               "axis='0 1 0'/><joint name='z' type='slide'/><joint type='ball'/>",
                               "<joint name='x' type='slide' axis='1 0 0'/><joint name='z' "
                               "type='slide'/><joint name='pitch' axis='0 1 0'/>"}) {
      const Imported robot(mjcf(ground + trunk(joints)));
      QCOMPARE(robot.role("x"), "passive");
      QCOMPARE(robot.role("hinge"), "driven");
      CHECK_NEAR(robot.channel("z.position")["min"].toDouble(), -0.55, 0.04);
    }
  }

  void aBaseWithNoGroundIsHeld() {
    const Imported robot(
        urdfRobot("<link name='map'/><link name='odom'/>" + urdfLink("base", 5) +
                  urdfLink("arm", 1, "0.5 0 0") + urdfJoint("fixed", "map", "odom", "0 0 1") +
                  urdfJoint("floating", "odom", "base", "0 0 0.5") + urdfJoint("continuous", "base", "arm")));
    QCOMPARE(robot.report["joints"].toObject().keys(), QStringList{"arm_joint"});
    CHECK_NEAR(robot.report["joints"]["arm_joint"]["gravity_load"].toDouble(), 9.81 * 0.5, 1e-9);
    CHECK_CONTAINS(robot.report["warnings"].toArray().last().toString().toStdString(), "held fixed");
    QCOMPARE(robot.channel("base_joint.z")["min"].toDouble(), 1.5);
  }

  void theBaseStartsAtHomeToo() {
    const Imported robot(mjcf(ground + trunk("<freejoint name='root'/>"),
                              "<keyframe><key name='home' qpos='0 0 0.05 1 0 0 0 0.3'/></keyframe>"));
    QCOMPARE(robot.start("hinge"), 0.3);
    CHECK_NEAR(robot.channel("root.z")["max"].toDouble(), 0.05, 1e-6);
  }

  void aGrippersLoopIsLockedAndHomeStillCounts() {
    const std::string hand =
        body("a", "axis='0 1 0'", body("b", "axis='0 1 0'")) + body("c", "axis='0 1 0'", "", "0.4 0 0.1");
    const Imported robot(mjcf(arm("j", "0 0 1", hand),
                              "<equality><connect body1='b_link' body2='c_link' anchor='0.1 0 0'/></equality>"
                              "<keyframe><key name='home' qpos='0.1 0.2 0.3 0 0 0'/></keyframe>"));
    QCOMPARE(robot.start("j3"), 0.3);
    QCOMPARE(robot.role("b"), "locked");
    QCOMPARE(robot.json({"run", "e.toml"})["engine"], "multi-rate");
  }

  void eachAttachedArmStartsAtItsOwnHome() {
    const Imported robot(
        "<mujoco><asset><model name='arm' file='arm.xml'/></asset><worldbody><body name='l'><attach "
        "model='arm' body='j1_link' prefix='l/'/></body>"
        "<body name='r' pos='0 1 0'><attach model='arm' body='j1_link' "
        "prefix='r/'/></body></worldbody></mujoco>",
        {{"arm.xml", mjcf(arm("j", "0 0 1"), "<keyframe><key name='home' qpos='0.1 0.2 0.3'/></keyframe>")}});
    QCOMPARE(robot.start("l/j2"), 0.2);
    QCOMPARE(robot.start("r/j2"), 0.2);
  }

  void theModelsActuatorsTellWhichJointsHaveOne() {
    const Imported robot(mjcf(body("cart", "type='slide' axis='1 0 0'", body("pole", "axis='0 1 0'")) +
                                  body("door", "", "", "0 3 0"),
                              "<actuator><motor joint='cart'/></actuator>"));
    QCOMPARE(robot.role("cart"), "driven");
    QCOMPARE(robot.role("pole"), "passive");
    QCOMPARE(robot.role("door"), "locked");
  }

  void aLoopWithNoActuatorsGetsOneForEachFreedom() {
    const Imported robot(
        mjcf(body("crank", "axis='0 1 0'", body("bar", "axis='0 1 0'", "", "0 0 0.2"), "0 0 1") +
                 body("rocker", "axis='0 1 0'", "", "0.4 0 1"),
             "<equality><connect body1='bar_link' body2='rocker_link' anchor='0.4 0 0'/></equality>"));
    QCOMPARE(robot.role("crank"), "driven");
    QCOMPARE(robot.role("bar"), "passive");
    QCOMPARE(robot.role("rocker"), "passive");
  }

  void aBoxBesideAnArmWithALockedHandStaysOnTheGround() {
    const Imported robot(
        mjcf(ground + arm("j", "0 0 1", body("finger", "type='slide'")) +
             "<body pos='2 0 0.1'><freejoint name='box'/><geom type='box' size='0.1 0.1 0.1'/></body>"));
    QCOMPARE(robot.role("finger"), "locked");
    CHECK_NEAR(robot.channel("box.z")["min"].toDouble(), 0.1, 1e-3);
  }

  void aModelNeedsNoNamesAndASoftBodyHasNoJoints() {
    const Imported robot(
        mjcf("<body><joint name='j'/><geom size='0.1'/></body><flexcomp name='rope' dim='1' count='3 1 1' "
             "spacing='0.1 0.1 0.1' pos='0 0 1'><edge equality='true'/></flexcomp>"));
    QCOMPARE(robot.report["joints"].toObject().keys(), QStringList{"j"});
    QCOMPARE(robot.report["tool"], "body#1");
  }

  void aMissingMeshGetsAPlaceholderWhereverItIsNamed() {
    const std::string part =
        "<mujoco><compiler meshdir='assets'/><asset><mesh file='cover.stl'/></asset><worldbody>" +
        body("j", "", "<geom type='mesh' mesh='cover' mass='0' contype='0' conaffinity='0'/>") +
        "</worldbody></mujoco>";
    for (const char* scene :
         {"<mujoco><include file='part.xml'/></mujoco>", "<mujoco><include file='sub/part.xml'/></mujoco>",
          "<mujoco><asset><model name='p' file='sub/part.xml'/></asset><worldbody><attach model='p' "
          "body='j_link' prefix='p/'/></worldbody></mujoco>"}) {
      const Imported robot(scene, {{"part.xml", part}, {"sub/part.xml", part}});
      CHECK_CONTAINS(robot.report["warnings"][0].toString().toStdString(), "assets/cover.stl");
    }
  }

  void mujocosOwnWarningsAreSpeltOut() {
    const Imported robot(
        "<mujoco><option gravity='0 0 -3'/><asset><model name='p' file='part.xml'/></asset><worldbody>"
        "<attach model='p' body='j_link' prefix='p/'/></worldbody></mujoco>",
        {{"part.xml", mjcf(body("j", ""), "<option gravity='0 0 -5'/>")}});
    CHECK_CONTAINS(robot.report["warnings"][0].toString().toStdString(), "gravity");
  }

  void aReplayStartsWhereItsLogDoes() {
    Imported robot(mjcf(body("j", "axis='0 0 1'"), "<keyframe><key name='home' qpos='0.3'/></keyframe>"),
                   {{"log.csv", "time,wanted,q\n0,-1,-0.9\n0.1,-1,-1\n"}});
    const std::string text = robot.read("e.toml");
    const auto startWith = [&](const std::string& line) {
      robot.write("e.toml", std::string(text).insert(text.find("home_position"), line + '\n'));
      return robot.channel("j.position")["max"].toDouble();
    };
    const std::string replay = "reference = { kind = 'recorded', file = 'log.csv', position = 'wanted' }";
    CHECK_NEAR(startWith(""), 0.3, 1e-3);
    CHECK_NEAR(startWith(replay), -1, 1e-3);
    CHECK_NEAR(startWith(replay + "\nmeasured = { file = 'log.csv', position = 'q' }"), -0.9, 1e-6);
    CHECK_NEAR(
        startWith(replay + "\nmeasured = { file = 'log.csv', position = 'q' }\ninitial_position = 0.3"), 0.3,
        1e-6);
    CHECK_CONTAINS(robot.json({"run", "e.toml"})["warnings"][0].toString().toStdString(),
                   "its recording starts at -0.9");
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::ImportTest)
#include "import_test.moc"
