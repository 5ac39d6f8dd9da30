#include <fmt/core.h>
#include <random>
#include "app/workflow/runs/comparison.h"
#include "core/base/text.h"
#include "storage/file/unpacking.h"
#include "storage/recording/formats/reader.h"
#include "storage/recording/signals/recorded_signals.h"
#include "storage/recording/signals/summary.h"
#include "storage/resolve/resolve_recording.h"
#include "tests/support/checks.h"
#include "tests/support/recordings.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"

namespace twinbench::test {
namespace {

constexpr double pi = std::numbers::pi;

/// A table of these angles, one a second.
Recording tableOf(const std::vector<double>& angles, const std::string& heading = "q [deg]") {
  std::string text = "t," + heading + '\n';
  for (std::size_t i = 0; i < angles.size(); ++i) {
    text += fmt::format("{},{}\n", i, angles[i]);
  }
  return readRecording(text);
}

/// In degrees.
std::vector<double> unwrapped(const std::vector<double>& degrees, std::string& warnings) {
  std::vector<double> values =
      signalIn(tableOf(degrees), {.channel = "q", .unwrap = true}, {}, &warnings).value;
  for (double& value : values) {
    value = std::round(value * 180 / pi * 1e6) / 1e6;
  }
  return values;
}

}  // namespace

class SignalsTest : public QObject {
  Q_OBJECT

 private slots:
  void aClockThatRestartsIsTwoRuns() {
    const Recording recording = readRecording("t,q\n5,1\n6,2\n7,3\n5,4\n6,5\n7,6\n8,7\n");
    CHECK_CONTAINS(messageOf([&] { return signalIn(recording, {"q"}); }), "2 runs, and pick one with `run`");
    QCOMPARE(countRuns(recording, {}), 2);
    QCOMPARE(signalIn(recording, {"q"}, {.run = 1}).value, (std::vector{1.0, 2.0, 3.0}));
    std::string warnings;
    const Series second = signalIn(recording, {"q"}, {.run = 2}, &warnings);
    QCOMPARE(second.time, (std::vector{0.0, 1.0, 2.0, 3.0}));
    QCOMPARE(second.value.front(), 4.0);
    CHECK_CONTAINS(warnings, "line 5 to line 8: run 2 of 2");
    CHECK_CONTAINS(messageOf([&] { return signalIn(recording, {"q"}, {.run = 3}); }), "no run 3");
  }

  void aStoredExperimentWithShortRunsStillOpens() {
    const Rig rig{.joint = "measured = { file = 'log.csv', position = 'q' }",
                  .files = {{"log.csv", "t,q\n0,1\n1,2\n2,3\n0,4\n1,5\n2,6\n"}}};
    CHECK_CONTAINS(messageOf([&] { return rig.run(); }), "2 runs");
    CHECK_CONTAINS(simulate(readExperiment(rig.bundle().snapshot())).warnings(), "so the rows were sorted");
  }

  void gapsAndRepeatsAreKeptAndSaidButJitterAndBurstsAreNot() {
    std::string warnings;
    QCOMPARE(
        signalIn(readRecording("t,q\n0,1\n1,1\n1,1\n2,1\n3,1\n30,1\n31,1\n"), {"q"}, {}, &warnings).size(),
        7);
    CHECK_CONTAINS(warnings, "line 4: the time repeats");
    CHECK_CONTAINS(warnings, "line 7: comes after a gap of 27 s");
    signalIn(readRecording("t,q\n0,1\n0.01,1\n0.02,1\n1.2,1\n1.21,1\n1.22,1\n2,1\n2.01,1\n3,1\n"), {"q"}, {},
             &warnings);
    QCOMPARE(warnings, "");
  }

  void aWrappedWalkUnwrapsToTheTrueAngle() {
    std::mt19937 random(11);
    for (int trial = 0; trial < 40; ++trial) {
      const double lowest = trial % 2 == 0 ? 0 : -180;
      std::vector<double> truth;
      std::vector<double> wrapped;
      double speed = (trial % 4 < 2 ? 1 : -1) * (5.0 + 3 * trial);
      for (double angle = 10; truth.size() < 200;) {
        truth.push_back(angle);
        wrapped.push_back(angle - 360 * std::floor((angle - lowest) / 360));
        speed *= std::uniform_real_distribution(0.98, 1.02)(random);
        angle += speed;
      }
      std::string warnings;
      const std::vector<double> angles = unwrapped(wrapped, warnings);
      for (std::size_t i = 0; i < truth.size(); ++i) {
        CHECK_NEAR(angles[i], truth[i], 1e-5);
      }
      CHECK_CONTAINS(warnings, "wraps, so it was unwrapped");
    }
  }

