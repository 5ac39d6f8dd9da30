#include <fmt/core.h>

#include <random>

#include "app/workflow/robot/next_experiment.h"
#include "core/base/text.h"
#include "core/mechanism/body_parameters.h"
#include "tests/support/checks.h"
#include "tests/support/legs.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"

namespace twinbench::test {
namespace {

RobotFit fitted(const std::vector<LegsLog>& logs, RobotRequest request = {}, unsigned threads = 0) {
  Scratch scratch;
  request.model = scratch.write("legs.xml", legsModel(logs.front().legs, logs.front().isChain));
  for (const LegsLog& log : logs) {
    request.logs.push_back(scratch.write(fmt::format("log{}.csv", request.logs.size()), log.text()));
  }
  return fitRobot(mapRobot(request), threads);
}

RobotFit fittedWithoutGains(const LegsLog& log, const std::string& model = legsModel(),
                            const std::vector<std::string>& assignments = {}) {
  Scratch scratch;
  std::string text = log.text();
  text.replace(text.find("kp,kd"), 5, "aa,bb");
  return fitRobot(mapRobot({.model = scratch.write("legs.xml", model),
                            .logs = {scratch.write("log.csv", text)},
                            .assignments = assignments}));
}

/// A joint's own estimate, or the one that all share. Null if the path was not fitted.
const Estimate* estimateOf(const RobotFit& fit, const std::string& path, const std::string& joint = "") {
  const auto found = std::ranges::find_if(fit.result.estimates, [&](const Estimate& each) {
    return each.parameter.path == path && (each.parameter.joint == joint || each.parameter.joint.empty());
  });
  return found == fit.result.estimates.end() ? nullptr : &*found;
}

double valueOf(const RobotFit& fit, const std::string& path, const std::string& joint = "") {
  const Estimate* estimate = estimateOf(fit, path, joint);
  return estimate != nullptr ? estimate->value : std::nan("");
}

double validationOf(const RobotFit& fit) {
  return fit.result.validate[Quantity::Position].value_or(unlimited);
}

std::string findingsOf(const RobotFit& fit, const std::string& code) {
  Warnings found = fit.result.warnings;
  std::erase_if(found, [&](const Finding& each) { return each.code != code; });
  return join(found);
}

}  // namespace

/// On synthetic logs, whose truth is known.
class RobotFitTest : public QObject {
  Q_OBJECT

 private slots:
  void shelvedLogsGiveTheSameAnswerAndStayShelved() {
    const auto touch = [](std::size_t joint, double time, double position) {
      return position + (joint == 1 && time > 4 && time < 5 ? 0.2 : 0);
    };
    const std::vector<LegsLog> logs{{.duration = 6}, {.duration = 6, .seed = 2, .alter = touch}};
    const RobotFit held = fitted(logs);
    const RobotFit shelved = fitted(logs, {.heldBytes = 0});
    QCOMPARE(shelved.result.values(), held.result.values());
    QCOMPARE(validationOf(shelved), validationOf(held));
    QCOMPARE(join(shelved.result.warnings), join(held.result.warnings));
    QVERIFY(!findingsOf(shelved, "unexplained-span").empty());
    const LoadedRecording& log = *shelved.setup.fit[1].recordings.begin()->second;
    QCOMPARE(log.file.copy(), logs[1].text());
    QCOMPARE(log.outline().rows(), 0);
    const std::weak_ptr<const Recording> samples = log.borrow();
    QVERIFY(samples.expired());
    QCOMPARE(log.recording().rows(), held.setup.fit[1].recordings.begin()->second->recording().rows());
  }

  void aLoggedDampingGainOfZeroIsFittedAsBackEmf() {
    const RobotFit fit = fitted({{.damping = 0, .truth = {"control.damping=0.3"}}});
    CHECK_NEAR(valueOf(fit, "control.damping") + valueOf(fit, "friction.viscous"), 0.33, 0.01);
  }

