#include <QSet>
#include <QSysInfo>

#include "tests/support/checks.h"
#include "tests/support/scratch.h"

namespace twinbench::test {

/// One binary must run on any x86-64.
class InstructionsTest : public QObject {
  Q_OBJECT

 private slots:
  void initTestCase() {
    if (QSysInfo::buildCpuArchitecture() != "x86_64") {
      QSKIP("Only x86-64 has more than one vector path.");
    }
  }

  void onlyTheAvxEnginesHoldAvxInstructions() {
    const Finished listing = runProgram({"objdump", "--disassemble", "--no-show-raw-insn", cliProgram}, ".");
    QByteArray function;
    QSet<QByteArray> users;
    QSet<QByteArray> widestUsers;
    for (const QByteArray& line : QByteArray::fromStdString(listing.output).split('\n')) {
      if (line.endsWith(">:")) {
        function = line;
      }
      if (line.contains(":\tv")) {
        users.insert(function);
      }
      if (line.contains("%zmm") || line.contains("%k")) {
        widestUsers.insert(function);
      }
    }
    QVERIFY(!widestUsers.isEmpty() && users.size() > widestUsers.size());
    for (const QByteArray& user : users) {
      QVERIFY2(user.contains("avx512") || (user.contains("avx2") && !widestUsers.contains(user)),
               user.constData());
    }
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::InstructionsTest)
#include "instructions_test.moc"
