#include "core/loop/margins.h"
#include <fmt/core.h>
#include <cmath>
#include "core/simulation/setup.h"
#include "storage/resolve/resolve.h"
#include "tests/support/checks.h"
#include "tests/support/drives.h"

namespace twinbench::test {
namespace {

constexpr double pi = std::numbers::pi;

/// A frictionless source of torque on the flange, whose cascade has `factor` times its loop gain.
Rig cascade(const std::string& lines, double positionKp, double velocityKp, double velocityKi,
            double factor = 1) {
  return rigOf(fmt::format("kind = 'torque-source'\n{}\ncontrol.position_kp = {}\ncontrol.velocity_kp = "
                           "{}\ncontrol.velocity_ki = {}",
                           lines, positionKp, factor * velocityKp, factor * velocityKi),
               "0.01", 4);
}

ActuatorParameters actuatorOn(const Rig& rig) {
  return actuatorOf(resolve(rig.bundle()).joints[0]);
}

Margins marginsOn(const Rig& rig) {
  return marginsOf(actuatorOn(rig), {flangeInertia});
}

/// Whether the joint's speed swings as widely in the last quarter of a run as in the second, and has not died
/// away.
bool grows(const Rig& rig) {
  const Result run = rig.run();
  if (run.outcome.status != RunStatus::Completed) {
    return true;
  }
  const std::vector<double>& speed = run["hinge.velocity"];
  const std::ptrdiff_t quarter = std::ssize(speed) / 4;
  return largestOf({speed.end() - quarter, speed.end()}) >
         std::max(0.9 * largestOf({speed.begin() + quarter, speed.begin() + 2 * quarter}), 1e-5);
}

}  // namespace

class MarginsTest : public QObject {
  Q_OBJECT

 private slots:
  void aSpringAndDamperHaveTheirClosedForms() {
    // L = (2ws + w²)/s² is 1 at w·√(2 + √5), and the closed loop is w²/(s + w)². The sampling costs 0.1 ms.
    const double w = 10;
    const Rig rig{.actuator = "ideal-pd", .parameters = "control.stiffness = 0.2\ncontrol.damping = 0.04"};
    const Margins margins = marginsOn(rig);
    const double crossover = w * std::sqrt(2 + std::sqrt(5));
    const double phase = std::atan(2 * crossover / w);
    CHECK_NEAR(margins.phase, phase, 1e-4 * crossover);
    CHECK_NEAR(margins.delay, phase / crossover, 1.5e-4);
    CHECK_NEAR(margins.bandwidth, w * std::sqrt(std::sqrt(2) - 1) / (2 * pi), 2e-3);
    QCOMPARE(margins.gainFall, unlimited);

    const Bode bode = bodeOf(actuatorOn(rig), {flangeInertia});
    const std::size_t i =
        std::lower_bound(bode.frequency.begin(), bode.frequency.end(), 1.0) - bode.frequency.begin();
    const double x = 2 * pi * bode.frequency.at(i) / w;
    CHECK_NEAR(bode.magnitude[i], std::hypot(1, 2 * x) / (x * x), 3e-3);
    CHECK_NEAR(bode.phase[i], std::atan(2 * x) - pi, 1e-3);
    CHECK_NEAR(bode.frequency.back(), 5000, 1e-6);
  }

  void aSpeedLoopsBandwidthIsItsGainOverTheInertia() {
    const Rig rig{.actuator = "ideal-pd", .parameters = "control.mode = 'velocity'\ncontrol.damping = 0.04"};
    CHECK_NEAR(marginsOn(rig).bandwidth, 0.04 / flangeInertia / (2 * pi), 0.01);
  }

  void tooLittleGainIsUnstableWithAnIntegrator() {
    // By Routh, Js³ + g·(4s² + 80s + 400) needs g > 400·J/(4·80), and J is 0.2.
    const std::string heavy = "motor.inertia = 0.198";
    const Margins margins = marginsOn(cascade(heavy, 10, 4, 40));
    CHECK_NEAR(margins.gainFall, 4, 0.02);
    QCOMPARE(margins.gain(), margins.gainFall);
    for (const double share : {0.97, 1.03}) {
      Rig rig = cascade(heavy, 10, 4, 40, 1 / (share * margins.gainFall));
      rig.duration = 20;
      QCOMPARE(grows(rig), share > 1);
      QCOMPARE(marginsOn(rig).isStable, share < 1);
    }
  }

