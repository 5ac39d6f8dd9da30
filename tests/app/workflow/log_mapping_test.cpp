#include <fmt/core.h>

#include <numbers>

#include "app/workflow/robot/robot_study.h"
#include "core/base/text.h"
#include "storage/resolve/resolve.h"
#include "tests/support/checks.h"
#include "tests/support/legs.h"
#include "tests/support/scratch.h"

namespace twinbench::test {
namespace {

const std::array<std::string, 4> jointNames{"leg0_hip", "leg0_knee", "leg1_hip", "leg1_knee"};

/// The log with its headings in these patterns of fmt: {0} counts from 0, {1} from 1, and {2} is the name.
std::string renamed(const std::string& commanded, const std::string& measured) {
  static const std::string log = LegsLog{.duration = 4}.text();
  std::string header = "time,kp,kd";
  for (std::size_t i = 0; i < jointNames.size(); ++i) {
    header +=
        fmt::format(fmt::runtime(fmt::format(",{},{}", commanded, measured)), i, i + 1, jointNames.at(i));
  }
  return header + log.substr(log.find("\n0,"));
}

RobotStudy mapped(const std::string& log, RobotRequest request = {}) {
  Scratch scratch;
  request.model = scratch.write("legs.xml", legsModel());
  request.logs = {scratch.write("log.csv", log)};
  return mapRobot(request);
}

std::string channelsOf(const RobotStudy& study, std::size_t joint) {
  const std::vector<std::string> cells = mappingTable(study.logs.front()).rows.at(joint).cells;
  return join(std::vector(cells.begin(), cells.begin() + 5), "|");
}

std::string refusalOf(const std::string& log, const RobotRequest& request = {}) {
  return messageOf([&] {
    requireSoundMapping(mapped(log, request));
    return 0;
  });
}

}  // namespace

class LogMappingTest : public QObject {
  Q_OBJECT

 private slots:
  void channelsAreMatchedByNumberOrName() {
    for (const auto& [commanded, measured, expected] :
         {std::tuple{"q{0}_des", "q{0}", "q2_des|q2"},
          {"targetPos{1}", "actualPos{1}", "targetPos3|actualPos3"},
          {"cmd/{2}/position", "state/{2}/position", "cmd/leg1_hip/position|state/leg1_hip/position"},
          {"{2}.goal", "{2}", "leg1_hip.goal|leg1_hip"},
          {"zulu[{0}]", "alpha[{0}]", "zulu[2]|alpha[2]"},  // No name tells, so the one that leads is sent.
          {"alpha[{0}]", "zulu[{0}]", "alpha[2]|zulu[2]"}}) {
      const RobotStudy study = mapped(renamed(commanded, measured));
      QCOMPARE(channelsOf(study, 2), fmt::format("leg1_hip|{}|kp = 8|kd = 0.3", expected));
      QCOMPARE(join(study.doubts), "");
    }
  }

  void listedJointsGiveTheOrderAndLockTheRest() {
    const RobotStudy some = mapped(renamed("u{0}_des", "u{0}"), {.joints = {"leg1_knee", "leg0_hip"}});
    QCOMPARE(channelsOf(some, 0), "leg1_knee|u3_des|u3|kp = 8|kd = 0.3");
    QCOMPARE(some.logs.front().bundle.spec.joints.size(), 2);
    const RobotStudy stated = mapped(renamed("a{1}", "b{1}"), {.joints = {"leg1_hip", "leg1_knee"},
                                                               .commanded = "a{n+1}",
                                                               .measured = "b{n+1}",
                                                               .assignments = {"*knee:control.stiffness=9"}});
    QCOMPARE(channelsOf(stated, 1), "leg1_knee|a2|b2|set to 9|kd = 0.3");
  }

