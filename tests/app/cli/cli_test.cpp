#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <cmath>
#include <filesystem>

#include <sys/resource.h>
#include <QRegularExpression>

#include "tests/support/checks.h"
#include "tests/support/cli_folder.h"
#include "tests/support/recordings.h"
#include "tests/support/rig.h"

namespace twinbench::test {
namespace {

/// A folder with an experiment in it, where the program is run.
struct Desk : CliFolder {
  Desk() {
    write("in/model.xml", linkModel());
    write("in/log.csv", "time [ms],q [deg]\n0,0\n100,30\n200,50\n");
    write("in/test.toml", Rig{.duration = 0,
                              .reference = steps("1"),
                              .joint = "measured = { file = 'log.csv', position = 'q' }"}
                              .text());
  }
};

}  // namespace

class CliTest : public QObject {
  Q_OBJECT

 private slots:
  void runPrintsTheAgreedJson() {
    const Desk desk;
    const QJsonValue run = desk.json({"run", "in/test.toml", "--engine", "exact"});
    QCOMPARE(run["status"], "completed");
    QCOMPARE(run["engine"], "exact");
    QCOMPARE(run["simulated_seconds"], 0.2);
    QVERIFY(run["wall_seconds"].toDouble() > 0 && run["warnings"].isArray() && run["run"].isUndefined());
    for (const char* key : {"rmse", "mae", "max", "bias"}) {
      QVERIFY2(run["errors"]["hinge.position"][key].toDouble() != 0, key);
    }
    QCOMPARE(run["errors"]["hinge.position"]["samples"], 3);
    QCOMPARE(desk.names().size(), 1);  // No log file either.
    CHECK_CONTAINS(desk.cli({"run", "in/test.toml"}).output, "Command as prediction");
  }

  void aRunAgainstABagRepeatsFromTheProjectAlone() {
    Desk desk;
    desk.write("in/bag/bag_0.db3", recordingFixture("old.db3"));
    desk.write("in/test.toml", Rig{.duration = 0,
                                   .joint = "measured = { file = 'bag/', run = 1, position = { channel = "
                                            "'/joint_states/shoulder/position', unwrap = true } }"}
                                   .text());
    CHECK_CONTAINS(desk.cli({"run", "in/test.toml", "--mcap", "in/bag/bag_0.db3"}).errors, "reads that file");
    QCOMPARE(
        desk.json({"run", "in/test.toml", "--project", "p.twinbench"})["errors"]["hinge.position"]["samples"],
        50);
    std::filesystem::remove_all(desk.path("in"));
    QCOMPARE(desk.json({"rerun", "1", "--project", "p.twinbench"})["identical"], true);
    CHECK_CONTAINS(desk.cli({"show", "1", "--project", "p.twinbench"}).errors, "/drive is left out");
  }

  void theThreeExportsHoldTheSameSamples() {
    const Desk desk;
    QCOMPARE(desk.cli({"run", "in/test.toml", "--csv", "a.csv", "--mat", "a.mat", "--mcap", "a.mcap"}).status,
             0);
    for (const auto& [file, name] :
         {std::pair{"a.mat", "hinge.torque"}, {"a.mcap", "/joint_states/hinge/effort"}}) {
      const QJsonValue error = desk.json(
          {"compare", "a.csv", file, "--channel", "hinge.torque", "--as", name})["errors"]["hinge.torque"];
      QVERIFY(error["samples"].toInt() >= 2000);
      CHECK_NEAR(error["max"].toDouble(1), 0, 1e-9);
    }
    CHECK_CONTAINS(desk.cli({"run", "in/test.toml", "--csv", "b", "--mat", "./b"}).errors,
                   "also writes that file");
  }

  void aClocksUnitAndRunAreOptions() {
    Desk desk;
    desk.write("twice.csv", "tick,q\n0,1\n8,1\n16,1\n0,3\n8,3\n16,3\n24,3\n");
    QCOMPARE(desk.json({"inspect", "twice.csv", "--time", "tick", "--time-unit", "125 us", "--run",
                        "2"})["duration"],
             0.003);
    CHECK_CONTAINS(desk.cli({"inspect", "twice.csv", "--time", "tick"}).errors, "2 runs");
    QCOMPARE(desk.json({"compare", "twice.csv", "twice.csv", "--channel", "q", "--time", "tick", "--run", "1",
                        "--run", "2"})["errors"]["q"]["bias"],
             2);
  }

