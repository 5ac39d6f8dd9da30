#include "tests/support/checks.h"
#include "tests/support/rig.h"

namespace twinbench::test {
namespace {

constexpr const char* measured = R"(measured = { file = "log.csv", position = "q" })";

/// Coasts at 1 rad/s, so that its position is the time.
Rig coasting(const std::string& log) {
  return {.actuator = "ideal-pd",
          .duration = 0,
          .reference = steps("0", 9),
          .parameters = "control.mode = \"torque\"",
          .joint = "initial_velocity = 1\n",
          .files = {{"log.csv", log}}};
}

}  // namespace

/// When things are sampled, held and scored.
class TimingTest : public QObject {
  Q_OBJECT

 private slots:
  void aSampleComesBeforeItsControlActs() {
    const Result twin = Rig{.reference = steps("0, 1", 0.5)}.run();
    QCOMPARE(twin.trace.size(), 10'001);
    QCOMPARE(twin.at("hinge.reference_position", 0.4999), 0.0);
    QCOMPARE(twin.at("hinge.reference_position", 0.5), 1.0);
    QCOMPARE(twin.at("hinge.torque", 0.5), 0.0);
    QVERIFY(twin.at("hinge.voltage_q", 0.5) > 0 && twin.at("hinge.torque", 0.5001) > 0);

    const Result ideal = Rig{.actuator = "ideal-pd", .reference = steps("0, 1", 0.5)}.run();
    QCOMPARE(ideal.at("hinge.torque", 0.5), 27.6694);
    QCOMPARE(ideal.at("hinge.position", 0.5), 0.0);
    QVERIFY(ideal.trace.find("hinge.current_q") == nullptr);
  }

  void aRecordedSampleActsAtItsNearestTick() {
    const Result run =
        Rig{.duration = 0,
            .reference = R"({ kind = "recorded", file = "log.csv", position = "q" })",
            .files = {{"log.csv", "time,q\n100,1\n100.00014,2\n100.00036,3\n100.0005,\n100.0006,4\n"}}}
            .run();
    QCOMPARE(run["hinge.reference_position"], (std::vector<double>{1, 2, 2, 2, 3, 3, 4}));
  }

  void aGeneratedReferenceIsHeldAtItsRate() {
    const Result run = Rig{.reference = R"({ kind = "ramps", from = 0, to = 1, durations = [1], hold = 0 })",
                           .simulation = "reference_rate = 4"}
                           .run();
    QCOMPARE(run.at("hinge.reference_position", 0.5), 0.5);
    QCOMPARE(run.at("hinge.reference_position", 0.7499), 0.5);
  }

  void slowFirmwareStillGetsFinePhysics() {
    const Result run = Rig{.actuator = "ideal-pd",
                           .duration = 0.01,
                           .reference = steps("1"),
                           .parameters = "drive.rate = 300\ncontrol.damping = 0"}
                           .run();
    QCOMPARE(run.outcome.step, 1.0 / (300 * 34));
    const auto& torque = run["hinge.torque"];
    QCOMPARE(std::count(torque.begin(), torque.end(), torque.front()), 34);
  }

  void theScoreIsAtTheRecordingsTimesAndTheFullRate() {
    Rig rig = coasting("time,q\n0,0\n0.12345,0.22345\n0.5,\n2,1.8\n");
    rig.joint += measured;
    rig.simulation = "record_rate = 2\n[[window]]\nname = \"late\"\nfrom = 1\nto = 2";
    const Result run = rig.run();
    QCOMPARE(run.trace.time(), (std::vector{0.0, 0.5, 1.0, 1.5, 2.0}));  // It lasts as long as the recording.
    QCOMPARE(run.outcome.scores.size(), 2);
    const Score& whole = run.outcome.scores[0];
    CHECK_NEAR(whole.error.rmse, std::sqrt((0.01 + 0.04) / 3), 1e-10);
    CHECK_NEAR(whole.error.bias, (-0.1 + 0.2) / 3, 1e-10);
    CHECK_NEAR(whole.referenceRmse, std::sqrt((0.22345 * 0.22345 + 1.8 * 1.8) / 3), 1e-12);
    QCOMPARE(whole.error.missing, 1);
    QCOMPARE(run.outcome.scores[1].window, "late");
    CHECK_NEAR(run.outcome.scores[1].error.rmse, 0.2, 1e-10);
  }

  void aWindowRunsFreelyUnlessAskedToStartThere() {
    Rig rig = coasting("time,q\n0,5\n1,8\n2,11\n3,14\n");
    rig.joint += R"(measured = { file = "log.csv", position = "q", window = [2, 3] })";
    const ErrorStatistics free = rig.run().outcome.scores.at(0).error;
    QCOMPARE(free.samples, 2);
    CHECK_NEAR(free.bias, -5, 1e-9);  // From 5 rad at 1 rad/s.
    rig.simulation = "start_at_window = true";
    const Result started = rig.run();
    QCOMPARE(started.trace.time().front(), 2.0);
    CHECK_NEAR(started.outcome.scores.at(0).error.max, 0, 1e-9);
  }

  void aShiftIsAppliedAndShown() {
    Rig rig = coasting("time,q\n0,0.25\n1,1.25\n");
    rig.joint += R"(initial_position = 0
measured = { file = "log.csv", position = "q", shift = "250 ms" })";
    const Score score = rig.run().outcome.scores.at(0);
    CHECK_NEAR(score.error.max, 0, 1e-9);
    QCOMPARE(score.shift, 0.25);
  }

  void samplesAfterTheRunAreMentioned() {
    Rig rig = coasting("time,q\n0,0\n1,1\n2,2\n");
    rig.joint += measured;
    rig.duration = 1;
    CHECK_CONTAINS(rig.run().warnings(), "log.csv goes on until 2 s");
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::TimingTest)
#include "timing_test.moc"