  void failedReadsDoNotHideASpeedLimit() {
    const auto dropOut = [](std::size_t joint, double time, double position) {
      return joint == 0 && std::lround(100 * time) % 150 == 70 ? position - 3 : position;
    };
    const RobotFit fit =
        fitted({{.truth = {"limit.speed=2"}, .alter = dropOut}}, {.accepted = {"doubtful-mapping"}});
    CHECK_NEAR(valueOf(fit, "limit.speed"), 2, 0.1);
  }

  void likeJointsGetFourSharedValues() {
    const RobotFit fit = fitted({{}});
    QCOMPARE(fit.result.estimates.size(), 4);
    QVERIFY(fit.result.learned.empty());
    CHECK_NEAR(valueOf(fit, "motor.inertia"), 0.004, 1e-4);
    CHECK_NEAR(valueOf(fit, "friction.coulomb"), 0.15, 3e-3);
    CHECK_NEAR(valueOf(fit, "friction.viscous"), 0.03, 3e-3);
    CHECK_NEAR(valueOf(fit, "control.delay"), 0.006, 3e-4);
    CHECK_NEAR(validationOf(fit), 5e-4, 1e-4);
    QCOMPARE(findingsOf(fit, "unexplained-span"), "");
  }

  void aStopThatComesEarlyIsFoundAndNamed() {
    const RobotFit fit =
        fitted({{.truth = {"joint.leg1_knee.upper=0.5", "joint.leg1_knee.stop_stiffness=200",
                           "joint.leg1_knee.stop_damping=1", "*_knee:friction.coulomb=0.3"}}});
    CHECK_NEAR(valueOf(fit, "joint.leg1_knee.upper"), 0.5, 3e-3);
    CHECK_NEAR(valueOf(fit, "joint.leg1_knee.stop_stiffness"), 200, 30);
    CHECK_NEAR(valueOf(fit, "friction.coulomb", "leg0_knee"), 0.3, 0.01);
    CHECK_NEAR(valueOf(fit, "friction.coulomb", "leg0_hip"), 0.15, 0.01);
    QCOMPARE(estimateOf(fit, "joint.leg1_hip.lower"), nullptr);
    CHECK_CONTAINS(join(fit.result.robot.value_or(RobotAnswer()).account),
                   "leg1_knee stops 0.2 rad before its model's upper limit");
    CHECK_NEAR(validationOf(fit), 5e-4, 3e-4);
  }

  void eachFurtherEffectIsFound_data() {
    QTest::addColumn<double>("truth");
    QTest::newRow("base.pitch") << 0.06;
    QTest::newRow("body.calf1.mass") << 0.75;
    QTest::newRow("friction.load") << 0.2;
    QTest::newRow("gear.backlash") << 0.01;
  }

  void eachFurtherEffectIsFound() {
    QFETCH(const double, truth);
    const std::string path = QTest::currentDataTag();
    const RobotFit fit = fitted({{.duration = 20, .truth = {fmt::format("{}={}", path, truth)}}});
    CHECK_NEAR(valueOf(fit, path, "leg0_hip"), truth, 0.1 * truth);
    CHECK_NEAR(validationOf(fit), 5e-4, 5e-4);
  }

  void aPayloadIsFoundOnAnArm() {
    const RobotFit fit = fitted(
        {{.duration = 16, .stiffness = 12, .damping = 1, .truth = {"body.calf1.mass=1.1"}, .isChain = true}});
    CHECK_NEAR(valueOf(fit, "body.calf1.mass"), 1.1, 0.02);
    CHECK_CONTAINS(join(fit.result.robot.value_or(RobotAnswer()).account),
                   "Extra mass at the arm's end: 0.5 kg on calf1.");
    QCOMPARE(findingsOf(fit, "stands-in"), "");
    QCOMPARE(estimateOf(fit, "table.height"), nullptr);
    QVERIFY(fit.next.has_value());
  }

