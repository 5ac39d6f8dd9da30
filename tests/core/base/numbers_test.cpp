#include <algorithm>
#include <numeric>
#include <random>

#include "core/base/figures.h"
#include "core/base/parameter.h"
#include "core/base/series.h"
#include "core/base/statistics.h"
#include "tests/support/checks.h"

namespace twinbench::test {

class NumbersTest : public QObject {
  Q_OBJECT

 private slots:
  void aFigureHasThreeDigitsInTheUnitThatSuitsIt() {
    const std::vector<std::tuple<double, const char*, const char*>> cases{{0.012345, "rad", "12.3 mrad"},
                                                                          {0.9996, "rad", "1.000 rad"},
                                                                          {-2.5, "N*m", "-2.50 N·m"},
                                                                          {3e-5, "m", "30.0 µm"},
                                                                          {2e-7, "N*m", "2.0e-07 N·m"},
                                                                          {1234.6, "Hz", "1235 Hz"},
                                                                          {0, "s", "0 ms"},
                                                                          {0.256, "", "25.6 %"},
                                                                          {unlimited, "Hz", "∞ Hz"}};
    for (const auto& [value, unit, text] : cases) {
      QCOMPARE(formatFigure(value, unit), text);
    }
    QCOMPARE(formatFigure(std::nullopt, "rad"), "–");
  }

  void coverageIsNeverRoundedUp() {
    QCOMPARE(formatCoverage(0.999), "99 %");
    QCOMPARE(formatCoverage(0.29), "29 %");
    QCOMPARE(formatCoverage(1.0), "100 %");
  }

  void aSampleIsHeldFromItsInstantUntilTheNext() {
    const Series series{{0.1, 0.1 + 0.2, 1}, {1, 2, 3}};
    QCOMPARE(heldValue(series, 0, -1), -1);
    QCOMPARE(heldValue(series, 0.299), 1);
    QCOMPARE(heldValue(series, 0.3), 2);  // 0.1 + 0.2 is a little more than 0.3.
    QCOMPARE(heldValue(series, 9), 3);
    QCOMPARE(heldValue({}, 9, -1), -1);
  }

  void onePassHoldsAsSingleLookUpsDo() {
    std::mt19937 generator(3);
    const auto ascending = [&] {
      std::vector<double> times(50);
      std::ranges::generate(times, [&] { return 0.1 * static_cast<double>(generator() % 40); });
      std::ranges::sort(times);
      return times;
    };
    for (int trial = 0; trial < 20; ++trial) {
      Series series{ascending(), std::vector<double>(50)};
      std::iota(series.value.begin(), series.value.end(), 0);
      const std::vector<double> times = ascending();
      const std::vector<double> held = heldValues(series, times, -1);
      for (std::size_t i = 0; i < times.size(); ++i) {
        QCOMPARE(held[i], heldValue(series, times[i], -1));
      }
    }
  }

  /// With one degree of freedom t = tan(π·(p − ½)), and with two t = (2p − 1)/√(2p·(1 − p)).
  void studentsQuantileHasItsClosedForms() {
    CHECK_NEAR(studentQuantile(0.975, 1), std::tan(std::numbers::pi * 0.475), 1e-10);
    CHECK_NEAR(studentQuantile(0.975, 2), 0.95 / std::sqrt(2 * 0.975 * 0.025), 1e-10);
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::NumbersTest)
#include "numbers_test.moc"
