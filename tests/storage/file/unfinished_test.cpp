#include "storage/file/unfinished.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "storage/file/files.h"
#include "storage/file/new_folder.h"
#include "storage/file/temporary_folder.h"
#include "tests/support/checks.h"
#include "tests/support/scratch.h"

namespace twinbench::test {
namespace {

/// The signal that ends a process in which `work` runs; 0 if that returns.
int endOf(const std::function<void()>& work) {
  const pid_t child = fork();
  if (child == 0) {
    for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
      static_cast<void>(std::signal(number, SIG_DFL));
    }
    alarm(60);
    work();
    _exit(0);
  }
  int status = 0;
  waitpid(child, &status, 0);
  return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

void writeText(const std::string& path) {
  writeFile(path, [](const WriteText& write) { write("whole"); });
}

}  // namespace

/// Only its children make unfinished files, since a fork does not inherit the thread that removes them.
class UnfinishedTest : public QObject {
  Q_OBJECT

 private slots:
  void aSignalRemovesAllThatIsUnfinished() {
    for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
      const Scratch scratch;
      const auto work = [&] {
        qputenv("TMPDIR", scratch.path().c_str());
        writeText(scratch.path("finished"));
        const TemporaryFolder temporary;
        temporary.append("run.mat", "half");
        const NewFolder folder(scratch.path("twin"));
        folder.write("mujoco/twin.xml", "whole");
        writeFile(scratch.path("run.csv"), [&](const WriteText& /*write*/) {
          static_cast<void>(std::raise(number));
          while (true) {
            pause();
          }
        });
      };
      QCOMPARE(endOf(work), number);
      QCOMPARE(scratch.names(), std::vector<std::string>{"finished"});
    }
  }

  void aHeldStepIsFinishedAndNoOtherBegins() {
    const Scratch scratch;
    const auto work = [&] {
      for (const char* name : {"first", "second"}) {
        const SignalHold hold;
        static_cast<void>(std::raise(SIGTERM));
        writeText(scratch.path(name));
      }
    };
    QCOMPARE(endOf(work), SIGTERM);
    QCOMPARE(scratch.names(), std::vector<std::string>{"first"});
  }

  void aSignalThatIsIgnoredStaysSo() {
    const auto work = [] {
      static_cast<void>(std::signal(SIGHUP, SIG_IGN));
      const SignalHold hold;
      static_cast<void>(std::raise(SIGHUP));
    };
    QCOMPARE(endOf(work), 0);
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::UnfinishedTest)
#include "unfinished_test.moc"
