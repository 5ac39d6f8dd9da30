#include "core/study/robot/stretches.h"
#include "tests/support/checks.h"

namespace twinbench::test {
namespace {

/// One joint for 20 s, whose command and position are the time.
Experiment logAt(int rate, double delay = 0) {
  Series ramp;
  for (int sample = 0; sample <= 20 * rate; ++sample) {
    ramp.append(1.0 * sample / rate, 1.0 * sample / rate);
  }
  Experiment log;
  log.end = 20;
  JointSetup& joint = log.joints.emplace_back(
      JointSetup{.name = "hinge", .actuatorKind = "torque-source", .parameters = {{"control.delay", delay}}});
  joint.reference.series[Quantity::Position] = joint.measured.series[Quantity::Position] = ramp;
  return log;
}

}  // namespace

class StretchesTest : public QObject {
  Q_OBJECT

 private slots:
  void aFastLogIsThinnedToTheStep() {
    for (const auto& [rate, kept] : {std::pair{50, 50}, {250, 250}, {400, 400}, {500, 250}, {4000, 250}}) {
      const Stretch stretch = searchDataOf({logAt(rate)}, 0.002).stretches.at(0);
      const JointSetup& joint = stretch.experiment.joints.front();
      const Series& position = joint.measured.series[Quantity::Position];
      CHECK_NEAR(static_cast<double>(position.size()), 19.5 * kept, 1);
      QCOMPARE(position.value, position.time);
      QCOMPARE(stretch.windows.back().first + stretch.windows.back().count, position.size());
      QCOMPARE(joint.reference.series[Quantity::Position].size(), 20 * rate + 1);
    }
  }

  void trimmingKeepsTheCommandsThatArriveLate() {
    Experiment log = logAt(100, 3);
    log.start = 8;
    log.end = 12;
    trimCommands(log);
    const std::vector<double>& times = log.joints.front().reference.series[Quantity::Position].time;
    QVERIFY(times.front() > 0 && times.front() < 5);
    QVERIFY(times.back() > 12 && times.back() < 20);
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::StretchesTest)
#include "stretches_test.moc"
