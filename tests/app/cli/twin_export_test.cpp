#include <mujoco/mujoco.h>

#include <boost/algorithm/string/erase.hpp>

#include "core/mechanism/mujoco_handles.h"
#include "storage/file/files.h"
#include "tests/support/checks.h"
#include "tests/support/cli_folder.h"
#include "tests/support/drives.h"

namespace twinbench::test {
namespace {

struct Desk : CliFolder {
  explicit Desk(const Rig& rig = {.duration = 0.5, .reference = steps("0.2")}) {
    write("test.toml", rig.text());
    write("model.xml", rig.model);
    for (const auto& [name, text] : rig.files) {
      write(name, text);
    }
  }
};

}  // namespace

/// tests/outside runs the exported files in other programs.
class TwinExportTest : public QObject {
  Q_OBJECT

 private slots:
  void aSetIsExportedAndRecorded() {
    const Desk desk;
    const QJsonValue report = desk.json({"export-twin", "pulse115", "--out", "a twin", "--project", "p"});
    CHECK_NEAR(report["joints"]["hinge"]["armature"]["value"].toDouble(), pulse::rotorInertia, 1e-4);
    for (const std::string name : {"isaac_lab.py", "mujoco/plain.xml", "mujoco/libtwinbench_mujoco.so",
                                   "fmu/hinge-actuator-fmi2.fmu", "fmu/hinge-with-load-fmi3.fmu"}) {
      QVERIFY2(fileExists(desk.path("a twin/" + name)), name.c_str());
    }
    CHECK_CONTAINS(desk.read("a twin/README.md"), "the plain values miss the twin by");
    QCOMPARE(desk.json({"show", "S1", "--project", "p"})["summary"], report["summary"]);
    QCOMPARE(runProgram({"python3", "-m", "py_compile", "a twin/isaac_lab.py"}, desk.path()).status, 0);
  }

  /// All that is left is MuJoCo's implicit damping, of the order of its step.
  void anIdealPdLosesNextToNothing() {
    const Desk desk(rigOf("kind = 'ideal-pd'\ncontrol.stiffness = 0.8\ncontrol.damping = 0.04\n", "0.2"));
    const QJsonValue joint = desk.json({"export-twin", "test.toml", "--out", "twin"})["joints"]["hinge"];
    QCOMPARE(joint["stiffness"]["value"].toDouble(), 0.8);
    CHECK_NEAR(joint["error"]["max"].toDouble(1), 0, 5e-4);
    QVERIFY(joint["error_at_2ms"]["max"].toDouble() > 5 * joint["error"]["max"].toDouble());
  }

  void onlyTheChosenTargetsAreWrittenAtTheChosenStep() {
    const Desk desk;
    const QJsonValue report =
        desk.json({"export-twin", "test.toml", "--out", "twin", "--to", "native,isaac", "--step", "4 ms"});
    QCOMPARE(report["targets"].toObject().keys(), (QStringList{"isaac", "native"}));
    QCOMPARE(runProgram({"sh", "-c", "find . -type f | LC_ALL=C sort"}, desk.path("twin")).output,
             "./README.md\n./isaac_lab.py\n./mujoco/assets.xml\n./mujoco/native.json\n./mujoco/native.xml\n");
    CHECK_CONTAINS(desk.read("twin/mujoco/native.xml"), "timestep=\"0.004\"");
    CHECK_CONTAINS(desk.read("twin/isaac_lab.py"), "STEP = 0.004\n");
    QVERIFY(desk.read("twin/README.md").find("FMU") == std::string::npos);
  }

  /// Each form has all of this twin's law, so its fit must find the twin's own values.
  void aDelayedPdIsRecoveredByEveryForm() {
    Rig rig = rigOf(
        "kind = 'pd-joint'\ncontrol.stiffness = 8\ncontrol.damping = 0.3\ncontrol.delay = 0.0095\n"
        "motor.inertia = 0.02\nfriction.coulomb = 0.05\nmotor.stall_torque = 40\n",
        "0.2");
    rig.duration = 3;
    rig.reference = steps("0, 0.2, -0.1", 1);  // A first command is never late, and so shows no delay.
    const QJsonValue targets =
        Desk(rig).json({"export-twin", "test.toml", "--out", "twin", "--step", "1 ms"})["targets"];
    for (const char* target : {"native", "batched", "isaac"}) {
      const QJsonValue joint = targets[target]["joints"]["hinge"];
      CHECK_NEAR(joint["rmse"].toDouble(1), 0, 1e-4);
      CHECK_NEAR(joint["other_rmse"].toDouble(1), 0, 1e-4);
      CHECK_NEAR(joint["values"]["stiffness"].toDouble(), 8, 0.16);
      CHECK_NEAR(joint["values"]["delay"].toDouble(), 0.0095 + 0.001 / 2, 2e-4);
    }
  }

