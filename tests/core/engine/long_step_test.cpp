#include <fmt/core.h>

#include "storage/experiment/catalogue.h"
#include "tests/support/checks.h"
#include "tests/support/rig.h"

namespace twinbench::test {
namespace {

std::string stepOf(double step) {
  return fmt::format("step = {}", step);
}

/// The largest distance of a PD joint from the step response of J·q̈ + kd·q̇ + kp·q = kp, which its firmware
/// approaches as it gets faster.
double errorOfAnOscillatorAt(double step) {
  constexpr double stiffness = 20;
  constexpr double damping = 0.5;
  constexpr double inertia = flangeInertia + 0.05;
  const Result run = Rig{.actuator = "generic-joint",
                         .duration = 0.6,
                         .reference = steps("0, 1", 0.1),
                         .parameters =
                             "motor.inertia = 0.05\nfriction = { coulomb = 0, viscous = 0 }\n"
                             "control.delay = 0\ndrive.rate = '100 kHz'",
                         .simulation = stepOf(step)}
                         .run();
  const double decay = damping / (2 * inertia);
  const double frequency = std::sqrt(stiffness / inertia - decay * decay);
  double largest = run.outcome.step == step ? 0.0 : unlimited;
  for (std::size_t i = 0; i < run.trace.size(); ++i) {
    const double time = std::max(run.trace.time()[i] - 0.1, 0.0);
    const double expected = 1 - std::exp(-decay * time) * (std::cos(frequency * time) +
                                                           decay / frequency * std::sin(frequency * time));
    largest = std::max(largest, std::abs(run["hinge.position"][i] - expected));
  }
  return largest;
}

}  // namespace

class LongStepTest : public QObject {
  Q_OBJECT

 private slots:
  /// Holding the torque for the step would be off by ω·h/2 of the swing, or 20 mrad at 2 ms.
  void aFastFirmwareGainsNoDelayFromTheStep() {
    CHECK_NEAR(errorOfAnOscillatorAt(2e-3), 0, 2e-3);
    CHECK_NEAR(errorOfAnOscillatorAt(1e-3), 0, 5e-4);
  }

  void anAveragedCurrentLoopStillRunsOutOfVoltage() {
    const auto topSpeedAt = [](double step) {
      const Result run = Rig{.model = flangeModel("armature='0.3'"),
                             .duration = 3,
                             .reference = steps("20"),
                             .parameters = "control.mode = 'torque'\ndrive.bus_voltage = 24",
                             .simulation = stepOf(step),
                             .mechanism = addingJointDynamics}
                             .run();
      return std::pair{run.outcome.step, run["hinge.velocity"].back()};
    };
    const auto [step, speed] = topSpeedAt(2e-3);
    QCOMPARE(step, 2e-3);
    CHECK_NEAR(speed, topSpeedAt(1e-4).second, 0.005 * speed);
    QVERIFY(speed < 20 / 0.33);  // Less than one second of the full torque would give.
  }

  void aSlowFirmwareKeepsItsOwnPeriod() {
    Rig rig{.actuator = "generic-joint",
            .duration = 0.1,
            .reference = steps("1"),
            .parameters = "drive.rate = 250\ncontrol.delay = 0\nmotor.inertia = 0.1",
            .simulation = stepOf(2e-3)};
    const Result run = rig.run();
    QCOMPARE(run.outcome.step, 2e-3);
    QCOMPARE(run.at("hinge.torque_demand", 0.022), run.at("hinge.torque_demand", 0.020));
    QVERIFY(run.at("hinge.torque_demand", 0.024) < run.at("hinge.torque_demand", 0.022));
    rig.parameters = "drive.rate = 1000\nmotor.inertia = 0.1";
    QCOMPARE(rig.run().outcome.step, 1e-3);
  }

  void aStepThatTheGainsCannotTakeIsShortened() {
    Rig rig{.actuator = "generic-joint", .reference = steps("1"), .simulation = stepOf(2e-3)};
    QCOMPARE(rig.run().warnings().find("too fast"), std::string::npos);
    rig.parameters = "control.damping = 30";  // Its time constant is 0.4 ms.
    const Result run = rig.run();
    QVERIFY(run.outcome.step < 4e-4 && run.outcome.failure.empty());
    CHECK_CONTAINS(run.warnings(), "too fast for a step of 2.00 ms");
    rig.simulation = stepOf(3e-3);
    CHECK_CONTAINS(messageOf([&] { return rig.run(); }), "simulation.step");
  }

  void eachCatalogueEntryMovesAsItDoesAtAShortStep() {
    for (const std::string& name : catalogueNames()) {
      const bool slides = catalogueFile(name).value().find("\"linear\"") != std::string::npos;
      const double travel = slides ? 0.02 : 0.3;
      Rig rig{.model = slides ? "<mujoco><worldbody><body><joint name='hinge' type='slide' axis='1 0 0'/>"
                                "<geom size='0.1' mass='20'/></body></worldbody></mujoco>"
                              : flangeModel("armature='0.04'"),
              .actuator = name,
              .reference = fmt::format(
                  "{{ kind = 'ramps', from = 0, to = {}, durations = [0.3], hold = 0.2 }}", travel),
              .simulation = "record_rate = 100",
              .mechanism = addingJointDynamics};
      const std::vector<double> fine = rig.run()["hinge.position"];
      rig.simulation += '\n' + stepOf(2e-3);
      const std::vector<double> coarse = rig.run()["hinge.position"];
      QCOMPARE(coarse.size(), fine.size());
      double largest = 0;
      for (std::size_t i = 0; i < fine.size(); ++i) {
        largest = std::max(largest, std::abs(coarse[i] - fine[i]));
      }
      QVERIFY2(largest < 0.01 * travel, fmt::format("{} is off by {}", name, largest).c_str());
    }
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::LongStepTest)
#include "long_step_test.moc"
