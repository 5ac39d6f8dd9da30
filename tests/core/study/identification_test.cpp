#include "core/study/identify/identification.h"
#include <cmath>
#include <random>
#include "core/base/text.h"
#include "core/study/identify/search.h"
#include "storage/resolve/resolve.h"
#include "tests/support/checks.h"
#include "tests/support/rig.h"

namespace twinbench::test {
namespace {

using Status = Estimate::Finding;

const std::string truth = "friction.coulomb = 0.4\nfriction.viscous = 0.15\n";
const VariedParameter coulomb{.path = "friction.coulomb", .low = 0, .high = 2};
const VariedParameter viscous{.path = "friction.viscous", .low = 0, .high = 1};

Rig swing(const std::string& parameters = truth, const std::string& targets = "0.6, -0.3, 0.9, 0.1") {
  return {.model = linkModel(),
          .reference = steps(targets, 0.25),
          .parameters = parameters,
          .joint = "initial_position = 0"};
}

struct Noise {
  double size = 2e-4;  ///< rad, and 100 times that in N·m.
  double memory = 0;   ///< The correlation of each sample with the last.
  unsigned seed = 1;
};

/// The rig with the catalogue's values, and a synthetic recording of `rig` itself at 500 Hz.
Experiment recorded(Rig rig, const Noise& noise = {}) {
  const Result run = rig.run();
  rig.parameters = "";
  Experiment experiment = resolve(rig.bundle());
  std::mt19937 generator(noise.seed);
  std::normal_distribution<double> normal;
  for (const auto& [quantity, size] :
       {std::pair{Quantity::Position, noise.size}, {Quantity::Torque, 100 * noise.size}}) {
    const std::vector<double>& values = run["hinge." + std::string(nameOf(quantity))];
    double error = normal(generator);
    for (std::size_t i = 0; i < values.size(); i += 20) {
      error = noise.memory * error + std::sqrt(1 - noise.memory * noise.memory) * normal(generator);
      experiment.joints[0].measured.series[quantity].append(run.trace.time()[i], values[i] + size * error);
    }
  }
  return experiment;
}

FitProblem problemOf(const std::vector<VariedParameter>& parameters, const Rig& rig = swing(),
                     const Noise& noise = {}) {
  return {.fit = {recorded(rig, noise)}, .parameters = parameters, .options = {.compares = false}};
}

std::string warningsOf(const Identification& result) {
  return join(result.warnings, "\n");
}

/// The code of its first error, if it has one.
std::string errorOf(const Identification& result) {
  const Finding* error = firstError(result.warnings);
  return error != nullptr ? error->code : "";
}

}  // namespace

class IdentificationTest : public QObject {
  Q_OBJECT

 private slots:
  void knownValuesAreRecoveredAndPredictAnotherRun() {
    FitProblem problem = problemOf({coulomb, viscous, {.path = "body.link.mass", .low = 0.5, .high = 8}});
    problem.fit[0].bodyValues["body.link.mass"] = 4;
    problem.validate = {recorded(swing(truth, "-1, 0.2, 0, 0.5"))};
    problem.options.compares = true;
    const Identification result = identify(problem);
    CHECK_NEAR(result.estimates[0].value, 0.4, 0.004);
    CHECK_NEAR(result.estimates[1].value, 0.15, 0.0015);
    CHECK_NEAR(result.estimates[2].value, 1.7, 0.002);
    CHECK_NEAR(result.validate[Quantity::Position].value(), 2e-4, 3e-5);  // The noise is all that is left.
    QCOMPARE(warningsOf(result), "");
    QCOMPARE(result.structures.size(), 5U);
    QCOMPARE(result.structures.front().name, "The twin");
    QVERIFY(std::ranges::count(namesOf(result.structures), "Ideal PD") == 1);
  }

  void intervalsCoverTheTruth_data() {
    QTest::addColumn<bool>("hasSpikes");
    QTest::newRow("correlated errors") << false;
    QTest::newRow("spikes too, and the robust loss") << true;
  }