  /// J = h·kd/2 + h²·kp/4 is the edge of stability under semi-implicit Euler.
  void aStepThatIsTooLongForTheGainsGetsTheArmatureThatItNeeds() {
    const Desk desk(rigOf("kind = 'ideal-pd'\ncontrol.stiffness = 50\ncontrol.damping = 2\n", "0.2"));
    const QJsonValue isaac = desk.json({"export-twin", "test.toml", "--out", "twin", "--to", "isaac",
                                        "--step", "20 ms"})["targets"]["isaac"];
    const QJsonValue values = isaac["joints"]["hinge"]["values"];
    const double longest = isaac["longest_stable_step"].toDouble();
    QVERIFY(longest > 0.02 && isaac["rmse"].isDouble());
    CHECK_NEAR(
        longest * values["damping"].toDouble() / 2 + longest * longest * values["stiffness"].toDouble() / 4,
        0.002 + values["armature"].toDouble(), 1e-6);
    CHECK_CONTAINS(desk.read("twin/isaac_lab.py"), "\"hinge\": [\n        \"armature\"");
  }

  void theRangesFollowTheSupply() {
    const Desk desk;
    const QJsonValue joint =
        desk.json({"export-twin", "test.toml", "--out", "twin", "--to", "plain", "--actuator", "sts3215-12v",
                   "--supply-spread", "25 %"})["joints"]["hinge"];
    for (const char* key :
         {"stiffness", "top_speed", "saturation_torque"}) {  // Its firmware sets a duty cycle.
      CHECK_NEAR(joint[key]["low"].toDouble() / joint[key]["value"].toDouble(), 0.75, 1e-9);
      CHECK_NEAR(joint[key]["high"].toDouble() / joint[key]["value"].toDouble(), 1.25, 1e-9);
    }
    QVERIFY(joint["armature"]["low"].isUndefined());
  }

  void theLibrariesNeedOnlyTheCRuntime() {
    const Desk desk;
    QCOMPARE(desk.cli({"export-twin", "test.toml", "--out", "twin"}).status, 0);
    const std::string needs =
        runProgram({"readelf", "-d", "twin/mujoco/libtwinbench_mujoco.so"}, desk.path()).output;
    CHECK_CONTAINS(needs, "libmujoco.so");
    for (const char* unwanted : {"libstdc++", "libfmt", "RUNPATH", "RPATH"}) {
      QVERIFY2(needs.find(unwanted) == std::string::npos, unwanted);
    }
  }

  void whatIsLeftOutIsSaid() {
    const Desk desk({.duration = 0.2, .joint = loadOf("1")});
    const Finished done =
        desk.cli({"export-twin", "test.toml", "--out", "twin", "--set", "control.jitter=1 ms"});
    for (const char* warning :
         {"load are not exported", "no jitter or loss", "ranges hold only the supply"}) {
      CHECK_CONTAINS(done.output + done.errors, warning);
      CHECK_CONTAINS(desk.read("twin/README.md"), warning);
    }
  }

