#include <QJsonArray>
#include <QProcess>
#include <csignal>
#include <filesystem>
#include <map>

#include "core/base/text.h"
#include "storage/file/files.h"
#include "tests/support/checks.h"
#include "tests/support/cli_folder.h"
#include "tests/support/patience.h"
#include "tests/support/rig.h"

namespace twinbench::test {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

/// With an experiment, a study, a set, a design, and a project "p" that holds a run and a sweep.
struct Desk : CliFolder {
  Desk() {
    write("model.xml", linkModel());
    write("log.csv", "t,q\n0,0\n0.1,0.3\n0.2,0.4\n");
    write("test.toml", Rig{.duration = 0.2,
                           .reference = steps("0.5"),
                           .joint = "measured = { file = 'log.csv', position = 'q' }"}
                           .text());
    write("endless.toml",
          Rig{.duration = 100'000, .reference = steps("0.5"), .simulation = "record_rate = 10"}.text());
    write("study.toml", "fit = ['test.toml']\n[[parameter]]\npath = 'friction.coulomb'\nrange = [0, 0.2]\n");
    write("set.toml", contentsOf(sourcePath("resources/actuators/pulse115.toml")));
    write("design.toml", contentsOf(sourcePath("projects/stewart/platform.toml")));
    static_cast<void>(cli({"run", "test.toml", "--project", "p"}));
    static_cast<void>(cli({"sweep", "study.toml", "--samples", "2", "--project", "p"}));
    fs::create_directory(path("tmp"));
    environment.push_back("TMPDIR=" + path("tmp"));
  }

  [[nodiscard]] std::map<std::string, std::string> contents() const {
    std::map<std::string, std::string> all;
    for (const auto& entry : fs::recursive_directory_iterator(path())) {
      all[entry.path()] = entry.is_regular_file() ? contentsOf(entry.path()) : "";
    }
    return all;
  }

  /// The command, while no file may grow beyond the size of "p".
  [[nodiscard]] Finished cramped(const Words& words) const {
    return runProgram(Words{"prlimit", "--fsize=" + std::to_string(fs::file_size(path("p"))), cliProgram} +
                          words + Words{"--json"},
                      path(), environment);
  }

  /// Sends a signal once `isDue`. Returns whether that ended the command.
  [[nodiscard]] bool interrupt(const Words& words, int signal, const std::function<bool()>& isDue) const {
    QProcess process;
    QStringList arguments{"--default-signal", ("TMPDIR=" + path("tmp")).c_str(), cliProgram};
    std::ranges::transform(words, std::back_inserter(arguments), QString::fromStdString);
    process.setWorkingDirectory(path().c_str());
    process.start("env", arguments);
    return process.waitForStarted(patience()) && QTest::qWaitFor(isDue, patience()) &&
           kill(static_cast<pid_t>(process.processId()), signal) == 0 &&
           process.waitForFinished(patience()) && process.exitStatus() == QProcess::CrashExit;
  }
};

QJsonValue jsonIn(const Finished& done) {
  return QJsonDocument::fromJson(done.output.c_str()).object();
}

const Words shadowing{"shadow", "test.toml", "--port", "0"};

}  // namespace

class LostWorkTest : public QObject {
  Q_OBJECT

 private slots:
  void noOutputReplacesAProject() {
    Desk desk;
    desk.write("other.pdf", desk.read("p"));
    fs::create_symlink("other.pdf", desk.path("link.pdf"));
    const auto before = desk.contents();
    for (const Words& command : std::vector<Words>{{"run", "test.toml", "--csv"},
                                                   {"run", "test.toml", "--project", "new", "--mat"},
                                                   {"run", "test.toml", "--mcap"},
                                                   {"rerun", "1", "--project", "p", "--csv"},
                                                   {"show", "1", "--project", "p", "--mat"},
                                                   {"show", "S1", "--project", "p", "--csv"},
                                                   {"synthesize", "test.toml", "--csv"},
                                                   {"trajectory", "test.toml", "--csv"},
                                                   {"sweep", "study.toml", "--csv"},
                                                   {"merge", "folder", "--csv"},
                                                   {"identify", "study.toml", "--out"},
                                                   {"stewart", "design.toml", "--csv"},
                                                   {"stewart", "design.toml", "--mjcf"},
                                                   {"report", "--project", "p", "--out"},
                                                   {"serve", "test.toml", "--port", "0", "--log"},
                                                   shadowing + Words{"--log"}}) {
      for (const char* target : {"other.pdf", "link.pdf"}) {
        const Finished done = desk.cli(command + Words{target});
        CHECK_CONTAINS(done.errors, "is a Twinbench project");
        QCOMPARE(done.status, 2);
      }
    }
    CHECK_CONTAINS(desk.cli({"run", "test.toml", "--csv", "p-journal"}).errors, "a project's journal");
    QCOMPARE(desk.cli({"run", "test.toml", "--project", "new", "--csv", "tmp/../new"}).status, 2);
    QVERIFY(desk.contents() == before);
  }

