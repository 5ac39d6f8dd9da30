#include <fmt/core.h>

#include "core/load/gravity_load.h"
#include "core/simulation/setup.h"
#include "storage/resolve/resolve.h"
#include "tests/support/checks.h"
#include "tests/support/rig.h"
#include "tests/support/urdf_text.h"

namespace twinbench::test {
namespace {

constexpr const char* allThree = "armature='0.008' frictionloss='0.25' damping='0.03'";
constexpr const char* source = "kind = 'torque-source'\ndrive.rate = 10000\n";

/// A torque of 1 from the set `parameters`, or from the ideal PD if there is none.
Rig pushed(const std::string& model, const std::string& parameters = "") {
  return {.model = model,
          .actuator = parameters.empty() ? "ideal-pd" : "set.toml",
          .duration = 0.2,
          .reference = steps("1"),
          .parameters = "control.mode = 'torque'",
          .files = {{"set.toml", parameters}}};
}

/// How far the joint's last speed is from that of J·ω' = 1 − coulomb − viscous·ω, as a share of it.
double missOf(const Rig& rig, double armature, double coulomb, double viscous) {
  const double expected =
      (1 - coulomb) / viscous * (1 - std::exp(-viscous * rig.duration / (flangeInertia + armature)));
  return rig.run()["hinge.velocity"].back() / expected - 1;
}

std::optional<Severity> severityOf(const Result& run, const std::string& code) {
  const auto found = std::ranges::find(run.outcome.warnings, code, &Finding::code);
  return found == run.outcome.warnings.end() ? std::nullopt : std::optional(found->severity);
}

/// A parallelogram with cranks of 0.3 m and 1 kg, whose loop `equality` closes.
std::string fourBar(const std::string& equality) {
  return R"(<mujoco><default><geom contype="0"/></default><worldbody>
      <body><joint name="hinge" axis="0 1 0"/><geom size="0.02" pos="0 0 -0.3" mass="1"/>
        <body pos="0 0 -0.3"><joint name="knee" axis="0 1 0"/><geom size="0.02" pos="0.2 0 0" mass="2"/>
          <body name="pin" pos="0.4 0 0" euler="10 20 30"><joint name="wrist" type="ball"/><geom size="0.01" mass="0.5"/><site name="pin" euler="0 0 0"/></body></body></body>
      <body name="crank" pos="0.4 0 0"><joint name="idler" axis="0 1 0"/><geom size="0.02" pos="0 0 -0.3" mass="1"/>
        <site name="crank" pos="0 0 -0.3" euler="10 20 30"/></body></worldbody><equality>)" +
         equality + "</equality></mujoco>";
}

}  // namespace

class CorrectionsTest : public QObject {
  Q_OBJECT

 private slots:
  void aTwinsOwnDynamicsReplaceTheModels() {
    const Rig rig =
        pushed(flangeModel(allThree),
               source + std::string("motor.inertia = 0.01\nfriction.coulomb = 0\nfriction.viscous = 0.05"));
    CHECK_NEAR(missOf(rig, 0.01, 0, 0.05), 0, 1e-3);
    QCOMPARE(severityOf(rig.run(), "joint-dynamics-replaced"), Severity::Note);
    CHECK_CONTAINS(rig.run().warnings(), "armature 0.008, friction 0.25, damping 0.03");
    QCOMPARE(resolve(rig.bundle()).warnings, rig.run().outcome.warnings);
  }

  void whatATwinLacksIsTheModels() {
    CHECK_NEAR(
        missOf(pushed(flangeModel(allThree), source + std::string("motor.inertia = 0.01")), 0.01, 0.25, 0.03),
        0, 1e-3);
  }

  void aKeyAddsThemInstead() {
    Rig rig =
        pushed(flangeModel(allThree),
               source + std::string("motor.inertia = 0.01\nfriction.coulomb = 0.1\nfriction.viscous = 0.05"));
    rig.mechanism = addingJointDynamics;
    CHECK_NEAR(missOf(rig, 0.018, 0.35, 0.08), 0, 1e-3);
    QCOMPARE(rig.run().warnings(), "");
    QVERIFY(readExperiment(rig.bundle().snapshot()).spec.fittings.addsJointDynamics);
  }

  void aBaselineKeepsTheModelsAndThoseOfItsActuators() {
    const std::string model = flangeModel(
        allThree, "<actuator><motor joint='hinge' gear='10' armature='1e-4' damping='2e-4'/></actuator>");
    CHECK_NEAR(missOf(pushed(model), 0.018, 0.25, 0.05), 0, 1e-3);
    CHECK_NEAR(missOf(pushed(model, source + std::string("motor.inertia = 0.03\nfriction.viscous = 0.1")),
                      0.03, 0.25, 0.1),
               0, 1e-3);
  }

  void aModelThatDisablesDampersLeavesTheTwinsOwn() {
    Rig rig = pushed(flangeModel("damping='3'", "<option><flag damper='disable'/></option>"),
                     source + std::string("motor.inertia = 0.01\nfriction.viscous = 0.05"));
    rig.mechanism = addingJointDynamics;
    CHECK_NEAR(missOf(rig, 0.01, 0, 0.05), 0, 1e-3);
  }