  void compareFindsTheLagAcrossFormatsAndUnits() {
    Desk desk;
    QString early = "time,q [rad],n [counts]\n";
    QString late;
    const auto bump = [](double time) { return std::exp(-50 * (time - 0.5) * (time - 0.5)); };
    for (int row = 0; row <= 1000; ++row) {
      early += QString("%1,%2,7\n").arg(row * 1e-3).arg(bump(row * 1e-3));
      const QString sample = R"({"t": %1, "q [mrad]": %2, "n [counts]": 9})";
      late += row % 5 == 0 ? sample.arg(row * 1e-3).arg(1000 * bump(row * 1e-3 - 0.0123) + 250) + '\n' : "";
    }
    desk.write("a.csv", early.toStdString());
    desk.write("b.jsonl", late.toStdString());
    const QJsonValue aligned =
        desk.json({"compare", "--channel", "q", "a.csv", "b.jsonl", "--channel", "n", "--align"});
    CHECK_NEAR(aligned["lag"].toDouble(), 0.0123, 1e-4);
    CHECK_NEAR(aligned["errors"]["q"]["bias"].toDouble(), 0.25, 1e-4);
    CHECK_NEAR(aligned["errors"]["q"]["max"].toDouble(), 0.25, 1e-3);
    QCOMPARE(aligned["errors"]["q"]["unit"], "rad");
    QCOMPARE(aligned["errors"]["n"]["bias"], 2);

    const QJsonValue byHand = desk.json({"compare", "b.jsonl", "a.csv", "--channel", "q", "--lag", "-12.3 ms",
                                         "--from", "0.4", "--to", "500 ms"});
    CHECK_NEAR(byHand["errors"]["q"]["bias"].toDouble(), -0.25, 1e-4);
    QCOMPARE(byHand["errors"]["q"]["samples"], 21);
    QCOMPARE(desk.cli({"compare", "a.csv", "b.jsonl", "--channel", "q", "--from", "2"}).status, 2);
    QCOMPARE(desk.cli({"compare", "a.csv", "b.jsonl", "--channel", "n", "--align"}).status, 2);
  }

  void theCsvHasEveryChannelWithItsUnit() {
    const Desk desk;
    QCOMPARE(desk.cli({"run", "in/test.toml", "--csv", "out.csv"}).status, 0);
    QVERIFY(
        desk.read("out.csv").starts_with("time [s],hinge.position [rad],hinge.velocity [rad/s],hinge.torque "
                                         "[N*m],hinge.motor_position [rad],"));
    const QJsonValue summary = desk.json({"inspect", "out.csv"});
    QCOMPARE(summary["duration"], 0.2);
    QCOMPARE(summary["channels"]["hinge.current_q"]["samples"], 2001);
    QCOMPARE(summary["channels"]["hinge.reference_position"]["mean"], 1);
  }

  void rerunNeedsOnlyTheProject() {
    const Desk desk;
    const QJsonValue run = desk.json(
        {"run", "in/test.toml", "--set", "hinge:control.position_kp=12", "--project", "p", "--csv", "a.csv"});
    QCOMPARE(run["run"], 1);
    std::filesystem::remove_all(desk.path("in"));
    const QJsonValue again = desk.json({"rerun", "1", "--project", "p", "--csv", "b.csv"});
    QCOMPARE(again["identical"], true);
    QCOMPARE(again["errors"], run["errors"]);
    QVERIFY(desk.read("a.csv") == desk.read("b.csv"));
    QVERIFY(desk.json({"run", "test", "--project", "p"})["errors"] !=
            run["errors"]);  // --set was for that run alone.
  }

