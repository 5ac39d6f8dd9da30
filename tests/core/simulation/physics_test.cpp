
#include "app/workflow/experiment/loading.h"
#include "tests/support/checks.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"

namespace twinbench::test {
namespace {

/// The trapezoidal rule over each tick; `meanOver(i)` is the mean power from sample i to the next.
template <class Power>
double energyOf(const Result& run, const Power& meanOver) {
  double energy = 0;
  for (std::size_t i = 0; i + 1 < run.trace.size(); ++i) {
    energy += meanOver(i) * run.outcome.step;
  }
  return energy;
}

/// What the supply gave, less all that was stored or lost, as a share of what it gave.
double energyImbalance(const std::string& step) {
  const double inductanceQ = 2.5e-3;
  const Result run =
      Rig{.model = linkModel(),
          .duration = 0.25,
          .reference = steps("4"),
          .parameters = "motor.inductance_q = 2.5e-3\nfriction = { coulomb = 0.5, viscous = 0.05 }",
          .simulation = "step = " + step}
          .run();
  const auto& d = run["hinge.current_d"];
  const auto& q = run["hinge.current_q"];
  const auto& speed = run["hinge.velocity"];
  const double supplied = energyOf(run, [&](std::size_t i) {
    return 1.5 *
           (run["hinge.voltage_d"][i] * (d[i] + d[i + 1]) + run["hinge.voltage_q"][i] * (q[i] + q[i + 1])) /
           2;
  });
  const double copper = energyOf(run, [&](std::size_t i) {
    return 1.5 * pulse::resistance * (d[i] * d[i] + d[i + 1] * d[i + 1] + q[i] * q[i] + q[i + 1] * q[i + 1]) /
           2;
  });
  const double friction = energyOf(
      run, [&](std::size_t i) { return 0.5 * std::abs(speed[i + 1]) + 0.05 * speed[i + 1] * speed[i + 1]; });
  const double magnetic =
      0.75 * (pulse::inductance * d.back() * d.back() + inductanceQ * q.back() * q.back());
  const double kinetic = 0.5 * (linkInertia + pulse::rotorInertia) * speed.back() * speed.back();
  const double potential = linkMoment * (1 - std::cos(run["hinge.position"].back()));
  return (supplied - copper - friction - magnetic - kinetic - potential) / supplied;
}

}  // namespace

class PhysicsTest : public QObject {
  Q_OBJECT

 private slots:
  void energyIsConservedThroughBothLimits() {
    CHECK_NEAR(energyImbalance("1e-4"), 0, 1e-3);
    CHECK_NEAR(energyImbalance("1e-5"), 0, 1e-4);
  }

  void aFreePendulumHasItsEllipticPeriod() {
    const double period = 4 * std::sqrt(linkInertia / linkMoment) * std::comp_ellint_1(std::sin(2.0 / 2));
    const Result run = Rig{.model = linkModel(),
                           .actuator = "ideal-pd",
                           .duration = 7,
                           .parameters = "control.mode = \"torque\"",
                           .joint = "initial_position = 2"}
                           .run();
    const double topSpeed = std::sqrt(2 * linkMoment * (1 - std::cos(2.0)) / linkInertia);
    CHECK_NEAR(run.at("hinge.position", 5 * period), 2, 1e-5);
    CHECK_NEAR(run.at("hinge.position", 5.25 * period), 0, topSpeed * 1e-4);
  }

  void finerStepsConvergeWithTheFirmwareUnchanged() {
    const auto positions = [](const std::string& step) {
      return Rig{.model = linkModel(),
                 .reference = steps("3, 0", 0.5),
                 .parameters = "sensor = { motor_bits = 0, output_bits = 0 }",
                 .simulation = "record_rate = 1000\nstep = " + step}
          .run()["hinge.position"];
    };
    const std::vector<double> finest = positions("2.5e-6");
    const auto largestError = [&](const std::string& step) {
      const std::vector<double> coarse = positions(step);
      double largest = 0;
      for (std::size_t i = 0; i < finest.size(); ++i) {
        largest = std::max(largest, std::abs(coarse.at(i) - finest[i]));
      }
      return largest;
    };
    const double atDefault = largestError("1e-4");
    CHECK_NEAR(atDefault, 0, 1e-3);
    QVERIFY(atDefault > 0);
    CHECK_NEAR(largestError("2.5e-5"), 0, atDefault / 3);  // At least first order.
  }

  void agreesWithAnIndependentSolver() {
    const std::vector<std::tuple<std::string, double, double>> cases{
        {"steps", 1e-3, 0.06}, {"ramps", 2e-4, 0.06}, {"two-link", 2e-3, 0.15}};
    for (const auto& [name, position, torque] : cases) {
      ExperimentBundle bundle = loadExperiment(sourcePath("tests/fixtures/solver/" + name + ".toml"));
      bundle.spec.simulation.recordRate = 1;
      const std::vector<Score> scores = simulate(bundle, engineUnderTest()).outcome.scores;
      QCOMPARE(scores.size(), 2 * bundle.spec.joints.size());
      for (const Score& score : scores) {
        CHECK_NEAR(score.error.rmse, 0, score.unit == "rad" ? position : torque);
      }
    }
  }

  void aDivergedRunNamesItsJointAndHasNoScore() {
    const Result run = Rig{.actuator = "ideal-pd",
                           .reference = steps("0, 1", 0.5),
                           .parameters = "control = { stiffness = 3000, damping = 300, torque_limit = inf }",
                           .joint = R"(measured = { file = "log.csv", position = "q" })",
                           .files = {{"log.csv", "time,q\n0,0\n1,1\n"}}}
                           .run();
    QCOMPARE(run.outcome.status, RunStatus::Diverged);
    CHECK_CONTAINS(run.outcome.failure, "joint hinge, at 0.500");
    QVERIFY(run.outcome.scores.empty());
  }

  void chatterIsFlaggedBeyondTheSampledStabilityLimit() {
    // A sampled damper is unstable above 2·J/T = 40 N·m·s/rad.
    const auto warningsAt = [](const std::string& damping) {
      return Rig{
          .actuator = "ideal-pd", .reference = steps("1"), .parameters = "control.damping = " + damping}
          .run()
          .warnings();
    };
    QCOMPARE(warningsAt("38"), "");
    CHECK_CONTAINS(warningsAt("90"), "hinge chatters");
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::PhysicsTest)
#include "physics_test.moc"
