#include <random>

#include "core/base/polyline.h"
#include "tests/support/checks.h"

namespace twinbench::test {

class GeometryTest : public QObject {
  Q_OBJECT

 private slots:
  void rollComesFirstAndYawLastAboutFixedAxes() {
    constexpr double quarter = std::numbers::pi / 2;
    // Roll takes y to z, which yaw leaves alone; it leaves x alone, which yaw takes to y.
    const Rotation rotation = Rotation::fromRollPitchYaw({quarter, 0, quarter});
    CHECK_NEAR(distance(rotation * Vector3{0, 1, 0}, {0, 0, 1}), 0, 1e-15);
    CHECK_NEAR(distance(rotation * Vector3{1, 0, 0}, {0, 1, 0}), 0, 1e-15);
  }

  void anglesComeBack() {
    for (const Vector3 angles :
         {Vector3{-1e-5, 2e-5, -3e-5}, {3, -1.5, -3}, {0, std::numbers::pi / 2, 0.7}}) {
      CHECK_NEAR(distance(Rotation::fromRollPitchYaw(angles).rollPitchYaw(), angles), 0, 1e-12);
    }
  }

  void theNearestPlaceIsThatOfAFullSearch() {
    std::mt19937 generator(3);
    std::normal_distribution normal;
    const auto random = [&] { return Vector3{normal(generator), normal(generator), normal(generator)}; };
    std::vector<Vector3> points{{}};
    while (points.size() < 400) {
      points.push_back(points.back() + 0.1 * random());
    }
    const Polyline walk(points);
    for (int trial = 0; trial < 100; ++trial) {
      const Vector3 point = random();
      double least = 1e9;
      for (std::size_t i = 1; i < points.size(); ++i) {
        least = std::min(least, distanceToPiece(points[i - 1], points[i], point));
      }
      CHECK_NEAR(distance(walk.pointAt(walk.placeOf(point)), point), least, 1e-12);
    }
  }

  void simplifyingKeepsTheCorners() {
    const Polyline line({{0, 0, 0}, {1, 0.001, 0}, {1, 0.001, 0}, {2, 0, 0}, {2, 1, 0}, {2, 2, 0}});
    QCOMPARE(line.points().size(), 5);
    QVERIFY(line.simplified(0.01).points() == (std::vector<Vector3>{{0, 0, 0}, {2, 0, 0}, {2, 2, 0}}));
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::GeometryTest)
#include "geometry_test.moc"
