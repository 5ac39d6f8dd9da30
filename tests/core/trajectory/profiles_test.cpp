#include "core/trajectory/profiles.h"
#include "core/base/parameter.h"
#include "tests/support/checks.h"

namespace twinbench::test {

class ProfilesTest : public QObject {
  Q_OBJECT

 private slots:
  void stepsChangeOnTimeAndKeepTheLastValue() {
    const Steps steps{{1, 2, 3, 4}, 0.8};
    const Series sampled = sampleProfile(steps, Quantity::Torque, 100, unlimited).series[Quantity::Torque];
    QCOMPARE(sampled.time, (std::vector{0.0, 0.8, 1.6, 2.4}));
    QCOMPARE(sampled.value, (std::vector{1.0, 2.0, 3.0, 4.0}));
    QCOMPARE(steps.valueAt(99), 4.0);
  }

  void rampsGoUpAndDownForEachDuration() {
    const Ramps ramps{.from = 1, .to = 3, .durations = {0.5, 4}, .hold = 2};
    QCOMPARE(ramps.duration(), 19.0);
    const double quarter = 2 * (3.0 / 16 - 2.0 / 64);
    for (const auto& [time, value] : {std::pair{1.9, 1.0},
                                      {2.125, 1 + quarter},
                                      {3, 3},
                                      {4.625, 3 - quarter},
                                      {6, 1},
                                      {9, 2},
                                      {12, 3},
                                      {15, 2},
                                      {99, 1}}) {
      CHECK_NEAR(ramps.valueAt(time), value, 1e-12);
      CHECK_NEAR(ramps.slopeAt(time), (ramps.valueAt(time + 1e-6) - ramps.valueAt(time - 1e-6)) / 2e-6, 1e-7);
    }
  }

  void rampsSupplyTheirSpeedOnlyIfAsked() {
    Ramps ramps{.to = 1, .durations = {1}};
    QVERIFY(sampleProfile(ramps, Quantity::Position, 10, 2).series[Quantity::Velocity].empty());
    ramps.suppliesVelocity = true;
    QCOMPARE(sampleProfile(ramps, Quantity::Position, 10, 2).series[Quantity::Velocity].value.at(5), 1.5);
  }

  void refusesTooManySamples() {
    CHECK_CONTAINS(messageOf([] {
                     return sampleProfile(Steps{{1}, 1e6}, Quantity::Position, 1e6, 1e6);
                   }),
                   "lower simulation.reference_rate");
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::ProfilesTest)
#include "profiles_test.moc"