  void intervalsCoverTheTruth() {
    QFETCH(bool, hasSpikes);
    constexpr unsigned trials = 100;
    std::array<int, 2> covered{};
    for (unsigned seed = 0; seed < trials; ++seed) {
      // Independent errors would give intervals 0.38 as wide, which cover 54 %.
      FitProblem problem =
          problemOf({coulomb, viscous}, swing(), {.size = 2e-3, .memory = 0.75, .seed = seed});
      problem.options.robust = hasSpikes;
      for (Series& series : problem.fit[0].joints[0].measured.series.values) {
        for (std::size_t i = seed % 33; hasSpikes && i < series.size(); i += 33) {
          series.value[i] += i % 2 == 0 ? 5 : -5;
        }
      }
      const Identification result = identify(problem);
      covered[0] += static_cast<int>(result.estimates[0].low <= 0.4 && 0.4 <= result.estimates[0].high);
      covered[1] += static_cast<int>(result.estimates[1].low <= 0.15 && 0.15 <= result.estimates[1].high);
    }
    qInfo("covered %d and %d of %u", covered[0], covered[1], trials);
    for (const int count : covered) {
      QVERIFY(count >= 89 && count < 100);  // Binomial at 95 %: each end fails once in about 200.
    }
  }

  void neitherThreadsNorSeedNorValidationDataChangeTheResult() {
    FitProblem problem = problemOf({coulomb, viscous});
    problem.options.threads = 1;
    const Identification alone = identify(problem);
    problem.options.threads = 3;
    problem.validate = {recorded(swing("friction.coulomb = 1.9"))};
    const Identification other = identify(problem);
    QCOMPARE(other.values(), alone.values());
    QCOMPARE(other.estimates[0].high, alone.estimates[0].high);
    problem.options.seed = 1;
    QCOMPARE(identify(problem).values(), alone.values());
  }

  void anIntervalAllowsForTheSpreadBetweenRecordings() {
    FitProblem problem = problemOf({coulomb}, swing("friction.coulomb = 0.36"));
    for (const char* friction : {"0.44", "0.36", "0.44"}) {
      problem.fit.push_back(recorded(swing(std::string("friction.coulomb = ") + friction)));
    }
    // The mean of four such has a 95 % interval of ±0.073.
    const Estimate estimate = identify(problem).estimates.front();
    CHECK_NEAR((estimate.high - estimate.low) / 2, 0.073, 0.02);
  }

  void stoppingKeepsTheBestSoFar() {
    FitProblem problem = problemOf({coulomb, viscous});
    std::vector<FitProgress> seen;
    const Identification result = identify(problem, [&](const FitProgress& progress) {
      seen.push_back(progress);
      return seen.size() < 3;
    });
    QVERIFY(result.stoppedEarly);
    QVERIFY(seen[0].fraction < seen[2].fraction);
    QCOMPARE(result.values(), seen[2].values);
    CHECK_CONTAINS(warningsOf(result), "only the best so far");
    problem.options.timeLimit = 1e-9;
    QVERIFY(identify(problem).evaluations < result.evaluations);
  }

  void theRobustLossIgnoresOutliers() {
    FitProblem problem = problemOf({coulomb, viscous});
    problem.options.weights[Quantity::Torque] = 0;
    std::vector<double>& position = problem.fit[0].joints[0].measured.series[Quantity::Position].value;
    std::fill_n(position.begin() + 30, 12, 3.0);
    QVERIFY(std::abs(identify(problem).estimates[0].value - 0.4) > 0.2);
    problem.options.robust = true;
    CHECK_NEAR(identify(problem).estimates[0].value, 0.4, 0.04);
  }

  void aCandidateThatFailsIsOnlyPenalised() {
    // Most of this box holds inertias that no solid has.
    std::vector<VariedParameter> parameters{coulomb, viscous};
    for (const char* axis : {"x", "y", "z"}) {
      parameters.push_back({.path = std::string("body.link.inertia_") + axis, .low = 1e-3, .high = 0.1});
    }
    const std::vector<double> values = identify(problemOf(parameters)).values();
    CHECK_NEAR(values[3], 0.015, 3e-4);
    QVERIFY(2 * std::max({values[2], values[3], values[4]}) <=
            (values[2] + values[3] + values[4]) * (1 + 1e-6));

    parameters[2] = {.path = parameters[2].path, .low = 1, .high = 2};
    CHECK_CONTAINS(messageOf<WorkError>([&] { return identify(problemOf(parameters)); }), "no solid has");
  }

