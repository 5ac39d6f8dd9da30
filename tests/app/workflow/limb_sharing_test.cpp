#include <random>

#include "app/workflow/robot/robot_study.h"
#include "core/study/identify/objective.h"
#include "storage/resolve/resolve.h"
#include "tests/support/checks.h"
#include "tests/support/legs.h"
#include "tests/support/scratch.h"

namespace twinbench::test {

class LimbSharingTest : public QObject {
  Q_OBJECT

 private slots:
  void movesThatShareARunGiveWhatEachGivesAlone() {
    Scratch scratch;
    const RobotStudy study =
        mapRobot({.model = scratch.write("legs.xml", legsModel(3)),
                  .logs = {scratch.write("a.csv", LegsLog{.legs = 3, .duration = 1.5}.text()),
                           scratch.write("b.csv", LegsLog{.legs = 3, .duration = 2}.text())}});
    const std::vector<VariedParameter> parameters{
        {"leg0_hip", "friction.coulomb", 0, 0.3},
        {"leg1_*", "friction.coulomb", 0, 0.3},
        {"*_knee", "friction.viscous", 0, 0.1},
        {"", "body.calf2.mass", 0.3, 1},
        {"", "joint.leg1_knee.upper", 0.1, 0.7},
        {"", "base.pitch", -0.1, 0.1},
        {"leg2_hip", "initial_position", -0.1, 0.1, "rad", false, "b"}};
    Objective objective({resolve(study.logs[0].bundle), resolve(study.logs[1].bundle)}, parameters, {},
                        [](const Objective& /*own*/) {});
    const Point base(parameters.size(), 0.5);
    std::mt19937 random(1);
    std::vector<Point> points(24, base);
    for (std::size_t i = 0; i < 36; ++i) {
      points[i % points.size()][random() % base.size()] = std::uniform_real_distribution(0.0, 1.0)(random);
    }
    const std::vector<Errors> alone = objective.evaluate(points);
    QVERIFY(!alone.front().empty() && alone.front() != alone.back());
    QVERIFY(objective.evaluateNear(base, objective.evaluate({base}).front(), points) == alone);
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::LimbSharingTest)
#include "limb_sharing_test.moc"