  void aTrueStepOfAWholeTurnIsKept() {
    for (const std::vector<double>& steps : {std::vector<double>{0, 0, 0, 360, 360, 360, 0, 0},
                                             {0, 0, 90, 90, 0, 0, 359.8, 359.8},
                                             {0, 90, 0, 360, 0},
                                             {0.01, -0.02, 0.01, 359.99, 360.02, 360},
                                             {0, 0, 270, 270},
                                             {0, 1, 2, 3, 363, 364, 365},
                                             {-180, -180, 180, 180}}) {
      std::string warnings;
      QCOMPARE(unwrapped(steps, warnings), steps);
      CHECK_CONTAINS(warnings, "so that was kept");
    }
  }

  void anEncoderThatFlickersAtItsZeroIsUnwrapped() {
    std::vector<double> counts(30, 0.0);
    counts.insert(counts.begin(), {2, 1});
    counts.insert(counts.end(), {4095, 4095, NAN, 0});
    const Recording recording = tableOf(counts, "q");
    for (const double turn : {0.0, 4096.0}) {
      const Series angle =
          signalIn(recording, {.channel = "q", .scale = 2 * pi / 4096, .unwrap = true, .turn = turn});
      CHECK_NEAR(angle.value[32], -2 * pi / 4096, 1e-12);
      CHECK_NEAR(angle.value.back(), 0, 1e-12);
    }
  }

  void noiseAtTheWrapAddsNoTurns() {
    std::mt19937 random(3);
    std::vector<double> wrapped{0.1};
    while (wrapped.size() < 2000) {
      wrapped.push_back(std::fmod(360 + std::normal_distribution(0.0, 0.1)(random), 360));
    }
    std::string warnings;
    for (const double angle : unwrapped(wrapped, warnings)) {
      CHECK_NEAR(angle, 0, 1);
    }
  }

  void aTableAmongOtherThingsIsFoundAndDoubtsAreSaid() {
    const auto read = [](const std::string& text, const std::string& channel = "q") {
      std::string warnings;
      const Series q = signalIn(readRecording(text), {channel}, {}, &warnings);
      return fmt::format("{} at {} s. {}", q.value.back(), q.time.back(), warnings);
    };
    QCOMPARE(read("Operator,Jo\nGear,9\n\nt,q,x\n0,1,0\n1,2,0\n"), "2 at 1 s. ");
    QCOMPARE(read("Zeit [s],T,q\n0,20,1\n1,40,2\n"), "2 at 1 s. ");
    QCOMPARE(read("T,dt [s],q\n0,5,1\n1,5,2\n"), "2 at 1 s. ");
    QCOMPARE(read("t,q,q\n0,1,7\n1,2,8\n", "q (2)"), "8 at 1 s. ");
    CHECK_CONTAINS(read("t,q,tau\n0,1,50\n1,2,50\nt,tau,q\n2,50,3\n"),
                   "2 at 1 s. line 4: another table starts");
    QCOMPARE(read("t,x,t2,q\n0,0,0,1\n1,0,2,2\n"), "2 at 2 s. ");
    CHECK_CONTAINS(read("t,t2,x,q\n0,0,0,1\n1,2,0,2\n"), "\"t2\" looks like a second clock");
    CHECK_CONTAINS(read("t;q\n0;1,000\n0.5;2,000\n"),
                   "2000 at 0.5 s. line 2: \"1,000\" may have a decimal comma");
  }

  void aMotorsAngleWrapsBeforeItsScaleAndAWrapIsNeverSilent() {
    const Recording recording = tableOf({340, 350, 0, 10});
    CHECK_NEAR(signalIn(recording, {.channel = "q", .scale = -0.1, .unwrap = true}).value.back(),
               -37 * pi / 180, 1e-12);
    std::string warnings;
    CHECK_NEAR(signalIn(recording, {"q"}, {}, &warnings).value.back(), 370 * pi / 180, 1e-12);
    CHECK_CONTAINS(warnings, "line 4: channel \"q\" wraps");
    CHECK_NEAR(signalIn(recording, {.channel = "q", .unwrap = false}, {}, &warnings).value.back(),
               10 * pi / 180, 1e-12);
    QCOMPARE(warnings, "");
    CHECK_NEAR(signalIn(tableOf({0, 0, 360, 360}), {"q"}, {}, &warnings).value.back(), 2 * pi, 1e-12);
    QCOMPARE(warnings, "");
  }

