#include "core/analysis/prediction_error.h"
#include "core/analysis/difference.h"
#include "tests/support/checks.h"

namespace twinbench::test {

class PredictionErrorTest : public QObject {
  Q_OBJECT

 private slots:
  void theErrorIsPredictedMinusRecorded() {
    const Series recorded{{0, 1, 2, 3, 4}, {1, std::nan(""), 5, 2, 9}};
    const std::vector<double> predicted{4, 0, 1, 2};  // The run ended before the last sample.
    const ErrorStatistics whole = predictionError(predicted, recorded);
    QCOMPARE(whole, (ErrorStatistics{std::sqrt(25.0 / 3), 7.0 / 3, 4, -1.0 / 3, 3, 1}));
    QCOMPARE(predictionError(predicted, recorded, {"late", 2, 3}),
             (ErrorStatistics{std::sqrt(8.0), 2, 4, -2, 2, 0}));
  }

  void aStreamIsInterpolatedToTheRecordingsTimes() {
    const std::vector<double> times{0, 0.25, 0.25, 1, 1.5, 2.5};
    Resampler resampler(times);
    for (const auto& [time, value] : {std::pair{0.0, 8.0}, {1, 4}, {2, 10}}) {
      resampler.observe(time, value);
    }
    QCOMPARE(resampler.values(), (std::vector<double>{8, 7, 7, 4, 7}));
  }

  void theResidualCoversOnlyTheRun() {
    const std::vector<double> time{1, 3};
    const std::vector<double> simulated{10, 30};
    const Series difference = residual(time, simulated, {{0, 2, 4}, {1, 1, 1}});
    QCOMPARE(difference.time, std::vector{2.0});
    QCOMPARE(difference.value, std::vector{19.0});
  }

  void tracesAreComparedBitForBit() {
    const Trace original{{{"time", "s", {0, 1}}, {"x", "m", {0.0, 1}}}};
    Trace repeat = original;
    QVERIFY(compareTraces(original, repeat).identical);
    repeat.channels[1].values[0] = -0.0;
    QVERIFY(!compareTraces(original, repeat).identical);
    repeat.channels[1].values[1] = 1.5;
    QCOMPARE(compareTraces(original, repeat).largest, 0.5);
    QCOMPARE(compareTraces(original, repeat).channel, "x");
    QVERIFY(!compareTraces(original, {{original.channels[0]}}).identical);
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::PredictionErrorTest)
#include "prediction_error_test.moc"