  void otherMomentsFollowOneThatWouldBeImpossible() {
    const Rig rig = swing(truth + "body.link.inertia_x = 0.06\nbody.link.inertia_y = 0.06\n");
    const Identification result = identify(
        problemOf({coulomb, viscous, {.path = "body.link.inertia_y", .low = 0.01, .high = 0.1}}, rig));
    CHECK_NEAR(result.estimates[2].value, 0.06, 6e-4);
  }

  void whatTheDataDoesNotSettleIsNamed() {
    const Identification result =
        identify(problemOf({coulomb,
                            viscous,
                            {.path = "motor.inertia", .low = 1e-4, .high = 5e-3},
                            {.path = "body.link.inertia_y", .low = 0.01, .high = 0.02},
                            {.path = "body.link.com_y", .low = -0.1, .high = 0.1}}));
    const std::array findings{Status::Sound, Status::Sound, Status::Confounded, Status::Confounded,
                              Status::Unexcited};
    for (std::size_t i = 0; i < findings.size(); ++i) {
      QCOMPARE(result.estimates[i].finding, findings.at(i));
    }
    CHECK_CONTAINS(warningsOf(result), "cannot tell these apart: motor.inertia, body.link.inertia_y.");
    CHECK_CONTAINS(warningsOf(result), "does not excite body.link.com_y");
    QVERIFY(result.estimates[3].low <= 0.015 && 0.015 <= result.estimates[3].high);

    const Identification narrow =
        identify(problemOf({{.path = coulomb.path, .low = 0, .high = 0.3}, viscous}));
    QCOMPARE(narrow.estimates[0].finding, Status::AtBound);
    CHECK_CONTAINS(warningsOf(narrow), "friction.coulomb is stuck at the upper end");
    QCOMPARE(identify(problemOf({{.path = coulomb.path, .low = 0.095, .high = 0.105}})).estimates[0].finding,
             Status::AtBound);
    QCOMPARE(identify(problemOf({{.path = "body.link.com_y", .low = -1, .high = 1}})).estimates[0].finding,
             Status::Unexcited);
  }

  void aMissingEffectShowsInTheResidualsAgainstSpeed() {
    const Identification result = identify(problemOf({{.path = coulomb.path, .low = 0.39, .high = 0.41}}));
    const Residuals& torque = result.residuals.at(1);
    double product = 0;
    double squares = 0;
    for (std::size_t i = 0; i < torque.error.size(); ++i) {
      product += torque.error[i] * torque.speed[i];
      squares += torque.speed[i] * torque.speed[i];
    }
    CHECK_NEAR(product / squares, -0.15, 0.05);  // The viscous torque that the twin lacks.
  }

  void aRecordingOfTheWrongSignIsDoubted() {
    FitProblem problem = problemOf({coulomb});
    for (double& torque : problem.fit[0].joints[0].measured.series[Quantity::Torque].value) {
      torque = -torque;
    }
    const Identification result = identify(problem);
    CHECK_CONTAINS(warningsOf(result), "predicts hinge.torque worse than the command does");
    QCOMPARE(errorOf(result), "worse-than-command");
    problem.fit[0].accepted = {"worse-than-command"};
    QCOMPARE(errorOf(identify(problem)), "");
  }

  void aFrictionThatHoldsTheJointStillIsNotCalledUnexcited() {
    // A stiffness of 5 N·m/rad pulls with 0.5 N·m, so any friction above that gives the same still log.
    const std::string impedance = "control = { mode = 'impedance', stiffness = 5, damping = 0.5 }\n";
    FitProblem problem = problemOf({coulomb}, swing(impedance + "friction.coulomb = 1.2", "0.1, -0.1"));
    ParameterValues& values = problem.fit[0].joints[0].parameters;
    values = resolve(swing(impedance).bundle()).joints[0].parameters;
    const Identification result = identify(problem);
    QCOMPARE(result.estimates[0].finding, Status::Sound);
    CHECK_NEAR(result.estimates[0].low, 0.5, 0.15);
    QCOMPARE(result.estimates[0].high, 2.0);
    CHECK_CONTAINS(warningsOf(result), "friction.coulomb matters, but the data only shows that it is above");
  }

