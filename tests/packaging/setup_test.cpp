#include <filesystem>

#include "storage/file/files.h"
#include "storage/file/snapshot.h"
#include "tests/support/checks.h"
#include "tests/support/scratch.h"

namespace twinbench::test {
namespace {

/// A stand-in for a public repository under "server", and a folder of copies under "copies".
struct DataSource : Scratch {
  explicit DataSource(const std::string& served) {
    write("list.tsv",
          "heading\nrig/run/log.csv\t" + sha256("good") + "\towner/repo\tabc\tresults/a log.csv\n");
    write("server/owner/repo/abc/results/a log.csv", served);
    write("copies/rig/run/log.csv", served);
  }

  [[nodiscard]] Finished fetch(const std::string& folder) const {
    return runProgram({sourcePath("packaging/setup/data.sh"), "list.tsv", "projects", folder}, path(),
                      {"TWINBENCH_DATA_URL=file://" + path("server")});
  }
};

/// An archive with the layout of MuJoCo's releases, made from the MuJoCo of this build.
struct Release : Scratch {
  Release() {
    std::filesystem::create_directory_symlink(mujocoFolder, path("mujoco-3.12.0"));
    runProgram({"tar", "--create", "--use-compress-program=gzip -1", "--file=release.tar.gz",
                "mujoco-3.12.0/include", "mujoco-3.12.0/lib"},
               path());
  }

  [[nodiscard]] Finished install(const std::string& named = "") const {
    return runProgram({sourcePath("packaging/setup/mujoco.sh"), path("private")}, path(),
                      {"TWINBENCH_MUJOCO=" + named, "TWINBENCH_MUJOCO_URL=file://" + path("release.tar.gz")});
  }
};

}  // namespace

class SetupTest : public QObject {
  Q_OBJECT

 private slots:
  void dataIsDownloadedOrCopied() {
    for (const char* folder : {"", "copies"}) {
      const DataSource source("good");
      QCOMPARE(source.fetch(folder).status, 0);
      QCOMPARE(source.read("projects/rig/data/run/log.csv"), "good");
    }
  }

  void dataWithTheWrongHashIsNeverPutInPlace() {
    for (const char* folder : {"", "copies"}) {
      const DataSource source("tampered");
      const Finished script = source.fetch(folder);
      QCOMPARE(script.status, 1);
      CHECK_CONTAINS(script.errors, "does not have the expected SHA-256");
      QVERIFY(std::filesystem::is_empty(source.path("projects/rig/data/run")));
    }
  }

  void mujocoComesFromAnArchiveThatMatchesItsHash() {
    Release release;
    release.write("release.tar.gz.sha256", sha256("another"));
    CHECK_CONTAINS(release.install().errors, "does not match its published SHA-256");
    QVERIFY(!fileExists(release.path("private")));

    release.write("release.tar.gz.sha256", sha256(release.read("release.tar.gz")) + "  release.tar.gz\n");
    QCOMPARE(release.install().status, 0);
    QVERIFY(fileExists(release.path("private/include/mujoco/mujoco.h")));
    const Finished libraries = runProgram({"ldd", "private/lib/libmujoco.so"}, release.path());
    QVERIFY2(
        libraries.status == 0 && (libraries.output + libraries.errors).find("not found") == std::string::npos,
        libraries.output.c_str());
  }

  void aNamedMujocoMustBeTheRightVersion() {
    Release release;
    release.write("old/include/mujoco/mujoco.h", "#define mjVERSION_HEADER 222\n");
    release.write("old/lib/libmujoco.so", "");
    CHECK_CONTAINS(release.install("old").errors, "is not MuJoCo 3.12");
    QCOMPARE(release.install(mujocoFolder).status, 0);
    QVERIFY(fileExists(release.path("private/lib/libmujoco.so")));
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::SetupTest)
#include "setup_test.moc"