  void jointsThatTheLogLeavesOutAreLocked() {
    const std::string whole = renamed("{2}/cmd", "{2}/pos");
    const auto without = [&](const std::string& channel) {
      return std::string(whole).replace(whole.find(channel), channel.size(), "spare");
    };
    for (const RobotRequest& request :
         {RobotRequest(), {.commanded = "{joint}/cmd", .measured = "{joint}/pos"}}) {
      const RobotStudy study = mapped(without("leg0_knee/cmd"), request);
      QCOMPARE(channelsOf(study, 1), "leg1_hip|leg1_hip/cmd|leg1_hip/pos|kp = 8|kd = 0.3");
      QVERIFY(resolve(study.logs.front().bundle).fittings.locks("leg0_knee"));
      CHECK_CONTAINS(join(study.doubts), "are locked: leg0_knee");
      QCOMPARE(study.logged.size(), 6);
    }
    CHECK_CONTAINS(refusalOf(without("leg0_hip/pos")), "leg0_hip, which carries leg0_knee");
    Scratch scratch;
    CHECK_CONTAINS(refusalOf(whole, {.validate = {scratch.write("short.csv", without("leg1_knee/pos"))}}),
                   "short.csv: lacks leg1_knee");
  }

  void numbersNeedNotCountAnArmsFingers() {
    Scratch scratch;
    std::string model = legsModel(2, true);
    model.insert(model.find("</body>"), "<body><joint name='finger'/><geom size='0.01'/></body>");
    const RobotStudy study = mapRobot({.model = scratch.write("arm.xml", model),
                                       .logs = {scratch.write("log.csv", renamed("q{0}_des", "q{0}"))}});
    QCOMPARE(channelsOf(study, 3), "leg1_knee|q3_des|q3|kp = 8|kd = 0.3");
    CHECK_CONTAINS(join(study.doubts), "are locked: finger");
  }

  void aMatchThatTheDataDeniesIsRefused() {
    using Alter = std::function<double(double)>;
    for (const auto& [alter, cause] : {std::pair<Alter, const char*>{std::negate(), "the wrong sign"},
                                       {[](double q) { return q * 57.3; }, "the wrong unit or scale"},
                                       {[](double /*q*/) { return 0.0; }, "it is stuck"},
                                       {[](double q) { return q - 0.8; }, "different zeros"}}) {
      const LegsLog log{.duration = 6,
                        .alter = [&alter = alter](std::size_t joint, double /*time*/, double position) {
                          return joint == 1 ? alter(position) : position;
                        }};
      CHECK_CONTAINS(refusalOf(log.text()), "\"q1\", as leg0_knee");
      CHECK_CONTAINS(refusalOf(log.text()), cause);
      QCOMPARE(refusalOf(log.text(), {.accepted = {"doubtful-mapping"}}), "");
    }
    std::string swapped = LegsLog{.duration = 10}.text();
    swapped.replace(swapped.find("q0,q1_des,q1,q2_des,q2"), 22, "q2,q1_des,q1,q2_des,q0");
    CHECK_CONTAINS(refusalOf(swapped), "as leg1_hip, follows the command of leg0_hip and not its own");
  }

  /// A lag of 0.1 s at 5 Hz looks like a wrong sign. At 0.5 Hz nothing but a wrong sign does.
  void aLogTooFastToFollowIsNoFaultAmongOthers() {
    const auto opposed = [](double frequency) {
      std::string log = "time,kp,kd,q0_des,q0,q1_des,q1,q2_des,q2,q3_des,q3";
      for (int row = 0; row < 400; ++row) {
        const double command = 0.2 * std::sin(2 * std::numbers::pi * frequency * row / 100);
        log += fmt::format("\n{},8,0.3,{},{},1e-3,0,1e-3,0,1e-3,0", row / 100.0, command, -0.6 * command);
      }
      return log;
    };
    Scratch scratch;
    const std::string usual = scratch.write("usual.csv", renamed("q{0}_des", "q{0}"));
    CHECK_CONTAINS(refusalOf(opposed(5)), "as leg0_hip");
    QCOMPARE(join(mapped(opposed(5), {.validate = {usual, usual}}).doubts), "");
    CHECK_CONTAINS(refusalOf(opposed(0.5), {.validate = {usual, usual}}), "as leg0_hip");
  }