  /// The arm hangs, and its last joint swings through a height of -0.8 m.
  void aTableIsFoundUnderAnArm() {
    const LegsLog log{.duration = 20,
                      .stiffness = 12,
                      .damping = 1,
                      .truth = {"table.height=-0.78", "table.stiffness=1500", "table.friction=0.2"},
                      .isChain = true};
    const RobotFit fit = fitted({log});
    CHECK_NEAR(valueOf(fit, "table.height"), -0.78, 5e-4);
    CHECK_NEAR(valueOf(fit, "table.stiffness"), 1500, 150);
    CHECK_NEAR(valueOf(fit, "table.friction"), 0.2, 0.02);
    CHECK_NEAR(validationOf(fit), 5e-4, 5e-4);
    CHECK_CONTAINS(join(fit.result.robot.value_or(RobotAnswer()).account),
                   "calf1 presses on a table at a height of -780 mm");
    // Its study can be run again, and so has the tool.
    QVERIFY(simulate(withResult(fit.setup.fit.front(), fit.setup, fit.result)).outcome.failure.empty());
    QVERIFY(fit.setup.validate.front().spec.fittings.tool.has_value());

    const RobotFit stated = fitted({log}, {.assignments = {"table.height=-0.78"}});
    QCOMPARE(estimateOf(stated, "table.height"), nullptr);
    CHECK_NEAR(valueOf(stated, "table.stiffness"), 1500, 150);
    QCOMPARE(estimateOf(fitted({log}, {.assignments = {"table.height=-inf"}}), "table.stiffness"), nullptr);
  }

  void stictionIsFound() {
    const RobotFit fit =
        fitted({{.duration = 20, .truth = {"friction.breakaway=0.35", "friction.stribeck_speed=0.25"}}});
    CHECK_NEAR(valueOf(fit, "friction.breakaway", "leg0_hip"), 0.35, 0.035);
    CHECK_NEAR(valueOf(fit, "friction.stribeck_speed", "leg0_hip"), 0.25, 0.05);
    CHECK_NEAR(valueOf(fit, "friction.coulomb", "leg0_hip"), 0.15, 0.01);
  }

  void aLinksInertiaIsFoundAndStaysPossible() {
    LegsLog log{.duration = 20};
    for (const char* entry : {"0.inertia_x", "0.inertia_y", "1.inertia_x", "1.inertia_y"}) {
      log.truth.push_back(fmt::format("body.calf{}=0.005", entry));
    }
    const RobotFit fit = fitted({log}, {.assignments = {"*:motor.inertia=0.004"}});
    CHECK_NEAR(valueOf(fit, "body.calf1.inertia_y"), 0.005, 3e-4);
    InertiaTensor tensor;
    std::ranges::transform(inertiaNames, tensor.begin(), [&](std::string_view name) {
      return valueOf(fit, "body.calf1." + std::string(name));
    });
    QVERIFY(nearestSolid(tensor) == tensor);
    CHECK_NEAR(validationOf(fit), 5e-4, 3e-4);
  }

  /// The fit has no parameter for a friction that differs with the direction.
  void whatPhysicsLeavesIsLearnedAndMarked() {
    const LegsLog log{.duration = 20, .truth = {"friction.viscous=0.1", "friction.viscous_asymmetry=0.7"}};
    const RobotFit fit = fitted({log});
    const RobotFit plain = fitted({log}, {.isPhysicsOnly = true});
    QVERIFY(plain.result.learned.empty());
    QCOMPARE(fit.result.values(), plain.result.values());
    QVERIFY(validationOf(fit) < 0.8 * validationOf(plain));
    CHECK_NEAR(fit.result.structures.at(1).validate[Quantity::Position].value_or(0), validationOf(plain),
               1e-9);
    CHECK_CONTAINS(join(fit.result.robot.value_or(RobotAnswer()).account),
                   "A learned residual, which is no physics");
  }

