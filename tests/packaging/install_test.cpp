#include <filesystem>

#include "storage/file/files.h"
#include "storage/file/snapshot.h"
#include "tests/support/checks.h"
#include "tests/support/scratch.h"

namespace twinbench::test {

/// Installs this build, and moves it before it is used.
class InstallTest : public QObject {
  Q_OBJECT

  Scratch scratch_;
  std::string prefix_ = scratch_.path("moved é");

  /// Returns what it prints, and throws if it fails.
  std::string run(const std::vector<std::string>& command) {
    const Finished done = runProgram(command, scratch_.path(), {"XDG_DATA_HOME=" + scratch_.path("own")});
    if (done.status != 0) {
      throw std::runtime_error(command.front() + ": " + done.output + done.errors);
    }
    return done.output;
  }

 private slots:
  void initTestCase() {
    run({"cmake", "--install", buildFolder, "--prefix", scratch_.path("first")});
    std::filesystem::rename(scratch_.path("first"), prefix_);
  }

  void theProgramsNeedNothingOfTheCheckout() {
    for (const std::string name : {"twinbench", "twinbench-cli", "twinbench-report"}) {
      const std::string libraries = run({"ldd", prefix_ + "/bin/" + name});
      CHECK_CONTAINS(libraries, "moved é/bin/../lib/twinbench/libmujoco.so");
      QVERIFY(libraries.find(sourcePath("build")) == std::string::npos &&
              libraries.find("not found") == std::string::npos);
    }
    QCOMPARE(run({"find", prefix_, "-lname", "/*", "-o", "-xtype", "l", "-o", "-name", "data"}), "");
    const std::string cli = prefix_ + "/bin/twinbench-cli";
    CHECK_CONTAINS(run({cli, "example", "pendulum", "--project", "p"}), "PULSE115");
    run({cli, "report", "--project", "p", "--out", "report.pdf"});
    run({cli, "export-twin", "pulse115", "--out", "twin"});
    QVERIFY(fileExists(scratch_.path("report.pdf")) && fileExists(scratch_.path("twin/mujoco/twin.xml")));
  }

  void theDesktopAndTheManualKnowIt() {
    QCOMPARE(run({"desktop-file-validate", prefix_ + "/share/applications/twinbench.desktop"}), "");
    const std::string page = contentsOf(prefix_ + "/share/man/man1/twinbench-cli.1");
    CHECK_CONTAINS(page, ".SS export-twin");
    CHECK_CONTAINS(page, "\\-\\-suggest\\-gains");
    CHECK_CONTAINS(contentsOf(prefix_ + "/share/doc/twinbench/licences/libeigen3-dev/copyright"), "MPL");
  }

  void aUsersCopyOfAnExampleBringsItsRecordings() {
    const std::string cli = prefix_ + "/bin/twinbench-cli";
    CHECK_CONTAINS(messageOf<std::runtime_error>([&] {
                     return run({cli, "example", "emps", "--project", "q"});
                   }),
                   "twinbench-examples");
    scratch_.write("moved é/share/twinbench/setup/data.tsv",
                   "heading\nemps/log.csv\t" + sha256("log") + "\t-\t-\t-\n");
    scratch_.write("copies/emps/log.csv", "log");
    scratch_.write("own/twinbench/examples/emps/example.toml",
                   "title = 'Edited'\nexperiments = ['plain.toml']\n");
    run({prefix_ + "/bin/twinbench-examples", "copies"});
    QCOMPARE(scratch_.read("own/twinbench/examples/emps/data/log.csv"), "log");
    CHECK_CONTAINS(run({cli, "example"}), "Edited");
    run({cli, "run", "own/twinbench/examples/pendulum/link-steps.toml"});
  }

  /// θ = τ·t² / 2J
  void aProgramLinksTheCore() {
    run({"cmake", "-S", sourcePath("tests/packaging/consumer"), "-B", "consumer", "-G", "Ninja",
         "-DCMAKE_PREFIX_PATH=" + prefix_, std::string("-DCMAKE_CXX_FLAGS=") + compilerFlags});
    run({"cmake", "--build", "consumer"});
    CHECK_NEAR(std::stod(run({scratch_.path("consumer/consumer")})), 0.25, 1e-4);
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::InstallTest)
#include "install_test.moc"
