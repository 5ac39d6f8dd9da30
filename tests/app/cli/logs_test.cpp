#include <fmt/core.h>
#include <QFile>
#include <QJsonArray>
#include <cmath>

#include "app/workflow/experiment/edits.h"
#include "app/workflow/experiment/loading.h"
#include "storage/resolve/resolve.h"
#include "tests/support/checks.h"
#include "tests/support/cli_folder.h"
#include "tests/support/urdf_text.h"

namespace twinbench::test {
namespace {

/// A point mass on a vertical hinge, under a constant torque: q = τ·t²/(2·m·l²).
struct Bench : CliFolder {
  Bench() {
    write("arm.xml",
          "<mujoco><worldbody><body name='arm'><joint name='j' axis='0 0 1'/>"
          "<inertial pos='1 0 0' mass='1' diaginertia='1e-9 1e-9 1e-9'/></body></worldbody></mujoco>");
  }

  void writeExperiment(const std::string& measured, const std::string& more = "",
                       const std::string& reference = "{ kind = 'steps', values = [0.1], hold = 1 }") {
    write("a.toml",
          fmt::format("[mechanism]\nmodel = 'arm.xml'\n[[joint]]\nname = 'j'\nactuator = "
                      "'ideal-pd'\ninitial_position = 0\n"
                      "reference = {}\nmeasured = {{ {} }}\n[joint.parameters]\ncontrol.mode = 'torque'\n{}",
                      reference, measured, more));
  }

  /// `speedFactor` and `torqueFactor` stand for units that the file does not state.
  void writeLog(const std::string& name, double mass, double length, double speedFactor = 1,
                double torqueFactor = 1) {
    std::string text =
        fmt::format("# mass: {} g\n# length = {}\ntime,q,v,tau,command\n", 1000 * mass, length);
    for (int row = 0; row <= 100; ++row) {
      const double time = row / 100.0;
      const double acceleration = 0.1 / (mass * length * length);
      text += fmt::format("{},{},{},{},0.1\n", time, acceleration * time * time / 2,
                          speedFactor * acceleration * time, torqueFactor * 0.1);
    }
    write(name, text);
  }

  [[nodiscard]] double errorOf(const std::vector<std::string>& words) const {
    return json(words)["errors"]["j.position"]["rmse"].toDouble(NAN);
  }
};

constexpr const char* bindings =
    "body.arm.mass = { setting = 'mass' }\nbody.arm.com_x = { setting = 'length', scale = -1 }\n";

std::string sdfOf(const std::string& model) {
  return "<sdf version='1.9'><model name='m'>" + model + "</model></sdf>";
}

std::string sdfLink(const std::string& name, const std::string& pose, double mass) {
  return fmt::format(
      "<link "
      "name='{}'>{}<inertial><mass>{}</mass><inertia><ixx>0.01</ixx><iyy>0.02</iyy><izz>0.025</izz></"
      "inertia></inertial>"
      "<visual name='v'><geometry><box><size>0.1 0.1 0.1</size></box></geometry></visual></link>",
      name, pose, mass);
}

constexpr const char* sdfAnchor =
    "<joint name='anchor' type='fixed'><parent>world</parent><child>base</child></joint>";

}  // namespace

class LogsTest : public QObject {
  Q_OBJECT

