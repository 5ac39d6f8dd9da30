#include <QPlainTextEdit>
#include <QPushButton>
#include <QTreeWidget>

#include "tests/gui/workbench.h"
#include "tests/support/checks.h"
#include "tests/support/legs.h"
#include "tests/support/scratch.h"
#include "ui/panels/project/project_tree.h"
#include "ui/panels/study/identify_dialog.h"
#include "ui/panels/study/identify_setup.h"

namespace twinbench::test {

class RobotFitWindowTest : public QObject {
  Q_OBJECT

 private slots:
  void aRobotAndLogAsArgumentsAreMapped() {
    Scratch home;
    useHome(home);
    Workbench bench;
    bench.window.open(
        {home.write("legs.xml", legsModel()).c_str(), home.write("swing.csv", LegsLog().text()).c_str()});
    bench.settle();
    CHECK_CONTAINS(bench.rows("robot.mapping"), "leg1_knee|q3_des|q3");
  }

  void aDroppedRobotAndLogAreMappedFittedAndStored() {
    Scratch home;
    useHome(home);
    const LegsLog log{.truth = {"joint.leg1_knee.upper=0.5", "joint.leg1_knee.stop_stiffness=200",
                                "joint.leg1_knee.stop_damping=1", "control.stiffness=9.6"}};
    Workbench bench;
    const std::string before = bench.workspace.document.experiment()->hash;
    const std::string other = bench.workspace.document.experiment()->bundle.spec.name;
    bench.dropAll({home.write("swing.csv", log.text()), home.write("legs.xml", legsModel())});
    CHECK_CONTAINS(bench.rows("robot.mapping"), "leg1_knee|q3_des|q3|kp = 8|kd = 0.3");
    bench.type("robot.commanded", "q{n}_cmd");
    bench.settle();
    CHECK_CONTAINS(bench.label("error"), "there is no channel \"q0_cmd\"");
    QVERIFY(!bench.find<QPushButton>("identify.start").isEnabled());
    bench.type("robot.commanded", "q{n}_des");
    // Lighter links would do what a higher gain does.
    bench.type("robot.known",
               "body.thigh0.mass=0.6, body.calf0.mass=0.6, body.thigh1.mass=0.6, body.calf1.mass=0.6");
    bench.settle();
    bench.click("identify.start");
    bench.settle();
    const auto account = [&] {
      return bench.find<QPlainTextEdit>("identify.account").toPlainText().toStdString();
    };
    CHECK_CONTAINS(account(), "leg1_knee stops 0.2 rad before its model's upper limit");
    const std::string joints = bench.rows("joints");
    bench.click("identify.export");
    bench.giveFile(home.path("twin"));
    bench.settle();
    CHECK_CONTAINS(home.read("twin/sets/leg1_knee.toml"), "identified: 95 % from");
    bench.accept();
    Document& document = bench.workspace.document;
    QCOMPARE(document.experiment()->bundle.spec.name, "swing");
    const std::string shown = document.experiment()->bundle.spec.joints.at(document.joint()).name;
    QVERIFY(joints.starts_with(shown));
    QTRY_VERIFY(bench.label("legend").find(shown) != std::string::npos);
    CHECK_NEAR(document.experiment()->bundle.spec.bodyValues.at("joint.leg1_knee.upper"), 0.5, 3e-3);
    emit bench.find<ProjectTree>().studyActivated(document.studies().back().id);
    bench.settle();
    QCOMPARE(bench.rows("joints"), joints);
    CHECK_CONTAINS(account(), "leg1_knee stops 0.2 rad");
    CHECK_CONTAINS(account(), "The real stiffness gain: +");
    // The gain is a factor on the logged one, which a second Accept must not apply again.
    bench.accept();
    const ExperimentBundle& twin = document.experiment()->bundle;
    CHECK_NEAR(twin.valuesOf(twin.spec.joints.front()).at("control.stiffness"), 9.6, 0.1);
    bench.trigger("identify");
    bench.find<QTreeWidget>("identify.parameters")
        .findItems("Coulomb friction", Qt::MatchRecursive)
        .at(0)
        ->setCheckState(0, Qt::Checked);
    bench.choose("friction.coulomb.joints", "Like *_hip");
    bench.photograph("identify-groups", &bench.find<IdentifyDialog>());
    const std::vector<VariedParameter> ticked = bench.find<IdentifySetup>().setup().parameters;
    QVERIFY(ticked.size() == 2 && ticked.back().name() == "*_knee:friction.coulomb");
    bench.click("identify.discard");
    document.selectExperiment(other);
    bench.settle();
    QCOMPARE(document.experiment()->hash, before);
  }

  void theRealGo2IsOneDrop() {
    const std::string data = sourcePath("projects/go2/data/");
    if (!QFile::exists(QString::fromStdString(data + "LICENSE"))) {
      QSKIP("The real robots are not there. Run ./dev data.");
    }
    const Scratch home;
    useHome(home);
    Workbench bench;
    bench.dropAll({data + "urdf/go2.urdf", data + "20250617_motor_response_real_200Hz.csv"});
    bench.photograph("robot-mapping", &bench.find<IdentifyDialog>());
    bench.click("identify.start");
    bench.settle();
    bench.photograph("robot-answer", &bench.find<IdentifyDialog>());
    CHECK_CONTAINS(bench.find<QPlainTextEdit>("identify.account").toPlainText().toStdString(),
                   "RL_calf_joint stops 0.");
    bench.accept();
    bench.photograph("robot-twin");
    bench.openTab("All Joints");
    bench.photograph("robot-grid");
    bench.trigger("tintError");
    bench.trigger("darkTheme");
    bench.photograph("robot-tinted");
    bench.trigger("darkTheme");
    QCOMPARE(bench.workspace.document.experiment()->bundle.spec.joints.size(), 12);
    emit bench.find<ProjectTree>().studyActivated(bench.workspace.document.studies().back().id);
    bench.settle();
    CHECK_CONTAINS(bench.rows("estimates"), "joint.RL_calf_joint.upper");
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::RobotFitWindowTest)
#include "robot_fit_test.moc"
