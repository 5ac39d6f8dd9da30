#include <fmt/core.h>

#include "core/analysis/difference.h"
#include "core/base/text.h"
#include "core/loop/stability.h"
#include "storage/resolve/resolve.h"
#include "tests/support/checks.h"
#include "tests/support/drives.h"

namespace twinbench::test {
namespace {

const std::string source = "kind = 'torque-source'\nmotor.inertia = 0.008\n";
const std::string cascade = source + "control.position_kp = 50\ncontrol.velocity_kp = 4\n";
const std::string ramp =
    "{ kind = 'segments', supply_velocity = true, segments = [{ kind = 'linear', duration = 20, to = 20 }] }";

double largestSlope(const Result& run, const std::string& channel) {
  double largest = 0;
  for (std::size_t i = 1; i < run.trace.size(); ++i) {
    largest = std::max(largest, std::abs(run[channel][i] - run[channel][i - 1]) * 1e4);
  }
  return largest;
}

double deviationOf(const std::vector<double>& values, double mean) {
  double squares = 0;
  for (const double value : values) {
    squares += (value - mean) * (value - mean);
  }
  return std::sqrt(squares / static_cast<double>(values.size()));
}

}  // namespace

class FirmwareTest : public QObject {
  Q_OBJECT

 private slots:
  void theDetailedKernelWithNothingOnIsThePlainOne() {
    Rig rig{.model = linkModel(),
            .reference = steps("3, -1", 0.5),
            .parameters = "sensor.motor_bits = 0\nsensor.output_bits = 0\n"};
    const Result plain = rig.run();
    rig.parameters += "sensor.meter = 'on'";
    const Result detailed = rig.run();
    QVERIFY(plain.trace.find("hinge.power") == nullptr && largestOf(plain["hinge.limit"]) == 3);
    for (const Channel& channel : plain.trace.channels) {
      for (std::size_t i = 0; i < plain.trace.size(); i += 7) {
        CHECK_NEAR(detailed[channel.name][i], channel.values[i], 1e-7);
      }
    }
  }

  void limitsMakeAStepATrapezoid() {
    const Result run =
        rigOf(cascade + "limit.speed = 2\nlimit.acceleration = 10\nlimit.position_max = 1.5", "9", 1.3).run();
    CHECK_NEAR(largestOf(run["hinge.velocity"]), 2, 1e-6);
    CHECK_NEAR(largestSlope(run, "hinge.velocity"), 10, 0.02);
    CHECK_NEAR(run.at("hinge.position", 0.5), 2 * (0.5 - 0.1 - 1 / 50.0),
               1e-3);  // Less half the ramp, and 1/Kp.
    CHECK_NEAR(largestOf(run["hinge.position"]), 1.5, 1e-6);
    QCOMPARE(run.at("hinge.limit", 1), 8.0);
    const Result speeding = rigOf(cascade + "control.mode = 'velocity'\nlimit.acceleration = 3", "9").run();
    CHECK_NEAR(speeding.at("hinge.velocity", 1) - speeding.at("hinge.velocity", 0.5), 1.5, 1e-9);
  }

  void aVelocityReferenceStopsAtThePositionsLimit() {
    Rig rig = rigOf(cascade + "control.velocity_feedforward = 1\nlimit.position_max = 0.5", "0");
    rig.reference = ramp;
    CHECK_NEAR(rig.run().at("hinge.position", 1), 0.5, 1e-6);
  }

  void torqueAndSlewAreLimited() {
    const Result run = pushing("9", "limit.torque = 2\nlimit.slew = 10").run();
    CHECK_NEAR(run.at("hinge.torque", 0.1), 1.001, 1e-9);
    QCOMPARE(run.at("hinge.torque", 0.5), 2.0);
    QCOMPARE(run.at("hinge.limit", 0.1), 4.0 + 16);
  }

  void feedForwardSuppliesTheTorqueThatTheLoopThenNeedNot() {
    Rig rig = rigOf(cascade + "control.mode = 'velocity'", "0");
    rig.reference = "{ kind = 'segments', segments = [{ kind = 'linear', duration = 2, to = 200 }] }";
    rig.simulation = "reference_rate = 10000";
    const auto error = [&] {
      const Result run = rig.run();
      return run.at("hinge.reference_velocity", 1) - run.at("hinge.velocity", 1);
    };
    CHECK_NEAR(error(), 0.01 * 100 / 4, 1e-6);
    rig.parameters = "firmware.inertia_feedforward = 0.01";
    CHECK_NEAR(error(), 0, 1e-6);
    rig = rigOf(cascade + "firmware.torque_feedforward = 0.5", "0");
    rig.reference = "{ kind = 'recorded', file = 'r.csv', position = 'q', torque = 'tau' }";
    rig.files["r.csv"] = "t,q,tau\n0,0,4\n1,0,4\n";
    CHECK_NEAR(rig.run().at("hinge.position", 1), 2.0 / 200, 1e-9);
  }