  void aProjectListsAndGivesBackItsContents() {
    const Desk desk;
    QCOMPARE(desk.cli({"run", "in/test.toml", "--ideal", "--project", "p"}).status, 0);
    const QJsonValue list = desk.json({"list", "--project", "p"});
    QCOMPARE(list["experiments"][0]["name"], "test");
    QCOMPARE(list["models"][0]["name"], "model.xml");
    QCOMPARE(list["parameters"].toArray().size(), 2);
    QCOMPARE(list["runs"][0]["label"], "Ideal PD, same gains");
    const std::string hash = list["recordings"][0]["sha256"].toString().toStdString();
    QCOMPARE(desk.cli({"cat", hash, "--project", "p"}).output, desk.read("in/log.csv"));
    CHECK_CONTAINS(desk.cli({"show", "1", "--project", "p"}).output, hash);
    QVERIFY(desk.json({"show", "1", "--project", "p"})["provenance"]["mujoco_version"].toString().startsWith(
        "3.12"));
  }

  void aRunSaysWhichEngineRanAndWhy() {
    const Desk desk;
    const QJsonValue run = desk.json({"run", "in/test.toml", "--project", "p", "--record-rate", "50",
                                      "--channels", "torque,limit", "--csv", "a.csv"});
    QCOMPARE(run["engine"], "single-joint");
    QVERIFY(run["engine_reason"].toString().contains("one joint"));
    QCOMPARE(desk.json({"show", "1", "--project", "p"})["engine_reason"], run["engine_reason"]);
    QVERIFY(desk.read("a.csv").starts_with("time [s],hinge.torque [N*m],hinge.limit\n0,0,2\n0.02,"));
    QCOMPARE(desk.json({"run", "in/test.toml", "--project", "p", "--engine", "exact"})["run"], 2);
    QCOMPARE(desk.json({"rerun", "2", "--project", "p"})["engine"], "exact");
  }

  void aBatchScoresEachRowAsARunWould() {
    Desk desk;
    desk.write("rows.csv", "hinge:control.position_kp;body.link.mass [g]\n5,5;\n12;2500\n");
    const QJsonValue results = desk.json({"batch", "in/test.toml", "rows.csv"})["results"];
    QCOMPARE(results[0]["errors"],
             desk.json({"run", "in/test.toml", "--set", "control.position_kp=5.5"})["errors"]);
    QCOMPARE(results[1]["errors"], desk.json({"run", "in/test.toml", "--set", "control.position_kp=12",
                                              "--set", "body.link.mass=2.5"})["errors"]);
  }

  void aBatchNeverDropsARow() {
    Desk desk;
    desk.write("rows.csv", "Limits to try\r\n\r\ndrive.current_limit\r\n5\r\ninf\r\n500 mA\r\n");
    const QJsonValue results = desk.json({"batch", "in/test.toml", "rows.csv"})["results"];
    QCOMPARE(results.toArray().size(), 3);
    QCOMPARE(results[2]["values"]["drive.current_limit"], 0.5);
    QCOMPARE(results[2]["line"], 6);
    const std::vector<std::pair<std::string, std::string>> cases{
        {"gear.ratio\n5\n-1\n", "rows.csv: gear.ratio: line 3: \"-1\": must be above 0"},
        {"gear.ratio\n5\n1O\n", "line 3: \"1O\""},
        {"gear.ratio\n1,234\n", "ambiguous"},
        {"gear.ratio,\n5,6\n", "no heading"},
        {"gear.ration\n5\n", "Did you mean"},
        {"control.mode\ntorque\n", "only numbers"},
        {"hinge:gear.ratio,gear.ratio\n5,6\n", "an earlier column"}};
    for (const auto& [text, message] : cases) {
      desk.write("rows.csv", text);
      CHECK_CONTAINS(desk.cli({"batch", "in/test.toml", "rows.csv"}).errors, message);
    }
  }

  void suggestedGainsCanBeShownOrUsed() {
    const Desk desk;
    const QJsonObject gains =
        desk.json({"gains", "in/test.toml", "--bandwidth", "3 Hz"})["joints"]["hinge"]["gains"].toObject();
    QCOMPARE(gains.size(), 3);
    std::vector<std::string> words{"run", "in/test.toml"};
    for (const QString& path : gains.keys()) {
      words.push_back(QString("--set=%1=%2").arg(path).arg(gains[path].toDouble()).toStdString());
    }
    QCOMPARE(desk.json({"run", "in/test.toml", "--suggest-gains", "3"})["errors"],
             desk.json(words)["errors"]);
  }