  void noOutputReplacesAnInput() {
    Desk desk;
    desk.write("connection.toml", "");
    desk.write("key", std::string(40, 'k'));
    fs::create_symlink("set.toml", desk.path("soft"));
    fs::create_hard_link(desk.path("set.toml"), desk.path("hard"));
    fs::create_directory_symlink(".", desk.path("here"));
    const auto before = desk.contents();
    const Words withSet{"--actuator", "set.toml"};
    for (const Words& command : std::vector<Words>{{"run", "test.toml", "--project", "new", "--csv"},
                                                   {"synthesize", "test.toml", "--csv"},
                                                   {"trajectory", "test.toml", "--csv"},
                                                   {"sweep", "study.toml", "--csv"},
                                                   shadowing + Words{"--log"}}) {
      for (const char* target :
           {"set.toml", "soft", "hard", "here/set.toml", "model.xml", "log.csv", "test.toml"}) {
        const Finished done = desk.cli(command + Words{target} + withSet);
        CHECK_CONTAINS(done.errors, "reads that file");
        QCOMPARE(done.status, 2);
      }
    }
    for (const Words& command : std::vector<Words>{
             {"sweep", "study.toml", "--csv", "study.toml"},
             {"identify", "study.toml", "--out", "log.csv"},
             {"stewart", "design.toml", "--mjcf", "design.toml"},
             shadowing + Words{"--key-file", "key", "--log", "key"},
             shadowing + Words{"--connection", "connection.toml", "--log", "connection.toml"}}) {
      CHECK_CONTAINS(desk.cli(command).errors, "reads that file");
    }
    CHECK_CONTAINS(desk.cli({"stewart", "design.toml", "--csv", "both", "--mjcf", "here/both"}).errors,
                   "also writes");
    QVERIFY(desk.contents() == before);
    // A file that this command does not read is the user's to replace.
    QCOMPARE(desk.cli({"run", "test.toml", "--csv", "soft"}).status, 0);
    QVERIFY(desk.read("set.toml").starts_with("time [s]"));
  }

  void aRunIsPrintedThoughItCannotBeStored() {
    Desk desk;
    desk.write("test.toml", Rig{.duration = 3,
                                .reference = steps("0.5"),
                                .joint = "measured = { file = 'log.csv', position = 'q' }"}
                                .text());
    const QJsonValue whole = desk.json({"run", "test.toml"});
    QCOMPARE(desk.cli({"add", "test.toml", "--project", "p"}).status, 0);
    const auto before = desk.contents();
    for (const Words& options : std::vector<Words>{
             {"--project", "p"}, {"--csv", "run.csv"}, {"--mat", "run.mat"}, {"--mcap", "run.mcap"}}) {
      const Finished done = desk.cramped(Words{"run", "test.toml"} + options);
      QCOMPARE(done.status, 1);
      QVERIFY(whole["errors"].isObject() && jsonIn(done)["errors"] == whole["errors"] &&
              jsonIn(done)["run"].isUndefined());
      QCOMPARE(jsonIn(done)["findings"][0]["code"].toString(), "not-stored");
      QVERIFY(desk.contents() == before);
    }
    // One file's failure costs neither the project nor another file.
    const QJsonValue run =
        desk.json({"run", "test.toml", "--csv", "/dev/full", "--mat", "run.mat", "--project", "p"});
    QCOMPARE(run["run"].toInt(), 2);
    QVERIFY(fileExists(desk.path("run.mat")));
    QVERIFY(desk.json({"rerun", "2", "--project", "p", "--csv", "/dev/full"})["identical"].toBool());
  }

