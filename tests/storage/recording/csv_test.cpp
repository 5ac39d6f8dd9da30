#include <fmt/ranges.h>

#include <cmath>
#include <numbers>
#include <random>

#include "core/base/text.h"
#include "storage/recording/signals/timeline.h"
#include "storage/recording/text/csv_writer.h"
#include "storage/recording/text/text_reader.h"
#include "tests/support/checks.h"
#include "tests/support/scratch.h"

namespace twinbench::test {
namespace {

/// A channel in rad on its clock, as a run would get it.
Series angleIn(const std::string& text, Warnings& warnings, const RecordingClock& clock = {},
               const ChannelChoice& choice = {"angle"}) {
  const Recording recording = readText(text);
  warnings = recording.warnings;
  return Timeline::of(recording, clock, warnings).arrange(valuesOf(recording, choice, "rad", warnings));
}

std::string refusalOf(const std::string& text) {
  Warnings warnings;
  return messageOf([&] { return angleIn(text, warnings); });
}

}  // namespace

class CsvTest : public QObject {
  Q_OBJECT

 private slots:
  void aFileAsPeopleSaveItReadsLikeACleanOne_data() {
    QTest::addColumn<QString>("text");
    QTest::newRow("clean") << "time,angle\n0,1.5\n0.5,-2.25\n";
    QTest::newRow("Windows, unterminated") << "\uFEFFtime,angle\r\n0,1.5\r\n0.5,-2.25";
    QTest::newRow("decimal commas") << "time;angle\n0;1,5\n0,5;-2,25\n";
    QTest::newRow("quoted commas") << "\"time\",\"angle\"\n\"0\",\"1,5\"\n\"0,5\",\"-2,25\"\n";
    QTest::newRow("tabs") << "Time\tAngle\n0\t1.5\n0.5\t-2.25\n";
    QTest::newRow("aligned") << "  time   angle\n  0      1.5\n  0.5   -2.25\n";
    QTest::newRow("title and blanks") << "Rig 3, 12 May\n\ntime,angle\n,\n0,1.5\n\n0.5,-2.25\n\n";
    QTest::newRow("comments") << "# gain 4\n# time,angle\n0,1.5\n# pause\n0.5,-2.25\n";
    QTest::newRow("trailing delimiter") << "time,angle,\n0,1.5,\n0.5,-2.25,\n";
    QTest::newRow("units in headings") << "time [ms],angle (mrad)\n0,1500\n500,-2250\n";
    QTest::newRow("row of units") << "time,angle\nms,mrad\n0,1500\n500,-2250\n";
    QTest::newRow("grouped digits") << "time;angle [mrad]\n0;1.500,0\n0,5;-2.250,0\n";
    QTest::newRow("spaced digits") << "time;angle [mrad]\n0;1\u00A0500\n0,5;-2 250,0\n";
    QTest::newRow("capitals") << "TIME [MS],ANGLE [RAD]\n0,1.5\n500,-2.25\n";
    QTest::newRow("dashes for no unit") << "time,angle\n-,-\n0,1.5\n0.5,-2.25\n";
    QTest::newRow("epoch seconds") << "angle,state,timestamp\n1.5,ok,1700000000\n-2.25,ok,1700000000.5\n";
    QTest::newRow("repeated header") << "time,angle\n0,1.5\ntime,angle\n0.5,-2.25\n";
  }

  void aFileAsPeopleSaveItReadsLikeACleanOne() {
    QFETCH(const QString, text);
    Warnings warnings;
    const Series angle = angleIn(text.toStdString(), warnings);
    QCOMPARE(angle.time, (std::vector{0.0, 0.5}));
    QCOMPARE(angle.value, (std::vector{1.5, -2.25}));
    QCOMPARE(join(warnings), "");
  }

  void theShortCutForPlainRowsReadsAsTheLongWayDoes() {
    std::mt19937 random(9);
    const std::array cells{"1.5",
                           "-2,25",
                           "1,234",
                           "1.234",
                           "",
                           " 7",
                           "+3",
                           "1e-3",
                           "1e",
                           ".5",
                           "-",
                           "inf",
                           "1e999",
                           "0x1F",
                           "4 ",
                           "12:30",
                           "1700000000.000000123"};
    for (int trial = 0; trial < 200; ++trial) {
      std::string plain = trial % 2 == 0 ? "t;a;b\n0;0.5;\n" : "t;a;b\n0;0,5;\n";
      std::string quoted = plain;
      for (int row = 1; row < 12; ++row) {
        const std::string rest =
            std::string(";") + cells[random() % cells.size()] + ';' + cells[random() % cells.size()] + '\n';
        plain += std::to_string(row) + rest;
        quoted += '"' + std::to_string(row) + '"' + rest;
      }
      const Recording fast = readText(plain);
      const Recording slow = readText(quoted);
      for (std::size_t i = 0; i < slow.channels.size(); ++i) {
        QCOMPARE(fmt::format("{}", fast.channels.at(i).values), fmt::format("{}", slow.channels[i].values));
        QCOMPARE(fast.channels[i].unreadable, slow.channels[i].unreadable);
      }
    }
  }

