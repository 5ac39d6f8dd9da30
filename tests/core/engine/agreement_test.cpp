#include "core/analysis/difference.h"
#include "core/simulation/engine_choice.h"
#include "core/simulation/setup.h"
#include "storage/resolve/resolve.h"
#include "storage/resolve/resolve_actuators.h"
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

/// How far `exact` ends up from itself when every joint starts 1 µrad away: the furthest of 32 such
/// starts. A contact's damping sets in at full strength on a tick, so with impacts it matters as much how the
/// ticks fall, and every other start also has a shorter step. It stops at one that is far `enough`.
double sensitivityOf(const Experiment& experiment, const Result& exact, bool hasImpacts, double enough) {
  double furthest = 0;
  for (unsigned signs = 0; signs < 32 && furthest <= enough; ++signs) {
    Experiment nudged = experiment;
    if (hasImpacts && signs % 2 == 1) {
      nudged.maxTimeStep = exact.outcome.step / (1.5 + signs % 8 / 2.0);
    }
    for (std::size_t i = 0; i < nudged.joints.size(); ++i) {
      nudged.joints[i].initialPosition += (signs >> i % 5 & 1U) != 0 ? 1e-6 : -1e-6;
    }
    const Result result = simulate(nudged, {.engine = EngineKind::Exact});
    furthest = std::max(furthest,
                        result.outcome.failure.empty() ? positionRmse(experiment, result, exact) : unlimited);
  }
  return furthest;
}

struct Survey {
  Population population;
  int fewestJoints;
  int maxJoints;
  std::string engine;
  double tolerance;
  int rigs = 60;
  double step = 0.0;  ///< In place of the default.
};

/// TWINBENCH_RIGS asks for a longer survey. A rig that is more sensitive than the tolerance is judged by that
/// sensitivity, whose tenfold it must stay within.
void compareWithExact(const Survey& survey) {
  const int rigs = std::max(survey.rigs, qEnvironmentVariableIntValue("TWINBENCH_RIGS"));
  std::vector<double> errors;
  int sensitive = 0;
  QStringList failed;
  for (int seed = 0; seed < rigs; ++seed) {
    Experiment experiment = randomExperiment(
        seed, survey.fewestJoints + seed % (survey.maxJoints + 1 - survey.fewestJoints), survey.population);
    experiment.channels = {"position"};
    if (survey.step > 0) {
      experiment.maxTimeStep = survey.step;
      shortenLongStep(experiment);
    }
    const Result exact = simulate(experiment, {.engine = EngineKind::Exact});
    const Result fast = simulate(experiment, {});
    if (fast.outcome.engine != survey.engine || !exact.outcome.failure.empty() ||
        exact.warnings().find("chatters") != std::string::npos) {
      continue;
    }
    errors.push_back(fast.outcome.failure.empty() ? positionRmse(experiment, fast, exact) : unlimited);
    if (errors.back() > survey.tolerance) {
      const double sensitivity = sensitivityOf(experiment, exact, survey.population == Population::Touching,
                                               std::max(survey.tolerance, errors.back() / 10));
      if (sensitivity > survey.tolerance && errors.back() <= 10 * sensitivity) {
        ++sensitive;
        errors.pop_back();
      } else {
        failed << QString::asprintf("rig %d: RMSE %.1e; a nudge moves exact by %.1e", seed, errors.back(),
                                    sensitivity);
      }
    }
  }
  std::sort(errors.begin(), errors.end());
  qInfo("%zu rigs, and %d judged by their sensitivity; RMSE: median %.1e, 99%% %.1e, largest %.1e",
        errors.size(), sensitive, errors.at(errors.size() / 2), errors[errors.size() * 99 / 100],
        errors.back());
  QVERIFY2(failed.isEmpty(), qPrintable(failed.join('\n')));
  QVERIFY(std::ssize(errors) > rigs / 2);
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
  void theSingleJointEngineAgreesWithExact() {
    compareWithExact({Population::Plain, 1, 1, "single-joint", 1e-8});
    compareWithExact({Population::Mixed, 1, 1, "single-joint", 1e-8});
  }

  void theMultiRateEngineAgreesWithExact() {
    compareWithExact({Population::Plain, 2, 7, "multi-rate", 1e-4});
  }

  void soItDoesForAnyMixOfJoints() { compareWithExact({Population::Mixed, 2, 9, "multi-rate", 1e-3, 40}); }

  void soItDoesAtALongStep() { compareWithExact({Population::Plain, 2, 7, "multi-rate", 1e-3, 60, 2e-3}); }

  void theSubStepEngineAgreesWithExact() {
    compareWithExact({Population::Touching, 1, 5, "sub-step", 1e-3, 16});
  }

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

  void whatAPlainTreeLacksIsSubStepped() {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"<worldbody><geom name='floor' type='plane' size='1 1 1' pos='0 0 0.73'/></worldbody>",
         "may touch floor"},
        {"<worldbody><geom name='post' size='0.1' pos='0.3 0 1'/></worldbody>", "may touch post"},
        {"<worldbody><body pos='3 0 0'><freejoint/><geom size='0.1'/></body></worldbody>",
         "a free or ball joint"},
        {"<equality><connect body1='link' anchor='0 0 0'/></equality>", "equality constraints"},
        {"<tendon><fixed stiffness='3'><joint joint='hinge' coef='1'/></fixed></tendon>", "tendons"},
        {"<option viscosity='0.1'/>", "a fluid"},
        {"<option><flag eulerdamp='disable'/></option>", "switched off"},
        {"<actuator><adhesion body='link' ctrlrange='0 1'/></actuator>", "actuators"}};
    for (const auto& [rest, reason] : cases) {
      const std::string choice = choiceFor({.model = linkModel("", rest)});
      CHECK_CONTAINS(choice, "sub-step: ");
      CHECK_CONTAINS(choice, reason);
    }
    CHECK_CONTAINS(choiceFor({.model = linkModel("stiffness='1 2'")}), "nonlinear");
    CHECK_CONTAINS(choiceFor({.model = linkModel("",
                                                 "<actuator><general site='tip' dyntype='filter'/></actuator>"
                                                 "<worldbody><site name='tip'/></worldbody>")}),
                   "exact: the model has actuators or gravcomp that stay in place, and the model has "
                   "actuators that have a state");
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

  void anEndStopIsMuJoCosOwn() {
    for (const char* softness :
         {"", "solreflimit='0.002 0.3' solimplimit='0.2 0.99 0.05 0.3 2' margin='0.02'",
          "solreflimit='-4000 -30' solimplimit='0.5 0.9 0.02 0.5 1' damping='3'"}) {
      const Rig rig{.model = linkModel(std::string("range='-30 30' ") + softness), .reference = steps("1")};
      const Result fast = simulate(rig.bundle());
      QCOMPARE(fast.outcome.engine, "single-joint");
      QVERIFY(std::ranges::max(fast["hinge.position"]) > std::numbers::pi / 6 - 0.02);
      CHECK_NEAR(positionRmse(resolve(rig.bundle()), fast, simulate(rig.bundle(), EngineKind::Exact)), 0,
                 1e-8);
    }
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::AgreementTest)
#include "agreement_test.moc"