  void aStudyIsPrintedThoughItCannotBeStored() {
    const Desk desk;
    const Words sweep{"sweep", "study.toml", "--samples", "600"};
    const Finished done = desk.cramped(sweep + Words{"--project", "p", "--csv", "rows.csv"});
    QCOMPARE(done.status, 1);
    QCOMPARE(jsonIn(done)["samples"].toInt(), 600);
    CHECK_CONTAINS(done.errors, "The study could not be stored");
    QCOMPARE(std::ranges::count(desk.read("rows.csv"), '\n'), 601);
    QVERIFY(fileExists(desk.path("rows.csv.part")));  // So that the same command need only store it.
    QCOMPARE(desk.json(sweep + Words{"--project", "p", "--csv", "/dev/full"})["study"].toInt(), 2);
  }

  void aMatrixAndAMeasurementArePrintedThoughTheyCannotBeStored() {
    Desk desk;
    const Finished matrix = desk.cramped({"matrix", "--project", "p", "--with", "ideal", "--with", "own"});
    QCOMPARE(matrix.status, 1);
    QVERIFY(jsonIn(matrix)["experiments"]["test"]["cells"][1]["rmse"].toDouble() > 0);
    CHECK_CONTAINS(matrix.errors, "The run could not be stored");

    std::string table = "pose,x,y,z\n";
    for (int visit = 0; visit < 20'000; ++visit) {
      table += "P1,0.5,0.5," + std::to_string(0.5 + 1e-4 * std::sin(visit)) + '\n';
    }
    desk.write("poses.csv", table);
    const Finished assessed = desk.cramped({"iso9283", "poses.csv", "--project", "p"});
    QCOMPARE(assessed.status, 1);
    QCOMPARE(jsonIn(assessed)["poses"]["P1"]["cycles"].toInt(), 20'000);
    CHECK_CONTAINS(assessed.errors, "The measurement could not be stored");
  }

  void oneSweepLeavesAnothersRows() {
    Desk desk;
    const Words first{"sweep", "study.toml", "--samples", "100000", "--threads", "1", "--csv", "rows.csv"};
    const auto rows = [&] {
      return fileExists(desk.path("rows.csv.part")) ? desk.read("rows.csv.part") : "";
    };
    QVERIFY(desk.interrupt(first, SIGINT, [&] { return std::ranges::count(rows(), '\n') > 3; }));
    const std::string kept = rows();
    for (const Words& options :
         std::vector<Words>{{"--samples", "4"}, {"--samples", "100000", "--shard", "1/50000"}}) {
      QCOMPARE(desk.cli(Words{"sweep", "study.toml", "--csv", "rows.csv"} + options).status, 0);
      QCOMPARE(rows(), kept);
    }
    QVERIFY(desk.interrupt(first, SIGINT, [&] { return rows().size() > kept.size(); }));
    QVERIFY(rows().starts_with(kept.substr(0, kept.rfind('\n'))));

    desk.write("mine.csv.part", "the user's own");
    QCOMPARE(desk.cli({"sweep", "study.toml", "--samples", "4", "--csv", "mine.csv"}).status, 0);
    QCOMPARE(desk.read("mine.csv.part"), "the user's own");
    QCOMPARE(
        std::ranges::count_if(desk.names(), [](const std::string& name) { return name.ends_with(".part"); }),
        2);
  }

  void aSignalLeavesNoPartialFile() {
    Desk desk;
    desk.write("run.csv", "an earlier run");
    const auto before = desk.contents();
    const std::size_t names = desk.names().size();
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
      QVERIFY(desk.interrupt(
          {"run", "endless.toml", "--csv", "run.csv", "--mat", "run.mat", "--mcap", "run.mcap"}, signal,
          [&] { return desk.names().size() == names + 3; }));
      QVERIFY(desk.contents() == before);
    }
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::LostWorkTest)
#include "lost_work_test.moc"