  void theModelsOwnPartsAreReplacedOrNamed() {
    Desk desk;
    desk.write("model.xml", R"(<mujoco><worldbody><body><geom size="0.1" pos="0 0 -0.1"/>
        <joint name="épaule 肩" axis="0 1 0" armature="0.5" frictionloss="2"/></body></worldbody>
        <actuator><motor name="m" joint="épaule 肩"/></actuator><sensor><actuatorfrc actuator="m"/></sensor>
        <keyframe><key name="start" qpos="1"/></keyframe></mujoco>)");
    desk.write("test.toml",
               "name = 'Own'\nmechanism.model = 'model.xml'\nsimulation.duration = 0.1\n"
               "joint = [{ name = 'épaule 肩', actuator = 'pulse115', reference = " +
                   steps("0.2") + " }]");
    const QJsonValue joint = desk.json({"export-twin", "test.toml", "--out", "twin"})["joints"]["épaule 肩"];
    CHECK_NEAR(joint["armature"]["value"].toDouble(), pulse::rotorInertia, 1e-9);
    CHECK_CONTAINS(desk.read("twin/isaac_lab.py"), "re.escape(\"épaule 肩\")");
    QVERIFY(fileExists(desk.path("twin/fmu/épaule_肩-actuator-fmi2.fmu")));
    for (const char* words : {"sensors on the actuator \"m\"", "keyframe \"start\"",
                              "replace the model's armature 0.5", "épaule_肩-with-load-fmi3.fmu"}) {
      CHECK_CONTAINS(desk.read("twin/README.md"), words);
    }
  }

