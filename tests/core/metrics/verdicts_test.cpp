#include <fmt/core.h>
#include "app/workflow/runs/runs.h"
#include "app/workflow/studies/study_requests.h"
#include "core/metrics/tolerances.h"
#include "storage/resolve/resolve.h"
#include "tests/support/checks.h"
#include "tests/support/drives.h"

namespace twinbench::test {
namespace {

std::string tolerance(const std::string& metric, const std::string& of, const std::string& bounds) {
  return fmt::format("[[tolerance]]\nmetric = '{}'\nof = '{}'\n{}\n", metric, of, bounds);
}

/// At 200 Hz up to `end` s, with a value of zero in every `stride`th row.
std::string logOf(double end, int stride = 1) {
  std::string text = "time,q\n";
  for (int i = 0; i <= 200 * end; ++i) {
    text += fmt::format("{},{}\n", i / 200.0, i % stride == 0 ? "0" : "");
  }
  return text;
}

/// A joint that holds still for 4 s, as its log says.
Rig still(const std::string& log, const std::string& tolerances) {
  return {.duration = 4,
          .joint = "measured = { file = 'log.csv', position = 'q' }",
          .simulation = "record_rate = 10\n" + tolerances,
          .files = {{"log.csv", log}}};
}

RunOutcome outcomeOf(const Rig& rig, const std::vector<std::string>& accepted = {}) {
  ExperimentBundle bundle = rig.bundle();
  bundle.spec.accepted = accepted;
  return performRun(readExperiment(bundle.snapshot())).outcome;
}

std::string codesOf(const Warnings& warnings) {
  std::string codes;
  for (const Finding& finding : warnings) {
    codes += fmt::format("{} {}; ", nameOf(finding.severity), finding.code);
  }
  return codes;
}

Rig replay(const std::string& channels, const std::string& log, const std::string& parameters = "") {
  return {.reference = "{ kind = 'recorded', file = 'log.csv', " + channels + " }",
          .parameters = parameters,
          .joint = "initial_position = 0.5",
          .files = {{"log.csv", log}}};
}

const std::string onRmse = tolerance("rmse", "hinge.position", "max = '5 mrad'");

}  // namespace

class VerdictsTest : public QObject {
  Q_OBJECT

 private slots:
  void aToleranceNeedsARecordingOfItsSpan() {
    QVERIFY(hasPassed(outcomeOf(still(logOf(4), onRmse))) == true);
    for (const std::string& log : {logOf(1), logOf(4, 80)}) {
      const RunOutcome outcome = outcomeOf(still(log, onRmse));
      CHECK_NEAR(outcome.scores.at(0).coverage.value(), 0.25, 2e-3);
      QVERIFY(outcome.checks.at(0).value < 5e-3 && outcome.checks[0].failed() && hasPassed(outcome) == false);
      QCOMPARE(codesOf(outcome.warnings), "warning low-coverage; error too-little-data; ");
      QVERIFY(hasPassed(outcomeOf(still(log, onRmse), {"too-little-data"})) == true);
    }
    const std::string early = "[[window]]\nname = 'early'\nfrom = 0\nto = 1\n";
    QVERIFY(hasPassed(outcomeOf(still(logOf(1), early + onRmse + "window = 'early'"))) == true);
    const std::string late = "[[window]]\nname = 'late'\nfrom = 2\nto = 3\n";
    QVERIFY(hasPassed(outcomeOf(still(logOf(1), late + onRmse + "window = 'late'"))) == false);
  }

  void aToleranceThatDoesNotApplyHasNoSay() {
    const std::string others =
        tolerance("overshoot", "hinge", "max = 0.02") + tolerance("rmse", "hinge.torque", "max = 1") +
        tolerance("bandwidth", "hinge", "min = 2") + "[[tolerance]]\nmetric = 'AP'\nmax = 1\n";
    const RunOutcome none = outcomeOf(still(logOf(4), others));
    for (const Check& check : none.checks) {
      QCOMPARE(verdictOf(check), "not judged");
    }
    QVERIFY(!hasPassed(none).has_value());
    CHECK_CONTAINS(join(none.warnings), "RMSE of hinge.torque is not judged: it has no recording.");
    QVERIFY(hasPassed(outcomeOf(still(logOf(4), others + onRmse))) == true);
  }

  void aJointThatStopsShortHasNotSettled() {
    Rig rig{.model = linkModel(),
            .duration = 4,
            .reference = steps("0, 1", 2),
            .simulation = tolerance("settling", "hinge", "max = 1")};
    QVERIFY(hasPassed(outcomeOf(rig)) == true);
    rig.parameters = "limit.position_max = 0.9";
    QVERIFY(hasPassed(outcomeOf(rig)) == false);
    rig.parameters =
        "control.mode = 'impedance'\ncontrol.stiffness = 1\ncontrol.damping = 0.6";  // It sags to a third.
    QVERIFY(hasPassed(outcomeOf(rig)) == false);
    rig.parameters = "";
    for (const char* range : {"range='-10 30'", "range='-10 52'"}) {
      rig.model = linkModel(range);
      CHECK_CONTAINS(describe(outcomeOf(rig).checks.at(0)).value,
                     "the step at 2 s stops short of its target");
    }
  }

