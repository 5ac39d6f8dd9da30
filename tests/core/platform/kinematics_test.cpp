#include <algorithm>
#include <numeric>
#include <random>

#include "core/base/text.h"
#include "core/platform/workspace.h"
#include "tests/support/checks.h"

namespace twinbench::test {
namespace {

constexpr double pi = std::numbers::pi;

struct Draws {
  std::mt19937 generator{7};

  double within(double low, double high) {
    return low + (high - low) * (static_cast<double>(generator()) + 0.5) / 4294967296.0;
  }
  Vector3 around(double reach) {
    return {within(-reach, reach), within(-reach, reach), within(-reach, reach)};
  }
};

PlatformDesign randomDesign(Draws& draws) {
  PlatformDesign design = typicalDesign();
  design.baseRadius = draws.within(0.4, 0.7);
  design.platformRadius = draws.within(0.25, 0.45);
  design.baseOffset = draws.within(0.1, 0.3);
  design.platformOffset = draws.within(0.1, 0.3);
  design.payloadCentre = draws.around(0.2);
  return design;
}

/// Of the platform, the payload and the legs' rods.
double potentialEnergy(const Platform& platform, const Placement& placement) {
  const PlatformDesign& design = platform.design();
  double moment =
      design.platformMass * placement.position.z + design.payloadMass * (placement * design.payloadCentre).z;
  for (std::size_t leg = 0; leg < legCount; ++leg) {
    const Vector3 span =
        placement * platform.geometry().platformJoints[leg] - platform.geometry().baseJoints[leg];
    const double cell = span.norm() - design.loadCellDistance;
    moment += span.normalized().z * (design.cylinderMass * design.barrelLength() / 2 +
                                     design.pistonMass * (cell - design.barrelLength() / 2) +
                                     design.rodEndMass * (cell + design.loadCellDistance / 2));
  }
  return 9.81 * moment;
}

std::string messagesOf(const PlatformPose& pose) {
  std::string text;
  for (const Violation& violation : pose.violations) {
    text += violation.message;
  }
  return text;
}

}  // namespace

class PlatformKinematicsTest : public QObject {
  Q_OBJECT

 private slots:
  void forwardKinematicsInvertsInverseKinematics() {
    Draws draws;
    int feasible = 0;
    for (int trial = 0; trial < 2000; ++trial) {
      const Platform platform(randomDesign(draws));
      const Placement wanted{platform.home().position + draws.around(0.2),
                             Rotation::fromRollPitchYaw(draws.around(0.35))};
      const PlatformPose pose = platform.at(wanted);
      if (pose.feasible()) {
        ++feasible;
        const Placement found = platform.placementFor(pose.lengths);
        CHECK_NEAR(distance(found.position, wanted.position), 0, 1e-10);
        CHECK_NEAR((found.rotation.inverse() * wanted.rotation).vector().norm(), 0, 1e-10);
      }
    }
    QVERIFY(feasible > 500);
  }

  void aLegsStaticForceIsTheSlopeOfThePotentialEnergy() {
    Draws draws;
    for (int trial = 0; trial < 20; ++trial) {
      const Platform platform(randomDesign(draws));
      const PlatformPose pose =
          platform.at({platform.home().position + draws.around(0.1), Rotation::about(draws.around(0.2))});
      for (std::size_t leg = 0; leg < legCount; ++leg) {
        const auto energyWith = [&](double extra) {
          PerLeg<double> lengths = pose.lengths;
          lengths[leg] += extra;
          return potentialEnergy(platform, platform.placementFor(lengths));
        };
        CHECK_NEAR(pose.staticForces[leg], (energyWith(1e-5) - energyWith(-1e-5)) / 2e-5, 1e-3);
      }
    }
  }

  void aQuarterTurnIsFichtersSingularity() {
    const Platform platform(typicalDesign());
    const auto turned = [&](double yaw) { return platform.at({{0, 0, 0.8}, Rotation::about({0, 0, yaw})}); };
    QVERIFY(turned(0).conditioning > 0.2 && turned(0).warnings.empty());
    CHECK_CONTAINS(join(turned(pi / 2 - 0.01).warnings), "near a singularity");
    CHECK_CONTAINS(messagesOf(turned(pi / 2)), "The pose is singular");
    QVERIFY(std::isnan(turned(pi / 2).staticForces[0]));
    QVERIFY(!turned(pi / 2 - 0.1).pastSingularity && turned(pi / 2 + 0.1).pastSingularity);
  }

  void theClearanceIsThatOfTheClosestPointsOfTwoLegs() {
    Draws draws;
    for (int trial = 0; trial < 5; ++trial) {
      const Platform platform(randomDesign(draws));
      const Placement placement{platform.home().position + draws.around(0.2),
                                Rotation::about({0, 0, draws.within(-2.5, 2.5)})};
      std::vector<Vector3> points;
      for (std::size_t leg = 0; leg < legCount; ++leg) {
        for (int step = 0; step <= 200; ++step) {
          points.push_back(between(platform.geometry().baseJoints[leg],
                                   placement * platform.geometry().platformJoints[leg], step / 200.0));
        }
      }
      double least = unlimited;
      for (std::size_t one = 0; one < points.size(); ++one) {
        for (std::size_t other = (one / 201 + 1) * 201; other < points.size(); ++other) {
          least = std::min(least, distance(points[one], points[other]));
        }
      }
      CHECK_NEAR(platform.at(placement).clearance, least - 2 * platform.design().legRadius, 1e-3);
    }
  }

