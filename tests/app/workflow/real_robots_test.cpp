#include "tests/benchmarks/real_robots.h"
#include "app/workflow/project/examples.h"
#include "app/workflow/robot/next_experiment.h"
#include "core/base/text.h"
#include "core/study/identify/trials.h"
#include "storage/file/files.h"
#include "storage/project/project.h"
#include "storage/resolve/resolve.h"
#include "tests/support/checks.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"

namespace twinbench::test {

/// Against two Unitree Go2s, by Yasen Jia and by IIT's DLS lab, and an SO-101 by NVIDIA's SAGE project.
class RealRobotsTest : public QObject {
  Q_OBJECT

 private slots:
  void initTestCase() {
    if (!fileExists(sourcePath("projects/so101/data/LICENSE"))) {
      QSKIP("The real robots are not there. Run ./dev data.");
    }
  }

  void eachTwinPredictsWhatItNeverSaw() {
    const std::vector<bench::RealRobot> robots = bench::realRobots(sourcePath("projects"));
    for (const bench::RealRobot& robot : std::span(robots).first(3)) {
      const RobotFit fit = fitRobot(mapRobot(robot.request));
      CHECK_NEAR(fit.result.validate[Quantity::Position].value_or(1), 0, robot.maxError);
      // The SO-101's gripper touches the table in the validation, and the Go2s hang in the air.
      QCOMPARE(join(fit.result.warnings).find("state table.height") != std::string::npos,
               !robot.request.validate.empty());
      QVERIFY(!fittedBodyValues(fit.setup, fit.result).contains("table.height"));
    }
  }

  void theSo101sTableIsFoundInOneLogAndPredictsTheOthers() {
    const bench::RealRobot robot = bench::realRobots(sourcePath("projects")).back();
    const RobotStudy study = mapRobot(robot.request);
    const RobotFit fit = fitRobot(study);
    CHECK_NEAR(fit.result.validate[Quantity::Position].value_or(1), 0, robot.maxError);
    const double table = fittedBodyValues(fit.setup, fit.result).at("table.height");
    CHECK_NEAR(table, -0.04, 0.006);  // The real tool stops between -34 and -49 mm.
    QVERIFY(std::ranges::min(simulate(nextExperimentOf(study, fit))["tool.z"]) > table - 1e-3);
  }

  void theCataloguesEntriesCarryOverWithNoFit() {
    std::vector<bench::RealRobot> robots = bench::realRobots(sourcePath("projects"));
    robots[1].request.actuators = {"unitree-go2"};
    CHECK_CONTAINS(join(resolve(mapRobot(robots[1].request).logs.front().bundle).warnings),
                   "as the catalogue's unitree-go2-calf is");
    robots[1].request.actuators.emplace_back("*calf*:unitree-go2-calf");
    robots[2].request.actuators = {"sts3215-12v"};
    robots[2].request.assignments = {"register.p=16", "register.d=32"};
    for (const auto& [robot, bound] : {std::pair{robots[1], 0.017}, {robots[2], 0.021}}) {
      const Identification result = fitRobot(mapRobot(robot.request)).result;
      CHECK_NEAR(result.robot.value_or(RobotAnswer()).validateBefore[Quantity::Position].value_or(1), 0,
                 bound);
      CHECK_NEAR(result.validate[Quantity::Position].value_or(1), 0, robot.maxError);
    }
  }

  /// The chirp was logged with LeRobot's ramp, and the random steps as if with none.
  void feetechsRampIsThatOfTheChirp() {
    const auto errorOf = [](std::size_t log, const std::string& acceleration) {
      RobotRequest request = bench::realRobots(sourcePath("projects"))[2].request;
      request.logs = {request.logs.at(log)};
      request.validate.clear();
      request.actuators = {"sts3215-12v"};
      request.assignments = {"register.p=16", "register.d=32", "control.delay=5ms",
                             "register.acceleration=" + acceleration};
      const Trial trial{.scores = simulate(mapRobot(request).logs.front().bundle).outcome.scores};
      return pool({trial}, false)[Quantity::Position].value_or(1);
    };
    QVERIFY(errorOf(0, "254") < 0.6 * errorOf(0, "0"));
    QVERIFY(errorOf(1, "0") < 0.6 * errorOf(1, "254"));
  }

  void anotherExplanationIsNamed() {
    const RobotFit fit = fitRobot(mapRobot(bench::realRobots(sourcePath("projects")).front().request));
    CHECK_CONTAINS(join(fit.result.warnings), "centres of mass is explained nearly as well by");
  }

  void theExamplesBeatAnIdealPd() {
    for (const char* name : {"go2", "so101"}) {
      const Scratch scratch;
      installExample(findExample(name), scratch.path("p"));
      const std::vector<RunRecord> runs = Project(scratch.path("p"), Project::Open::Existing).runs();
      QVERIFY(runs.at(0).outcome.scores.at(2).error.rmse < 0.7 * runs.at(1).outcome.scores.at(2).error.rmse);
    }
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::RealRobotsTest)
#include "real_robots_test.moc"