  void aPushIsShownAndScoredButBendsNothing() {
    const RobotFit fit =
        fitted({{.duration = 20, .alter = [](std::size_t joint, double time, double position) {
                   return joint == 2 && time > 4 && time < 5.5 ? position - 0.15 : position;
                 }}});
    CHECK_NEAR(valueOf(fit, "friction.coulomb", "leg1_hip"), 0.15, 5e-3);
    CHECK_NEAR(validationOf(fit), 5e-4, 1e-4);
    CHECK_CONTAINS(findingsOf(fit, "unexplained-span"), "leg1_hip.position from 4.0 to 5.5 s");
    CHECK_NEAR(fit.result.fit[Quantity::Position].value_or(0), 0.15 * std::sqrt(1.5 / 10 / 4), 1e-3);
  }

  void aLogOfAnotherRigIsNamedAndBendsNothing() {
    std::vector<LegsLog> logs(6, {.duration = 6});
    for (std::uint32_t i = 0; i < logs.size(); ++i) {
      logs[i].seed = i;
      logs[i].stiffness = 6 + i;
    }
    logs[4].truth = {"friction.coulomb=0.7"};
    const RobotFit fit = fitted(logs);
    CHECK_NEAR(valueOf(fit, "friction.coulomb", "leg0_hip"), 0.15, 0.01);
    CHECK_CONTAINS(findingsOf(fit, "odd-log"), "log4");
    QCOMPARE(findingsOf(fit, "odd-log").find("log3"), std::string::npos);
  }

  /// In the last log the commands are within the dry friction's dead band, of 0.8/8 rad.
  void aLogInWhichTheJointsStickIsNoFaultAmongOthers() {
    const LegsLog usual{.duration = 6, .truth = {"friction.coulomb=0.8"}};
    LegsLog still = usual;
    still.amplitude = 0.05;
    CHECK_CONTAINS(messageOf([&] { return fitted({still}); }), "so friction holds it");
    const RobotFit fit = fitted({usual, usual, still});
    CHECK_NEAR(valueOf(fit, "friction.coulomb", "leg0_hip"), 0.8, 0.01);
    QCOMPARE(firstError(fit.result.warnings), nullptr);
  }

  /// In the last log a joint is held to a sixth of its small motion, which is what revolutions would look
  /// like.
  void aJointThatIsHeldBackInOneLogOfManyIsNoFault() {
    std::vector<LegsLog> logs(5, {.duration = 3});
    logs.back().amplitude = 0.2;
    logs.back().stiffness = 60;
    logs.back().damping = 1;
    logs.back().alter = [](std::size_t joint, double /*time*/, double position) {
      return joint == 0 ? position / 6.3 : position;
    };
    const RobotFit fit = fitted(logs);
    CHECK_CONTAINS(findingsOf(fit, "wrong-scale"), "log4");
    QCOMPARE(firstError(fit.result.warnings), nullptr);
    CHECK_NEAR(valueOf(fit, "friction.coulomb", "leg0_hip"), 0.15, 0.01);
    logs.erase(logs.begin());
    CHECK_CONTAINS(messageOf([&] { return fitted(logs); }), "mixing up revolutions");
  }

  /// In the last log nothing is commanded, and the first reading is 10 mrad off, where friction keeps the
  /// twin.
  void aLogAtRestIsNotHeldAgainstTheTwin() {
    const auto offAtFirst = [](std::size_t /*joint*/, double time, double /*position*/) {
      return time == 0 ? 0.01 : 0;
    };
    const RobotFit fit = fitted({{.duration = 6}, {.duration = 6, .alter = offAtFirst, .amplitude = 0}});
    QVERIFY(fit.result.trials.at(1).scores.at(0).error.rmse >
            2 * fit.result.trials.at(1).scores.at(0).referenceRmse);
    QCOMPARE(findingsOf(fit, "worse-than-command"), "");
  }

  void theValidationDataChoosesNothing() {
    const LegsLog spoiled{.alter = [](std::size_t /*joint*/, double time, double position) {
      return time > 6.1 ? 0.9 * position + 0.02 : position;
    }};
    const RobotFit other = fitted({spoiled}, {}, 1);
    QCOMPARE(other.result.values(), fitted({{}}, {}, 3).result.values());
    QVERIFY(validationOf(other) > 0.02);
  }

