#include "storage/resolve/resolve.h"
#include "tests/support/checks.h"
#include "tests/support/drives.h"

namespace twinbench::test {
namespace {

/// The speed that a torque and a load settle to, against a viscous friction of 1.
double speedUnder(const std::string& torque, const std::string& load, const std::string& lines) {
  Rig rig = pushing(torque, "friction.viscous = 1\n" + lines, 0.4);
  rig.joint = loadOf(load);
  return rig.run().at("hinge.velocity", 0.4);
}

/// How far it has moved, after the first jolt.
double creepUnder(const std::string& torque, const std::string& load, const std::string& lines) {
  Rig rig = pushing(torque, lines);
  rig.joint =
      "load = { kind = 'segments', segments = [{ kind = 'linear', duration = 0.1, to = " + load + " }] }";
  const Result run = rig.run();
  return run.at("hinge.position", 1) - run.at("hinge.position", 0.5);
}

}  // namespace

class DrivetrainTest : public QObject {
  Q_OBJECT

 private slots:
  void aSlowReversalLosesTwiceTheBacklash() {
    const Result run = Rig{.model = flangeModel("frictionloss='0.2'"),
                           .duration = 6,
                           .reference =
                               "{ kind = 'segments', segments = [{ kind = 'cubic', duration = 2, to = 0.1 }, "
                               "{ kind = 'cubic', duration = 4, to = -0.1 }] }",
                           .parameters = "gear.backlash = 0.005\nfirmware.position_encoder = 'motor'",
                           .mechanism = addingJointDynamics}
                           .run();
    const auto lead = [&](double time) {
      return run.at("hinge.motor_position", time) - run.at("hinge.position", time);
    };
    CHECK_NEAR(lead(1.6) - lead(5.2), 0.01, 3e-5);
  }

  void twoInertiasOnASpringRingAt71Hertz() {
    Rig rig = rigOf(
        "kind = 'torque-source'\ncontrol.mode = 'torque'\nmotor.inertia = 0.01\ngear.stiffness = 1000", "1");
    rig.model = flangeModel("armature='0.008'");
    rig.mechanism = addingJointDynamics;
    const Result run = rig.run();
    CHECK_NEAR(frequencyOf(run, "hinge.output_torque", 0.5), std::sqrt(1000 / 0.005) / (2 * std::numbers::pi),
               0.02);
    CHECK_NEAR(largestOf(run["hinge.output_torque"]), 1, 1e-3);  // No energy is made or lost.
    rig.parameters = "gear.damping = 0.1";
    CHECK_NEAR(rig.run().at("hinge.output_torque", 1), 0.5, 1e-4);
  }

  void aMountRingsAtItsOwnFrequencyAndSettlesUnderTheReaction() {
    Rig rig = pushing("2", "mount.stiffness = 4000\nmount.inertia = 0.1");
    const Result run = rig.run();
    CHECK_NEAR(frequencyOf(run, "hinge.mount_position", -5e-4), 200 / (2 * std::numbers::pi), 0.02);
    CHECK_NEAR(run.at("hinge.velocity", 1), 200, 0.05);
    rig.parameters = "mount.damping = 20";
    CHECK_NEAR(rig.run().at("hinge.mount_position", 1), -2.0 / 4000, 1e-9);
  }

  void eachFrictionGivesItsSteadySpeed_data() {
    QTest::addColumn<QString>("gear");
    QTest::newRow("rigid") << "";
    QTest::newRow("loose") << "gear.stiffness = 2000\ngear.damping = 1\n";
  }

  void eachFrictionGivesItsSteadySpeed() {
    QFETCH(const QString, gear);
    const std::string base = gear.toStdString() + "friction.coulomb = 1\n";
    CHECK_NEAR(speedUnder("3", "0", base + "friction.offset = 0.5"), 1.5, 1e-9);
    const std::string uneven = base + "friction.asymmetry = 0.5\nfriction.viscous_asymmetry = -0.2";
    CHECK_NEAR(speedUnder("3", "0", uneven), 1.5 / 0.8, 1e-9);
    CHECK_NEAR(speedUnder("-3", "0", uneven), -2.5 / 1.2, 1e-9);
    CHECK_NEAR(speedUnder("10", "-4", base + "friction.load = 0.25"), 10 - 4 - 1 - 0.25 * 4, 1e-9);
    const std::string lossy = base + "gear.efficiency = 0.4\ngear.back_efficiency = 0.7";
    CHECK_NEAR(speedUnder("20", "-4", lossy), 0.4 * 20 - 4 - 1, 1e-9);
    CHECK_NEAR(speedUnder("2", "-10", lossy), 2 - 0.7 * 10 + 1, 1e-9);
    const double speed = speedUnder("4", "0", base + "friction.breakaway = 3\nfriction.stribeck_speed = 2");
    CHECK_NEAR(speed + 1 + 2 * std::exp(-speed * speed / 4), 4, 1e-6);
  }

