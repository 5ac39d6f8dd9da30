#include <fmt/core.h>

#include <random>

#include "core/base/text.h"
#include "storage/recording/formats/reader.h"
#include "storage/recording/signals/timeline.h"
#include "tests/support/checks.h"

namespace twinbench::test {
namespace {

/// JSON is written with apostrophes here, to spare the escapes.
Recording recordingOf(QString text) {
  return readRecording(text.replace('\'', '"').toStdString());
}

Series seriesOf(const Recording& recording, const std::string& channel, Warnings& warnings) {
  warnings = recording.warnings;
  return Timeline::of(recording, {}, warnings)
      .arrange(valuesOf(recording, {channel}, "rad", warnings))
      .withoutMissing();
}

std::string refusalOf(const QString& text) {
  return messageOf([&] { return recordingOf(text); });
}

}  // namespace

class JsonTest : public QObject {
  Q_OBJECT

 private slots:
  void everyShapeReadsAlike_data() {
    QTest::addColumn<QString>("text");
    QTest::addColumn<QString>("channel");
    const auto row = [](const char* name, const char* text, const char* channel = "q") {
      QTest::newRow(name) << text << channel;
    };
    row("samples", "[{'t':0,'q':1.5},{'q':-2.25,'t':0.5}]");
    row("under a key", "{'kp':4,'log':{'rows':[{'t':0,'q':1.5},{'t':0.5,'q':-2.25}]},'by':'NaN ['}");
    row("columns", "\uFEFF{\r\n't': [0, 0.5],\r\n'q': [1.5, -2.25]\r\n}\r\n");
    row("a matrix", "{'t':[0,0.5],'q':[[9,1.5],[9,-2.25]]}", "q[1]");
    row("nested", "[{'t':0,'arm':{'q':[1.5],'v':1}},{'t':0.5,'arm':{'q':[-2.25]}}]", "arm/q[0]");
    row("lines", "{'t':0,'q':1.5}\n\n{'t':0.5,'q':-2.25}\n");
    row("lines with commas", "{'t':0,'q':1.5},\n{'t':0.5,'q':-2.25},\n");
    row("a comment first", "\x2F/ rig 3\n{'t':0,'q':1.5}\n{'t':0.5,'q':-2.25}\n");
    row("units", "{'time_ms':[0,500],'q [mrad]':[1500,-2250]}");
    row("numbers as text", "[{'t':'0','q':'1.5'},{'t':'0.5','q':'-2.25'}]");
    row("clock times", "[{'at':'2025-01-01T00:00:00Z','q':1.5},{'at':'2025-01-01T00:00:00.5Z','q':-2.25}]");
    row("missing values",
        "[{'t':0,'q':1.5},{'t':0.1},{'t':0.2,'q':null},{'t':0.3,'q':NaN},{'t':0.4,'q':-Infinity},"
        "{'t':0.5,'q':-2.25}]");
    row("a table under a JSON title", "{'kp': 'high'}\nt,q\n0,1.5\n0.5,-2.25\n");
    row("a table under a section", "[Data]\nt,q\n0,1.5\n0.5,-2.25\n");
  }

  void everyShapeReadsAlike() {
    QFETCH(const QString, text);
    QFETCH(const QString, channel);
    Warnings warnings;
    const Series series = seriesOf(recordingOf(text), channel.toStdString(), warnings);
    QCOMPARE(series.time, (std::vector{0.0, 0.5}));
    QCOMPARE(series.value, (std::vector{1.5, -2.25}));
    QCOMPARE(join(warnings), "");
  }

  void aChannelThatStartsLateKeepsItsTimes() {
    Warnings warnings;
    const Series late =
        seriesOf(recordingOf("{'t':0,'a':1}\n{'t':1,'q':true}\n{'t':2,'a':1}"), "q", warnings);
    QCOMPARE(late.time, std::vector{1.0});
    QCOMPARE(late.value, std::vector{1.0});
  }

  void epochsKeepEveryDigit() {
    const Recording recording = recordingOf(
        "{'a':[1735689600000000100,1735689600000000101],"
        "'b':[1735689600.000000100,1735689600.000000101]}");
    QCOMPARE(recording.channels[0].sinceFirst[1], 1.0);
    QVERIFY(std::abs(recording.channels[1].sinceFirst[1] - 1e-9) < 1e-18);
  }

  void eachRepairIsReportedWithItsLine() {
    const auto warningsOf = [](const char* text) { return join(recordingOf(text).warnings); };
    CHECK_CONTAINS(warningsOf("{'t':0}\n{'t':1,'q\n{'t':2}\n"), "line 2: not valid JSON");
    CHECK_CONTAINS(warningsOf("[\n{'t':0},\n{'t':1"), "line 3: the file ends before");
    CHECK_CONTAINS(warningsOf("[\n{'t':0},\n{t:1}]"), "line 3: not valid JSON");
    CHECK_CONTAINS(warningsOf("{'t':[0,1,2],\n'q':[1,2]}"), "line 2: \"q\" has 2 values and not 3");
  }

  void aFileCutAnywhereGivesWholeSamplesOrAnError() {
    const std::string whole = "[{'t':0,'q':125},\n{'t':1,'q':125},\n{'t':2,'q':125}]";
    for (std::size_t length = whole.find('}') + 1; length < whole.size(); ++length) {
      const std::string part = whole.substr(0, length);
      const Recording recording = recordingOf(QString::fromStdString(part));
      const auto closed = static_cast<std::size_t>(std::count(part.begin(), part.end(), '}'));
      QCOMPARE(findChannel(recording, "q").values, std::vector(closed, 125.0));
      QCOMPARE(recording.warnings.size(), 1);
    }
    CHECK_CONTAINS(refusalOf("[{'t':0,'q':12"), "ends before its brackets close");
  }

  void damageNeverLeavesChannelsOfUnequalLength() {
    std::mt19937 random(7);
    const QString letters = "{}[]',:\n\\0-eN ";
    const QStringList seeds{"{'a':{'r':[{'t':'10:00:00','q':[1,NaN]},{'t':'10:00:01','q':[3,4]}]},'b':[1,2]}",
                            "{'t':1735689600.5,'q':{'x':[1]}}\n{'t':1735689601,'q':{'x':[2]}}\n{'t':3}\n"};
    int read = 0;
    for (int trial = 0; trial < 3000; ++trial) {
      QString text = seeds[trial % 2];
      for (int edit = 0; edit <= trial % 3; ++edit) {
        text[static_cast<int>(random() % text.size())] = letters[static_cast<int>(random() % letters.size())];
      }
      try {
        const Recording recording = recordingOf(text);
        for (const RecordedChannel& channel : recording.channels) {
          QCOMPARE(channel.values.size(), recording.rows());
        }
        ++read;
      } catch (const InputError& error) {
        QVERIFY(!std::string_view(error.what()).empty());
      }
    }
    QVERIFY(read > 1000);
  }

  void whatCannotBeReadNamesItsCause() {
    CHECK_CONTAINS(refusalOf("{'kp':4}"), "has no array of samples");
    CHECK_CONTAINS(refusalOf("[]"), "has no array of samples");
    CHECK_CONTAINS(refusalOf("[{'t':0,'t':1}]"), "has \"t\" twice");
    CHECK_CONTAINS(refusalOf("[{'t':'1,234'}]"), "may have a decimal comma");
    CHECK_CONTAINS(refusalOf(QString(100'000, '[')), "deeper than 64 levels");
    CHECK_CONTAINS(refusalOf("[[" + QString("1,").repeated(20'000) + "1]]"), "the maximum is 10000");
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::JsonTest)
#include "json_test.moc"
