#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/load/demand.h"
#include "core/load/gravity_load.h"
#include "core/platform/platform_pose.h"
#include "core/study/check/motion_check.h"
#include "storage/experiment/design_file.h"
#include "storage/resolve/resolve.h"
#include "tests/core/platform/newton_euler.h"
#include "tests/support/checks.h"
#include "tests/support/rig.h"

namespace twinbench::test {
namespace {

constexpr double wait = 0.5;  // s, before the move.

/// A minimum-jerk move of all six axes from home.
struct Move {
  PlatformDesign design = [] {
    PlatformDesign typical = typicalDesign();
    typical.payloadCentre = {0.05, -0.03, 0.15};
    typical.payloadInertia = {2, 3, 4};
    return typical;
  }();
  std::array<double, 6> by{0.12, -0.1, 0.08, 0.15, -0.12, 0.25};
  double duration = 0.5;
  std::string actuator =
      "actuator = 'ideal-pd'\nparameters.control = { stiffness = 3e6, damping = 2e4, torque_limit = inf }";

  [[nodiscard]] Placement at(double time) const {
    const double s = std::clamp((time - wait) / duration, 0.0, 1.0);
    const double share = s * s * s * (10 - 15 * s + 6 * s * s);
    return {Platform(design).home().position + share * Vector3::from(by.data()),
            Rotation::fromRollPitchYaw(share * Vector3::from(&by[3]))};
  }

  [[nodiscard]] ExperimentBundle bundle() const {
    std::string text =
        "mechanism.model = 'design.toml'\nsimulation.reference_rate = 10000\ntool.frame = 'tool'\n"
        "task.supply_velocity = true\n";
    const std::array axes{"x", "y", "z", "roll", "pitch", "yaw"};
    for (std::size_t i = 0; i < axes.size(); ++i) {
      const double from = i == 2 ? geometryOf(design).middleHeight : 0;
      text += fmt::format(
          "task.{} = {{ from = {}, segments = [{{ kind = 'hold', duration = {} }}, {{ kind = 'minimum-jerk', "
          "to = {}, "
          "duration = {} }}] }}\n",
          axes[i], from, wait, from + by[i], duration);
    }
    for (std::size_t leg = 0; leg < legCount; ++leg) {
      text += fmt::format("[[joint]]\nname = '{}'\ninitial_position = {}\n{}\n", legName(leg),
                          design.stroke / 2, actuator);
    }
    return bundleOf(text, {{"design.toml", writeDesign(design)}});
  }
};

Placement toolAt(const Result& run, std::size_t sample) {
  return {{run["tool.x"][sample], run["tool.y"][sample], run["tool.z"][sample]},
          {run["tool.qw"][sample], run["tool.qx"][sample], run["tool.qy"][sample], run["tool.qz"][sample]}};
}

/// A parallelogram: two cranks of 0.3 m, with 1 kg at the middle of each, carry a level bar of 2 kg.
constexpr const char* fourBar =
    R"(<mujoco><default><equality solref="0.0003 1" solimp="0.9999 0.9999 0.001"/></default><worldbody>
  <body><joint name="hinge" axis="0 1 0"/><inertial mass="1" pos="0 0 -0.15" diaginertia="0.01 0.01 0.01"/>
    <body pos="0 0 -0.3"><joint name="knee" axis="0 1 0"/><inertial mass="2" pos="0.2 0 0" diaginertia="0.03 0.03 0.03"/>
      <site name="bar" pos="0.4 0 0"/></body></body>
  <body pos="0.4 0 0"><joint name="idler" axis="0 1 0"/><inertial mass="1" pos="0 0 -0.15" diaginertia="0.01 0.01 0.01"/>
    <site name="crank" pos="0 0 -0.3"/></body>
  </worldbody><equality><connect site1="bar" site2="crank"/></equality></mujoco>)";

}  // namespace

class PlatformDynamicsTest : public QObject {
  Q_OBJECT