  void everyFrictionTrulySticks() {
    const std::string stribeck = "friction.coulomb = 1\nfriction.breakaway = 2";
    CHECK_NEAR(creepUnder("0", "1.99", stribeck), 0, 1e-12);
    QVERIFY(creepUnder("0", "2.01", stribeck) > 10);
    CHECK_NEAR(creepUnder("0", "-1.99", stribeck + "\ngear.backlash = 0.01"), 0, 1e-9);
    CHECK_NEAR(creepUnder("0", "3", "friction.coulomb = 2\nfriction.breakaway_load = 0.4"), 0, 1e-12);
    CHECK_NEAR(creepUnder("0", "1.4", "friction.coulomb = 1\nfriction.asymmetry = 0.5"), 0, 1e-12);
    CHECK_NEAR(creepUnder("0", "50", "friction.coulomb = 0.2\ngear.back_efficiency = 0"), 0,
               1e-12);  // A worm gear.
  }

  void aWormGearHoldsASuddenLoadOnAHeavyWheel() {
    Rig rig = pushing("0", "gear.back_efficiency = 0\nfriction.coulomb = 0.01");
    rig.model = flangeModel("armature='2'");
    rig.mechanism = addingJointDynamics;
    rig.joint = "load = " + steps("100, 20, 100", 0.3);
    CHECK_NEAR(rig.run().at("hinge.motor_position", 1), 0, 1e-12);
  }

  void warmGreaseHasLessFriction() {
    const Result run =
        rigOf("kind = 'dc'\ncontrol.mode = 'torque'\n" + brushed +
                  "friction.coulomb = 0.2\nfriction.viscous = 0.3\nfriction.temperature_coefficient = -0.01\n"
                  "heat.ambient = '75 °C'",
              "1")
            .run();
    const double scale = std::exp(-0.5);
    CHECK_NEAR(run.at("hinge.velocity", 1), (1 - 0.2 * scale) / (0.3 * scale), 1e-9);
  }

  void coggingIsASpringNearADetent() {
    Rig rig = pushing("0", "motor.cogging = 0.05\nmotor.cogging_periods = 20");
    rig.joint = "initial_position = 1e-3";
    rig.duration = 5;
    CHECK_NEAR(frequencyOf(rig.run(), "hinge.position", 0),
               std::sqrt(0.05 * 20 / 0.01) / (2 * std::numbers::pi), 1e-3);
  }

  void eachLearnedCurveIsStraightBetweenItsKnotsAndLevelBeyond() {
    // A spring of 0.25/0.25 N·m/rad about the centre.
    Rig rig =
        pushing("0", "learned = { centre = 2, position_span = 0.5, position_2 = 0.25, position_4 = -0.25 }");
    rig.joint = "initial_position = 2.1";
    rig.duration = 5;
    CHECK_NEAR(frequencyOf(rig.run(), "hinge.position", 2), std::sqrt(1 / 0.01) / (2 * std::numbers::pi),
               1e-3);
    // Against a viscous friction of 1:  2.5 − ω − (0.5 + 0.5·(ω − 1)) = 0.
    CHECK_NEAR(speedUnder("2.5", "0", "learned = { speed_span = 2, speed_3 = -0.5, speed_4 = -1 }"),
               2.5 / 1.5, 1e-6);
    CHECK_NEAR(speedUnder("-4", "0", "learned = { torque_span = 2, torque_1 = 0.5, torque_2 = 9 }"), -3.5,
               1e-6);
  }

  void aSensorAtTheOutputSeesWhatIsLeftAndIsScored() {
    Rig rig = pushing("1", "friction.coulomb = 0.5\nsensor.torque = 'output'\nsensor.torque_gain = 1.1");
    rig.files["log.csv"] = "t,tau\n0,\n0.5,0.11\n";  // The flange takes a fifth of what friction leaves.
    rig.joint = "measured = { file = 'log.csv', torque = 'tau' }";
    CHECK_NEAR(rig.run().outcome.scores.at(0).error.rmse, 0, 1e-9);
  }

  void valuesThatDoNotFitTogetherAreNamed() {
    for (const auto& [lines, message] : std::vector<std::pair<std::string, std::string>>{
             {"gear.stiffness = 1e9", "Set simulation.step"},
             {"gear.backlash = 0.01\nmotor.inertia = 0", "motor.inertia above 0"},
             {"mount.stiffness = 100", "mount.inertia"},
             {"firmware.torque_kp = 1", "gear.stiffness"},
             {"firmware.outer_rate = 3000", "must divide"},
             {"sensor.latency = '5 ms'", "the maximum is 0.0031 s"},
             {"heat.derating_span = 10", "heat.limit"},
             {"heat.limit = '400 K'", "wrong kind of unit"},
             {"motor.cogging = 1", "cogging_periods"},
             {"limit.position_min = 1\nlimit.position_max = 0", "must be below"}}) {
      CHECK_CONTAINS(messageOf([text = lines] { return resolve(Rig{.parameters = text}.bundle()); }),
                     message);
    }
    CHECK_CONTAINS(messageOf([] { return Rig{.actuator = "generic-hydraulic"}.bundle(); }), "is for a slide");
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::DrivetrainTest)
#include "drivetrain_test.moc"