  void eachAntiWindupLeavesItsOwnIntegrator() {
    const auto integratorOf = [](const std::string& choice) {  // Blocked, with a speed error of 1.
      return rigOf(source +
                       "control.mode = 'velocity'\ncontrol.velocity_kp = 4\ncontrol.velocity_ki = "
                       "80\nlimit.torque = 3\n"
                       "friction.coulomb = 99\nfirmware.anti_windup = '" +
                       choice + "'",
                   "1")
          .run()
          .at("hinge.speed_integrator", 1);
    };
    CHECK_NEAR(integratorOf("clamp"), 0, 1e-9);
    CHECK_NEAR(integratorOf("none"), 80, 0.01);
    CHECK_NEAR(integratorOf("back-calculation"), 3, 1e-6);
    Rig flatOut{.reference = steps("12"), .parameters = "control.mode = 'velocity'\n"};
    QVERIFY(flatOut.run().at("hinge.speed_integrator", 1) > 30);
    flatOut.parameters += "firmware.anti_windup = 'voltage'";
    QVERIFY(flatOut.run().at("hinge.speed_integrator", 1) < 3);
  }

  void eachEstimatorLagsASteadyAccelerationAsItShould() {
    const auto lagOf = [](const std::string& lines) {  // In ms, behind the mean over the last step.
      const Result run = pushing("0.01", "drive.rate = 1000\n" + lines).run();
      return 1e3 * (run.at("hinge.velocity", 1) - run.at("hinge.measured_velocity", 1));
    };
    const double pole = std::exp(-2 * std::numbers::pi * 0.02);
    CHECK_NEAR(lagOf(""), 0.45, 1e-6);
    CHECK_NEAR(lagOf("firmware.estimator = 'two-step'"), 0.95, 1e-6);
    CHECK_NEAR(lagOf("firmware.estimator = 'observer'\ncontrol.velocity_filter = 20"),
               0.45 + 2 * pole / (1 - pole), 1e-6);
    CHECK_NEAR(lagOf("sensor.latency = '3.5 ms'"), 3.95, 1e-6);
    CHECK_NEAR(lagOf("firmware.outer_rate = 100"), 4.95, 1e-6);
  }

  void theEncoderThatClosesTheLoopDecidesWhereItStops() {
    Rig rig = rigOf(cascade +
                        "control.velocity_ki = 100\ngear.stiffness = 3000\ngear.damping = "
                        "2\nsensor.output_offset = 0.01\n"
                        "sensor.motor_offset = 0.02",
                    "1", 2);
    rig.joint = loadOf("-3");
    CHECK_NEAR(rig.run().at("hinge.position", 2), 0.99, 1e-8);
    rig.parameters = "firmware.position_encoder = 'motor'";
    CHECK_NEAR(rig.run().at("hinge.position", 2), 0.98 - 3.0 / 3000, 1e-8);
    rig.parameters = "sensor.output_step = 0.25";
    QCOMPARE(std::fmod(rig.run().at("hinge.measured_position", 0.03), 0.25), 0.0);
  }

  void aSeriesSpringsTorqueIsControlledThroughFriction() {
    Rig rig{.model = flangeModel("frictionloss='99'"),
            .actuator = "generic-sea",
            .reference = steps("5"),
            .parameters = "control.mode = 'torque'\nsensor.motor_bits = 0\nsensor.output_bits = 0\n",
            .mechanism = addingJointDynamics};
    CHECK_NEAR(rig.run().at("hinge.torque", 1), 5, 0.03);  // Of 0.8 N·m of friction.
    rig.parameters += "friction.coulomb = 0\nfriction.offset = 1.5\nfirmware.torque_ki = 0";
    CHECK_NEAR(rig.run().at("hinge.torque", 1), 5 - 1.5 / (1 + 2), 1e-4);
  }

  void aDelayShiftsTheWholeResponse() {
    Rig rig{.reference = steps("0, 1", 0.2)};
    const Result prompt = rig.run();
    rig.parameters = "control.delay = '25 ms'";
    const Result late = rig.run();
    QCOMPARE(late.at("hinge.position", 0.325), prompt.at("hinge.position", 0.3));
    QCOMPARE(late.outcome.engine, prompt.outcome.engine);
  }