  void anExperimentKeepsItsWordOnUnwrapping() {
    for (const auto& [key, degrees] :
         {std::pair{"", 370}, {", unwrap = true", 370}, {", unwrap = false", 10}}) {
      const Rig rig{
          .joint = fmt::format("measured = {{ file = 'log.csv', position = {{ channel = 'q'{} }} }}", key),
          .files = {{"log.csv", "t,q [deg]\n0,340\n0.1,350\n0.2,0\n0.3,10\n"}}};
      const ExperimentBundle stored = readExperiment(rig.bundle().snapshot());
      Warnings findings;
      const ChosenSignals read =
          readSignals(stored, *stored.spec.joints.at(0).measured, Motion::Rotary, findings);
      CHECK_NEAR(read.channels[Quantity::Position].value.back(), degrees * pi / 180, 1e-12);
      QCOMPARE(findings.size(), degrees == 370 ? 1 : 0);
      QVERIFY(findings.empty() ||
              (findings[0].code == "unwrapped" && findings[0].severity == Severity::Note));
    }
  }

  void anODriveLogCountsTicksAndEndsInFiller() {
    const std::string table =
        "%timestep (8Hz),position\n%[#],[turns]\n2.0,0.5;\n42.0,1.0;\n90.0,1.5;\n0.0,1.6;\n0.0,1.6;\n";
    std::string warnings;
    const Series angle =
        signalIn(readRecording("%Timestep increments at 8kHz\n\n" + table), {"position"}, {}, &warnings);
    QCOMPARE(angle.value, (std::vector{pi, 2 * pi, 3 * pi}));
    CHECK_NEAR(angle.time.back(), 0.011, 1e-15);
    CHECK_CONTAINS(warnings, "line 8: the time drops to its start");
    CHECK_CONTAINS(messageOf([&] { return signalIn(readRecording(table), {"position"}); }),
                   "\"#\" is not a known unit");
  }

  void aMoteusLogIsInRevolutionsUnlessTheUserSaysOtherwise() {
    const Recording recording = readRecording("TIME,POSITION,CONTROL_POSITION,Q_CURRENT\n0,0.25,0,0\n");
    std::string warnings;
    QCOMPARE(signalIn(recording, {"POSITION"}, {}, &warnings).value.front(), pi / 2);
    CHECK_CONTAINS(warnings, "is taken in rev");
    QCOMPARE(signalIn(recording, {.channel = "POSITION", .scale = -1}).value.front(), -pi / 2);
    QCOMPARE(signalIn(recording, {.channel = "POSITION", .scale = 0.5}, {}, &warnings).value.front(), 0.125);
    CHECK_CONTAINS(warnings, "taken in rad before its `scale`");
    QCOMPARE(signalIn(recording, {.channel = "POSITION", .scale = 2 * pi}, {}, &warnings).value.front(),
             pi / 2);
    QCOMPARE(warnings, "");
    QCOMPARE(signalIn(readRecording("TIME,POSITION,CONTROL_TORQUE,Q_CURRENT\n0,0.25,0,0\n"), {"POSITION"})
                 .value.front(),
             pi / 2);
    QCOMPARE(signalIn(readRecording("time,position,control_torque,q_current\n0,0.25,0,0\n"), {"position"})
                 .value.front(),
             0.25);
    QCOMPARE(signalIn(recording, {"POSITION", "rad"}).value.front(), 0.25);
    QCOMPARE(signalIn(recording, {"POSITION", "rev"}, {}, &warnings).value.front(), pi / 2);
    QCOMPARE(warnings, "");
  }

  void aComparisonCorrectsBothSidesAlikeUnlessItIsRaw() {
    Scratch folder;
    const std::string moteus = folder.write(
        "a.csv", "time,position,control_position,q_current\n0,0.95,0,0\n1,0.975,0,0\n2,1,0,0\n3,1.025,0,0\n");
    const std::string degrees = folder.write("b.csv", "time,position [deg]\n0,342\n1,351\n2,0\n3,9\n");
    const std::string radians = folder.write(
        "c.csv", fmt::format("time,position [rad]\n0,{}\n1,{}\n2,0\n3,{}\n", 1.9 * pi, 1.95 * pi, 0.05 * pi));
    const auto largest = [](const std::string& a, const std::string& b, bool isRaw) {
      return compareRecordings(a, b, {.channels = {"position"}, .lag = 0, .isRaw = isRaw})
          .channels.at(0)
          .error.max;
    };
    CHECK_NEAR(
        largest(moteus, degrees, false) + largest(moteus, radians, false) + largest(degrees, radians, false),
        0, 1e-12);
    CHECK_NEAR(largest(degrees, radians, true), 0, 1e-12);
    CHECK_NEAR(largest(moteus, radians, true), 1.95 * pi - 0.975, 1e-12);
  }