  void aBandwidthIsJudgedWhateverIsRecorded() {
    Rig rig = rigOf("kind = 'ideal-pd'\ncontrol.stiffness = 0.8\ncontrol.damping = 0.05656854", "0", 40);
    rig.reference =
        "{ kind = 'segments', segments = [{ kind = 'chirp', duration = 40, amplitude = 1, frequency = 0.5, "
        "last_frequency = 12 }] }";
    rig.simulation = "reference_rate = 1000\nrecord_rate = 2\n" + tolerance("bandwidth", "hinge", "min = 3");
    CHECK_NEAR(outcomeOf(rig).checks.at(0).value.value(), 20 / (2 * std::numbers::pi), 0.03);
  }

  void anErrorFailsEveryVerdictUnlessItIsAccepted() {
    Rig rig = still("t,q\n0,0\n0.5,0\n0.9,0\n1.5,57.3\n2,57.3\n4,57.3\n",
                    tolerance("peak_margin", "hinge", "min = -1"));
    rig.reference = steps("0, 1", 1);
    const RunOutcome outcome = outcomeOf(rig);
    CHECK_CONTAINS(describe(outcome.checks.at(0)).value, "but the run has the error wrong-scale");
    QVERIFY(hasPassed(outcome) == false);
    const RunOutcome accepted = outcomeOf(rig, {"wrong-scale"});
    QVERIFY(hasPassed(accepted) == true);
    QCOMPARE(codesOf(accepted.warnings), "warning wrong-scale; warning low-coverage; ");
    CHECK_CONTAINS(messageOf([&] { return outcomeOf(rig, {"wrong-scales"}); }), "wrong-scale\"?");
  }

  void aMissingReferenceIsWorkedOutOrIsAnError() {
    std::string log = "t,x\n";
    for (int i = 0; i <= 100; ++i) {
      log += fmt::format("{},{}\n", i / 100.0, i / 50.0);
    }
    // ∫2t·dt, held for 10 ms at a time.
    const Experiment integrated = resolve(replay("velocity = 'x'", log).bundle());
    CHECK_NEAR(integrated.joints[0].reference.series[Quantity::Position].value.back(), 0.5 + 0.99, 1e-12);
    QCOMPARE(codesOf(integrated.warnings), "note reference-derived; ");
    CHECK_NEAR(replay("position = 'x'", log, "control.mode = 'velocity'").run().at("hinge.velocity", 0.9), 2,
               0.02);
    QCOMPARE(codesOf(outcomeOf(replay("torque = 'x'", log)).warnings), "error no-reference; ");
    QCOMPARE(codesOf(outcomeOf(replay("position = 'x'", log, "control.mode = 'torque'")).warnings),
             "error no-reference; ");
    const std::string damper = "control.mode = 'impedance'\ncontrol.stiffness = 0\ncontrol.damping = 1";
    QCOMPARE(codesOf(outcomeOf(replay("torque = 'x'", log, damper)).warnings), "");
  }

  void missingCommandsAreCounted() {
    QCOMPARE(codesOf(resolve(replay("position = 'q'", logOf(1, 2)).bundle()).warnings),
             "note commands-held; ");
    CHECK_CONTAINS(join(resolve(replay("position = 'q'", logOf(1, 100)).bundle()).warnings),
                   "198 of the 201 position commands in log.csv are missing. For 80 % of the time");
  }

  void aGainThatTheModeIgnoresIsNamedWithThoseThatItUses() {
    CHECK_CONTAINS(
        Rig{.parameters = "control.stiffness = 100"}.run().warnings(),
        "hinge: position mode does not use control.stiffness. Its gains are control.position_kp, ");
  }

  void aRangeCountsTheRunsThatNeverSettle() {
    // A spring on the flange has σ = d/2J, and settles within the 1.8 s only if d is above about 0.0087.
    Rig rig = rigOf("kind = 'ideal-pd'\ncontrol.stiffness = 8\ncontrol.damping = 0.1", "1", 2);
    const auto spreadFrom = [&](double least) {
      return runStudy({.kind = StudyKind::Uncertainty,
                       .setup = {.fit = {rig.bundle()},
                                 .parameters = {{.path = "control.damping", .low = least, .high = 0.03}}},
                       .outputs = {"settling"},
                       .samples = 200});
    };
    const StudyResult some = spreadFrom(0.004);
    CHECK_NEAR(some.numberAt({"outputs", "settling", "failed"}), 200 * (0.0087 - 0.004) / 0.026, 12);
    QVERIFY(std::isnan(some.numberAt({"outputs", "settling", "high"})));
    QVERIFY(std::isnan(some.numberAt({"outputs", "settling", "mean"})));
    CHECK_NEAR(some.numberAt({"outputs", "settling", "median"}), std::log(50) * 0.004 / 0.017,
               0.08);  // Of all.
    CHECK_CONTAINS(some.summary, "No range holds settling");
    CHECK_NEAR(spreadFrom(0.012).numberAt({"outputs", "settling", "high"}), std::log(50) * 0.004 / 0.01245,
               0.08);
  }

  void aStudysPeakIsOfEveryTickHoweverLongTheRun() {
    for (const double duration : {1.0, 250.0}) {
      Rig rig = rigOf("kind = 'ideal-pd'\ncontrol.stiffness = 0.8\ncontrol.damping = 0.06", "0", duration);
      rig.reference = steps("0, 1", 0.53);
      rig.simulation = "record_rate = 2";
      const StudyResult result =
          runStudy({.kind = StudyKind::Sweep,
                    .setup = {.fit = {rig.bundle()},
                              .parameters = {{.path = "control.stiffness", .low = 1, .high = 2}}},
                    .outputs = {"peak:torque"},
                    .method = "grid",
                    .samples = 2});
      QCOMPARE(result.numberAt({"outputs", "peak:torque", "most", "value"}), 2.0);
    }
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::VerdictsTest)
#include "verdicts_test.moc"
