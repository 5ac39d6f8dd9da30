#include <QJsonArray>

#include "core/export/corrected_urdf.h"
#include "tests/support/checks.h"
#include "tests/support/cli_folder.h"
#include "tests/support/legs.h"
#include "tests/support/urdf_text.h"

namespace twinbench::test {
namespace {

struct Hangar : CliFolder {
  Hangar() {
    write("robot/legs.xml", legsModel());
    write("logs/swing.csv",
          LegsLog{.truth = {"joint.leg1_knee.upper=0.5", "joint.leg1_knee.stop_stiffness=200",
                            "joint.leg1_knee.stop_damping=1"}}
              .text());
  }

  [[nodiscard]] double kneeErrorOf(const std::vector<std::string>& run) const {
    return json(run)["errors"]["leg1_knee.position"]["rmse"].toDouble(-1);
  }
};

}  // namespace

class RobotFitCommandTest : public QObject {
  Q_OBJECT

 private slots:
  void theTwinThatIsHandedOverHasTheReportedScore() {
    Hangar hangar;
    hangar.write(
        "logs/other.csv",
        LegsLog{.seed = 2, .truth = {"joint.leg1_knee.upper=0.5", "joint.leg1_knee.stop_stiffness=150"}}
            .text());
    const QJsonValue fit = hangar.json({"identify", "robot/legs.xml", "logs/swing.csv", "--validate",
                                        "logs/other.csv", "--out", "twin", "--project", "p.twinbench"});
    QCOMPARE(fit["mapping"]["leg1_knee"]["commanded"].toString(), "q3_des");
    CHECK_NEAR(fit["parameters"]["joint.leg1_knee.upper"]["value"].toDouble(), 0.5, 3e-3);
    QVERIFY(fit["before"]["validate"]["position"].toDouble() >
            3 * fit["pooled"]["validate"]["position"].toDouble());
    const double reported = fit["joints"]["leg1_knee"]["after"].toDouble();
    CHECK_NEAR(hangar.kneeErrorOf({"run", "twin/other.toml"}), reported, 1e-9);
    CHECK_NEAR(hangar.kneeErrorOf({"run", "other", "--project", "p.twinbench"}), reported, 1e-9);
    CHECK_CONTAINS(hangar.read("twin/sets/leg1_knee.toml"), "identified: 95 % from");
    const std::string runs = hangar.cli({"list", "runs", "--project", "p.twinbench"}).output;
    QVERIFY(runs.find("legs joint") != std::string::npos && runs.find(" + ") == std::string::npos);
    CHECK_NEAR(hangar.json({"inspect", "twin/model/robot.xml"})["joints"]["leg1_knee"]["range"][1].toDouble(),
               0.5, 3e-3);
    CHECK_CONTAINS(hangar.cli({"show", "S1", "--project", "p.twinbench"}).output,
                   "leg1_knee stops 0.2 rad before");
    QCOMPARE(hangar.cli({"run", "twin/next-motion.toml"}).status, 0);
    QCOMPARE(hangar.cli({"run", "Next motion for legs", "--project", "p.twinbench"}).status, 0);
    CHECK_NEAR(hangar.json({"inspect", "twin/next-motion.csv"})["duration"].toDouble(), 22, 0.02);
  }

  void aLearnedResidualIsHandedOverAndStoredAsSuch() {
    Hangar hangar;
    LegsLog log{.truth = {"friction.viscous=0.1", "friction.viscous_asymmetry=0.7"}};
    hangar.write("logs/swing.csv", log.text());
    log.seed = 2;
    hangar.write("logs/other.csv", log.text());
    const QJsonValue fit = hangar.json({"identify", "robot/legs.xml", "logs/swing.csv", "--validate",
                                        "logs/other.csv", "--out", "twin", "--project", "p.twinbench"});
    QVERIFY(fit["learned"]["leg1_knee"]["learned.speed_4"].toDouble() < 0);
    const double reported = fit["joints"]["leg1_knee"]["after"].toDouble();
    CHECK_NEAR(hangar.kneeErrorOf({"run", "twin/other.toml"}), reported, 1e-9);
    CHECK_NEAR(hangar.kneeErrorOf({"run", "other", "--project", "p.twinbench"}), reported, 1e-9);
    CHECK_CONTAINS(hangar.read("twin/sets/leg1_knee.toml"), "learned: no physics");
    CHECK_CONTAINS(hangar.cli({"show", "S1", "--project", "p.twinbench"}).output, "Physics alone");
    const QJsonValue again = hangar.json({"identify", "robot/legs.xml", "logs/swing.csv", "--physics-only",
                                          "--actuator", "twin/sets/leg1_knee.toml", "--out", "plain"});
    QCOMPARE(hangar.read("plain/sets/leg1_knee.toml").find("learned."), std::string::npos);
    QVERIFY(again["learned"].isUndefined());
  }