  /// Its samples come to 576 MB.
  void anHourStreamsToTheProjectInLittleMemory() {
    if (qEnvironmentVariableIsSet("ASAN_OPTIONS")) {
      QSKIP("AddressSanitizer holds on to freed memory.");
    }
    Desk desk;
    desk.write("in/hour.toml",
               Rig{.duration = 3600, .reference = steps("0, 1, 2", 1200), .simulation = "record_rate = 1000"}
                   .text());
    QCOMPARE(desk.json({"run", "in/hour.toml", "--project", "p"})["simulated_seconds"], 3600);
    QCOMPARE(desk.json({"rerun", "1", "--project", "p"})["identical"], true);
    rusage children{};
    getrusage(RUSAGE_CHILDREN, &children);
    CHECK_NEAR(static_cast<double>(children.ru_maxrss) * 1024, 0, 300e6);
    QCOMPARE(desk.names().size(), 2);
  }

  void aDivergedRunExitsWithOne() {
    const std::vector<std::string> words{
        "run",   "in/test.toml",         "--actuator", "ideal-pd",
        "--set", "control.damping=9000", "--set",      "control.torque_limit=inf"};
    const Desk desk;
    QCOMPARE(desk.cli(words).status, 1);
    CHECK_CONTAINS(desk.cli(words).errors, "diverged at joint hinge");
    QCOMPARE(desk.json(words)["errors"], QJsonObject());
  }

  void badInputExitsWithTwoAndChangesNothing() {
    const Desk desk;
    const std::string log = desk.read("in/log.csv");
    const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
        {{}, "--help"},
        {{"rnu"}, "Did you mean \"run\"?"},
        {{"run", "none.toml"}, "cannot read none.toml"},
        {{"run", "in/test.toml", "--engine", "warp"}, "exact"},
        {{"run", "in/test.toml", "--project", "p", "--set", "motor.resistance=-1"},
         "motor.resistance=-1: must be above 0"},
        {{"run", "in/test.toml", "--csv", "in/./log.csv"}, "reads that file"},
        {{"run", "in/test.toml", "--project", "in/log.csv"}, "not a Twinbench project"},
        {{"rerun", "1", "--project", "p"}, "no such project"}};
    for (const auto& [words, message] : cases) {
      const Finished finished = desk.cli(words);
      CHECK_CONTAINS(finished.errors, message);
      QCOMPARE(finished.status, 2);
      QCOMPARE(finished.output, "");
      QCOMPARE(desk.json(words)["status"], "error");
    }
    QCOMPARE(desk.names().size(), 1);
    QCOMPARE(desk.read("in/log.csv"), log);
  }

  void theCatalogueShowsItsDoubts() {
    const Desk desk;
    CHECK_CONTAINS(desk.cli({"catalogue", "pulse115"}).output, "52.9 N·m");
    QCOMPARE(desk.json({"catalogue", "pulse115"})["parameters"]["motor.inductance_d"]["origin"], "assumed");
  }

  void theReferencePageIsCurrent() {
    QVERIFY2(Desk().cli({"reference"}).output == contentsOf(sourcePath("docs/reference/parameters.md")),
             "Run: twinbench-cli reference > docs/reference/parameters.md");
  }

  void itLinksNoQt() {
    const std::string libraries = runProgram({"ldd", cliProgram}, ".").output;
    CHECK_CONTAINS(libraries, "libmujoco");
    QVERIFY(libraries.find("libQt") == std::string::npos);
  }

  void helpListsEveryCommandInAGroupWithTheMainJobFirst() {
    const QStringList lines = QString::fromStdString(Desk().cli({"--help"}).output).split('\n');
    const QStringList headings = lines.filter(QRegularExpression("^[A-Z].*:$"));
    QCOMPARE(headings.size(), 8);
    const QStringList commands = lines.filter(QRegularExpression("^  [a-z]"));
    QCOMPARE(commands.size(), 47);
    QVERIFY(commands.front().startsWith("  import ") && commands.mid(0, 6).join("").contains("  identify "));
    const std::string manual = contentsOf(sourcePath("docs/reference/command-line.md"));
    for (const QString& line : commands) {
      const std::string name = line.trimmed().section(' ', 0, 0).toStdString();
      CHECK_CONTAINS(manual, '`' + name);
      CHECK_CONTAINS(Desk().cli({name, "--help"}).output, "Usage: twinbench-cli " + name);
    }
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::CliTest)
#include "cli_test.moc"