 private slots:
  void inverseDynamicsAgreesWithNewtonEuler() {
    const Move move;
    const std::vector<Demand> demands = demandsOf(resolve(move.bundle()), 10000);
    double worst = 0;
    double swing = 0;
    for (std::size_t i = 5100; i < 10'000; i += 100) {
      const double time = demands[0].time.at(i);
      const LegForces forces =
          newtonEuler(move.design, {move.at(time - 1e-4), move.at(time), move.at(time + 1e-4)}, 1e-4);
      const PlatformPose pose = Platform(move.design).at(move.at(time));
      for (std::size_t leg = 0; leg < legCount; ++leg) {
        CHECK_NEAR(demands[leg].position[i], pose.lengths[leg] - move.design.legLength, 1e-7);
        worst = std::max(worst, std::abs(demands[leg].torque[i] - forces.actuators[leg]));
        swing = std::max(swing, std::abs(forces.actuators[leg] - pose.staticForces[leg]));
      }
    }
    qInfo("The worst is %.3g N, where the motion adds up to %.3g N.", worst, swing);
    QVERIFY(swing > 200);
    CHECK_NEAR(worst, 0, 0.01 * swing);
  }

  void simulatedLegForcesAgreeWithNewtonEuler_data() {
    QTest::addColumn<bool>("isExact");
    QTest::newRow("exact") << true;
    QTest::newRow("auto") << false;
  }