 private slots:
  void oneMappingServesLogsWithTheirOwnSettings() {
    Bench bench;
    bench.writeLog("logs/1.csv", 0.5, 0.4);
    bench.writeLog("logs/2.csv", 2, 0.25);
    bench.write("logs/3.csv", "# A longer\n# preamble\n" + bench.read("logs/2.csv"));
    bench.writeExperiment("file = 'logs/1.csv', position = 'q'", bindings,
                          "{ kind = 'recorded', file = 'logs/1.csv', torque = 'command' }");
    QVERIFY(bench.errorOf({"run", "a.toml"}) < 2e-4);
    QVERIFY(bench.errorOf({"run", "a.toml", "--recording", "logs/3.csv", "--project", "p"}) < 2e-4);
    QVERIFY(bench.json({"rerun", "1", "--project", "p"})["identical"].toBool());
    QVERIFY(bench.errorOf({"run", "a.toml", "--set", "body.arm.mass=1"}) > 0.1);
    QCOMPARE(bench.json({"inspect", "logs/2.csv"})["settings"]["mass"]["value"].toDouble(), 2000.0);

    bench.write("study.toml",
                "fit = [{ experiment = 'a.toml', recordings = ['logs/[12].csv'] }]\n"
                "validate = [{ experiment = 'a.toml', recordings = ['logs/3.csv'], window = [0, 0.5] }]\n"
                "[[parameter]]\npath = 'body.arm.inertia_z'\nrange = [1e-9, 1.5e-9]\n");
    const QJsonValue fit = bench.json({"identify", "study.toml"});
    QCOMPARE(fit["fit"].toObject().keys(), (QStringList{"a, 1", "a, 2"}));
    QVERIFY(fit["pooled"]["validate"]["position"].toDouble(NAN) < 2e-4);

    bench.write("bare.csv", "time,q,v,tau,command\n0,0,0,0,0\n1,0,0,0,0\n");
    CHECK_CONTAINS(bench.cli({"run", "a.toml", "--recording", "bare.csv"}).errors,
                   "no recording has the setting \"length\"");
  }

  void aBindingIsStoredUntilItsValueIsEdited() {
    Bench bench;
    bench.writeLog("1.csv", 0.5, 0.4);
    bench.writeExperiment("file = '1.csv', position = 'q'", bindings);
    ExperimentBundle bundle = readExperiment(loadExperiment(bench.path("a.toml")).snapshot());
    CHECK_CONTAINS(writeExperiment(bundle), "body.arm.com_x = { setting = \"length\", scale = -1 }");
    setParameter(bundle, 0, "body.arm.com_x", 0.3);
    CHECK_CONTAINS(writeExperiment(bundle), "body.arm.com_x = 0.3\n");
    CHECK_CONTAINS(writeExperiment(bundle), "body.arm.mass = { setting = \"mass\" }");
  }

  void theLayoutAndTheUnitsAreStoredWithTheExperiment() {
    Bench bench;
    bench.write("1.csv", "Rig 3\ntime;id;angle_mrad;load\n0;1;0;20\n0;2;9;0\n1;1;50,0;20\n1;2;9;0\n");
    bench.writeExperiment(
        "file = '1.csv', where = { id = 1 }, position = 'angle_mrad', torque = { channel = 'load', sign_bit "
        "= 10, scale = 0.005 }");
    const Snapshot stored = loadExperiment(bench.path("a.toml")).snapshot();
    const std::string text = stored.files.front().blob.bytes();
    for (const char* part :
         {"[[recording]]\nfile = \"1.csv\"\ndelimiter = \"semicolon\"\nheader_line = 2\nunits_line = "
          "0\nfirst_line = 3\n"
          "decimal = \",\"\nclocks = [\"time\"]\n",
          "channel = \"angle_mrad\", unit = \"mrad\"", "sign_bit = 10", "where = { \"id\" = 1 }"}) {
      CHECK_CONTAINS(text, part);
    }
    QCOMPARE(readExperiment(stored).snapshot().hash(), stored.hash());

    bench.write("1.csv", "time;q\n0;0\n1;0,050\n2;1,234\n");
    bench.writeExperiment("file = '1.csv', position = 'q'", "[[recording]]\nfile = '1.csv'\ndecimal = ','\n");
    QCOMPARE(resolve(loadExperiment(bench.path("a.toml")))
                 .joints[0]
                 .measured.series[Quantity::Position]
                 .value.back(),
             1.234);
    QCOMPARE(bench.json({"inspect", "1.csv", "--layout", "first_line=3"})["channels"]["q"]["samples"].toInt(),
             2);
    bench.writeExperiment("file = '1.csv', position = 'q'", "[[recording]]\nfile = '2.csv'\n");
    CHECK_CONTAINS(bench.cli({"run", "a.toml"}).errors, "is no file that the experiment uses");
  }