  void whatSpoilsAResultIsAnErrorAndARepairIsANote() {
    const auto worstOf = [](const Recording& recording, const std::string& channel,
                            const RecordingClock& clock = {}) {
      Warnings findings = recording.warnings;
      RecordedSignals(recording, clock, findings).read({channel}, "rad");
      const Finding worst = ranked(findings).at(0);
      return fmt::format("{} {}", nameOf(worst.severity), worst.code);
    };
    QCOMPARE(worstOf(readRecording("t,q\n0,1\n2,1\n1,1\n"), "q"), "note clock-repaired");
    QCOMPARE(worstOf(readRecording("t,q\n0,1\n1,x1\n2,1\n"), "q"), "note missing-cells");
    QCOMPARE(worstOf(readRecording("t,q,r\n0,1,1\n1,2,1\nt,r,q\n2,1,3\n"), "q"), "warning partly-read");
    QCOMPARE(worstOf(readRecording("t,q\n5e11,1\n5.00001e11,1\n"), "q", {.time = ChannelChoice{"t"}}),
             "error implausible-unit");
    QCOMPARE(worstOf(readRecording("t,q\n0,1\n0,1\n0,1\n1,1\n1,1\n1,1\n"), "q"), "warning coarse-clock");
    Recording bag = readRecording("t,/motor/id,/motor/q,/imu/q\n0,1,0,0\n1,2,0,0\n");
    bag.warnings.push_back(Finding::warning("mixed-devices", "/motor/id", "it changes"));
    QCOMPARE(worstOf(bag, "/motor/q"), "error mixed-devices");
    QCOMPARE(worstOf(bag, "/imu/q"), "warning mixed-devices");
  }

  void aColumnOfUnreadableNumbersIsNamedButOneOfWordsIsNot() {
    QCOMPARE(join(summarise(readRecording("t,q,state\n0,1.5.2,ok\n"), {}).warnings),
             "line 2: \"1.5.2\" in channel \"q\" is not a number, so the channel is left out");
  }

  void plotJugglersOwnTimeWins() {
    const Recording recording = readRecording(
        "__time,/a/time_from_start,/a/q[0],/b/"
        "data\n1700000000.25,9,1,\n1700000000.5,,,7\n1700000000.75,9,2,\n");
    const Series angle = signalIn(recording, {"/a/q[0]"}).withoutMissing();
    QCOMPARE(angle.time, (std::vector{0.0, 0.5}));
    QCOMPARE(angle.value, (std::vector{1.0, 2.0}));
  }

  void guessesFollowTheJoint() {
    const Recording robot =
        readRecording("timestamp target_q_1 actual_q_0 actual_q_1 actual_qd_1\n0 0 0 0 0\n");
    QCOMPARE(guessChannel(robot, Quantity::Position, Motion::Rotary, {"lift", 1}), "actual_q_1");
    QCOMPARE(guessChannel(robot, Quantity::Velocity, Motion::Rotary, {"lift", 1}), "actual_qd_1");
    const Recording bag = readRecording(recordingFixture("plain.mcap"));
    QCOMPARE(guessChannel(bag, Quantity::Position, Motion::Rotary, {"shoulder"}),
             "/joint_states/shoulder/position");
  }

  void aCompressedTableReadsLikeAPlainOne() {
    QCOMPARE(signalIn(readRecording(packZstd("t,q\n0,1\n1,2\n")), {"q"}).value, (std::vector{1.0, 2.0}));
    // A stored block of gzip, cut off within the "25" of its last row.
    using namespace std::string_literals;
    const Recording cut = readRecording("\x1F\x8B\x08\0\0\0\0\0\0\3\1\x0D\0\xF2\xFFt,q\n0,1\n1,2"s);
    QCOMPARE(signalIn(cut, {"q"}).value, std::vector{1.0});
    CHECK_CONTAINS(join(cut.warnings), "cut short");
  }

  void aLongTableReportsItsProgressAndCanBeCancelled() {
    constexpr int rows = 400'000;
    std::string text = "t;θ [°]\r\n";
    for (int row = 0; row < rows; ++row) {
      text += fmt::format("{0};{0},25\r\n", row);
    }
    std::vector<double> shares;
    const Recording recording = consumeRecording(text, {}, [&](double share) { shares.push_back(share); });
    QVERIFY(shares.size() > 100 && std::is_sorted(shares.begin(), shares.end()) && shares.back() > 0.99);
    const ChannelSummary summary = summarise(recording, {}).channels.at(0);
    QCOMPARE(summary.samples, rows);
    QCOMPARE(summary.mean, (rows - 1) / 2.0 + 0.25);
    for (const std::string& bytes :
         {text, recordingFixture("plain.mcap"), recordingFixture("old.db3"), recordingFixture("dated.xlsx"),
          recordingFixture("hdf5.mat"), std::string("[[0, 1]]")}) {
      QCOMPARE(messageOf<WorkError>(
                   [&] { return readRecording(bytes, {}, [](double) { throw WorkError("stop"); }); }),
               "stop");
    }
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::SignalsTest)
#include "signals_test.moc"
