#include "core/analysis/difference.h"
#include "core/simulation/simulation.h"
#include "storage/resolve/resolve.h"
#include "tests/core/engine/random_rig.h"
#include "tests/support/checks.h"
#include "tests/support/rig.h"

namespace twinbench::test {
namespace {

double positionRmse(const Experiment& experiment, const Result& fast, const Result& exact) {
  double worst = 0;
  for (const JointSetup& joint : experiment.joints) {
    const std::vector<double>& ours = fast[joint.name + ".position"];
    const std::vector<double>& theirs = exact[joint.name + ".position"];
    double sum = 0;
    for (std::size_t i = 0; i < theirs.size(); ++i) {
      sum += (ours.at(i) - theirs[i]) * (ours.at(i) - theirs[i]);
    }
    worst = std::max(worst, std::sqrt(sum / static_cast<double>(theirs.size())));
  }
  return worst;
}

/// How far `exact` ends up from itself when every joint starts 1 µrad away.
double sensitivityOf(Experiment experiment, const Result& exact) {
  for (JointSetup& joint : experiment.joints) {
    joint.initialPosition += 1e-6;
  }
  return positionRmse(experiment, simulate(experiment, {.engine = EngineKind::Exact}), exact);
}

/// TWINBENCH_RIGS asks for a longer survey.
void compareWithExact(const std::string& engine, int fewestJoints, int maxJoints, double tolerance) {
  const int rigs = std::max(60, qEnvironmentVariableIntValue("TWINBENCH_RIGS"));
  std::vector<double> errors;
  int handedOver = 0;
  for (int seed = 0; seed < rigs; ++seed) {
    const Experiment experiment =
        randomExperiment(seed, fewestJoints + seed % (maxJoints + 1 - fewestJoints));
    const Result exact = simulate(experiment, {.engine = EngineKind::Exact});
    const Result fast = simulate(experiment, {});
    if (fast.outcome.engine == engine && exact.warnings().find("chatters") == std::string::npos) {
      errors.push_back(positionRmse(experiment, fast, exact));
      if (errors.back() > tolerance) {
        qInfo("rig %d: RMSE %.1e; a nudge moves exact by %.1e", seed, errors.back(),
              sensitivityOf(experiment, exact));
      }
      handedOver += fast.outcome.engineReason.find("took over") != std::string::npos ? 1 : 0;
    }
  }
  std::sort(errors.begin(), errors.end());
  qInfo("%zu rigs, %d handed over; RMSE: median %.1e, 99%% %.1e, largest %.1e; %td above 1e-4", errors.size(),
        handedOver, errors.at(errors.size() / 2), errors[errors.size() * 99 / 100], errors.back(),
        errors.end() - std::upper_bound(errors.begin(), errors.end(), 1e-4));
  QVERIFY(std::ssize(errors) > rigs * 2 / 3 && handedOver > 0 && handedOver < rigs / 2);
  CHECK_NEAR(errors.back(), 0, tolerance);
}

std::string choiceFor(const Rig& rig) {
  const EngineChoice choice = chooseEngine(resolve(rig.bundle()), EngineKind::Auto);
  return std::string(nameOf(choice.kind)) + ": " + choice.reason;
}

/// A second, separate disc on "other".
Rig twoDiscs(const std::string& second) {
  return {.model = flangeModel(
              "", "<worldbody><body pos='2 0 1'><joint name='other'/><geom size='0.05'/></body></worldbody>"),
          .parameters = "[[joint]]\nname = 'other'\nreference = " + steps("1") + "\n" + second};
}

}  // namespace

class AgreementTest : public QObject {
  Q_OBJECT

 private slots:
  void theSingleJointEngineAgreesWithExact() { compareWithExact("single-joint", 1, 1, 1e-8); }

  void theMultiRateEngineAgreesWithExact() { compareWithExact("multi-rate", 2, 7, 1e-4); }

  void neitherTheInstructionsNorTheRecordingChangeAResult() {
    for (int joints = 1; joints <= 6; ++joints) {
      Experiment experiment = randomExperiment(100 + joints, joints);
      const Result widest = simulate(experiment, {});
      QVERIFY(compareTraces(widest.trace, simulate(experiment, {.vectorPath = VectorPath::Baseline}).trace)
                  .identical);
      experiment.recordRate = 7;
      CHECK_NEAR(simulate(experiment, {})["j0.position"].back(), widest["j0.position"].back(), 0);
    }
  }

  void aLiveEditReachesEveryEngine() {
    const Experiment experiment = resolve(twoDiscs("actuator = 'pulse115'").bundle());
    const std::vector<LiveEdit> edits{{700, 0.07, "other", "control.position_kp", 3},
                                      {900, 0.09, "other", "friction.coulomb", 2}};
    const Result fast = simulate(experiment, {.replay = edits});
    CHECK_NEAR(
        positionRmse(experiment, fast, simulate(experiment, {.engine = EngineKind::Exact, .replay = edits})),
        0, 1e-6);
    QVERIFY(positionRmse(experiment, fast, simulate(experiment, {})) > 0.01);
  }

