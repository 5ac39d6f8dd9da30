#include "core/analysis/sensitivity_indices.h"
#include <cmath>
#include <set>
#include "core/analysis/sampling.h"
#include "tests/support/checks.h"

namespace twinbench::test {
namespace {

using Point = std::vector<double>;
constexpr double pi = std::numbers::pi;

CubeFunction eachOf(const std::function<double(const Point&)>& function) {
  return [function](const std::vector<Point>& points) {
    std::vector<double> values(points.size());
    std::transform(points.begin(), points.end(), values.begin(), function);
    return values;
  };
}

double ishigami(const Point& point) {
  const auto x = [&](std::size_t axis) { return 2 * pi * point[axis] - pi; };
  return std::sin(x(0)) * (1 + 0.1 * std::pow(x(2), 4)) + 7 * std::pow(std::sin(x(1)), 2);
}

}  // namespace

class SensitivityIndicesTest : public QObject {
  Q_OBJECT

 private slots:
  void sobolFindsIshigamisIndices() {
    const double first = std::pow(1 + 0.1 * std::pow(pi, 4) / 5, 2) / 2;
    const double second = 49.0 / 8;
    const double joint = 0.01 * std::pow(pi, 8) * 8 / 225;
    const double variance = first + second + joint;
    const Point alone{first / variance, second / variance, 0};
    const Point total{(first + joint) / variance, second / variance, joint / variance};
    const std::vector<SobolIndex> indices = sobolIndices(eachOf(ishigami), 3, 4096, 1);
    // SALib 1.5.2 with as many samples: half the width of its intervals.
    const Point firstReach{0.0298, 0.0277, 0.0264};
    const Point totalReach{0.0462, 0.0190, 0.0146};
    for (std::size_t i = 0; i < 3; ++i) {
      CHECK_NEAR(indices[i].first.value, alone[i], 0.01);
      CHECK_NEAR(indices[i].total.value, total[i], 0.01);
      QVERIFY(indices[i].total.low < total[i] && total[i] < indices[i].total.high);
      CHECK_NEAR((indices[i].first.high - indices[i].first.low) / 2 / firstReach[i], 1, 0.3);
      CHECK_NEAR((indices[i].total.high - indices[i].total.low) / 2 / totalReach[i], 1, 0.3);
    }
  }

  void morrisAgreesWithSalibOnIshigami() {
    // SALib 1.5.2, with four levels and 20,000 paths.
    const Point meanAbsolute{7.658, 7.875, 6.259};
    const Point deviation{6.249, 7.875, 8.844};
    const std::vector<MorrisIndex> indices = morrisIndices(eachOf(ishigami), 3, 4000, 1);
    for (std::size_t i = 0; i < 3; ++i) {
      CHECK_NEAR(indices[i].meanAbsolute.value, meanAbsolute[i], 0.3);
      CHECK_NEAR(indices[i].deviation, deviation[i], 0.3);
    }
  }

  void aPlaneHasItsSlopesThoughSomePointsFail() {
    const CubeFunction plane =
        eachOf([](const Point& x) { return x[2] > 0.9 ? std::nan("") : 1e6 + 3 * x[0] - x[1]; });
    const std::vector<MorrisIndex> morris = morrisIndices(plane, 3, 20, 0);
    CHECK_NEAR(morris[0].mean, 3, 1e-8);
    CHECK_NEAR(morris[1].mean, -1, 1e-8);
    CHECK_NEAR(morris[1].meanAbsolute.value, 1, 1e-8);
    CHECK_NEAR(morris[1].deviation, 0, 1e-8);
    const std::vector<SobolIndex> sobol = sobolIndices(plane, 3, 1024, 0);
    CHECK_NEAR(sobol[0].first.value, 0.9, 0.02);
    CHECK_NEAR(sobol[1].total.value, 0.1, 0.01);
    QCOMPARE(sobol[2].total.value, 0.0);
  }

  void aConstantHasNoIndices() {
    QVERIFY(std::isnan(sobolIndices(eachOf([](const Point&) { return 0.1; }), 2, 16, 0)[0].total.value));
    CHECK_CONTAINS(messageOf<WorkError>([] {
                     return sobolIndices(eachOf([](const Point&) { return std::nan(""); }), 2, 16, 0);
                   }),
                   "too few");
  }

  void quasiRandomPointsFillEveryStratumInAnyOrder() {
    const QuasiRandom sequence(5, 3);
    const std::vector<Point> points = sequence.points(0, 64);
    for (std::size_t axis = 0; axis < 5; ++axis) {
      std::set<int> strata;
      for (const Point& point : points) {
        strata.insert(static_cast<int>(64 * point[axis]));
      }
      QCOMPARE(strata.size(), 64U);
    }
    QCOMPARE(sequence.points(2, 3, 7).back(), points[16]);
    QVERIFY(QuasiRandom(5, 4).points(16, 1).back() != points[16]);
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::SensitivityIndicesTest)
#include "sensitivity_indices_test.moc"
