#include "core/base/text.h"
#include "tests/support/checks.h"

namespace twinbench::test {

class TextTest : public QObject {
  Q_OBJECT

 private slots:
  void suggestsTheNearestWord() {
    const std::vector<std::string> known{"motor.resistance", "gear.ratio", "hold"};
    QCOMPARE(suggestion("motor.resistence", known), "Did you mean \"motor.resistance\"?");
    QCOMPARE(suggestion("ratio", known), "Did you mean \"gear.ratio\"?");
    QCOMPARE(suggestion("HOLD", known), "Did you mean \"hold\"?");
    QCOMPARE(suggestion("banana", known), "Choose from: motor.resistance, gear.ratio, hold.");
  }

  void readsWholeNumbersOnly() {
    QCOMPARE(parseNumber("-1.25e2"), -125.0);
    for (const char* text : {"", "-", "--1", "+-1", "1x", "0x10", "1 "}) {
      QVERIFY2(!parseNumber(text), text);
    }
  }

  void trimsNoBreakSpaces() { QCOMPARE(trim("\u00A0 a b\t\u202F"), "a b"); }

  void cutsALongQuoteBetweenCharacters() {
    std::string text = "x";
    for (int i = 0; i < 100; ++i) {
      text += "Ω";
    }
    const std::string quoted = inQuotes(text);
    QVERIFY(quoted.size() < 100 && quoted.ends_with("Ω…\""));
  }

  void findsAFreeName() {
    QCOMPARE(unusedName("a", {"b"}), "a");
    QCOMPARE(unusedName("a", {"a", "a (2)"}), "a (3)");
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::TextTest)
#include "text_test.moc"