  void anExperimentThatWasStoredWithNoLayoutKeepsItsHashAndItsScales() {
    Bench bench;
    bench.write("1.csv", "time,q,torque_mNm\n0,0,600\n1,0.05,600\n");
    const auto storedWith = [&](const std::string& measured) {
      bench.writeExperiment("file = '1.csv', " + measured);
      Snapshot stored = loadExperiment(bench.path("a.toml")).snapshot();
      QString text = QString::fromStdString(stored.files.front().blob.bytes());
      stored.files.front().blob =
          Blob(text.left(text.indexOf("\n[[recording]]")).remove(", unit = \"mN*m\"").toStdString());
      return stored;
    };
    const Snapshot plain = storedWith("position = 'q'");
    QCOMPARE(readExperiment(plain).snapshot().hash(), plain.hash());
    const Experiment geared =
        resolve(readExperiment(storedWith("torque = { channel = 'torque_mNm', scale = 0.000125 }")));
    CHECK_NEAR(geared.joints[0].measured.series[Quantity::Torque].value.front(), 0.075, 1e-15);
  }

  void aSpeedOrATorqueInAnUnstatedUnitFailsTheRun() {
    Bench bench;
    const auto errorsWith = [&](double speedFactor, double torqueFactor, const std::string& more = "") {
      bench.writeLog("1.csv", 1, 1, speedFactor, torqueFactor);
      bench.writeExperiment("file = '1.csv', position = 'q', velocity = 'v', torque = 'tau'", more);
      const Finished run = bench.cli({"run", "a.toml"});
      return run.status == 1 ? run.errors : "status " + std::to_string(run.status) + run.errors;
    };
    QCOMPARE(errorsWith(1, 1), "status 0");
    CHECK_CONTAINS(errorsWith(9.5493, 1),
                   "times the slope of the measured position, as if from mixing up rpm and rad/s (undone by "
                   "scale 0.10472)");
    CHECK_CONTAINS(errorsWith(651.9, 1), "(undone by scale 0.00153)");
    CHECK_CONTAINS(errorsWith(1, 141.6), "oz·in and N·m (undone by scale 0.00706155)");
    CHECK_CONTAINS(errorsWith(1, 420, "control.torque_limit = 2\n"), "the actuator reaches 2 N·m");
  }

  void aBatchTableMayHaveRemarksAndARowOfUnits() {
    Bench bench;
    bench.writeLog("1.csv", 0.5, 0.4);
    bench.writeExperiment("file = '1.csv', position = 'q'");
    bench.write("b.csv",
                "Loads for this table.\nbody.arm.mass,body.arm.com_x,Notes\ng,mm,\n500,400,the true one\nNow "
                "a heavier "
                "one\n900,400,try 2\n");
    const QJsonValue report = bench.json({"batch", "a.toml", "b.csv"});
    QCOMPARE(report["results"].toArray().size(), 2);
    CHECK_NEAR(report["results"][1]["values"]["body.arm.mass"].toDouble(), 0.9, 1e-15);
    CHECK_CONTAINS(report["warnings"][0].toString().toStdString(), "line 5: has words and no number");
    bench.write("b.csv", "body.arm.mass,kp\n1,2\n");
    QCOMPARE(bench.cli({"batch", "a.toml", "b.csv"}).status, 2);
  }

  void aTrackersTableNeedsNoHeading() {
    Bench bench;
    for (const char* table : {"// AXES: X, Y, Z (mm)\nP1, 600, 0, 0\nP1, 602, 0, 0\n",
                              "Units: Millimeters\n600 0 0\n602 0 0\n"}) {
      bench.write("p.txt", table);
      CHECK_NEAR(bench.json({"iso9283", "p.txt"})["poses"]["P1"]["RP"].toDouble(), 0.001, 1e-12);
    }
    bench.write("p.txt", "1,600,0,0,5,5\n");
    CHECK_CONTAINS(bench.cli({"iso9283", "p.txt"}).errors, "Add a line of headings");
  }

