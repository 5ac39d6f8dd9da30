#include <complex>

#include "core/actuator/kernels.h"
#include "tests/support/checks.h"

namespace twinbench::test {
namespace {

constexpr Motor salient{
    .resistance = 0.5, .inductanceD = 1e-3, .inductanceQ = 2e-3, .fluxLinkage = 0.02, .polePairs = 20};

Dq<double> currentAfter(const Motor& motor, Dq<double> voltage, double speed, double duration, int steps) {
  const Windings<double> windings(motor, duration / steps);
  Dq<double> current{};
  for (int i = 0; i < steps; ++i) {
    current = windings.advance(current, voltage, speed);
  }
  return current;
}

}  // namespace

class WindingsTest : public QObject {
  Q_OBJECT

 private slots:
  void aLockedRotorChargesExponentiallyAtAnyStep() {
    for (const int steps : {1, 30, 100'000}) {
      const Dq<double> current = currentAfter(salient, {1, 2}, 0, 3e-3, steps);
      CHECK_NEAR(current.d, 1 / 0.5 * (1 - std::exp(-3e-3 * 0.5 / 1e-3)), 1e-10);
      CHECK_NEAR(current.q, 2 / 0.5 * (1 - std::exp(-3e-3 * 0.5 / 2e-3)), 1e-10);
    }
  }

  void aShortedMotorBrakesWithItsCopperLoss() {
    for (const double speed : {300.0, 50'000.0}) {  // The second turns 5 rad in a step.
      const Dq<double> current = currentAfter(salient, {}, speed, 1, 10'000);
      const double denominator = 0.5 * 0.5 + speed * speed * 1e-3 * 2e-3;
      CHECK_NEAR(current.d, -speed * speed * 2e-3 * 0.02 / denominator, 1e-9);
      CHECK_NEAR(current.q, -speed * 0.5 * 0.02 / denominator, 1e-9);
      const double shaftPower = Windings<double>(salient, 1e-4).torque(current) * speed / 20;
      CHECK_NEAR(-shaftPower, 1.5 * 0.5 * (current.d * current.d + current.q * current.q), 1e-6);
    }
  }

  void aSpinningTransientConvergesAtSecondOrder() {
    // With Ld = Lq and i = id + j·iq:  L·di/dt = v − j·ω·λ − (R + j·ω·L)·i.
    Motor round = salient;
    round.inductanceQ = 1e-3;
    const std::complex impedance(0.5, 1000 * 1e-3);
    const std::complex exact =
        std::complex(1.0, 30 - 1000 * 0.02) / impedance * (1.0 - std::exp(-impedance * 2.0));
    const auto error = [&](int steps) {
      const Dq<double> current = currentAfter(round, {1, 30}, 1000, 2e-3, steps);
      return std::abs(std::complex(current.d, current.q) - exact);
    };
    CHECK_NEAR(error(20), 0, 2e-3 * std::abs(exact));
    CHECK_NEAR(error(20) / error(40), 4, 0.1);
  }

  void theDAxisIsServedFirst() {
    const CurrentLoop<double> loop(salient, {});
    Dq<double> integrator{};
    Dq<double> voltage{};
    QCOMPARE(loop.update(voltage, integrator, {0, 100}, {3, 0}, 5), 1.0);
    CHECK_NEAR(voltage.d, 3, 1e-12);
    CHECK_NEAR(voltage.q, 4, 1e-12);
    loop.update(voltage, integrator, {0, 100}, {-9, 0}, 5);
    CHECK_NEAR(voltage.q, 0, 1e-12);
  }

  void aClampedIntegratorOnlyUnwinds() {
    const CurrentLoop<double> loop(salient, {});
    Dq<double> integrator{};
    Dq<double> voltage{};
    loop.update(voltage, integrator, {0, 1}, {0, 50}, 6);
    QCOMPARE(integrator.q, 0.0);
    loop.update(voltage, integrator, {0, -1}, {0, 50}, 6);
    CHECK_NEAR(integrator.q, -0.5 * 2 * std::numbers::pi * 500 * 1e-4, 1e-12);  // R·ωc·T
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::WindingsTest)
#include "windings_test.moc"
