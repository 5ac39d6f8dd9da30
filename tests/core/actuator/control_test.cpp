#include <cmath>

#include "core/actuator/sources/ideal_pd.h"
#include "tests/core/actuator/dynamometer.h"
#include "tests/support/checks.h"

namespace twinbench::test {
namespace {

using std::numbers::pi;

constexpr Control cascade{.positionKp = 10, .velocityKp = 2, .velocityKi = 20};

}  // namespace

/// The closed forms leave out the current loop's lag of 0.3 ms, so a response at 20 rad/s may be off by
/// 20 × 0.3 ms, or 0.6% of its size. Steady states have no such allowance.
class ControlTest : public QObject {
  Q_OBJECT

 private slots:
  void torqueRisesAtTheCurrentBandwidth() {
    PmsmParameters twin = plainTwin({.mode = ControlMode::Torque});
    twin.drive.currentBandwidth = 20;
    for (const double speed : {0.0, 2.0}) {  // Decoupling hides the back-EMF.
      Dynamometer rig(twin, unlimited, {0, speed});
      while (rig.time < 0.05) {
        rig.hold({0, 0, 6, 1}, 1e-3);
        CHECK_NEAR(rig.kernel.source().torque(rig.state.source), 6 * (1 - std::exp(-2 * pi * 20 * rig.time)),
                   0.03);
      }
      rig.hold({0, 0, 6, 1}, 0.5);
      CHECK_NEAR(rig.sample.currentQ, 2, 1e-9);
      CHECK_NEAR(rig.sample.voltageQ, 0.5 * 2 + 100 * speed * 0.02, 1e-9);  // R·iq + ωe·λ
      CHECK_NEAR(rig.sample.voltageD, -100 * speed * 1e-3 * 2, 1e-9);       // −ωe·Lq·iq
    }
  }

  void impedanceModeIsASpringAndDamper() {
    Dynamometer rig(plainTwin({.mode = ControlMode::Impedance, .stiffness = 40, .damping = 2}), 0.1);
    while (rig.time < 0.6) {
      rig.hold({1, 0, 0, 1}, 0.01);
      CHECK_NEAR(rig.joint.position, secondOrderStep(0.1, 2, 40, rig.time), 6e-3);
    }
    rig.load = 3;
    rig.hold({1, 0.5, 4, 1}, 3);
    CHECK_NEAR(rig.joint.position, 1 + (2 * 0.5 + 4 - 3) / 40, 1e-9);
  }

  void velocityModeIsFirstOrderWithoutItsIntegrator() {
    Dynamometer rig(plainTwin({.mode = ControlMode::Velocity, .positionKp = 99, .velocityKp = 2}), 0.1);
    while (rig.time < 0.3) {
      rig.hold({7, 1, 7, 1}, 0.01);  // It takes no notice of the other references.
      CHECK_NEAR(rig.joint.velocity, 1 - std::exp(-20 * rig.time), 6e-3);
    }
  }

  void positionModeIsSecondOrderWithoutItsIntegrator() {
    Dynamometer rig(plainTwin({.positionKp = 20, .velocityKp = 2}), 0.1);
    while (rig.time < 0.6) {
      rig.hold({1, 7, 7, 1}, 0.01);
      CHECK_NEAR(rig.joint.position, secondOrderStep(0.1, 2, 40, rig.time), 6e-3);
    }
  }

  void aRampLagsUnlessItsSpeedIsFedForward() {
    for (const double share : {0.0, 1.0}) {
      PmsmParameters twin = plainTwin(cascade);
      twin.control.velocityFeedforward = share;
      Dynamometer rig(twin, 0.05);
      rig.load = 3;
      while (rig.time < 5) {
        rig.hold({2 * rig.time, 2, 0, 1}, 1e-4);
      }
      CHECK_NEAR(2 * rig.time - rig.joint.position, (1 - share) * 2 / 10, 1e-7);
      CHECK_NEAR(rig.sample.speedIntegrator, 3, 1e-6);
    }
  }

  void theCurrentLimitHoldsTheTorqueAndTheIntegrator() {
    PmsmParameters twin = plainTwin(cascade);
    twin.drive.currentLimit = 4;
    Dynamometer rig(twin, unlimited);
    rig.hold({-5, 0, 0, 1}, 0.2);
    CHECK_NEAR(rig.sample.torque, -12, 1e-9);
    CHECK_NEAR(rig.sample.torqueDemand, -100, 1e-9);
    QCOMPARE(rig.sample.speedIntegrator, 0.0);
    QCOMPARE(describeLimits(rig.sample.limit, ""), "current");
  }