  void commandsAreLostAndLateAsOftenAsStated() {
    Rig rig{.duration = 20, .reference = ramp, .parameters = "control.loss = 0.2\ncontrol.jitter = '4 ms'"};
    rig.simulation = "channels = ['reference_position']";
    const Result run = rig.run();
    std::vector<double> delays;
    for (std::size_t i = 1; i < run.trace.size(); ++i) {
      if (const double sent = run["hinge.reference_position"][i];
          sent != run["hinge.reference_position"][i - 1]) {
        delays.push_back(run.trace.time()[i] - sent);
      }
    }
    CHECK_NEAR(static_cast<double>(delays.size()), 1600, 4 * std::sqrt(2000 * 0.2 * 0.8));
    CHECK_NEAR(deviationOf(delays, 2e-3), 4e-3 / std::sqrt(12), 6e-5);
    QVERIFY(compareTraces(run.trace, rig.run().trace).identical);
    rig.simulation += "\nseed = 1";
    QVERIFY(!compareTraces(run.trace, rig.run().trace).identical);
    // A value that stays is sent again, and so arrives in the end.
    QCOMPARE((Rig{.reference = steps("0, 1", 0.1), .parameters = "control.loss = 0.9"}.run().at(
                 "hinge.reference_position", 1)),
             1.0);
  }

  void aDisturbanceIsReportedAndALoadIsNot() {
    for (const char* kind : {"pulse115", "ideal-pd", "generic-dcmotor"}) {
      Rig rig{.actuator = kind,
              .parameters = "control.mode = 'impedance'\ncontrol.stiffness = 100\ncontrol.damping = 2\n"};
      rig.parameters += kind[0] == 'i' ? "" : "friction.coulomb = 0";
      for (const auto& [key, torque] : {std::pair{"disturbance", 0.0}, {"load", -2.0}}) {
        rig.joint = key + (" = " + steps("'2 N*m'"));
        const Result run = rig.run();
        CHECK_NEAR(run.at("hinge.position", 1), 0.02, 1e-5);
        CHECK_NEAR(meanFrom(run, "hinge.torque", 0.8), torque, 2e-3);
        QVERIFY(compareTraces(run.trace, simulate(readExperiment(rig.bundle().snapshot()), rig.engine).trace)
                    .identical);
      }
    }
    CHECK_CONTAINS(messageOf([] { return Rig{.joint = "load = " + steps("'2 deg'")}.run(); }),
                   "load: its values must be torques");
  }

  void aDriveThatIsOffCoasts() {
    Rig rig = rigOf("kind = 'dc-servo'\ncontrol.mode = 'torque'\n" + brushed, "1");
    rig.joint = "enable = " + steps("1, 0", 0.5);
    const Result run = rig.run();
    CHECK_NEAR(run.at("hinge.velocity", 1), 8, 1e-6);
    QCOMPARE(run.at("hinge.current", 0.5), 0.0);
  }

  void sensorsHaveTheirNoiseAndOffset() {
    CHECK_NEAR(deviationOf(pushing("1", "sensor.torque_noise = 0.2").run()["hinge.torque"], 1), 0.2, 5e-3);
    const std::string held = "control.mode = 'torque'\nfriction.coulomb = 99\n";
    CHECK_NEAR((Rig{.parameters = held + "sensor.current_offset = 0.1"}.run().at("hinge.current_q", 1)), -0.1,
               1e-9);
    const double gain = 2 * std::numbers::pi * 500 / 1e4;  // The loop is a low-pass with about this α.
    CHECK_NEAR(
        deviationOf(Rig{.parameters = held + "sensor.current_noise = 0.1"}.run()["hinge.current_q"], 0),
        0.1 * std::sqrt(gain / (2 - gain)), 2e-3);
    const Rig late{.reference = steps("1"), .parameters = held + "sensor.current_latency = '0.6 ms'"};
    CHECK_CONTAINS(late.run().warnings(), "drive.current_bandwidth");
    QVERIFY(largestOf(late.run()["hinge.current_q"]) > 3);
  }

  void theStabilityWarningComesWhereTheRunReallyGrows() {
    // Too heavy for the integrator, too late for the damper, too slow to sample, and a spring inside the
    // loop.
    for (const auto& [lines, path, stable, unstable] :
         std::vector<std::tuple<std::string, std::string, double, double>>{
             {"control.position_kp = 10\ncontrol.velocity_kp = 4\ncontrol.velocity_ki = 40", "motor.inertia",
              0.7, 0.95},
             {"motor.inertia = 0.008\ncontrol.position_kp = 10\nsensor.latency = '2 ms'",
              "control.velocity_kp", 6.8, 8},
             {"motor.inertia = 0.008\ncontrol.position_kp = 10\ndrive.rate = 500", "control.velocity_kp", 8,
              10.5},
             {"motor.inertia = 0.008\ncontrol.velocity_kp = 1\ngear.stiffness = 50", "control.position_kp", 5,
              300}}) {
      for (const double value : {stable, unstable}) {
        const Rig rig =
            rigOf(fmt::format("kind = 'torque-source'\n{}\n{} = {}", lines, path, value), "0.01", 20);
        const Result run = rig.run();
        const bool grows =
            run.outcome.status != RunStatus::Completed || std::abs(largestOf(run["hinge.position"])) > 0.04;
        QCOMPARE(grows, value == unstable);
        QCOMPARE(join(resolve(rig.bundle()).warnings).find("unstable") != std::string::npos, grows);
      }
    }
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::FirmwareTest)
#include "firmware_test.moc"