  void pluginsAndTendonsOnADrivenJointAreSwitchedOff() {
    for (
        const char* actuator :
        {R"(<extension><plugin plugin="mujoco.pid"><instance name="pid"><config key="kp" value="40"/></instance></plugin></extension>
             <actuator><plugin joint="hinge" plugin="mujoco.pid" instance="pid"/></actuator>)",
         "<tendon><fixed name='t'><joint joint='hinge' coef='1'/></fixed></tendon><actuator><position "
         "tendon='t' kp='40'/></actuator>"}) {
      CHECK_NEAR(missOf(pushed(flangeModel(allThree, actuator)), 0.008, 0.25, 0.03), 0, 1e-3);
    }
  }

  void gravcompLiftsNeitherALinkNorItsPayload() {
    for (const char* joint : {"", "actuatorgravcomp='true'"}) {
      const std::string model = fmt::format(
          R"(<mujoco><worldbody><body name="arm" gravcomp="1"><joint name="hinge" axis="0 1 0" {}/>
          <geom size="0.01" pos="-0.25 0 0" mass="2"/></body>
          <body pos="0 2 0" gravcomp="1"><freejoint name="balloon"/><geom size="0.1"/></body></worldbody></mujoco>)",
          joint);
      const Experiment experiment =
          resolve(onRobot(model, "[tool]\nframe = 'arm'\npayload = 1\npayload_centre = [-0.5, 0, 0]" +
                                     driven("hinge", "reference = " + steps("0", 4) +
                                                         "\nparameters = { friction.coulomb = 0 }")));
      const Result run = simulate(experiment, {});
      CHECK_NEAR(run["hinge.torque"].back(), gravity * (2 * 0.25 + 0.5), 0.02);
      CHECK_NEAR(gravityLoads(experiment, PoseRange::Any).at(0).needed, gravity, 1e-9);
      CHECK_NEAR(run["balloon.z"].back(), 0, 1e-12);
      QCOMPARE(severityOf(run, "gravcomp-removed"), Severity::Note);
    }
  }

  void aWeldClosesALoopAndDefaultSoftnessIsStiffened() {
    for (const char* equality :
         {"<weld body1='pin' body2='crank' anchor='0 0 -0.3'/>", "<weld site1='pin' site2='crank'/>",
          "<connect body1='pin' body2='crank' anchor='0 0 0'/>"}) {
      const Experiment experiment = resolve(
          Rig{.model = fourBar(equality), .reference = steps("0.8"), .joint = "initial_position = 0.5"}
              .bundle());
      const Result run = simulate(experiment, {});
      CHECK_NEAR(run["idler.position"].front(), 0.5, 1e-9);
      CHECK_NEAR(run["idler.position"].back(), run["hinge.position"].back(), 1e-5);
      CHECK_NEAR(run.outcome.loopGap.value_or(1), 0, 1e-6);
      CHECK_NEAR(gravityLoads(experiment, PoseRange::Commanded).at(0).needed,
                 gravity * 4.5 * 0.3 * std::sin(0.8), 1e-6);
    }
    const Rig soft{.model = fourBar("<connect body1='pin' body2='crank' anchor='0 0 0' solref='0.03 1'/>"),
                   .reference = steps("0.8")};
    QCOMPARE(severityOf(soft.run(), "loop-gap"), Severity::Warning);
  }

  void aMocapHandleDoesNotHoldTheRobot() {
    const std::string handle =
        "<worldbody><body name='target' mocap='true' pos='0 0 1'/></worldbody><equality><weld body1='target' "
        "body2='link'/></equality>";
    CHECK_NEAR(missOf(pushed(flangeModel(allThree, handle)), 0.008, 0.25, 0.03), 0, 1e-3);
  }

  void aJointStartsWithinItsRangeUnlessItIsPutOutside() {
    Rig rig{.model = flangeModel("range='10 20'"), .duration = 0.01, .reference = steps("'15 deg'")};
    CHECK_NEAR(rig.run()["hinge.position"].front(), std::numbers::pi / 18, 1e-12);
    QCOMPARE(rig.run().warnings(), "");
    rig.joint = "initial_position = '9.9 deg'";
    QCOMPARE(severityOf(rig.run(), "start-outside-range"), Severity::Warning);
    rig.joint = "initial_position = 0";
    QCOMPARE(severityOf(rig.run(), "start-outside-range"), Severity::Error);
  }

  void aReferenceBeyondAnEndStopIsPointedOut() {
    Rig rig{.model = flangeModel("range='-30 30'"),
            .duration = 0.15,
            .reference = steps("0, '30 deg', '45 deg'", 0.1)};
    QCOMPARE(severityOf(rig.run(), "reference-beyond-range"), std::nullopt);
    rig.duration = 0.3;
    CHECK_CONTAINS(rig.run().warnings(), "beyond its end stop");
  }

  /// The payload moves the body's inertial frame, in which MuJoCo keeps the boxes around its shapes.
  void aPayloadHidesNoContact() {
    const std::string model =
        R"(<mujoco><worldbody><geom size="0.1" pos="0.5 0 -0.2"/><geom size="0.1" pos="3 0 0"/>
        <body name="arm"><joint name="hinge" axis="0 1 0"/><geom size="0.05" pos="0.5 0 0"/><geom size="0.05" pos="0.4 0 0"/></body></worldbody></mujoco>)";
    const Result run =
        simulate(onRobot(model, "[tool]\nframe = 'arm'\npayload = 5\npayload_centre = [0, 1, 0]" +
                                    driven("hinge", "reference = " + steps("0.5", 0.5))));
    QVERIFY(run["hinge.position"].back() < 0.15);
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::CorrectionsTest)
#include "corrections_test.moc"