  /// An ideal PD's export is the rig itself, so any part of the rig that it got wrong shows as an error.
  void theExportIsTheRigThatRuns() {
    Desk desk;
    desk.write("parts/meshes/wedge.obj",
               "v 0 0 0\nv .3 0 0\nv 0 .1 0\nv 0 0 .1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
    desk.write("parts/lid.xml",
               R"(<mujoco><compiler meshdir="meshes"/><asset><mesh file="wedge.obj"/></asset><worldbody>
        <body name="lid" pos="0.3 0 0" gravcomp="1"><joint name="idle" axis="0 0 1" pos="0.1 0 0"/><geom type="mesh" mesh="wedge"/></body>
        </worldbody><actuator><position name="grip" joint="idle"/></actuator><sensor><jointpos joint="idle"/></sensor></mujoco>)");
    desk.write(
        "model.xml",
        R"(<mujoco><option actuatorgroupdisable="0"/><asset><model name="lid" file="parts/lid.xml"/></asset>
        <extension><plugin plugin="mujoco.pid"><instance name="pid"><config key="kp" value="40"/></instance></plugin></extension><worldbody>
        <body gravcomp="1"><joint name="hinge" axis="0 1 0"/><geom size="0.05" pos="0.2 0 0"/>
          <frame pos="0.1 0 0" euler="0 20 0"><attach model="lid" body="lid" prefix="lid/"/></frame></body>
        <body pos="0 1 0"><joint name="fan"/><geom size="0.1"/></body></worldbody>
        <actuator><dcmotor joint="fan" motorconst="2 2" resistance="3" input="pos vel ff" controller="30 40 1 0 0 20"/>
          <motor joint="hinge" gear="10" armature="0.001"/><plugin joint="hinge" plugin="mujoco.pid" instance="pid"/></actuator>
        <keyframe><key name="home" qpos="0 1 0"/></keyframe></mujoco>)");
    desk.write("test.toml",
               "mechanism.model = 'model.xml'\nsimulation.duration = 0.5\njoint = [{ name = 'hinge', "
               "actuator = 'ideal-pd', reference = " +
                   steps("0.2") + " }, { name = 'lid/idle', state = 'locked', initial_position = 2 }]");
    const QJsonValue report = desk.json({"export-twin", "test.toml", "--out", "twin"});
    QCOMPARE(report["error"].toString(), "");
    CHECK_NEAR(report["joints"]["hinge"]["error"]["max"].toDouble(1), 0, 2e-4);
    QCOMPARE(desk.json({"inspect", "twin/mujoco/plain.xml"})["joints"].toObject().keys(),
             (QStringList{"fan", "hinge"}));
    CHECK_CONTAINS(desk.read("twin/README.md"), "gravcomp is left out");
  }

  void theExportHasTheModelsShapes() {
    Desk desk;
    desk.write("wedge.obj", "v 0 0 0\nv .3 0 0\nv 0 .1 0\nv 0 0 .1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
    desk.write(
        "model.xml",
        R"(<mujoco><default><default class="skin"><geom type="mesh" mesh="wedge" contype="0"/></default></default>
        <asset><mesh file="wedge.obj" scale="1 2 1"/></asset><worldbody><geom class="skin" pos="0 0 -1"/>
        <body><joint name="hinge" axis="0 1 0"/><geom class="skin" pos="0.1 0 0" euler="0 20 0"/>
          <geom type="capsule" mesh="wedge"/><frame name="f" pos="0 0.2 0"><geom class="skin"/></frame>
          <body pos="0.3 0 0"><joint name="idle"/><geom size="0.02"/></body></body>
        <body pos="0 1 0"><freejoint align="true"/><geom class="skin" pos="0.1 0 0"/></body></worldbody></mujoco>)");
    desk.write("test.toml",
               "mechanism.model = 'model.xml'\nsimulation.duration = 0.1\njoint = [{ name = 'hinge', "
               "actuator = 'ideal-pd', reference = " +
                   steps("0.2") + " }, { name = 'idle', state = 'locked' }]");
    const auto shapesOf = [&](const std::string& file) {
      const ModelHandle model(mj_loadXML(desk.path(file).c_str(), nullptr, nullptr, 0));
      const DataHandle data(mj_makeData(model.get()));
      mj_kinematics(model.get(), data.get());
      std::vector<double> figures(data->geom_xpos, data->geom_xpos + 3 * model->ngeom);
      figures.insert(figures.end(), data->geom_xmat, data->geom_xmat + 9 * model->ngeom);
      figures.insert(figures.end(), model->geom_size, model->geom_size + 3 * model->ngeom);
      figures.insert(figures.end(), model->geom_type, model->geom_type + model->ngeom);
      return figures;
    };
    for (const char* folder : {"aligned", "plain"}) {
      QCOMPARE(desk.json({"export-twin", "test.toml", "--out", folder})["error"].toString(), "");
      const std::vector<double> wanted = shapesOf("model.xml");
      const std::vector<double> exported = shapesOf(folder + std::string("/mujoco/plain.xml"));
      QCOMPARE(exported.size(), wanted.size());
      for (std::size_t i = 0; i < wanted.size(); ++i) {
        CHECK_NEAR(exported[i], wanted[i], 1e-6);
      }
      desk.write("model.xml", boost::erase_first_copy(desk.read("model.xml"), R"( align="true")"));
    }
  }

  void theFindingsOfTheExperimentAndItsRunAreCarried() {
    const Desk desk({.model = flangeModel("range='-5 5'"),
                     .duration = 0.5,
                     .reference = steps("0.2"),
                     .joint = "initial_position = -0.5"});
    const Finished done = desk.cli({"export-twin", "test.toml", "--out", "twin"});
    for (const char* words : {"beyond its end stop", "outside its range"}) {
      CHECK_CONTAINS(done.output + done.errors, words);
      CHECK_CONTAINS(desk.read("twin/README.md"), words);
    }
  }

  void aShellThatIsInTheFolderSeesTheFiles() {
    const Desk desk;
    const char* script = R"(mkdir empty && cd empty && "$0" export-twin ../test.toml --out . >&2 && ls)";
    CHECK_CONTAINS(runProgram({"sh", "-c", script, cliProgram}, desk.path()).output, "isaac_lab.py");
  }

  void aRefusalLeavesNothingBehind() {
    Desk desk;
    desk.write("used/notes.txt", "mine");
    const std::vector<std::string> before = desk.names();
    for (const auto& [words, cause] : std::vector<std::pair<std::vector<std::string>, std::string>>{
             {{"test.toml", "--out", "used"}, "is in use already"},
             {{"test.toml", "--out", "absent/twin"}, "Make the folder"},
             {{"test.toml", "--out", "twin", "--to", "unity"}, "--to"},
             {{"test.toml", "--out", "twin", "--step", "5"}, "--step 5"},
             {{"pulse15", "--out", "twin"}, "Did you mean"},
             {{"generic-screw", "--out", "twin"}, "--actuator generic-screw"},
             {{"test.toml", "--out", "twin", "--actuator", "ideal-pd", "--set", "control.damping=1e4",
               "--set", "control.torque_limit=inf"},
              "must run its own experiment"}}) {
      std::vector<std::string> command = words;
      command.insert(command.begin(), "export-twin");
      const Finished refused = desk.cli(command);
      CHECK_CONTAINS(refused.errors, cause);
      QCOMPARE(refused.status, 2);
      QVERIFY(desk.names() == before);
    }
    QCOMPARE(desk.read("used/notes.txt"), "mine");
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::TwinExportTest)
#include "twin_export_test.moc"
