#include "core/analysis/scale_check.h"
#include "tests/support/checks.h"

namespace twinbench::test {
namespace {

/// What is said of a joint with a 9:1 gear that follows a sine 30 ms late, and is logged with this factor.
std::string verdictOn(double factor, Quantity quantity = Quantity::Position, double delay = 0.03) {
  Series commanded;
  Series measured;
  for (int i = 0; i < 5000; ++i) {
    commanded.append(i * 1e-3, std::sin(i * 4e-3));
    measured.append(i * 1e-3, 5 + 0.97 * factor * std::sin(4 * (i * 1e-3 - delay)));
  }
  const std::optional<double> found = scaleBetween(commanded, measured);
  return found ? explainScale(*found, quantity, Motion::Rotary, 9) : "";
}

}  // namespace

class ScaleCheckTest : public QObject {
  Q_OBJECT

 private slots:
  void eachMixUpIsNamedWithItsCure() {
    CHECK_CONTAINS(verdictOn(57.3), "degrees and radians (undone by scale 0.0174533)");
    CHECK_CONTAINS(verdictOn(1 / 6.283), "revolutions and radians (undone by scale 6.28319)");
    CHECK_CONTAINS(verdictOn(-9), "side of the gear and the joint's (undone by scale -0.111111)");
    CHECK_CONTAINS(verdictOn(9.55, Quantity::Velocity),
                   "rpm and rad/s (undone by scale 0.10472), or the motor's side");
    CHECK_CONTAINS(verdictOn(-1), "two directions");
  }

  void wholeTurnsAndTwoMixUpsAtOnceAreNamed() {
    CHECK_CONTAINS(verdictOn(9 * 57.3), "degrees and radians, on the motor's side");
    QCOMPARE(turnsBetween({{0}, {0.5}}, {{0, 1, 2}, {6.7, 6.8, 6.8}}), 1);
    QCOMPARE(turnsBetween({{0}, {0.5}}, {{0, 1, 2}, {5.5, 6.8, 8}}), 0);
  }

  void poorTrackingIsNoMixUp() {
    QCOMPARE(verdictOn(1) + verdictOn(0.5) + verdictOn(3) + verdictOn(57.3, Quantity::Torque), "");
    QCOMPARE(verdictOn(1 / 9.0, Quantity::Position, 0.4), "");  // Far above its bandwidth.
  }

  void aConstantCommandIsComparedWithWhereTheJointSettles() {
    const Series command{{0}, {0.5}};
    CHECK_NEAR(scaleBetween(command, {{0, 1, 2, 3}, {0, 20, 28.6, 28.7}}).value(), 57.3, 1e-9);
    QVERIFY(!scaleBetween(command, {{0, 1, 2, 3}, {0, 10, 20, 30}}));
    QVERIFY(!scaleBetween({}, command));
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::ScaleCheckTest)
#include "scale_check_test.moc"
