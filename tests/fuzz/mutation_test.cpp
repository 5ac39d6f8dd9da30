#include <random>
#include "tests/fuzz/targets.h"
#include "tests/support/checks.h"

namespace twinbench::test {
namespace {

/// Cut short, or with a few bytes changed, dropped or repeated.
std::string damaged(std::string bytes, std::mt19937& random) {
  for (unsigned edits = 1 + random() % 3; edits > 0 && !bytes.empty(); --edits) {
    const std::size_t at = random() % bytes.size();
    const std::size_t length = 1 + random() % 8;
    switch (random() % 6) {
      case 0:
        bytes.resize(at);
        break;
      case 1:
        bytes.erase(at, length);
        break;
      case 2:
        bytes.insert(at, bytes.substr(random() % bytes.size(), length));
        break;
      case 3:
        bytes[at] = '\xFF';
        break;
      default:
        bytes[at] = static_cast<char>(bytes[at] ^ (1 << random() % 8));
    }
  }
  return bytes;
}

}  // namespace

class MutationTest : public QObject {
  Q_OBJECT

 private slots:
  void aDamagedFileIsReadOrRefusedAndNothingElse_data() {
    QTest::addColumn<std::size_t>("index");
    for (std::size_t i = 0; i < fuzzTargets().size(); ++i) {
      QTest::newRow(fuzzTargets()[i].name.c_str()) << i;
    }
  }

  void aDamagedFileIsReadOrRefusedAndNothingElse() {
    QFETCH(const std::size_t, index);
    const FuzzTarget& target = fuzzTargets()[index];
    std::mt19937 random(17);
    int refused = 0;
    for (const std::string& seed : target.seeds) {
      QCOMPARE(messageOf([&] { target.read(seed); }), "");
      for (int trial = 0; trial < (seed.size() > 1000 ? 60 : 500); ++trial) {
        const std::string bytes = damaged(seed, random);
        refused += messageOf([&] { target.read(bytes); }).empty() ? 0 : 1;
      }
    }
    QVERIFY(refused > 0);
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::MutationTest)
#include "mutation_test.moc"
