#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <random>
#include <thread>

#include "app/workflow/runs/runs.h"
#include "storage/project/database.h"
#include "storage/project/schema.h"
#include "tests/support/checks.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"

namespace twinbench::test {
namespace {

std::vector<Migration> migrationsAnd(const std::vector<const char*>& later) {
  std::vector<Migration> all(migrations().begin(), migrations().end());
  for (const char* script : later) {
    all.push_back({script});
  }
  return all;
}

std::string refusalOf(const std::string& path) {
  return messageOf([&] { return Project(path, Project::Open::OrCreate); });
}

struct StoredRun {
  ExperimentBundle bundle = Rig{.duration = 0.1, .reference = steps("1")}.bundle();
  Trace trace;
  RunRecord record = performRun(bundle, {.trace = &trace});

  void saveIn(Project& project) const { saveRun(project, record, bundle, trace); }
};

/// Saves runs in another process, and kills it after `delay`. Returns how many it had reported as saved.
std::size_t saveUntilKilled(const std::string& path, const StoredRun& run, std::chrono::microseconds delay) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) {
    throw std::runtime_error("no pipe");
  }
  const pid_t child = fork();
  if (child < 0) {
    throw std::runtime_error("no process");
  }
  if (child == 0) {
    Project project(path, Project::Open::OrCreate);
    do {
      run.saveIn(project);
    } while (write(ends[1], "+", 1) == 1);
    _exit(1);
  }
  close(ends[1]);
  std::size_t saved = 0;
  char mark = 0;
  if (delay.count() < 0) {  // Count it from the first save.
    saved += read(ends[0], &mark, 1) == 1 ? 1 : 0;
  }
  std::this_thread::sleep_for(std::chrono::abs(delay));
  kill(child, SIGKILL);
  waitpid(child, nullptr, 0);
  while (read(ends[0], &mark, 1) == 1) {
    ++saved;
  }
  close(ends[0]);
  return saved;
}

}  // namespace

class DatabaseTest : public QObject {
  Q_OBJECT

 private slots:
  void aForeignFileIsRefusedUntouched() {
    Scratch scratch;
    scratch.write("text", "time,angle\n0,1\n");
    SQLite::Database(scratch.path("other"), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE)
        .exec("PRAGMA journal_mode = WAL; CREATE TABLE run (id)");
    for (const char* name : {"text", "other"}) {
      const std::string before = scratch.read(name);
      CHECK_CONTAINS(refusalOf(scratch.path(name)), "is not a Twinbench project");
      QVERIFY(scratch.read(name) == before);
    }
    QCOMPARE(scratch.names().size(), 2);
  }

  void aNewerFileIsRefusedUntouched() {
    const Scratch scratch;
    static_cast<void>(Database(scratch.path("p"), true, migrationsAnd({"CREATE TABLE later (x)"})));
    const std::string before = scratch.read("p");
    CHECK_CONTAINS(refusalOf(scratch.path("p")), "from a newer Twinbench");
    QVERIFY(scratch.read("p") == before);
  }

  void migrationsApplyInOrderOrNotAtAll() {
    const Scratch scratch;
    Project project(scratch.path("p"), Project::Open::OrCreate);
    StoredRun().saveIn(project);
    const char* const addColumn = "ALTER TABLE run ADD COLUMN note DEFAULT 'none'";
    CHECK_CONTAINS(
        messageOf<WorkError>([&] {
          return Database(scratch.path("p"), false, migrationsAnd({addColumn, "SELECT * FROM absent"}));
        }),
        "absent");
    QCOMPARE(Project(scratch.path("p"), Project::Open::Existing).runs().size(), 1);

    Database migrated(scratch.path("p"), false,
                      migrationsAnd({addColumn, "CREATE TABLE notes AS SELECT note FROM run"}));
    SQLite::Statement row = migrated.query("SELECT note, user_version FROM notes, pragma_user_version");
    QVERIFY(row.executeStep());
    QCOMPARE(row.getColumn(0).getString(), "none");
    QCOMPARE(row.getColumn(1).getUInt(), migrations().size() + 2);
  }

  void aTruncatedFileIsCalledDamaged() {
    Scratch scratch;
    const std::string whole = contentsOf(sourcePath("tests/fixtures/version-1.twinbench"));
    CHECK_CONTAINS(refusalOf(scratch.write("p", whole.substr(0, whole.size() / 2))), "is damaged");
  }

  void aKillAtAnyMomentLosesNothingCommitted() {
    const StoredRun run;
    std::mt19937 generator(11);
    for (int trial = 0; trial < 30; ++trial) {
      const Scratch scratch;
      const std::chrono::microseconds delay(std::uniform_int_distribution(-15'000, 15'000)(generator));
      const std::size_t reported = saveUntilKilled(scratch.path("p"), run, delay);
      QVERIFY(delay.count() >= 0 || reported > 0);
      const Project project(scratch.path("p"), Project::Open::OrCreate);
      const std::vector<RunRecord> runs = project.runs();
      QVERIFY(runs.size() == reported || runs.size() == reported + 1);
      for (const RunRecord& stored : runs) {
        QVERIFY(compareTraces(run.trace, storedTrace(project, stored.id)).identical);
        QCOMPARE(project.snapshot(stored.snapshot).files.size(), 3);
      }
    }
  }

  void writersTakeTurns() {
    const Scratch scratch;
    const StoredRun run;
    const auto saveSome = [&] {
      Project project(scratch.path("p"), Project::Open::OrCreate);
      for (int i = 0; i < 5; ++i) {
        run.saveIn(project);
      }
    };
    std::thread other(saveSome);
    saveSome();
    other.join();
    QCOMPARE(Project(scratch.path("p"), Project::Open::Existing).runs().size(), 10);
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::DatabaseTest)
#include "database_test.moc"