  void whatCannotBeIsNamed() {
    const Platform platform(typicalDesign());
    CHECK_CONTAINS(messagesOf(platform.at({{0, 0, 1.3}})), "past its extended length of 1200 mm");
    CHECK_CONTAINS(messagesOf(platform.at({{0, 0, 0.5}})), "short of its retracted length of 800 mm");
    CHECK_CONTAINS(messagesOf(platform.at({{0, 0, 0.9}, Rotation::about({0.6, 0, 0})})),
                   "at its platform joint");
    CHECK_CONTAINS(messageOf([&] {
                     return platform.placementFor({0.8, 3, 0.8, 0.8, 0.8, 0.8});
                   }),
                   "meets a singularity");
    const auto refusal = [](double PlatformDesign::*member, double value) {
      PlatformDesign design = typicalDesign();
      design.*member = value;
      return messageOf([&] { return Platform(design); });
    };
    CHECK_CONTAINS(refusal(&PlatformDesign::legLength, 0.3), "leg_length is 0.3 m");
    CHECK_CONTAINS(refusal(&PlatformDesign::baseOffset, pi / 3 - pi / 18), "singular in every pose");
    CHECK_CONTAINS(refusal(&PlatformDesign::loadCellDistance, 0.9), "load_cell_distance");
    CHECK_CONTAINS(refusal(&PlatformDesign::stroke, -1), "stroke");
  }

  void theWorkspacesVolumeIsTheShareOfPosesThatAreFeasible() {
    Draws draws;
    const Platform platform(typicalDesign());
    for (const Vector3 angles : {Vector3{}, Vector3{0.2, -0.1, 0.3}}) {
      const Rotation rotation = Rotation::fromRollPitchYaw(angles);
      const PlatformWorkspace workspace = workspaceOf(platform, rotation);
      constexpr int count = 60'000;
      int inside = 0;
      for (int trial = 0; trial < count; ++trial) {
        const Vector3 position{draws.within(-0.7, 0.7), draws.within(-0.7, 0.7), draws.within(0.6, 1.2)};
        inside += platform.at({position, rotation}).feasible() ? 1 : 0;
      }
      const double each = 1.4 * 1.4 * 0.6 / count;
      CHECK_NEAR(workspace.volume, inside * each, 3 * std::sqrt(inside) * each);
      CHECK_NEAR(std::accumulate(workspace.areaFractions.begin(), workspace.areaFractions.end(), 0.0), 1,
                 1e-12);
    }
    // Level, it is highest with every leg extended, and lowest with every leg retracted.
    const double span = distance(platform.geometry().baseJoints[0], platform.geometry().platformJoints[0]);
    const PlatformWorkspace level = workspaceOf(platform, {});
    CHECK_NEAR(level.high.z, std::sqrt(1.2 * 1.2 - span * span), 2e-3);
    CHECK_NEAR(level.low.z, std::sqrt(0.8 * 0.8 - span * span), 2e-3);
  }

  void eachPartOfTheSurfaceNamesTheLimitBeyondIt() {
    const Platform platform(typicalDesign());
    const Rotation rotation = Rotation::about({0.15, 0, 0.1});
    const PlatformWorkspace workspace = workspaceOf(platform, rotation);
    QVERIFY(std::count_if(workspace.areaFractions.begin(), workspace.areaFractions.end(),
                          [](double share) { return share > 0.02; }) >= 3);
    // The grid resolves a corner only to a part of its cell, and the rest of the surface far more finely.
    const double cell = (workspace.high.x - workspace.low.x) / 32;
    double whole = 0;
    double coarse = 0;
    for (const WorkspaceTriangle& triangle : workspace.surface) {
      const auto [a, b, c] = triangle.corners;
      const Vector3 centre = (a + b + c) / 3;
      const auto breaksItsLimit = [&](double beyond) {
        const std::vector<Violation> broken =
            platform.at({centre + beyond * triangle.normal, rotation}).violations;
        return std::any_of(broken.begin(), broken.end(), [&](const Violation& violation) {
          return violation.limit == triangle.limit && violation.leg == triangle.leg;
        });
      };
      QVERIFY(breaksItsLimit(cell / 2) && !breaksItsLimit(-cell / 2));
      whole += (b - a).cross(c - a).norm();
      coarse += breaksItsLimit(cell / 10) ? 0 : (b - a).cross(c - a).norm();
    }
    CHECK_NEAR(coarse / whole, 0, 1e-3);
  }

  void anEmptyWorkspaceSaysWhy() {
    const PlatformWorkspace workspace = workspaceOf(Platform(typicalDesign()), Rotation::about({1.2, 0, 0}));
    QVERIFY(workspace.empty());
    CHECK_CONTAINS(workspace.whyEmpty, "The nearest miss");
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::PlatformKinematicsTest)
#include "kinematics_test.moc"