  void aStudyFitsOneValueForEachPatternOfJoints() {
    Hangar hangar;
    hangar.write("logs/swing.csv", LegsLog{.duration = 3, .truth = {"*_knee:friction.coulomb=0.3"}}.text());
    static_cast<void>(hangar.json({"import", "robot/legs.xml", "--log", "logs/swing.csv", "--out", "e.toml",
                                   "--set", "motor.inertia=0.004", "--set", "friction.viscous=0.03", "--set",
                                   "control.delay=0.006"}));
    const auto studyOf = [&](const std::string& second) {
      return hangar.write("s.toml",
                          "fit = ['e.toml']\ncompare = false\nparameter = [{ path = "
                          "'*_hip:friction.coulomb', range = [0, 1] }, { path = '" +
                              second + ":friction.coulomb', range = [0, 1] }]");
    };
    const QJsonValue fit = hangar.json({"identify", studyOf("*_knee"), "--out", "set.toml"});
    CHECK_NEAR(fit["parameters"]["*_hip:friction.coulomb"]["value"].toDouble(), 0.15, 5e-3);
    CHECK_NEAR(fit["parameters"]["*_knee:friction.coulomb"]["value"].toDouble(), 0.3, 5e-3);
    CHECK_NEAR(fit["pooled"]["fit"]["position"].toDouble(), 5e-4, 2e-4);
    CHECK_CONTAINS(hangar.cli({"identify", studyOf("leg0_*")}).errors, "is listed twice");
    hangar.write("s.toml",
                 "fit = ['e.toml']\nparameter = [{ path = '*_hip:friction.viscous', tolerance = '10 %' }]");
    hangar.write("e.toml", hangar.read("e.toml").replace(hangar.read("e.toml").find("viscous = 0.03"), 14,
                                                         "viscous = 0.05"));
    CHECK_CONTAINS(hangar.cli({"uncertainty", "s.toml"}).errors,
                   "List each joint, as in leg1_hip:friction.viscous");
  }

  void theNextMotionIsSentAsTheRigLogs() {
    Hangar hangar;
    const std::string model = hangar.read("robot/legs.xml");
    // This model's axes and limits are the mirror of the rig's.
    std::string mirrored = model;
    mirrored.replace(model.find("axis='0 1 0' range='-1.5 0.7'"), 29, "axis='0 -1 0' range='-.7 1.5'");
    hangar.write("robot/legs.xml", mirrored);
    hangar.write("logs/swing.csv", LegsLog{.duration = 6}.text());
    const QJsonValue fit = hangar.json(
        {"identify", "robot/legs.xml", "logs/swing.csv", "--correct", "scale=-1", "--out", "twin"});
    CHECK_NEAR(fit["pooled"]["validate"]["position"].toDouble(), 5e-4, 2e-4);
    static_cast<void>(hangar.json({"run", "twin/next-motion.toml", "--csv", "run.csv"}));
    const double sent =
        hangar.json({"inspect", "twin/next-motion.csv"})["channels"]["leg0_hip.position"]["max"].toDouble();
    const QJsonValue run = hangar.json({"inspect", "run.csv"})["channels"]["leg0_hip.reference_position"];
    CHECK_NEAR(sent, -run["min"].toDouble(), 1e-6);
    QVERIFY(std::abs(sent - run["max"].toDouble()) > 1e-3);
  }

  void aUrdfComesBackCorrectedWithItsComments() {
    const std::string urdf =
        urdfRobot("<!-- Mine --><link name='base'/>" + urdfLink("arm", 1, "0.1 0.2 0.3") +
                  urdfJoint("revolute", "base", "arm"));
    const std::string corrected = correctedUrdf(urdf, {{"body.arm.mass", 1.25},
                                                       {"body.arm.com_y", -0.5},
                                                       {"joint.arm_joint.upper", 0.75},
                                                       {"body.arm.inertia_x", 0.02},
                                                       {"body.arm.inertia_y", 0.03},
                                                       {"body.arm.inertia_z", 0.04},
                                                       {"body.arm.inertia_xy", 0.001},
                                                       {"body.arm.inertia_xz", -0.002},
                                                       {"body.arm.inertia_yz", 0.003}})
                                      .value_or("");
    CHECK_CONTAINS(corrected, "<!-- Mine -->");
    const auto model = modelOf(corrected);
    for (const auto& [path, value] : {std::pair{"body.arm.mass", 1.25},
                                      {"body.arm.com_x", 0.1},
                                      {"body.arm.com_y", -0.5},
                                      {"body.arm.com_z", 0.3},
                                      {"joint.arm_joint.lower", -3},
                                      {"joint.arm_joint.upper", 0.75}}) {
      CHECK_NEAR(findParameter(model->mechanism->parameters(), path)->defaultValue, value, 1e-12);
    }
    CHECK_NEAR(findParameter(model->mechanism->parameters(), "body.arm.inertia_xz")->defaultValue, -0.002,
               1e-8);
    QVERIFY(!correctedUrdf(legsModel(), {}));
  }

  void importWritesTheExperimentAndFitsNothing() {
    const Hangar hangar;
    const Finished imported = hangar.cli({"import", "robot/legs.xml", "--log", "logs/swing.csv", "--out",
                                          "robot/e.toml", "--actuator", "*_hip:ideal-pd"});
    CHECK_CONTAINS(imported.output, "kp = 8");
    CHECK_CONTAINS(hangar.read("robot/e.toml"), "ideal-pd");
    QVERIFY(hangar.kneeErrorOf({"run", "robot/e.toml"}) > 0.01);
  }

  void aMistakeCostsNoWork() {
    Hangar hangar;
    hangar.write("twin/notes.txt", "mine");
    const auto errorsOf = [&](const std::vector<std::string>& words) {
      const Finished finished = hangar.cli(words);
      return finished.status == 2 ? finished.errors : "";
    };
    CHECK_CONTAINS(errorsOf({"identify", "robot/legs.xml", "logs", "--out", "twin"}), "--out");
    QCOMPARE(hangar.read("twin/notes.txt"), "mine");
    CHECK_CONTAINS(errorsOf({"identify", "robot/legs.xml"}), "name the logs to fit");
    CHECK_CONTAINS(errorsOf({"identify", "logs/swing.csv", "robot/legs.xml"}), "is no robot's model");
    CHECK_CONTAINS(errorsOf({"identify", "robot/legs.xml", "logs", "--set", "*_toe:motor.inertia=1"}),
                   "*_toe");
    CHECK_CONTAINS(errorsOf({"import", "robot/legs.xml", "--rate", "100", "--out", "e.toml"}), "need --log");
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::RobotFitCommandTest)
#include "robot_fit_test.moc"