  void theMultiRateEngineReportsDivergenceAndChatter() {
    const Experiment chattering = resolve(
        twoDiscs(
            "actuator = 'pulse115'\nparameters.control.velocity_kp = 900\nparameters.drive.bus_voltage = inf")
            .bundle());
    CHECK_CONTAINS(simulate(chattering, {.engine = EngineKind::MultiRate}).warnings(), "other chatters");
    Rig diverging =
        twoDiscs("actuator = 'ideal-pd'\nparameters.control = { damping = 900, torque_limit = inf }");
    diverging.actuator = "ideal-pd";
    const RunOutcome outcome = simulate(diverging.bundle(), EngineKind::MultiRate).outcome;
    CHECK_CONTAINS(outcome.failure, "diverged at joint other");
    QCOMPARE(outcome.failure, simulate(diverging.bundle(), EngineKind::Exact).outcome.failure);
  }

  void whatAFastEngineLacksSendsTheRunToExact() {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"<worldbody><geom name='floor' type='plane' size='1 1 1' pos='0 0 0.73'/></worldbody>",
         "may touch floor"},
        {"<worldbody><geom name='post' size='0.1' pos='0.3 0 1'/></worldbody>", "may touch post"},
        {"<worldbody><body pos='3 0 0'><freejoint/><geom size='0.1'/></body></worldbody>",
         "a free or ball joint"},
        {"<worldbody><body pos='3 0 0'><joint/><geom size='0.1'/></body></worldbody>",
         "not every joint is driven"},
        {"<equality><joint joint1='hinge'/></equality>", "equality constraints"},
        {"<tendon><fixed stiffness='3'><joint joint='hinge' coef='1'/></fixed></tendon>", "tendons"},
        {"<option viscosity='0.1'/>", "a fluid"},
        {"<option><flag eulerdamp='disable'/></option>", "switched off"},
        {"<actuator><adhesion body='link' ctrlrange='0 1'/></actuator>", "actuators"}};
    for (const auto& [rest, reason] : cases) {
      const std::string choice = choiceFor({.model = linkModel("", rest)});
      CHECK_CONTAINS(choice, "exact: ");
      CHECK_CONTAINS(choice, reason);
    }
    CHECK_CONTAINS(choiceFor({.model = linkModel("stiffness='1 2'")}), "nonlinear");
    CHECK_CONTAINS(choiceFor(twoDiscs("actuator = 'ideal-pd'")), "differ in kind");
    CHECK_CONTAINS(choiceFor(twoDiscs("actuator = 'pulse115'\nparameters.control.mode = 'torque'")),
                   "other is not held");
    CHECK_CONTAINS(choiceFor(twoDiscs("actuator = 'pulse115'\nparameters.control.velocity_kp = 0.1")),
                   "well-damped");
    CHECK_CONTAINS(choiceFor(twoDiscs("actuator = 'pulse115'\nparameters.sensor.output_bits = 12")),
                   "coarse encoder");
    CHECK_CONTAINS(messageOf([] {
                     return simulate(twoDiscs("actuator = 'pulse115'").bundle(), EngineKind::SingleJoint);
                   }),
                   "it has several joints");
  }

  void whatCannotMatterDoesNot() {
    for (const char* rest :
         {"<worldbody><geom type='plane' size='1 1 1' pos='0 0 0.71'/></worldbody>",
          "<worldbody><geom size='0.1' pos='0 0 1' contype='0' conaffinity='0'/></worldbody>",
          "<actuator><position joint='hinge' kp='9'/></actuator>"}) {
      CHECK_CONTAINS(choiceFor({.model = linkModel("", rest)}), "single-joint");
    }
  }

  void exactTakesOverAtAJointLimit() {
    const Rig rig{.model = linkModel("range='-30 30'"), .reference = steps("1")};
    const Result fast = simulate(rig.bundle());
    const std::vector<double>& position = fast["hinge.position"];
    const auto beyond = std::find_if(position.begin(), position.end(),
                                     [](double angle) { return angle > std::numbers::pi / 6; });
    CHECK_CONTAINS(fast.outcome.engineReason,
                   QString::asprintf("took over at %.4f s, when hinge reached",
                                     fast.trace.time().at(beyond - position.begin()))
                       .toStdString());
    CHECK_NEAR(positionRmse(resolve(rig.bundle()), fast, simulate(rig.bundle(), EngineKind::Exact)), 0, 1e-8);
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::AgreementTest)
#include "agreement_test.moc"
