#include <QProcess>
#include <random>

#include "app/workflow/runs/runs.h"
#include "storage/file/files.h"
#include "tests/support/checks.h"
#include "tests/support/cli_folder.h"
#include "tests/support/patience.h"
#include "tests/support/rig.h"

namespace twinbench::test {
namespace {

/// With an experiment, and a project "p" that holds one run of it.
struct Desk : CliFolder {
  Desk() {
    write("model.xml", linkModel());
    write("test.toml", Rig{.duration = 2, .reference = steps("1")}.text());
    static_cast<void>(cli({"run", "test.toml", "--project", "p"}));
  }

  /// Runs `words` while "disk" is a file system of its own, which holds "p" and has then met `mishap`. What
  /// it holds afterwards is copied to "after".
  [[nodiscard]] Finished onDisk(const std::string& mishap, std::vector<std::string> words) const {
    const std::string script =
        "rm -rf after && mkdir -p disk && mount -t tmpfs -o size=4m none disk && cp p disk && " + mishap +
        " && { \"$@\"; status=$?; cp -r disk after; rm -f after/filler; exit $status; }";
    words.insert(words.begin(),
                 {"unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh", cliProgram});
    return runProgram(words, path());
  }

  [[nodiscard]] bool keptTheProjectAlone() const {
    return runProgram({"ls", "after"}, path()).output == "p\n" &&
           json({"rerun", "1", "--project", "after/p"})["identical"].toBool();
  }
};

std::string leaving(int kilobytes) {
  return "head -c $((4096 * (1024 - " + std::to_string(kilobytes / 4) +
         ") - $(stat -c %s p))) /dev/zero >disk/filler";
}

bool canMount() {
  return Desk().onDisk("true", {"--version"}).status == 0;
}

const std::vector<std::vector<std::string>> writers{
    {"run", "test.toml", "--set", "control.position_kp=3", "--project", "disk/p"},
    {"run", "test.toml", "--csv", "disk/run.csv"},
    {"run", "test.toml", "--mat", "disk/run.mat"},
    {"run", "test.toml", "--mcap", "disk/run.mcap"},
    {"report", "--project", "disk/p", "--out", "disk/report.pdf"},
    {"export-twin", "test.toml", "--out", "disk/twin"}};

void start(QProcess& process, const Desk& desk, const QStringList& words) {
  process.setWorkingDirectory(desk.path().c_str());
  process.start(cliProgram, words);
}

}  // namespace

class MishapsTest : public QObject {
  Q_OBJECT

 private slots:
  void aFullDiskLosesNothing() {
    if (!canMount()) {
      QSKIP("This system lets no user mount a file system.");
    }
    const Desk desk;
    for (const std::vector<std::string>& words : writers) {
      const Finished done = desk.onDisk(leaving(8), words);
      CHECK_CONTAINS(done.errors, "Free some space");
      QCOMPARE(done.status, 1);
      QVERIFY2(desk.keptTheProjectAlone(), words.back().c_str());
    }
    // With more room the samples fit beside the project, and the disk fills in the middle of the transaction.
    Finished late;
    for (int kilobytes = 64; kilobytes < 3000 && late.errors.find("is safe") == std::string::npos;
         kilobytes += kilobytes / 4) {
      late = desk.onDisk(leaving(kilobytes), writers.front());
      QCOMPARE(late.status, 1);
      QVERIFY(desk.keptTheProjectAlone());
    }
    CHECK_CONTAINS(late.errors, "the disk is full. What was stored before is safe. Free some space");
  }

  void aReadOnlyFolderCanBeRead() {
    if (!canMount()) {
      QSKIP("This system lets no user mount a file system.");
    }
    const Desk desk;
    const std::string readOnly = "mount -o remount,bind,ro disk";
    QCOMPARE(desk.onDisk(readOnly, {"rerun", "1", "--project", "disk/p"}).status, 0);
    QCOMPARE(desk.onDisk(readOnly, {"report", "--project", "disk/p", "--out", "report.html"}).status, 0);
    for (const std::vector<std::string>& words : writers) {
      const Finished done = desk.onDisk(readOnly, words);
      CHECK_CONTAINS(done.errors, "a folder that you can write to");
      QVERIFY(done.status > 0 && desk.keptTheProjectAlone());
    }
  }

  void aKillDuringAMigrationLosesNothing() {
    Desk desk;
    const std::string old = contentsOf(sourcePath("tests/fixtures/version-1.twinbench"));
    desk.write("old", old);
    const Trace samples = storedTrace(Project(desk.path("old"), Project::Open::Existing), 1);
    int interrupted = 0;
    for (int trial = 0; trial < 200 && interrupted < 5; ++trial) {
      const QString journal = desk.write("old", old).append("-journal").c_str();
      QProcess process;
      start(process, desk, {"list", "--project", "old"});
      while (!QFile::exists(journal) && !process.waitForFinished(0)) {
      }
      process.kill();
      process.waitForFinished();
      interrupted += QFile::exists(journal) ? 1 : 0;
      QVERIFY(compareTraces(samples, storedTrace(Project(desk.path("old"), Project::Open::Existing), 1))
                  .identical);
    }
    QVERIFY(interrupted > 0);
  }

