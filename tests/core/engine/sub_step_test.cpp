#include "storage/resolve/resolve.h"
#include "tests/support/checks.h"
#include "tests/support/rig.h"

namespace twinbench::test {
namespace {

constexpr const char* plainPd =
    "motor.inertia = 0\nfriction = { coulomb = 0, viscous = 0 }\ncontrol.delay = 0\n";

/// A trunk of 4 kg on a leg that slides, whose foot is `height` above the floor.
Rig hopper(const std::string& height) {
  return {.model = "<mujoco><worldbody><geom type='plane' size='1 1 1'/><body pos='0 0 " + height +
                   "'><freejoint/><inertial pos='0 0 0.3' mass='4' diaginertia='0.1 0.1 0.1'/>"
                   "<body><joint name='hinge' type='slide' axis='0 0 1'/>"
                   "<geom type='box' pos='0 0 0.02' size='0.2 0.2 0.02' mass='0.5'/></body></body>"
                   "</worldbody></mujoco>",
          .actuator = "ideal-pd",
          .duration = 1.5,
          .parameters = "control = { stiffness = 2000, damping = 80, torque_limit = inf }"};
}

double largestGap(const Result& one, const Result& other, const std::string& channel) {
  double largest = 0;
  for (std::size_t i = 0; i < one.trace.size(); ++i) {
    largest = std::max(largest, std::abs(one[channel][i] - other[channel].at(i)));
  }
  return largest;
}

}  // namespace

class SubStepTest : public QObject {
  Q_OBJECT

 private slots:
  void aFreeBaseTakesTheReaction() {
    const Result run = Rig{.model =
                               "<mujoco><worldbody><body><freejoint/><inertial pos='0 0 0' mass='2' "
                               "diaginertia='0.3 0.3 0.3'/>"
                               "<body><joint name='hinge' axis='0 0 1'/><inertial pos='0 0 0' mass='1' "
                               "diaginertia='0.1 0.1 0.1'/>"
                               "</body></body></worldbody></mujoco>",
                           .actuator = "generic-joint",
                           .reference = steps("0.3"),
                           .parameters = std::string(plainPd) + "control.mode = 'torque'"}
                           .run();
    QCOMPARE(run.outcome.engine, "sub-step");
    constexpr double acceleration = 0.3 * (1 / 0.3 + 1 / 0.1);
    for (const double time : {0.0137, 0.5, 0.9999}) {
      CHECK_NEAR(run.at("hinge.velocity", time), acceleration * time, 1e-3);
      CHECK_NEAR(run.at("hinge.position", time), acceleration * time * time / 2, 1e-3);
    }
  }

  void aLegCarriesTheWeightAboveIt() {
    const Result run = hopper("0").run();
    QCOMPARE(run.outcome.engine, "sub-step");
    CHECK_NEAR(run["hinge.position"].back(), 4 * gravity / 2000, 1e-6);
  }

  void aDropLandsWhenItShould() {
    const Rig rig = hopper("0.2");
    const Result run = rig.run();
    const double landing = std::sqrt(2 * 0.2 / gravity);
    CHECK_NEAR(run.at("hinge.velocity", landing - 3e-4), 0, 1e-6);
    QVERIFY(run.at("hinge.velocity", landing + 2.5e-3) > 0.1);
    QVERIFY(std::ranges::max(run["hinge.position"]) > 0.05);
    CHECK_NEAR(largestGap(run, simulate(rig.bundle(), EngineKind::Exact), "hinge.position"), 0, 5e-4);
  }

  /// It has no gravity and no damping to speak of, so it leaves at τ/J.
  void aJointLeavesAStiffStopAtOnce() {
    const Result run =
        Rig{.model = flangeModel("range='-30 0' solreflimit='0.0004 1' solimplimit='0.999 0.999 0.001'"),
            .actuator = "ideal-pd",
            .duration = 0.2,
            .reference = steps("0.1, -0.1", 0.13),
            .parameters = "control.mode = 'torque'",
            .engine = EngineKind::SubStep}
            .run();
    CHECK_NEAR(run.at("hinge.velocity", 0.2), -0.1 / flangeInertia * 0.07, 0.01);
  }

  /// A parallelogram's coupler does not turn, so its weight acts as if it hung from the crank's end.
  void aClosedLoopLoadsItsCrank() {
    const Rig rig{
        .model =
            "<mujoco><default><geom contype='0' conaffinity='0'/><joint axis='0 1 0'/></default><worldbody>"
            "<body><joint name='hinge'/><geom type='capsule' fromto='0 0 0 0 0 -0.2' size='0.01' mass='0.2'/>"
            "<body name='coupler' pos='0 0 -0.2'><joint name='b'/>"
            "<geom type='capsule' fromto='0 0 0 0.3 0 0' size='0.01' mass='1'/></body></body>"
            "<body name='rocker' pos='0.3 0 0'><joint name='c'/>"
            "<geom type='capsule' fromto='0 0 0 0 0 -0.2' size='0.01' mass='0.2'/></body></worldbody>"
            "<equality><connect body1='coupler' body2='rocker' anchor='0.3 0 0'/></equality></mujoco>",
        .duration = 6,
        .reference = "{ kind = 'ramps', from = 0, to = 1, durations = [0.3], hold = 3 }",
        .parameters = "friction.coulomb = 0",
        .joint = "initial_position = 0"};
    const Experiment experiment = resolve(rig.bundle());
    const Result run = simulate(experiment, {});
    QCOMPARE(run.outcome.engine, "sub-step");
    CHECK_NEAR(run["hinge.torque"].back(), (1 * 0.2 + 2 * 0.2 * 0.1) * gravity * std::sin(1.0), 0.01);
    CHECK_NEAR(largestGap(run, simulate(experiment, {.engine = EngineKind::Exact}), "hinge.position"), 0,
               1e-4);
  }

  void aShorterStepBringsItCloserToExact() {
    const auto gapAt = [](const std::string& step) {
      Rig rig = hopper("0");
      rig.duration = 0.4;
      rig.reference = steps("0, 0.01", 0.1);
      rig.simulation = "step = " + step;
      return largestGap(rig.run(), simulate(rig.bundle(), EngineKind::Exact), "hinge.position");
    };
    QVERIFY(gapAt("2.5e-5") < gapAt("1e-4") / 2);
  }

  void anEditTakesEffectInTheMiddleOfALongStep() {
    const Experiment experiment = resolve(hopper("0").bundle());
    const std::vector<LiveEdit> edits{{5007, 0.5007, "hinge", "control.stiffness", 1000}};
    const Result run = simulate(experiment, {.replay = edits});
    CHECK_NEAR(run["hinge.position"].back(), 4 * gravity / 1000, 1e-5);
    CHECK_NEAR(largestGap(run, simulate(experiment, {.engine = EngineKind::Exact, .replay = edits}),
                          "hinge.position"),
               0, 1e-4);
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::SubStepTest)
#include "sub_step_test.moc"
