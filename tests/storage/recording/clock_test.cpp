#include <fmt/core.h>

#include <cmath>
#include <random>

#include "core/base/text.h"
#include "storage/recording/formats/reader.h"
#include "storage/recording/signals/timeline.h"
#include "tests/support/checks.h"

namespace twinbench::test {
namespace {

struct Read {
  std::vector<double> time;
  std::string warnings;
};

/// The timeline of a file whose first column has these cells, which are separated by bars.
Read timesOf(const QString& cells, const std::string& heading = "time", const RecordingClock& clock = {}) {
  const Recording recording =
      readRecording(heading + ";q\n" + QString(cells).replace('|', ";1\n").toStdString() + ";1\n");
  Warnings warnings = recording.warnings;
  std::vector<double> time = Timeline::of(recording, clock, warnings).time;
  return {std::move(time), join(warnings)};
}

std::string refusalOf(const QString& cells, const std::string& heading = "time") {
  return messageOf([&] { return timesOf(cells, heading); });
}

}  // namespace

class ClockTest : public QObject {
  Q_OBJECT

 private slots:
  void clockTimesAreSeconds_data() {
    QTest::addColumn<QString>("cells");
    QTest::addColumn<double>("step");
    QTest::newRow("UTC") << "2025-03-30T00:59:59.750Z|2025-03-30T01:00:00.250Z" << 0.5;
    QTest::newRow("into summer time") << "2025-03-30T01:59:59.5+01:00|2025-03-30T03:00:00+02:00" << 0.5;
    QTest::newRow("out of it") << "2025-11-02 01:59:59.5 -0400|2025-11-02 01:00:00.0 -0500" << 0.5;
    QTest::newRow("half-hour zone") << "2025-01-01T05:30:00+05:30|2025-01-01T00:00:02Z" << 2.0;
    QTest::newRow("new year") << "2024-12-31 23:59:59,750|2025-01-01 00:00:00,250" << 0.5;
    QTest::newRow("leap day") << "2024/02/28 12:00|2024/03/01 12:00" << 2 * 86400.0;
    QTest::newRow("German") << "31.01.2025 23:59:59|01.02.2025 00:00:01" << 2.0;
    QTest::newRow("day first") << "03/04/2025 23:59:59|04/04/2025 00:00:01" << 2.0;
    QTest::newRow("month first") << "3/4/2025 11:59:59 PM|3/5/2025 12:00:01 AM" << 2.0;
    QTest::newRow("month first, to the 13th") << "3/12/2025 23:59:59|3/13/2025 0:00:01" << 2.0;
    QTest::newRow("MATLAB's") << "31-Jan-2025 23:59:59|01-Feb-2025 00:00:01" << 2.0;
    QTest::newRow("month names") << "September 30, 2025 11:59:59 PM|Oct 1, 2025 12:00:01 AM" << 2.0;
    QTest::newRow("noon") << "11:59:59 am|12:00:01 pm" << 2.0;
    QTest::newRow("nanoseconds") << "2025-01-01T00:00:00.000000100Z|2025-01-01T00:00:00.000000350Z" << 250e-9;
    QTest::newRow("stopwatch") << "59:59.5|1:00:00.0" << 0.5;
    QTest::newRow("epoch seconds") << "1735689600.999999900|1735689601.000000150" << 250e-9;
    QTest::newRow("the same with commas") << "1735689600,999999900|1735689601,000000150" << 250e-9;
  }

  void clockTimesAreSeconds() {
    QFETCH(const QString, cells);
    QFETCH(const double, step);
    const Read read = timesOf(cells);
    QCOMPARE(read.time.size(), 2);
    QVERIFY(std::abs(read.time[1] - step) < 1e-15);
    QCOMPARE(read.warnings, "");
  }

  void aClockTimeThatIsNoneIsLeftOutWithItsLine() {
    for (const char* wrong : {"2025-02-30 10:00:01", "2025-02-28 10:61:00", "10:00:01", "17", "mean"}) {
      const Read read = timesOf(QString("2025-02-28 10:00:00|%1|2025-02-28 10:00:02").arg(wrong));
      QCOMPARE(read.time, (std::vector{0.0, 2.0}));
      CHECK_CONTAINS(read.warnings, "line 3");
    }
  }

  void aFirstRowWithNoValueStillStartsTheClock() {
    for (const std::string value : {"", "NaN", "#VALUE!"}) {
      const Recording recording = readRecording("time,q\n10:00:00," + value + "\n10:00:02,1\n");
      Warnings warnings;
      QCOMPARE(Timeline::of(recording, {}, warnings).time, (std::vector{0.0, 2.0}));
    }
  }

  void aSpreadsheetsDatesAreDays() {
    const QString cells = "45720.5|45720.500011574074";
    CHECK_NEAR(timesOf(cells).time[1], 1, 1e-5);
    CHECK_CONTAINS(timesOf(cells).warnings, "it counts days");
    CHECK_NEAR(timesOf("739680.5|739680.75", "datetime").time[1], 6 * 3600, 1e-5);
    CHECK_NEAR(timesOf("45720.5|45720.75", "update_time").time[1], 0.25, 1e-9);
    CHECK_NEAR(timesOf(cells, "time", {.time = ChannelChoice{"time", "s"}}).time[1], 1.1574e-5, 1e-9);
    const Read scaled = timesOf(cells, "time", {.time = ChannelChoice{.channel = "time", .scale = 86400}});
    CHECK_NEAR(scaled.time[1], 1, 1e-5);
    QCOMPARE(scaled.warnings + timesOf("45720.5|45720.5001").warnings, "");
  }