  void damageNeverGivesOtherSamples() {
    Desk desk;
    desk.write("test.toml", Rig{.duration = 0.05, .reference = steps("1")}.text());
    QCOMPARE(desk.cli({"run", "test.toml", "--project", "small", "--csv", "good.csv"}).status, 0);
    QCOMPARE(desk.cli({"show", "1", "--project", "small", "--csv", "good.csv"}).status, 0);
    const std::string whole = desk.read("small");
    std::mt19937 generator(5);
    int refused = 0;
    for (std::size_t page = 0; page < whole.size() / 4096; ++page) {
      for (const std::size_t offset : {0, 2048, 4096 - 64}) {
        std::string bytes = whole;
        std::generate_n(&bytes[4096 * page + offset], 64, [&] { return static_cast<char>(generator()); });
        desk.write("damaged", bytes);
        const Finished done = desk.cli({"show", "1", "--project", "damaged", "--csv", "read.csv"});
        const std::string where =
            "page " + std::to_string(page) + " at " + std::to_string(offset) + ": " + done.errors;
        QVERIFY2(done.status == 0 ? desk.read("read.csv") == desk.read("good.csv")
                                  : done.status > 0 && done.errors.find("damaged") != std::string::npos,
                 where.c_str());
        QVERIFY2(desk.read("damaged") == bytes, where.c_str());
        refused += done.status > 0 ? 1 : 0;
      }
    }
    QVERIFY(refused > 5);
  }

  void programsThatCreateOneProjectTakeTurns() {
    const Desk desk;
    std::array<QProcess, 4> programs;
    for (std::size_t i = 0; i < programs.size(); ++i) {
      start(programs.at(i), desk,
            {"run", "test.toml", "--project", "new", "--set", QString("control.position_kp=%1").arg(i + 1)});
    }
    for (QProcess& program : programs) {
      QVERIFY2(program.waitForFinished(patience()) && program.exitCode() == 0,
               program.readAllStandardError());
    }
    for (const char* run : {"1", "2", "3", "4"}) {
      QVERIFY(desk.json({"rerun", run, "--project", "new"})["identical"].toBool());
    }
  }

  void pathsAndLocalesChangeNoResult() {
    Desk desk;
    QCOMPARE(desk.cli({"run", "test.toml", "--csv", "plain.csv"}).status, 0);
    const std::string folder = "Prüfstand 'n°1' #2 50%/";
    desk.write(folder + "model.xml", desk.read("model.xml"));
    desk.write(folder + "essai é.toml", desk.read("test.toml"));
    QCOMPARE(runProgram({"localedef", "-i", "de_DE", "-f", "UTF-8", "./de_DE.UTF-8"}, desk.path()).status, 0);
    for (const std::string locale : {"de_DE.UTF-8", "C"}) {
      const std::string project = folder + locale + " ü.twinbench";
      for (const std::vector<std::string>& command : std::vector<std::vector<std::string>>{
               {cliProgram, "run", folder + "essai é.toml", "--project", project, "--csv", folder + "ß.csv"},
               {cliProgram, "report", "--project", project, "--out", folder + "ß.html"},
               {cliProgram, "export-twin", folder + "essai é.toml", "--out", folder + locale}}) {
        const Finished done =
            runProgram(command, desk.path(), {"LOCPATH=" + desk.path(), "LC_ALL=" + locale});
        QVERIFY2(done.status == 0, done.errors.c_str());
      }
      QVERIFY(desk.read(folder + "ß.csv") == desk.read("plain.csv"));
      CHECK_CONTAINS(desk.read(folder + "ß.html"), "essai é");
      CHECK_CONTAINS(desk.read(folder + locale + "/mujoco/twin.xml"), "mass=\"1.7\"");
    }
  }

  void theWindowWithNoDisplaySaysSo() {
    const Scratch folder;
    const std::string window = besideFile(cliProgram, "twinbench");
    const std::vector<std::string> bare{"DISPLAY=", "WAYLAND_DISPLAY=", "QT_QPA_PLATFORM="};
    CHECK_CONTAINS(runProgram({window, "--help"}, folder.path(), bare).output, "A workbench");
    const Finished refused = runProgram({window}, folder.path(), bare);
    CHECK_CONTAINS(refused.errors, "there is no display");
    QCOMPARE(refused.status, 2);
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::MishapsTest)
#include "mishaps_test.moc"
