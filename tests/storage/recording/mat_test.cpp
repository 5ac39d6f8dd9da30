#include "core/base/text.h"
#include "storage/file/byte_cursor.h"
#include "storage/recording/formats/reader.h"
#include "storage/recording/matlab/mat_writer.h"
#include "storage/recording/signals/summary.h"
#include "tests/support/checks.h"
#include "tests/support/recordings.h"
#include "tests/support/scratch.h"

namespace twinbench::test {
namespace {

Recording fixture(const std::string& name) {
  return readRecording(recordingFixture(name));
}

}  // namespace

class MatTest : public QObject {
  Q_OBJECT

 private slots:
  void plainArraysLieAlongTheirClock() {
    const Recording recording = fixture("arrays.mat");
    for (const auto& [name, gain] :
         {std::pair{"angle", 1}, {"q(1)", 1}, {"q(2)", 2}, {"wide(1)", 1}, {"wide(2)", 2}}) {
      CHECK_NEAR(distanceFromSine(signalIn(recording, {name}), gain), 0, 1e-12);
    }
    QCOMPARE(findChannel(recording, "counts").values.front(), -25.0);
    QCOMPARE(findChannel(recording, "on").values.back(), 1.0);
    const std::string warnings = join(summarise(recording, {}).warnings);
    CHECK_CONTAINS(warnings, "spectrum is left out: it is complex");
    CHECK_CONTAINS(warnings, "gains is left out: no channel is clearly the time");
  }

  void simulinksSignalsGoByTheirLabels() {
    const Recording recording = fixture("simulink.mat");
    for (const auto& [name, gain] :
         {std::pair{"angle", 1}, {"joints(2)", 2}, {"signals(3)", 1}, {"scope.signals(1).values", 1}}) {
      CHECK_NEAR(distanceFromSine(signalIn(recording, {name}), gain), 0, 1e-12);
    }
    QCOMPARE(recording.channels.size(), 5);
  }

  void structsKeepTheirOwnClocksFromOneZero() {
    const Recording recording = fixture("clocks.mat");
    CHECK_NEAR(distanceFromSine(signalIn(recording, {"plan.goal"}), 1, 0, 0.05), 0, 1e-12);
    CHECK_NEAR(distanceFromSine(signalIn(recording, {"drive.state.angle"}), 1, 0, 0.01, 0.1), 0, 1e-12);
    CHECK_NEAR(signalIn(recording, {"angle"}, {.time = ChannelChoice{"t", "ms"}}).time.front(), 1e-4, 1e-15);
    std::string warnings;
    signalIn(recording, {"angle"}, {.time = ChannelChoice{"plan.t", "ms"}}, &warnings);
    CHECK_CONTAINS(warnings, "is not sampled with \"plan.t\"");
    CHECK_CONTAINS(
        messageOf([&] { return signalIn(recording, {"angle"}, {.time = ChannelChoice{"plan.x"}}); }),
        "no channel \"plan.x\"");
  }

  void clocksOfOneLengthPairOffByNameAndATemperatureIsNone() {
    const Recording recording = fixture("pairs.mat");
    CHECK_NEAR(distanceFromSine(signalIn(recording, {"q"})), 0, 1e-12);
    CHECK_NEAR(distanceFromSine(signalIn(recording, {"motor.angle"})), 0, 1e-12);
    CHECK_NEAR(signalIn(recording, {"q2"}).time.back(), 0.98, 1e-12);
    CHECK_NEAR(distanceFromSine(signalIn(recording, {"Shaft"})), 0, 1e-12);
  }

  void anArrayOfStructsIsSamplesAndItsEpochKeepsEveryDigit() {
    CHECK_NEAR(distanceFromSine(signalIn(fixture("samples.mat"), {"q(2)"}), 2), 0, 1e-12);
  }

  void version73ReadsAlikeAndNamesItsObjects() {
    const Recording recording = fixture("hdf5.mat");
    CHECK_NEAR(distanceFromSine(signalIn(recording, {"q(2)"}), 2), 0, 1e-12);
    CHECK_CONTAINS(join(recording.warnings), "series is left out: it is an object");
  }

  void aCutFileGivesItsWholeVariablesAndNoZeros() {
    const Recording recording = readRecording(recordingFixture("arrays.mat").substr(0, 1500));
    QCOMPARE(namesOf(recording.channels), (std::vector<std::string>{"tout", "angle"}));
    CHECK_CONTAINS(join(recording.warnings), "cut short or damaged in variable 3");
    CHECK_CONTAINS(messageOf([] { return readRecording(recordingFixture("hdf5.mat").substr(0, 3000)); }),
                   "cut short or damaged");
  }

  void aFlippedBitFailsTheChecksum() {
    std::string bytes = recordingFixture("clocks.mat");
    bytes[bytes.size() - 100] ^= 1;
    const Recording recording = readRecording(bytes);
    CHECK_CONTAINS(join(recording.warnings), "variable 2 fails its checksum");
    QVERIFY(lookUpChannel(recording, "angle") == nullptr);
  }

  void anArrayPastTheLimitIsRefusedUnread() {
    std::string bytes = recordingFixture("arrays.mat");
    std::string rows;
    appendNumber(rows, std::int32_t{500'000'000});
    bytes.replace(160, rows.size(), rows);  // The first variable's first dimension.
    CHECK_CONTAINS(messageOf([&] { return readRecording(bytes); }), "400 million cells");
  }

  void aRunIsWrittenUnderNamesThatMatlabAccepts() {
    const Scratch scratch;
    const Trace chunk{{{"time", "s", {0, 0.5}},
                       {"1st joint.position", "rad", {1, 1 / 3.0}},
                       {"time.torque", "N*m", {-2, 4}}}};
    streamMat(scratch.path("run.mat"), [&](const TraceSink& take) { take(chunk); });
    const Recording recording = readRecording(scratch.read("run.mat"));
    QCOMPARE(signalIn(recording, {"x1st_joint.position"}).value, chunk.channels[1].values);
    QCOMPARE(findChannel(recording, "time_2.torque").unit, "N*m");
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::MatTest)
#include "mat_test.moc"