  void formsThatReadTwoWaysAreRefused() {
    CHECK_CONTAINS(refusalOf("12:30|12:31"), "line 2: \"12:30\"");
    CHECK_CONTAINS(refusalOf("03/04/25 12:30:00|03/04/25 12:30:01"), "line 2");
  }

  void aTimeOfDayPassesMidnight() {
    const Read read = timesOf("23:59:59.0|23:59:59.5|00:00:00.0|00:00:00.5");
    QCOMPARE(read.time, (std::vector{0.0, 0.5, 1.0, 1.5}));
    CHECK_CONTAINS(read.warnings, "line 4: the time passes midnight");
    QCOMPARE(timesOf("59:59.0|59:59.5|00:00.0").time, (std::vector{0.0, 0.5, 1.0}));
  }

  void summerTimeIsUndoneButAPauseIsKept() {
    const QString spring = "2025-03-30 01:59:58|2025-03-30 01:59:59|2025-03-30 03:00:00";
    QCOMPARE(timesOf(spring).time, (std::vector{0.0, 1.0, 2.0}));
    CHECK_CONTAINS(timesOf(spring).warnings, "line 4: the time jumps by an hour");
    QCOMPARE(timesOf("02:59:58.5|02:59:59.5|02:00:00.5|02:00:01.5").time, (std::vector{0.0, 1.0, 2.0, 3.0}));
    QCOMPARE(timesOf(spring, "time", {.time = ChannelChoice{.channel = "time", .unwrap = false}}).time.back(),
             3602.0);
    QCOMPARE(timesOf("01:29:58|01:29:59|02:30:00").time.back(), 3602.0);
    QCOMPARE(timesOf("11:59:58|11:59:59|13:00:00").time.back(), 3602.0);
  }

  void anEpochsUnitIsFoundAndSaid() {
    const Read nanoseconds = timesOf("1735689600000000100|1735689600001000101");
    QVERIFY(std::abs(nanoseconds.time[1] - 1.000001e-3) < 1e-15);  // A double steps by 256 ns here.
    CHECK_CONTAINS(nanoseconds.warnings, "counts ns since 1970");
    QCOMPARE(timesOf("1735689600000000|1735689600500000").time[1], 0.5);
    QCOMPARE(timesOf("1735689600000|1735689600500", "time", {.time = ChannelChoice{"time"}}).time[1], 0.5);
  }

  void nanosecondsSinceStartUpAreNotTakenForADate() {
    const QString cells = "1735689600000|1735690600000";
    CHECK_CONTAINS(refusalOf(cells), "cannot be seconds");
    CHECK_CONTAINS(timesOf(cells, "time", {.time = ChannelChoice{"time"}}).warnings, "cannot be seconds");
    const Read stated = timesOf(cells, "time", {.time = ChannelChoice{"time", "ns"}});
    QCOMPARE(stated.time[1], 1e-3);
    QCOMPARE(stated.warnings, "");
  }

  void aJitteryCounterUnwrapsToTheTrueTimes() {
    std::mt19937_64 random(5);
    for (int trial = 0; trial < 60; ++trial) {
      const std::int64_t period = std::int64_t{1} << (16 + 8 * (trial % 3));
      const std::int64_t lowest = trial % 2 == 0 ? 0 : -period / 2;
      const auto start = period - 1 - static_cast<std::int64_t>(random() % 100'000) % period;
      std::vector<double> expected;
      QStringList cells;
      for (std::int64_t elapsed = 0; elapsed < 200'000; elapsed += 500 + static_cast<int>(random() % 1000)) {
        expected.push_back(static_cast<double>(elapsed) * 1e-6);
        cells << QString::number((start + elapsed) % period + lowest);
      }
      const Read read = timesOf(cells.join('|'), "time_us");
      QCOMPARE(read.time.size(), expected.size());
      for (std::size_t row = 0; row < expected.size(); ++row) {
        QVERIFY(std::abs(read.time[row] - expected[row]) < 1e-11);
      }
      CHECK_CONTAINS(read.warnings, fmt::format("{}-bit counter", 16 + 8 * (trial % 3)));
    }
  }

  void aStragglerFromBeforeAWrapIsSorted() {
    const Read read = timesOf("65532|65533|65534|0|65535|1|2", "time [s]");
    QCOMPARE(read.time, (std::vector{0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0}));
  }

  void aRestartIsNoWrap() {
    CHECK_CONTAINS(refusalOf("59980|59990|60000|0|10", "time_ms"), "line 5: the time goes back");
    CHECK_CONTAINS(refusalOf("12:00:00|12:00:01|12:00:02|00:00:00|00:00:01"), "line 5: the time goes back");
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::ClockTest)
#include "clock_test.moc"