  void aStatedValueStaysAndGainsThatAreNotLoggedAreFitted() {
    const RobotFit fit = fittedWithoutGains({}, legsModel(), {"*:motor.inertia=0.004"});
    QCOMPARE(estimateOf(fit, "motor.inertia", "leg0_hip"), nullptr);
    CHECK_NEAR(valueOf(fit, "control.stiffness", "leg0_hip"), 8, 0.2);
    CHECK_NEAR(valueOf(fit, "control.damping", "leg0_hip"), 0.3 + 0.03, 0.02);
    QCOMPARE(estimateOf(fit, "control.damping", "leg0_hip")->finding, Estimate::Finding::Confounded);
  }

  void aPlaceholderForTheEffortLimitMisleadsNothing() {
    std::string model = legsModel();
    model.replace(model.find("-10 10"), 6, "-1e4 1e4");
    const RobotFit fit = fittedWithoutGains({}, model);
    CHECK_NEAR(valueOf(fit, "control.stiffness", "leg0_hip"), 8, 0.3);
    CHECK_NEAR(validationOf(fit), 5e-4, 1e-4);
  }

  void aStiffServosDampingIsNotTakenForDelay() {
    const RobotFit fit = fittedWithoutGains(
        {.noise = 1e-4, .stiffness = 300, .damping = 9, .truth = {"control.delay=0.003"}, .amplitude = 0.3});
    CHECK_NEAR(valueOf(fit, "control.delay", "leg0_hip"), 0.003, 3e-3);
    CHECK_NEAR(validationOf(fit), 1e-4, 5e-5);
  }

  /// On links this light, the true armature needs a far shorter step than the first guess does.
  void lightLinksAreFittedAsHeavyOnesAre() {
    LegsLog log{.duration = 6, .noise = 2e-4, .stiffness = 2, .damping = 0.1};
    log.truth = {"motor.inertia=6e-5", "friction.coulomb=0.002", "friction.viscous=0.001"};
    for (const char* link : {"thigh0", "calf0", "thigh1", "calf1"}) {
      for (const char* value : {"mass=6e-5", "inertia_x=2e-7", "inertia_y=2e-7", "inertia_z=2e-8"}) {
        log.truth.push_back(fmt::format("body.{}.{}", link, value));
      }
    }
    const RobotFit fit = fitted({log}, {.assignments = {log.truth.begin() + 3, log.truth.end()}});
    CHECK_NEAR(valueOf(fit, "control.delay", "leg0_hip"), 0.006, 1e-3);
    CHECK_NEAR(validationOf(fit), 2e-4, 1e-4);
  }

  void aModelsSpeedLimitThatTheLogsExceedIsNotKept() {
    std::string model = legsModel();
    model.insert(model.find("<worldbody>"),
                 "<custom><numeric name='ratings: leg0_hip' data='10 1'/></custom>");
    Scratch scratch;
    const RobotFit fit = fitRobot(mapRobot(
        {.model = scratch.write("legs.xml", model), .logs = {scratch.write("log.csv", LegsLog().text())}}));
    CHECK_CONTAINS(join(fit.result.robot.value_or(RobotAnswer()).account), "outrun their model's limit");
    CHECK_NEAR(validationOf(fit), 5e-4, 2e-4);
  }