  void gravityTakesItsShareOfTheStiffness() {
    // Upright, the link needs k > m·g·l. With an integrator, Routh asks for g·d·(g·k − m·g·l) > g·i·J.
    const auto upright = [](double stiffness, double damping, double integral,
                            const char* pose = "'180 deg'") {
      Rig rig = rigOf(fmt::format("kind = 'torque-source'\ncontrol.mode = 'impedance'\ncontrol.stiffness = "
                                  "{}\ncontrol.damping = {}\nfirmware.integral = {}",
                                  stiffness, damping, integral),
                      pose, 40);
      rig.model = linkModel();
      rig.joint = "initial_position = 3.1415";
      return rig;
    };
    const auto marginsUnder = [](const Rig& rig) {
      return marginsOf(actuatorOn(rig),
                       loopLoadsOf(resolve(rig.bundle()), Poses::Commanded).at(0).corners().front());
    };
    CHECK_NEAR(marginsUnder(upright(5, 0.3, 0)).gain(), 5 / linkMoment, 1e-3);
    const double least = (linkMoment + 4 * linkInertia / 0.3) / 5;
    CHECK_NEAR(marginsUnder(upright(5, 0.3, 4)).gain(), 1 / least, 2e-3);
    for (const double share : {0.95, 1.05}) {
      const Rig rig = upright(5 * least * share, 0.3 * least * share, 4 * least * share);
      QCOMPARE(marginsUnder(rig).isStable, share > 1);
      QCOMPARE(grows(rig), share < 1);
    }
    CHECK_NEAR(bodeOf(actuatorOn(upright(5, 0.3, 0)), {linkInertia, 0, -linkMoment}).phase.front(), -pi,
               0.05);
    CHECK_CONTAINS(join(resolve(upright(2, 0.3, 0).bundle()).warnings), "unstable against gravity");

    // Hanging, the same gains are stable; but not if it is then sent upright.
    Rig hanging = upright(2, 0.3, 0, "0");
    hanging.joint = "";
    QCOMPARE(join(resolve(hanging.bundle()).warnings), "");
    hanging.reference = steps("0, '180 deg'", 20);
    CHECK_CONTAINS(join(resolve(hanging.bundle()).warnings), "with 2.17 N·m/rad");
  }

  void theGainMarginIsWhereTheSimulationGoesUnstable() {
    for (const std::string lines : {"sensor.latency = '2 ms'", "drive.rate = 500",
                                    "control.velocity_filter = 100\nsensor.latency = '1 ms'",
                                    "drive.rate = 1000\nfirmware.estimator = 'two-step'"}) {
      const std::string rotor = "motor.inertia = 0.008\n" + lines;
      const double margin = marginsOn(cascade(rotor, 10, 1, 10)).gainRise;
      QVERIFY2(!grows(cascade(rotor, 10, 1, 10, 0.98 * margin)), lines.c_str());
      QVERIFY2(grows(cascade(rotor, 10, 1, 10, 1.02 * margin)), lines.c_str());
    }
  }

  void soItIsBehindACurrentLoop() {
    const auto pulse = [](double factor) {
      return Rig{.reference = steps("1e-5"),
                 .parameters = fmt::format("friction.coulomb = 0\nsensor.motor_bits = 0\nsensor.output_bits "
                                           "= 0\ncontrol.velocity_kp = {}\ncontrol.velocity_ki = {}",
                                           4 * factor, 40 * factor)};
    };
    const double margin = marginsOn(pulse(1)).gainRise;
    QVERIFY(!grows(pulse(0.95 * margin)));
    QVERIFY(grows(pulse(1.05 * margin)));
  }

  void theDelayMarginIsTheLatencyThatTheSimulationBears() {
    // With the spring the gain is 1 three times, and the fastest of those decides.
    for (const auto& [lines, velocityKp] : {std::pair{"motor.inertia = 0.008", 6.0},
                                            {"motor.inertia = 0.002\ngear.stiffness = 400\ngear.damping = "
                                             "0.01\nfirmware.position_encoder = 'motor'",
                                             0.4}}) {
      const double margin = marginsOn(cascade(lines, 10, velocityKp, 2)).delay;
      const double periods = std::floor(margin / 1e-4);
      QVERIFY(periods > 15);
      QVERIFY2(!grows(cascade(fmt::format("{}\nsensor.latency = {}", lines, (periods - 0.5) * 1e-4), 10,
                              velocityKp, 2)),
               lines);
      QVERIFY2(grows(cascade(fmt::format("{}\nsensor.latency = {}", lines, (periods + 1.5) * 1e-4), 10,
                             velocityKp, 2)),
               lines);
    }
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::MarginsTest)
#include "margins_test.moc"