  void aJointThatSagsToAnothersCommandIsNotTakenForIt() {
    std::string log = "time,q0_des,q0,q1_des,q1,q2_des,q2,q3_des,q3";
    for (int row = 0; row < 100; ++row) {
      log += fmt::format("\n{},0.04,1e-3,0,2e-3,{},{},0,0", row / 100.0, row / 200.0, (row - 2) / 200.0);
    }
    QCOMPARE(join(mapped(log).doubts), "");
  }

  void aSignAUnitAndAZeroCanBeCorrected() {
    const std::string log = LegsLog{
        .duration = 4, .alter = [](std::size_t joint, double /*time*/, double position) {
          return (joint % 2 == 1 ? 1 - position : position) * 180 / std::numbers::pi;
        }}.text();
    CHECK_CONTAINS(refusalOf(log), "--correct");
    const RobotStudy study = mapped(
        log, {.corrections = {"measured.unit=deg", "*_knee:measured.offset=-1", "*_knee:measured.scale=-1"}});
    QCOMPARE(firstError(study.doubts), nullptr);
    QCOMPARE(channelsOf(study, 3), "leg1_knee|q3_des|q3 [deg] × -1 + 1|kp = 8|kd = 0.3");
    const auto lastOf = [](const RobotStudy& each) {
      return resolve(each.logs.front().bundle).joints.at(3).measured.series[Quantity::Position].value.back();
    };
    CHECK_NEAR(lastOf(study), lastOf(mapped(LegsLog{.duration = 4}.text())), 1e-12);
    for (const auto& [correction, cause] : {std::pair{"toe:scale=-1", "no listed joint"},
                                            {"scale=0", "zero"},
                                            {"unit=kg", "kg"},
                                            {"sign", "KEY=VALUE"}}) {
      CHECK_CONTAINS(refusalOf(log, {.corrections = {correction}}), cause);
    }
  }

  void whatCannotBeMatchedSaysWhatItFound() {
    CHECK_CONTAINS(refusalOf(renamed("tau{0}", "q{0}")),
                   "only one set of positions was found for the 4 joints");
    CHECK_CONTAINS(refusalOf("time,a,b\n0,1,2\n1,2,3\n"), "no numbered ones are as many as the joints");
    CHECK_CONTAINS(refusalOf(renamed("a{0}", "b{0}"), {.commanded = "c{n}"}),
                   "--commanded c{n}: there is no channel");
    CHECK_CONTAINS(refusalOf(renamed("a{0}", "b{0}"), {.measured = "b0"}), "It needs {n} or {joint}");
    CHECK_CONTAINS(refusalOf(renamed("a{0}", "b{0}"), {.joints = {"leg0_hip", "leg0_hip"}}), "listed twice");
  }

  void aFolderIsManyLogsOrOne() {
    Scratch scratch;
    const std::string model = scratch.write("legs.xml", legsModel());
    const std::string log = renamed("q{0}_des", "q{0}");
    for (const char* name : {"many/a.csv", "many/b.csv", "many/README.md"}) {
      scratch.write(name, log);
    }
    QCOMPARE(mapRobot({.model = model, .logs = {scratch.path("many")}}).logs.size(), 2);
    scratch.write("one/command.csv", renamed("q{0}", "current{0}"));
    scratch.write("one/state.csv", renamed("current{0}", "q{0}"));
    const RobotStudy one = mapRobot({.model = model, .logs = {scratch.path("one")}});
    QCOMPARE(one.logs.size(), 1);
    CHECK_CONTAINS(channelsOf(one, 0), "leg0_hip|command/q0|state/q0");
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::LogMappingTest)
#include "log_mapping_test.moc"