  void simulatedLegForcesAgreeWithNewtonEuler() {
    QFETCH(const bool, isExact);
    const Move move;
    const Result run = simulate(move.bundle(), isExact ? EngineKind::Exact : EngineKind::Auto);
    QCOMPARE(run.warnings(), "");
    CHECK_NEAR(distance(toolAt(run, 10'000).position, move.at(1).position), 0, 1e-3);
    double worst = 0;
    for (std::size_t i = 4000; i < 10'000; i += 50) {
      const LegForces forces =
          newtonEuler(move.design, {toolAt(run, i - 1), toolAt(run, i), toolAt(run, i + 1)}, 1e-4);
      for (std::size_t leg = 0; leg < legCount; ++leg) {
        // A torque acts in the step after its sample, and a load cell tells of the step before.
        worst = std::max({worst, std::abs(run[legName(leg) + ".torque"][i] - forces.actuators[leg]),
                          std::abs(run[legName(leg) + ".load_cell"][i + 1] - forces.loadCells[leg])});
      }
    }
    const PerLeg<double> atRest = Platform(move.design).at(move.at(0)).staticForces;
    const double least = *std::min_element(atRest.begin(), atRest.end());
    qInfo("The worst is %.3g N, where the lightest leg bears %.3g N at rest.", worst, least);
    CHECK_NEAR(worst, 0, (isExact ? 1e-4 : 0.01) * least);
  }

  void theLoopsStayClosedAtRatedLoad() {
    Move move{.duration = 1.5, .actuator = "actuator = 'generic-screw'"};
    move.design.payloadMass = 300;  // The busiest screw is then at its 940 N.
    for (const bool massless : {false, true}) {
      if (massless) {
        move.design.cylinderMass = move.design.pistonMass = move.design.rodEndMass =
            move.design.platformMass = 0;
        move.design.payloadInertia = {};
      }
      const Result run = simulate(move.bundle());
      QCOMPARE(run.outcome.status, RunStatus::Completed);
      const std::vector<double>& gaps = run["mujoco.loop_gap"];
      QCOMPARE(*std::max_element(gaps.begin(), gaps.end()), run.outcome.loopGap.value_or(-1));
      // The gap is also what the legs' lengths lack of those that the platform's pose implies.
      const PlatformPose pose = Platform(move.design).at(toolAt(run, gaps.size() - 1));
      double force = 0;
      for (std::size_t leg = 0; leg < legCount; ++leg) {
        CHECK_NEAR(run[legName(leg) + ".position"].back() + move.design.legLength, pose.lengths[leg], 10e-6);
        const std::vector<double>& cell = run[legName(leg) + ".load_cell"];
        force = std::max(force, *std::max_element(cell.begin(), cell.end()));
      }
      qInfo("The loops open by %.3g m at up to %.0f N.", *run.outcome.loopGap, force);
      QVERIFY(force > 700 && *run.outcome.loopGap > 0 && *run.outcome.loopGap < 10e-6);
    }
  }

  void aSoftLoopIsWarnedOf() {
    std::string model = fourBar;
    model.replace(model.find("0.0003 1"), 8, "0.03 1");  // MuJoCo's default would be stiffened.
    model.replace(model.find("0.9999 0.9999"), 13, "0.9 0.95");
    const Result run = Rig{.model = model, .reference = steps("1")}.run();
    QVERIFY(run.outcome.loopGap.value_or(0) > 10e-6);
    CHECK_CONTAINS(run.warnings(), "apart");
  }

  void aFourBarLinkageAsksForItsClosedFormTorque() {
    const Rig rig{.model = fourBar,
                  .actuator = "ideal-pd",
                  .duration = 0,
                  .reference = "{ kind = 'ramps', from = 0, to = 1, durations = [1], hold = 0.2 }",
                  .simulation = "reference_rate = 1000"};
    const Demand demand = demandsOf(resolve(rig.bundle()), 1000).at(0);
    for (const std::size_t i : {300, 700, 1100}) {
      const double inertia = 2 * (0.01 + 0.15 * 0.15) + 2 * 0.3 * 0.3;
      const double moment = (2 * 0.15 + 2 * 0.3) * gravity;
      CHECK_NEAR(demand.torque[i], inertia * demand.acceleration[i] + moment * std::sin(demand.position[i]),
                 1e-4);
    }
  }

  void theFirstViolationHasItsTimeAndLeg() {
    const Move move{
        .by = {0.1, 0.05, 0.1, 0.1, 0, 0}, .duration = 0.9, .actuator = "actuator = 'generic-screw'"};
    const Platform platform(move.design);
    const auto speedAt = [&](int step, std::size_t leg) {
      return std::abs(platform.at(move.at((step + 1) * 1e-4)).lengths[leg] -
                      platform.at(move.at((step - 1) * 1e-4)).lengths[leg]) /
             2e-4;
    };
    std::size_t first = 6UL * 5000;
    while (first < 6UL * 14'000 && speedAt(static_cast<int>(first / 6), first % 6) <= 0.3) {
      ++first;
    }
    const std::size_t step = first / 6;
    const StudyResult result = checkMotion(resolve(move.bundle()), 10000);
    QVERIFY(!result.succeeded);
    CHECK_NEAR(result.numberAt({"first_violation", "time"}), static_cast<double>(step) * 1e-4, 2e-4);
    CHECK_CONTAINS(result.summary, legName(first % 6) + " is asked for more speed than its 0.3 m/s");

    Move slow = move;
    slow.duration = 1.5;
    QVERIFY(checkMotion(resolve(slow.bundle()), 10000).succeeded);
    slow.design.payloadMass = 600;
    CHECK_CONTAINS(checkMotion(resolve(slow.bundle()), 10000).summary, "is asked for more force");
  }

  void theWorstGravityLoadIsThatOfAPoseThatCanBeTaken() {
    const Move move{.actuator = "actuator = 'generic-screw'"};
    const Platform platform(move.design);
    const std::vector<GravityLoad> loads = gravityLoads(resolve(move.bundle()), PoseRange::Any);
    for (std::size_t leg = 0; leg < legCount; ++leg) {
      QVERIFY(loads[leg].needed > 1.5 * platform.at(platform.home()).staticForces[leg]);
      QVERIFY(loads[leg].needed <
              125 * gravity);  // With the joints' cones left out, it is several times that.
    }
  }

  void legsThatComeToTouchAreNamed() {
    Move twist{.by = {0, 0, -0.12, 0, 0, 1.1}};
    twist.design.baseAngleLimit = twist.design.platformAngleLimit = unlimited;
    const auto warnings = [&] { return join(resolve(twist.bundle()).warnings); };
    const Platform platform(twist.design);
    const double atStart = platform.at(platform.home()).clearance;
    const double atEnd = platform.at(twist.at(1e3)).clearance;
    QVERIFY(atEnd > 0 && atEnd < atStart);
    QVERIFY(warnings().find("collide") == std::string::npos);
    twist.design.legRadius += (atStart + atEnd) / 4;
    CHECK_CONTAINS(warnings(), " s, leg");
  }

  void aPoseThatCannotBeReachedIsNamed() {
    const auto refusal = [](const Move& move) { return messageOf([&] { return resolve(move.bundle()); }); };
    const std::string far = refusal({.by = {0, 0, 0.4}});
    const std::string tilted = refusal({.by = {0, 0, 0, 0.5, 0, 0.3}});
    Move turned{.by = {0, 0, -0.2, 0, 0, 1.7}};
    turned.design.baseAngleLimit = turned.design.platformAngleLimit = unlimited;
    turned.design.stroke = 0.8;
    turned.design.legRadius = 0;
    CHECK_CONTAINS(far, "leg");
    const std::string low = refusal({.by = {0.02, 0, -0.3}});
    CHECK_CONTAINS(low, "out of reach in that orientation, with leg");
    CHECK_CONTAINS(low, "Move the point");
    CHECK_CONTAINS(tilted, "platform joint");
    CHECK_CONTAINS(refusal(turned), "singularity");
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::PlatformDynamicsTest)
#include "dynamics_test.moc"