  void aSmallFrictionInAWideRangeIsNotCalledAbsent() {
    const Identification result =
        identify(problemOf({{.path = coulomb.path, .low = 0, .high = 200}, viscous}));
    QCOMPARE(warningsOf(result), "");
    CHECK_NEAR(result.estimates[0].value, 0.4, 0.01);
  }

  void theIdealPdGetsArmatureAndFriction() {
    // The recording comes from just such a model, so only the noise is left.
    Rig rig = swing("control = { stiffness = 38.2, damping = 4 }\nmotor.inertia = 0.03\n" + truth);
    rig.actuator = "ideal-pd";
    FitProblem problem = problemOf({coulomb, viscous}, rig);
    problem.fit[0].joints[0].actuatorKind = "pmsm";
    problem.fit[0].joints[0].parameters =
        resolve(swing("control.velocity_ki = 0").bundle()).joints[0].parameters;
    problem.options.compares = true;
    const std::vector<Structure> ranked = identify(problem).structures;
    for (const Structure& best : {ranked.at(0), ranked.at(1)}) {
      QCOMPARE(best.name, best.parameters == 3 ? "Ideal PD" : "Ideal PD, gains fitted");
      CHECK_NEAR(best.fit[Quantity::Position].value(), 2e-4, 3e-5);
    }
  }

  void noQuantityEndsWorseThanItsStart() {
    // The torque is that of a rig with more friction, and has far less noise. Its fit would spoil the
    // position's.
    FitProblem problem = problemOf({coulomb}, swing("friction.coulomb = 0.1"), {.size = 1e-3});
    problem.fit[0].joints[0].measured.series[Quantity::Torque] =
        recorded(swing("friction.coulomb = 1"), {.size = 1e-5}).joints[0].measured.series[Quantity::Torque];
    CHECK_NEAR(identify(problem).fit[Quantity::Position].value(), 1e-3, 1e-4);
    problem.options.weights[Quantity::Position] = 0.1;  // Then that trade is what the user asks for.
    CHECK_NEAR(identify(problem).estimates[0].value, 1, 0.02);
  }

  void aRangeThatLeavesOutBetterValuesFailsTheFit() {
    const FitProblem problem =
        problemOf({{.path = coulomb.path, .low = 1, .high = 2}}, swing("friction.coulomb = 0.1"));
    QCOMPARE(errorOf(identify(problem)), "worse-than-start");
  }

  void aSearchSaysWhyItEnded() {
    const FitProblem problem =
        problemOf({coulomb, viscous, {.path = "body.link.mass", .low = 0.5, .high = 8}});
    Objective objective(problem.fit, problem.parameters, problem.options, [](const Objective& /*own*/) {});
    objective.startAt({1, 0, 0.9});
    QCOMPARE(searchLocally(objective, {.maxIterations = 2}), Termination::IterationLimit);
    QCOMPARE(searchLocally(objective, {}), Termination::Converged);
    CHECK_NEAR(valuesAt(problem.parameters, objective.best())[0], 0.4, 0.004);
  }

  void aRunsFindingsAtTheFittedValuesAreCarried() {
    FitProblem problem = problemOf({coulomb, viscous});
    problem.fit[0].warnings = {Finding::error("wrong-scale", "hinge", "It is in degrees.")};
    const Identification result = identify(problem);
    CHECK_CONTAINS(warningsOf(result), "It is in degrees.");
    QCOMPARE(errorOf(result), "wrong-scale");
  }

  void aFaultyStudyIsRefused() {
    const auto refusal = [](const std::vector<VariedParameter>& parameters) {
      return messageOf([&] { return identify(problemOf(parameters)); });
    };
    CHECK_CONTAINS(refusal({}), "from 1 to 500 parameters");
    CHECK_CONTAINS(refusal({coulomb, coulomb}), "listed twice");
    CHECK_CONTAINS(refusal({{.path = "control.stiffness"}}), "control.mode does not use it");
    CHECK_CONTAINS(refusal({{.path = coulomb.path, .low = 1, .high = 1}}), "lower end first");
    CHECK_CONTAINS(refusal({{.joint = "knee", .path = coulomb.path}}), "has no knee:friction.coulomb");
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::IdentificationTest)
#include "identification_test.moc"