  void anSdfPendulumSwingsWithItsPeriod() {
    // The link lies 0.5 m below its joint, rolled a quarter turn, so the hinge's axis is the link's z.
    Bench bench;
    bench.write("models/arm/model.config",
                "<model><name>arm</name><sdf version='1.9'>model.sdf</sdf></model>");
    bench.write("models/arm/model.sdf",
                sdfOf(sdfLink("bob", "<pose>0 0 0 1.5707963267948966 0 0</pose>", 2)));
    bench.write("rig.sdf",
                sdfOf(sdfLink("base", "<pose>0 0 1 0 0 0.3</pose>", 1) + sdfAnchor +
                      "<include><uri>model://arm</uri><name>arm</name><pose>0 0 0.5 0 0 0</pose></include>"
                      "<joint name='j' type='revolute'><parent>base</parent><child>arm::bob</child>"
                      "<pose relative_to='base'>0 0 0 0 0 0</pose><axis><xyz expressed_in='__model__'>0 1 "
                      "0</xyz></axis></joint>"));
    const double rate = std::sqrt(2 * 9.81 * 0.5 / (0.025 + 2 * 0.5 * 0.5));  // rad/s
    std::string log = "time,q\n";
    for (int row = 0; row <= 200; ++row) {
      log += fmt::format("{},{}\n", row / 100.0, 0.01 * std::cos(rate * row / 100));
    }
    bench.write("1.csv", log);
    bench.write("a.toml",
                "[mechanism]\nmodel = 'rig.sdf'\npackage_paths = ['models']\n[[joint]]\nname = 'j'\nactuator "
                "= 'ideal-pd'\n"
                "initial_position = 0.01\nreference = { kind = 'steps', values = [0], hold = 2 }\n"
                "measured = { file = '1.csv', position = 'q' }\nparameters.control.mode = 'torque'\n");
    const Finished run = bench.cli({"run", "a.toml", "--project", "p"});
    QCOMPARE(run.errors, "");
    QVERIFY(QFile::remove(QString::fromStdString(bench.path("models/arm/model.sdf"))));
    QVERIFY(bench.errorOf({"rerun", "1", "--project", "p"}) < 1e-5);
  }

  void sdfThatUrdfCannotSayIsRefusedByName() {
    Bench bench;
    const auto errorsOf = [&](const std::string& joints) {
      bench.write("rig.sdf", sdfOf(sdfLink("base", "", 1) + sdfLink("bob", "", 1) + sdfAnchor + joints));
      return bench.cli({"inspect", "rig.sdf"}).errors;
    };
    const auto joint = [](const char* name, const char* type, const char* parent) {
      return fmt::format("<joint name='{}' type='{}'><parent>{}</parent><child>bob</child></joint>", name,
                         type, parent);
    };
    CHECK_CONTAINS(errorsOf(joint("j", "ball", "base")),
                   "the joint \"j\" has a spring or no axis, or is not revolute");
    CHECK_CONTAINS(errorsOf(joint("j", "fixed", "base") + joint("k", "fixed", "world")), "closes a loop");
    CHECK_CONTAINS(errorsOf(joint("j", "fixed", "nothing")), "is not valid SDF");
    const auto worldWith = [&](const std::string& more) {
      bench.write("world.sdf", "<sdf version='1.9'><world name='w'>" + more + "<model name='m'>" +
                                   sdfLink("base", "", 1) + "</model></world></sdf>");
      return bench.cli({"inspect", "world.sdf"}).errors;
    };
    CHECK_CONTAINS(worldWith("<gravity>0 0 -1.62</gravity>"), "gravity is not the Earth's");
    QCOMPARE(worldWith("<include><uri>model://sun</uri></include>"), "");
  }

  void xacroIsExpandedByTheUsersProgram() {
    // A stand-in, since Debian has no xacro.
    Bench bench;
    const auto install = [&](const std::string& script) {
      QFile::setPermissions(QString::fromStdString(bench.write("bin/xacro", "#!/bin/sh\n" + script)),
                            QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    };
    bench.environment.push_back("PATH=" + bench.path("bin"));
    bench.write("a; b.urdf.xacro", urdfRobot("<xacro:arm/>"));
    CHECK_CONTAINS(bench.cli({"inspect", "a; b.urdf.xacro"}).errors, "xacro is not on the PATH");
    bench.write("a; b.urdf.xacro.out", urdfRobot(urdfLink("base", 1.5)));
    install("exec /bin/cat \"$1.out\"\n");
    QCOMPARE(bench.json({"inspect", "a; b.urdf.xacro"})["mass"].toDouble(), 1.5);
    install("echo unknown macro name: arm >&2; exit 2\n");
    CHECK_CONTAINS(bench.cli({"inspect", "a; b.urdf.xacro"}).errors,
                   "xacro cannot expand it: unknown macro name: arm");
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::LogsTest)
#include "logs_test.moc"
