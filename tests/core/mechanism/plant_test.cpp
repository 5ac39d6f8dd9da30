#include "tests/support/checks.h"
#include "tests/support/rig.h"

namespace twinbench::test {
namespace {

constexpr double flangeTotal = flangeInertia + pulse::rotorInertia;
constexpr const char* limp = "control.mode = \"torque\"\n";

/// The joint's acceleration under an ideal torque of 1, with nothing else acting.
double accelerationOf(const std::string& model, const std::string& parameters = "") {
  return Rig{.model = model,
             .actuator = "ideal-pd",
             .duration = 1e-4,
             .reference = steps("1"),
             .parameters = limp + parameters}
             .run()["hinge.velocity"]
             .back() /
         1e-4;
}

}  // namespace

class PlantTest : public QObject {
  Q_OBJECT

 private slots:
  void theRotorAddsItsInertiaOnce() {
    const Result run = Rig{.duration = 0.06,
                           .reference = steps("1"),
                           .parameters = std::string(limp) + "friction = { coulomb = 0, viscous = 0 }"}
                           .run();
    CHECK_NEAR((run.at("hinge.velocity", 0.06) - run.at("hinge.velocity", 0.04)) / 0.02, 1 / flangeTotal,
               1e-3 / flangeTotal);
  }

  void aSlideJointTakesForces() {
    const std::string carriage = R"(<mujoco><worldbody><body><joint name="hinge" type="slide" axis="0 0 1"/>
      <inertial pos="0 0 0" mass="20" diaginertia="1 1 1"/></body></worldbody></mujoco>)";
    const Result run =
        Rig{.model = carriage,
            .duration = 0.06,
            .reference = steps("\"0.3 kN\""),
            .parameters = std::string(limp) +
                          "gear.ratio = \"100 rad/m\"\nfriction = { coulomb = \"10 N\", viscous = 0 }"}
            .run();
    const double expected = (300 - 10 - 20 * gravity) / (20 + 100 * 100 * 7.8e-4);
    CHECK_NEAR((run.at("hinge.velocity", 0.06) - run.at("hinge.velocity", 0.04)) / 0.02, expected,
               1e-3 * expected);
    QCOMPARE(run.trace.find("hinge.torque")->unit, "N");
    QCOMPARE(run.trace.find("hinge.position")->unit, "m");
  }

  void frictionStopsACoastingJointForGood() {
    // J·ω' = −c − b·ω, with the drive off. Euler's rule loses up to one step of travel.
    const Result run = Rig{.duration = 2,
                           .reference = R"({ kind = "recorded", file = "off.csv", enable = "on" })",
                           .parameters = "friction.viscous = 0.02",
                           .joint = "initial_velocity = 5",
                           .files = {{"off.csv", "time,on\n0,0\n"}}}
                           .run();
    const double lag = flangeTotal / 0.02;
    const double stop = lag * std::log(1 + 5 * 0.02 / 0.1);
    CHECK_NEAR(run.at("hinge.velocity", 0.5), 10 * std::exp(-0.5 / lag) - 5, 1e-3);
    CHECK_NEAR(run.at("hinge.position", 2), 5 * lag - 5 * stop, 5e-4);
    CHECK_NEAR(run.at("hinge.position", 2), run.at("hinge.position", stop + 0.01), 1e-14);
  }

  void frictionHoldsALoadUpToItsLimit() {
    const auto creep = [](double share, const std::string& rest) {
      const double angle = std::asin(share / linkMoment);
      return angle - Rig{.model = linkModel("", rest),
                         .duration = 3,
                         .parameters = std::string(limp) + "friction.coulomb = 1",
                         .joint = QString::asprintf("initial_position = %.17g", angle).toStdString()}
                         .run()["hinge.position"]
                         .back();
    };
    CHECK_NEAR(creep(0.99, ""), 0, 1e-13);
    QVERIFY(creep(1.01, "") > 1e-3);
    // A ball on a floor keeps MuJoCo's solver busy.
    const std::string ball =
        R"(<worldbody><geom type="plane" size="1 1 1"/><body pos="2 0 0.0999"><freejoint/><geom size="0.1"/></body></worldbody>)";
    CHECK_NEAR(creep(0.99, ball), 0, 5e-6);
    QVERIFY(creep(1.01, ball) > 1e-3);
  }