  void theBusSetsTheTopSpeedAndTheIntegratorWindsUp() {
    PmsmParameters twin = plainTwin({.mode = ControlMode::Velocity, .velocityKp = 2, .velocityKi = 20});
    twin.drive.busVoltage = 24;
    const double topSpeed = 24 / std::sqrt(3.0) / (20 * 0.02 * 5);
    Dynamometer rig(twin, 0.05);
    rig.hold({0, 8, 0, 1}, 1);
    CHECK_NEAR(rig.joint.velocity, topSpeed, 1e-6);
    QCOMPARE(describeLimits(rig.sample.limit, ""), "voltage");
    const double before = rig.sample.speedIntegrator;
    rig.hold({0, 8, 0, 1}, 1);
    CHECK_NEAR(rig.sample.speedIntegrator - before, 20 * (8 - topSpeed), 1e-4);
  }

  void aDisabledDriveNeitherDrivesNorBrakes() {
    Dynamometer rig(plainTwin(cascade), 0.05);
    rig.hold({1, 0, 0, 1}, 0.05);
    const double speed = rig.joint.velocity;
    QVERIFY(speed > 1);
    rig.hold({1, 0, 0, 0}, 0.1);
    QCOMPARE(rig.joint.velocity, speed);
    QCOMPARE(rig.sample.currentQ, 0.0);
    QCOMPARE(rig.sample.speedIntegrator, 0.0);
    CHECK_NEAR(rig.sample.measuredVelocity, speed, 1e-9);
  }

  void theFirmwareSeesEncoderCounts() {
    PmsmParameters twin = plainTwin({.mode = ControlMode::Torque});
    twin.sensor = {.motorBits = 12, .outputBits = 4};
    Dynamometer rig(twin, unlimited, {0.6, 1});
    const double speedPerCount = 2 * pi / 4096 / (5 * 1e-4);
    double travel = 0;
    while (rig.time < 0.3) {
      rig.hold({0, 0, 0, 1}, 1e-4);
      CHECK_NEAR(rig.sample.measuredPosition, 2 * (2 * pi / 16), 1e-12);
      CHECK_NEAR(std::remainder(rig.sample.measuredVelocity, speedPerCount), 0, 1e-9);
      travel += rig.sample.measuredVelocity * 1e-4;
    }
    CHECK_NEAR(travel, rig.time, speedPerCount * 1e-4);
  }

  void theSpeedEstimateStartsRightAndIsLowPassed() {
    Dynamometer rig(plainTwin({.mode = ControlMode::Torque, .velocityFilter = 100}), unlimited, {2, 3});
    rig.hold({0, 0, 0, 0}, 1e-4);
    CHECK_NEAR(rig.sample.measuredVelocity, 3, 1e-9);
    rig.joint.velocity = 4;
    rig.hold({0, 0, 0, 0}, 21e-4);  // The first of these ticks has not seen the new speed.
    CHECK_NEAR(rig.sample.measuredVelocity, 4 - std::exp(-2 * pi * 100 * 20e-4), 1e-9);
  }

  void theIdealPdFollowsItsEquationInEachMode() {
    const std::vector<std::pair<ControlMode, double>> cases{{ControlMode::Position, 40 * 0.75 + 2 * 1.5 + 3},
                                                            {ControlMode::Impedance, 40 * 0.75 + 2 * 1.5 + 3},
                                                            {ControlMode::Velocity, 2 * 1.5 + 3},
                                                            {ControlMode::Torque, 3}};
    for (const auto& [mode, demand] : cases) {
      Dynamometer rig(IdealPdParameters{{mode, 40, 2, 20}}, unlimited, {0.25, 0.5});
      rig.hold({1, 2, 3, 1}, 1e-4);
      QCOMPARE(rig.sample.torqueDemand, demand);
      QCOMPARE(rig.sample.torque, std::min(demand, 20.0));
      QCOMPARE(isActive(Limit::Torque, rig.sample.limit), demand > 20);
    }
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::ControlTest)
#include "control_test.moc"
