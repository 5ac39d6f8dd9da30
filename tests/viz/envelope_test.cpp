#include <numeric>
#include <random>

#include "tests/support/checks.h"
#include "viz/plot/envelope.h"

namespace twinbench::test {

class EnvelopeTest : public QObject {
  Q_OBJECT

 private slots:
  void everyColumnKeepsItsExtremes() {
    std::mt19937 generator(2);
    Series noise;
    for (int i = 0; i < 100'000; ++i) {
      noise.append(i, std::normal_distribution()(generator));
    }
    const Series drawn = envelope(noise.time, noise.value, 20'000, 70'000, 50);
    QVERIFY(drawn.size() <= 4 * 50 + 2 && std::is_sorted(drawn.time.begin(), drawn.time.end()));
    QVERIFY(drawn.time.front() < 20'000 && drawn.time.back() >= 70'000);
    for (auto column = noise.value.begin() + 20'000; column != noise.value.begin() + 70'000; column += 1000) {
      const auto [lowest, highest] = std::minmax_element(column, column + 1000);
      QCOMPARE(std::count(drawn.value.begin(), drawn.value.end(), *lowest), 1);
      QCOMPARE(std::count(drawn.value.begin(), drawn.value.end(), *highest), 1);
    }
  }

  void oneSpikeInTenMillionSamplesIsDrawnAtEveryZoom() {
    Series flat{std::vector<double>(10'000'000), std::vector<double>(10'000'000)};
    std::iota(flat.time.begin(), flat.time.end(), 0.0);
    flat.value[6'543'210] = 1;
    const BlockExtremes extremes(flat.value);
    for (const double reach : {1e7, 1e6, 3e5, 1e3, 5.0}) {
      const Series drawn =
          envelope(flat.time, flat.value, 6'543'210 - reach, 6'543'210 + reach / 3, 800, &extremes);
      QVERIFY(drawn.size() <= 4 * 800 + 2);
      QCOMPARE(drawn.time[std::max_element(drawn.value.begin(), drawn.value.end()) - drawn.value.begin()],
               6'543'210);
    }
  }

  void theIndexChangesNothingThatIsDrawn() {
    std::mt19937 generator(3);
    Series noise;
    for (int i = 0; i < 200'000; ++i) {
      noise.append(i, i / 9000 == 7 ? std::nan("") : std::normal_distribution()(generator));
    }
    const BlockExtremes extremes(noise.value);
    for (int trial = 0; trial < 30; ++trial) {
      const double from = std::uniform_real_distribution(-1e4, 1e5)(generator);
      const double to = from + std::uniform_real_distribution(10.0, 2e5)(generator);
      QCOMPARE(envelope(noise.time, noise.value, from, to, 60, &extremes).time,
               envelope(noise.time, noise.value, from, to, 60).time);
    }
  }

  void anOutlineHoldsAllOfItsAreaInAPointForEachColumn() {
    std::mt19937 generator(4);
    Series low;
    std::vector<double> high(100'000);
    for (int i = 0; i < 100'000; ++i) {
      low.append(i, std::normal_distribution()(generator));
      high[i] = i / 1000 == 30 ? std::nan("") : 10 + std::normal_distribution()(generator);
    }
    const BlockExtremes lows(low.value);
    const BlockExtremes highs(high);
    const Outline drawn = outline(low.time, {low.value, &lows}, {high, &highs}, 20'000, 70'000, 50);
    QCOMPARE(drawn.low.size(), 52U);
    QCOMPARE(drawn.high.time, drawn.low.time);
    for (int column = 0; column < 50; ++column) {
      const int first = 20'000 + 1000 * column;
      QCOMPARE(drawn.low.time[column + 1], first + 499.5);
      QCOMPARE(
          drawn.low.value[column + 1],
          first == 30'000 ? std::nan("") : *std::min_element(&low.value[first], &low.value[first + 1000]));
      QCOMPARE(drawn.high.value[column + 1], *std::max_element(&high[first], &high[first + 1000]));
    }
  }

  void aBandKeepsOnlyItsLongerGaps() {
    const Series band = bridged({{0, 1, 2, 3, 4, 5, 9, 10, 11}, {0, 1, 0, 1, 1, 0, 1, 0, 0}}, 2);
    QCOMPARE(band.time, (std::vector<double>{0, 1, 5, 9, 10, 11}));
    QCOMPARE(band.value, (std::vector<double>{0, 1, 0, 1, 0, 0}));
  }

  void aGapStaysAGap() {
    const Series gapped{{0, 1, 2}, {5, std::nan(""), 6}};
    const Series drawn = envelope(gapped.time, gapped.value, 0, 2, 100);
    QCOMPARE(drawn.time, gapped.time);
    QVERIFY(std::isnan(drawn.value[1]));
    QVERIFY(envelope({}, {}, 0, 1, 100).empty());
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::EnvelopeTest)
#include "envelope_test.moc"
