#include <filesystem>

#include "tests/support/checks.h"
#include "tests/support/scratch.h"

namespace twinbench::test {

/// packaging/lint/tidy.py, on a small checkout and with a stand-in for clang-tidy that finds the word
/// "fault".
class LintTest : public QObject {
  Q_OBJECT

  std::unique_ptr<Scratch> checkout_;

  /// The sources that were linted, in order, and then "pass" or "fail".
  std::string lint(const std::vector<std::string>& options = {}) {
    checkout_->write("linted", "");
    std::vector<std::string> command{sourcePath("packaging/lint/tidy.py")};
    command.insert(command.end(), options.begin(), options.end());
    command.insert(command.end(), {"build", "a/one.cpp", "a/two.cpp"});
    const int status = runProgram(command, checkout_->path(),
                                  {"PATH=" + checkout_->path("bin") + ':' + qgetenv("PATH").toStdString(),
                                   "XDG_CACHE_HOME=" + checkout_->path("cache")})
                           .status;
    return runProgram({"sort", "linted"}, checkout_->path()).output + (status == 0 ? "pass" : "fail");
  }

 private slots:
  void init() {
    checkout_ = std::make_unique<Scratch>();
    const std::string tidy = checkout_->write(
        "bin/clang-tidy-22",
        "#!/bin/sh\n[ $1 = --version ] && echo 22 && exit\necho $4 >> linted\n! grep -q fault $4\n");
    std::filesystem::permissions(tidy, std::filesystem::perms::owner_all);
    checkout_->write(".clang-tidy", "Checks: bugprone-*\n");
    checkout_->write("build/compile_commands.json", "[]");
    checkout_->write("a/deep.h", "");
    checkout_->write("a/one.h", "#include \"a/deep.h\"\n");
    checkout_->write("a/one.cpp", "#include \"a/one.h\"\n");
    checkout_->write("a/two.cpp", "");
    QCOMPARE(lint(), "a/one.cpp\na/two.cpp\npass");
  }

  void whatHasPassedIsLintedOnlyOnRequest() {
    QCOMPARE(lint(), "pass");
    QCOMPARE(lint({"--all"}), "a/one.cpp\na/two.cpp\npass");
  }

  void aChangedHeaderLintsItsIncludersAtAnyDepth() {
    checkout_->write("a/deep.h", "int x;\n");
    QCOMPARE(lint(), "a/one.cpp\npass");
  }

  void newSettingsLintAll() {
    checkout_->write(".clang-tidy", "Checks: misc-*\n");
    QCOMPARE(lint(), "a/one.cpp\na/two.cpp\npass");
  }

  void aFaultFailsUntilItIsMended() {
    checkout_->write("a/two.cpp", "fault\n");
    QCOMPARE(lint(), "a/two.cpp\nfail");
    QCOMPARE(lint(), "a/two.cpp\nfail");
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::LintTest)
#include "lint_test.moc"