  void aStuckJointCarriesItsNeighboursLoad() {
    const std::string arm =
        R"(<mujoco><worldbody><body><joint name="hinge" axis="0 1 0"/><inertial pos="0 0 -0.2" mass="1" diaginertia="0.01 0.01 0.01"/>
      <body pos="0 0 -0.4"><joint name="elbow" axis="0 1 0"/><inertial pos="0 0 -0.2" mass="1" diaginertia="0.01 0.01 0.01"/></body></body></worldbody></mujoco>)";
    const Result run =
        Rig{.model = arm,
            .parameters =
                std::string(limp) +
                "friction.coulomb = 30\n[[joint]]\nname = \"elbow\"\nactuator = \"pulse115\"\nreference = " +
                steps("0.3")}
            .run();
    CHECK_NEAR(run["elbow.position"].back(), 0.3, 0.01);
    // The implicit viscous term is the only thing that the sticking torque does not foresee.
    CHECK_NEAR(run["hinge.position"].back(), 0, 1e-9);
  }

  void aJointLimitStopsTheTwin() {
    const Result run = Rig{.model = flangeModel(R"(range="-30 30" solreflimit="0.002 1")"),
                           .reference = steps("1"),
                           .parameters = limp}
                           .run();
    CHECK_NEAR(run["hinge.position"].back(), std::numbers::pi / 6, 1e-3);
    QCOMPARE(run["mujoco.constraints"].back() >= 1,
             run.outcome.engine == "exact");  // The others need no solver.
  }

  void theModelsOwnActuatorIsReplaced() {
    const std::string servo =
        R"(<actuator><position joint="hinge" kp="500" kv="20" forcerange="1 5"/></actuator>)";
    CHECK_NEAR(accelerationOf(flangeModel("", servo)), 1 / flangeInertia, 1e-9);
  }

  void theModelsOwnFrictionCanBeSwitchedOff() {
    CHECK_NEAR(
        accelerationOf(flangeModel("frictionloss='0.25'", "<option><flag frictionloss='disable'/></option>")),
        1 / flangeInertia, 1e-9);
  }

  void whatWouldSurpriseIsPointedOut() {
    CHECK_CONTAINS(Rig{.model = flangeModel("actuatorfrcrange='-1 1'")}.run().warnings(),
                   "actuatorfrcrange is not applied");
  }

  void aStuckJointDoesNotCreepUnderAContactsLoad() {
    // A 0.3 kg ball rests on the level link, 0.2 m out; friction holds the two.
    const std::string ball =
        "<worldbody><body pos='-0.2 0 1.05'><joint type='slide' axis='0 0 1'/><geom size='0.03' "
        "mass='0.3'/></body></worldbody>";
    const auto holding = [&](const std::string& coulomb) {
      return Rig{.model = linkModel("", ball),
                 .duration = 3,
                 .parameters = limp + ("friction.coulomb = " + coulomb),
                 .joint = "initial_position = '90 deg'"}
          .run();
    };
    const Result held = holding("3.5");
    QCOMPARE(held["mujoco.contacts"].back(), 1.0);
    CHECK_NEAR(held.at("hinge.position", 1), std::numbers::pi / 2, 5e-6);
    CHECK_NEAR(held.at("hinge.position", 3), held.at("hinge.position", 1), 1e-9);
    QVERIFY(holding("2.5").at("hinge.position", 1) <
            1.5);  // Enough for the link alone, which weighs 2.17 N·m.
  }

  void aBodysValuesCanBeOverridden() {
    CHECK_NEAR(accelerationOf(flangeModel(), "body.link.inertia_y = 0.0025"), 1 / 0.0025, 1e-6);
    // The weight helps the torque, since the centre now lies along +x.
    CHECK_NEAR(accelerationOf(flangeModel(), "body.link = { mass = 2, com_x = \"10 cm\" }"),
               (1 + 2 * gravity * 0.1) / (flangeInertia + 2 * 0.01), 1e-9);
    CHECK_CONTAINS(messageOf([] { return accelerationOf(flangeModel(), "body.link.inertia_y = 1"); }),
                   "body.link.inertia: no solid has");
  }

  void undrivenJointsAreRecorded() {
    const Result run =
        Rig{.model = flangeModel(
                "",
                R"(<worldbody><body pos="2 0 0"><freejoint name="ball"/><geom size="0.1"/></body></worldbody>)")}
            .run();
    CHECK_NEAR(run["ball.z"].back(), -gravity / 2, gravity * 1e-4);
  }

  void rungeKuttaIsReplacedAloud() {
    CHECK_CONTAINS(Rig{.model = flangeModel("", R"(<option integrator="RK4"/>)")}.run().warnings(), "RK4");
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::PlantTest)
#include "plant_test.moc"
