#include "core/base/text.h"
#include "storage/recording/formats/reader.h"
#include "storage/recording/signals/timeline.h"
#include "tests/support/checks.h"

namespace twinbench::test {
namespace {

/// An export with this table, in which a bar stands for the separator.
Recording exportOf(const QString& table, char separator = '\t') {
  QString text = "Name|rig\r\nStarttime of export|133000000000000000\r\n\r\n" + table;
  return readRecording(text.replace('|', separator).toStdString());
}

Series seriesOf(const Recording& recording, const ChannelChoice& choice, std::string_view unit,
                const RecordingClock& clock = {}) {
  Warnings warnings;
  return Timeline::of(recording, clock, warnings)
      .arrange(valuesOf(recording, choice, unit, warnings))
      .withoutMissing();
}

}  // namespace

class TwinCatTest : public QObject {
  Q_OBJECT

 private slots:
  void eachChannelKeepsItsOwnClock() {
    for (const char separator : {'\t', ';', ':'}) {
      const Recording recording = exportOf(
          "Name|slow|Name|x|i\nSampleTime[ms]|750|SampleTime[ms]|500|500\nUnit|(None)|Unit|mm "
          "(Length)|(None)\n\n"
          "250|1,250|0|1000|7\n1000|2,500|500|2000|8\n||1000|3000|9\nEOF\n",
          separator);
      QCOMPARE(join(recording.warnings), "");
      QCOMPARE(seriesOf(recording, {"slow"}, "").time, (std::vector{0.25, 1.0}));
      QCOMPARE(seriesOf(recording, {"slow"}, "").value, (std::vector{1.25, 2.5}));
      QCOMPARE(seriesOf(recording, {"x"}, "m").time, (std::vector{0.0, 0.5, 1.0}));
      QCOMPARE(seriesOf(recording, {"x"}, "m").value, (std::vector{1.0, 2.0, 3.0}));
    }
  }

  void fullTimestampsKeepEveryTick() {
    const Recording recording = exportOf("Name|q\n133000000000000001|1\n133000000000002002|2\n");
    CHECK_NEAR(seriesOf(recording, {"q"}, "").time[1], 200.1e-6, 1e-15);
  }

  void quotedCellsReadAlike() {
    QString text = "'Name';'rig'\n'Starttime of export';'1'\n'Name';'q'\n'0';'1,5'\n";
    const Recording recording = readRecording(text.replace('\'', '"').toStdString());
    QCOMPARE(seriesOf(recording, {"q"}, "").value, std::vector{1.5});
  }

  void aColumnIsAlsoFoundByItsOtherHeaderCells() {
    const Recording recording = exportOf("Name|q\nData-Type|REAL32\n0|1\n500|2\n");
    const Series series = seriesOf(recording, {"REAL32"}, "", {.time = ChannelChoice{"Data-Type", "ms"}});
    QCOMPARE(series.time, (std::vector{0.0, 0.5}));
    QCOMPARE(series.value, (std::vector{1.0, 2.0}));
  }

  void doubtsAndRepairsAreReported() {
    const Recording recording = exportOf("Name|q|v\nScaleFactor|1|-0,5\n0|1|1\n1|2|2\n1|3|3\n2|4");
    CHECK_CONTAINS(join(recording.warnings), "a scale or an offset for \"v\",");
    CHECK_CONTAINS(join(recording.warnings), "line 8 and 1 more");
    QCOMPARE(seriesOf(recording, {"q"}, "").value, (std::vector{1.0, 2.0}));
  }

  void namesThatDoNotLineUpWithTheSamplesAreRefused() {
    CHECK_CONTAINS(messageOf([] { return exportOf("Name|axis one|v\n0|1|2\n", ' '); }),
                   "tabs as the separator");
    CHECK_CONTAINS(messageOf([] { return exportOf("Name|q\n0|1\n0,5|2\n", ','); }), "line 6 has 3 cells");
    CHECK_CONTAINS(messageOf([] { return exportOf("Name|q|Name|v\n0|1|0|1\n||1|2\n", ' '); }),
                   "line 6 is short");
    CHECK_CONTAINS(messageOf([] { return exportOf("Name|q\n"); }), "no samples");
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::TwinCatTest)
#include "twincat_test.moc"