  /// 36 joints, each with an armature, a dry friction and a viscous one of its own.
  void aHundredIntervalsCover() {
    LegsLog log{.legs = 18, .duration = 24, .noise = 2e-3};
    std::map<std::string, double> truth;
    for (int joint = 0; joint < 2 * log.legs; ++joint) {
      const std::string name = fmt::format("leg{}_{}:", joint / 2, joint % 2 == 0 ? "hip" : "knee");
      truth[name + "motor.inertia"] = 0.004 * (1 + 0.5 * std::sin(1.7 * joint));
      truth[name + "friction.coulomb"] = 0.15 * (1 + 0.5 * std::sin(2.9 * joint + 1));
      truth[name + "friction.viscous"] = 0.05 * (1 + 0.6 * std::sin(4.3 * joint + 2));
    }
    for (const auto& [name, value] : truth) {
      log.truth.push_back(fmt::format("{}={}", name, value));
    }
    int covered = 0;
    int narrow = 0;
    for (const Estimate& estimate : fitted({log}).result.estimates) {
      if (const auto own = truth.find(estimate.parameter.name()); own != truth.end()) {
        covered += estimate.low <= own->second && own->second <= estimate.high ? 1 : 0;
        narrow += estimate.high - estimate.low < 0.5 * own->second ? 1 : 0;
      }
    }
    // At 95 %, fewer than 96 of 108 would be covered in one trial of 400.
    QVERIFY2(covered >= 96 && narrow >= 96, fmt::format("{} covered, {} narrow", covered, narrow).c_str());
  }

  /// A jackknife's width is itself uncertain by a sixth, so the claim is held to their geometric mean.
  void theNextMotionNarrowsAsItClaims() {
    Scratch scratch;
    const LegsLog first{.duration = 8};
    RobotRequest request{.model = scratch.write("legs.xml", legsModel()),
                         .logs = {scratch.write("first.csv", first.text())},
                         .validate = {scratch.write("other.csv", LegsLog{.duration = 3, .seed = 9}.text())}};
    const RobotStudy study = mapRobot(request);
    const RobotFit before = fitRobot(study);
    const Result run = simulate(nextExperimentOf(study, before));
    std::mt19937 random(5);
    std::normal_distribution noise(0.0, first.noise);
    std::string log = "time,kp,kd,q0_des,q0,q1_des,q1,q2_des,q2,q3_des,q3";
    for (int row = 0; row < 2200; ++row) {
      log += fmt::format("\n{},8,0.3", row / 100.0);
      for (const std::string joint : {"leg0_hip", "leg0_knee", "leg1_hip", "leg1_knee"}) {
        const double position = run.at(joint + ".position", row / 100.0 + 1e-6);
        QVERIFY(position > -0.95 && position < 0.7);
        log += fmt::format(",{},{}", run.at(joint + ".reference_position", row / 100.0 + 0.008),
                           position + noise(random));
      }
    }
    request.logs.push_back(scratch.write("next.csv", log));
    const RobotFit after = fitRobot(mapRobot(request));
    const NextMotion motion = before.next.value_or(NextMotion());
    QCOMPARE(motion.narrowing.size(), 3);  // The delay is known to a firmware period already.
    double claimed = 1;
    double found = 1;
    for (const auto& [path, factor] : motion.narrowing) {
      const auto widthIn = [&, &path = path](const RobotFit& fit) {
        const Estimate* estimate = estimateOf(fit, path, "leg0_hip");
        return estimate != nullptr ? estimate->high - estimate->low : unlimited;
      };
      claimed *= std::cbrt(factor);
      found *= std::cbrt(widthIn(after) / widthIn(before));
    }
    QVERIFY(claimed < 0.6);
    CHECK_NEAR(found, claimed, 0.3 * claimed);
  }

  void intervalsAllowForTheSpreadBetweenLogs() {
    std::vector<LegsLog> logs(4, {.duration = 8});
    for (std::uint32_t i = 0; i < logs.size(); ++i) {
      logs[i].seed = i;
      logs[i].truth = {fmt::format("friction.coulomb={}", i % 2 == 0 ? 0.13 : 0.17)};
    }
    const RobotFit fit = fitted(logs);
    const Estimate* friction = estimateOf(fit, "friction.coulomb", "leg0_hip");
    // The mean of four such logs has a 95 % interval of ±0.037.
    QVERIFY(friction != nullptr && friction->low < 0.13 && friction->high > 0.17);
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::RobotFitTest)
#include "robot_fit_test.moc"
