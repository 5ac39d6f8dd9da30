#include "core/analysis/lag.h"

#include <cmath>
#include <functional>
#include <random>

#include "core/base/text.h"
#include "tests/support/checks.h"

namespace twinbench::test {
namespace {

using Signal = std::function<double(double)>;

Series sampled(const Signal& signal, double from, double to, double step, double lag = 0) {
  Series series;
  for (int i = 0; from + i * step <= to; ++i) {
    series.append(from + i * step, signal(from + i * step - lag));
  }
  return series;
}

double chirp(double time) {
  return std::sin(3 * time + 2 * time * time);
}

/// A first-order step at 0.5 s, whose tail looks the same at every shift.
double settling(double time) {
  return time < 0.5 ? 0 : 1 - std::exp((0.5 - time) / 0.3);
}

}  // namespace

class LagTest : public QObject {
  Q_OBJECT

 private slots:
  void theLagIsFoundToATenthOfASampleWhateverTheRatesGainAndOffset() {
    std::mt19937 generator(11);
    std::uniform_real_distribution<double> share;
    for (int trial = 0; trial < 40; ++trial) {
      const Signal signal = trial % 2 == 0 ? chirp : settling;
      const double lag = 0.6 * share(generator) - 0.3;
      const double step = 0.002 + 0.008 * share(generator);
      const Series second = sampled([&](double time) { return 57.3 * signal(time) + 1000; },
                                    0.1 * share(generator), 3.5, step, lag);
      const LagEstimate estimate = estimateLag(sampled(signal, 0, 4, 0.005), second);
      CHECK_NEAR(estimate.lag, lag, std::min(step, 0.005) / 10);
      QVERIFY(estimate.correlation > 0.999);
      QCOMPARE(join(estimate.warnings), "");
    }
  }

  void noiseAndMissingSamplesMoveItByLessThanASample() {
    std::mt19937 generator(2);
    std::normal_distribution<double> noise(0, 0.05);
    const Signal rough = [&](double time) {
      return generator() % 10 == 0 ? NAN : chirp(time) + noise(generator);
    };
    CHECK_NEAR(estimateLag(sampled(rough, 0, 4, 0.005), sampled(rough, 0, 4, 0.005, 0.1234)).lag, 0.1234,
               0.005);
  }

  void aShortStretchIsFoundInALongRecording() {
    CHECK_NEAR(estimateLag(sampled(chirp, 6, 8, 0.001), sampled(chirp, 0, 20, 0.001, 2.5)).lag, 2.5, 1e-4);
  }

  void aRepeatingMotionGivesTheSmallestLagAndSaysSo() {
    const Signal wave = [](double time) { return std::sin(10 * time); };
    const LagEstimate estimate = estimateLag(sampled(wave, 0, 5, 0.01), sampled(wave, 0, 5, 0.01, -0.123));
    CHECK_NEAR(estimate.lag, -0.123, 0.001);
    CHECK_CONTAINS(join(estimate.warnings), "a lag of 0.505");
  }

  void aDoubtfulLagComesWithTheReason() {
    const Series first = sampled(chirp, 0, 8, 0.01);
    const auto doubts = [&](const Signal& signal) {
      return join(estimateLag(first, sampled(signal, 0, 8, 0.01)).warnings);
    };
    CHECK_CONTAINS(doubts([](double time) { return -chirp(time); }), "sign of one reversed");
    CHECK_CONTAINS(doubts([](double time) { return std::sin(150 * time); }), "not much alike");
  }

  void aSignalWithNoLagIsRefused() {
    const auto refusal = [](const Signal& signal, double step) {
      return messageOf([&] { return estimateLag(sampled(signal, 0, 1, step), sampled(signal, 0, 1, step)); });
    };
    CHECK_CONTAINS(refusal([](double) { return 2.0; }, 0.01), "never changes");
    CHECK_CONTAINS(refusal([](double time) { return time; }, 0.01), "as with a ramp");
    CHECK_CONTAINS(refusal(chirp, 0.5), "at least 8 samples");
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::LagTest)
#include "lag_test.moc"