  void aBlankIsMissingAndNeverZero() {
    Warnings warnings;
    const Series angle = angleIn("time,angle\n0,1\n1,\n2,NaN\n3,#N/A\n4,5\n", warnings);
    QCOMPARE(angle.size(), 5);
    QCOMPARE(angle.withoutMissing().value, (std::vector{1.0, 5.0}));
  }

  void eachRepairIsReportedWithItsLine() {
    Warnings warnings;
    const Series angle =
        angleIn("time,angle,x\n0,1,0\n2,3,0\n1,2,0\n3,oops,0\n,9,0\nTotal,15,0\n4,5", warnings);
    QCOMPARE(angle.withoutMissing().value, (std::vector{1.0, 2.0, 3.0}));
    for (const char* part :
         {"line 4: the time goes backwards", "line 5: \"oops\"", "line 6: the row has no time",
          "line 7: not a row", "line 8: the file ends in mid-row"}) {
      CHECK_CONTAINS(join(warnings), part);
    }
  }

  void aSpreadsheetErrorIsNoComment() {
    Warnings warnings;
    QCOMPARE(angleIn("time,angle\n0,1\n#DIV/0!,2\n2,3\n", warnings).size(), 2);
    CHECK_CONTAINS(join(warnings), "line 3");
  }

  void doubtIsRefusedWithItsCause() {
    CHECK_CONTAINS(refusalOf(" \n"), "is empty");
    CHECK_CONTAINS(refusalOf("time,angle\n"), "no rows of numbers");
    CHECK_CONTAINS(refusalOf("time;angle\n0;1,234\n1;2,345\n"), "line 2: \"1,234\" may have a decimal comma");
    CHECK_CONTAINS(refusalOf("time,angle\n0,1\n1,2,5\n2,3,5\n"),
                   "line 3 and 1 more have more cells than the 2");
    CHECK_CONTAINS(refusalOf("a,angle\n0,1\n"), "give the sampling `rate`");
    CHECK_CONTAINS(refusalOf("time,angel\n0,1\n"), "Did you mean \"angel\"?");
    CHECK_CONTAINS(refusalOf("time,angle,angle\n0,1,2\n"), "2 columns are called");
    CHECK_CONTAINS(refusalOf("time,angle [A]\n0,1\n"), "wrong kind of unit");
    CHECK_CONTAINS(refusalOf("time,angle\n1.7e18,1\n"), "cannot be seconds");
    CHECK_CONTAINS(refusalOf("time,angle\n100,1\n101,1\n102,1\n0,1\n1,1\n"), "line 5: the time goes back");
    CHECK_CONTAINS(refusalOf(std::string(2'000'000, '1')), "longer than 1 MB");
  }

  void theUserCanStateTheClockAndTheUnit() {
    Warnings warnings;
    const std::string text = "tick,angle\n7,90\n9,180\n";
    QCOMPARE(angleIn(text, warnings, {.rate = 4}).time, (std::vector{0.0, 0.25}));
    const Series angle =
        angleIn(text, warnings, {.time = ChannelChoice{"tick", "ms"}}, {"angle", "deg", -1, 1});
    CHECK_NEAR(angle.time[1], 0.002, 1e-15);
    CHECK_NEAR(angle.value[1], 1 - std::numbers::pi, 1e-15);
  }

  void guessesMeasuredChannelsBeforeCommands() {
    const Recording recording = readText("t,pos_cmd,pos,w [rpm],T [Nm]\n0,1,2,3,4\n");
    QCOMPARE(guessChannel(recording, Quantity::Position, Motion::Rotary), "pos");
    QCOMPARE(guessChannel(recording, Quantity::Velocity, Motion::Rotary), "w");
    QCOMPARE(guessChannel(recording, Quantity::Torque, Motion::Rotary), "T");
    QCOMPARE(detectTimeChannel(recording)->name, "t");
  }

  void whatIsWrittenReadsBackExactly() {
    const Scratch scratch;
    std::mt19937 generator(3);
    Trace trace{{{"time", "s"}, {"a, \"b\"", "N*m"}}};
    for (int i = 0; i < 200; ++i) {
      trace.channels[0].values.push_back(i / 3.0);
      trace.channels[1].values.push_back(std::sinh(std::uniform_real_distribution(-50.0, 50.0)(generator)));
    }
    writeCsv(scratch.path("a.csv"), trace, "Synthetic, for a test");
    const Recording recording = readText(scratch.read("a.csv"));
    QCOMPARE(recording.channels.at(1).name, trace.channels[1].name);
    QCOMPARE(recording.channels.at(1).values, trace.channels[1].values);
    QVERIFY(recording.synthetic);
  }

  void aNameIsNeverAFormula() {
    const Scratch scratch;
    writeCsv(scratch.path("a.csv"), {{{"time", "s", {0}}, {"=1+1", "", {2}}}});
    QCOMPARE(scratch.read("a.csv"), "time [s],'=1+1\n0,2\n");
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::CsvTest)
#include "csv_test.moc"
