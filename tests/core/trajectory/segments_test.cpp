#include <complex>
#include <numbers>
#include <numeric>
#include "core/trajectory/segment_edits.h"
#include "tests/support/checks.h"

namespace twinbench::test {
namespace {

using enum SegmentKind;
constexpr double pi = std::numbers::pi;

/// Its samples, a millisecond apart.
std::vector<double> samplesOf(const Segment& segment) {
  const Segments segments{0, {segment}};
  const SegmentCurve curve(segments);
  std::vector<double> values(std::lround(1e3 * segment.duration));
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = curve.valueAt(1e-3 * static_cast<double>(i));
  }
  return values;
}

/// The amplitude of the tone that has so many cycles in the samples.
double toneIn(const std::vector<double>& values, int cycles) {
  const auto count = static_cast<double>(values.size());
  std::complex<double> sum;
  for (std::size_t i = 0; i < values.size(); ++i) {
    sum += values[i] * std::polar(2 / count, -2 * pi * cycles * static_cast<double>(i) / count);
  }
  return std::abs(sum);
}

}  // namespace

class SegmentsTest : public QObject {
  Q_OBJECT

 private slots:
  void eachMoveHasItsTextbookPeakSpeed() {
    // Per unit of the mean speed. A trapezoid with ramps of a quarter cruises at 1 / (1 − ¼).
    for (const auto& [kind, peak] :
         {std::pair{Linear, 1.0}, {Cubic, 1.5}, {MinimumJerk, 1.875}, {Trapezoid, 4.0 / 3}}) {
      const Segments segments{1, {{Hold, 1}, {kind, 2, 7}}};
      const SegmentCurve curve(segments);
      QCOMPARE(curve.valueAt(1), 1.0);
      CHECK_NEAR(curve.valueAt(2), 4, 1e-12);
      QCOMPARE(curve.valueAt(3), 7.0);
      QCOMPARE(curve.valueAt(99), 7.0);
      CHECK_NEAR(curve.slopeAt(2), 3 * peak, 1e-6);
      CHECK_NEAR(curve.slopeAt(1), kind == Linear ? 3 : 0, 1e-5);
    }
  }

  void aStepComesOnItsSampleWhateverTheRounding() {
    const Segments segments{0, {{Hold, 0.1}, {Hold, 0.2}, {Step, 0.3, 1}, {Step, 0.1, 0}}, 3};
    const Series streamed = sampleProfile(segments, Quantity::Position, 100, 9).series[Quantity::Position];
    QCOMPARE(streamed.time, std::vector({0.0, 0.3, 0.6, 1.0, 1.3, 1.7, 2.0}));
  }

  void aRepeatStartsWhereTheLastPassEnded() {
    const Segments segments{0, {{Linear, 1, 4}, {Linear, 1, 2}}, 2};
    QCOMPARE(segments.duration(), 4.0);
    QCOMPARE(SegmentCurve(segments).valueAt(2.5), 3.0);
  }

  void aSineSwingsAboutTheLevelAndEndsOnIt() {
    const Segments segments{2, {{.kind = Sine, .duration = 1.1, .amplitude = 0.5, .frequency = 2}}};
    const SegmentCurve curve(segments);
    CHECK_NEAR(curve.valueAt(0.125), 2.5, 1e-12);
    CHECK_NEAR(curve.slopeAt(0.5), 0.5 * 2 * pi * 2, 1e-6);
    QCOMPARE(curve.valueAt(1.05), 2.0);
  }

  void aChirpHasTheCyclesOfItsLogarithmicSweep() {
    const std::vector<double> values =
        samplesOf({.kind = Chirp, .duration = 10, .frequency = 1, .lastFrequency = 20});
    int rising = 0;
    for (std::size_t i = 1; i < values.size(); ++i) {
      rising += values[i - 1] <= 0 && values[i] > 0 ? 1 : 0;
    }
    QCOMPARE(rising, static_cast<int>(10 * (20 - 1) / std::log(20)));  // ∫ f dt = 63.4.
  }

  void aMultisineHasEqualTonesWithinItsBandAndAmplitude() {
    const std::vector<double> values =
        samplesOf({.kind = Multisine, .duration = 200, .amplitude = 2, .frequency = 1, .lastFrequency = 32});
    const auto [lowest, highest] = std::minmax_element(values.begin(), values.end());
    CHECK_NEAR(std::max(-*lowest, *highest), 2, 0.02);
    const double first = toneIn(values, 200);
    for (const int cycles : {400, 800, 1600, 3200, 6400}) {  // Every third tone is an octave up.
      CHECK_NEAR(toneIn(values, cycles) / first, 1, 0.02);
    }
    QVERIFY(toneIn(values, 9000) < first / 100);
  }

  void aPrbsIsOfMaximalLength() {
    const std::vector<double> bits =
        samplesOf({.kind = Prbs, .duration = 1.022, .amplitude = 1, .frequency = 1000});
    for (int lag = 0; lag <= 511; ++lag) {
      QCOMPARE(std::inner_product(bits.begin(), bits.begin() + 511, bits.begin() + lag, 0.0),
               lag % 511 == 0 ? 511 : -1);
    }
  }

  void aWaveTooFastToStreamIsRefused() {
    const Segments segments{0, {{Hold}, {.kind = Chirp, .lastFrequency = 40}}};
    CHECK_CONTAINS(messageOf([&] { return sampleProfile(segments, Quantity::Position, 100, 2); }),
                   "segment 2 needs a simulation.reference_rate of at least 160 Hz");
  }

  void stepsAndRampsKeepTheirMotionAsSegments() {
    const auto check = [](const auto& profile) {
      const Reference before = sampleProfile(profile, Quantity::Position, 100, profile.duration());
      const Segments segments = segmentsOf(profile);
      const Series& positions = before.series[Quantity::Position];
      CHECK_NEAR(segments.duration(), profile.duration(), 1e-12);
      for (std::size_t i = 0; i < positions.size(); ++i) {
        CHECK_NEAR(SegmentCurve(segments).valueAt(positions.time[i]), positions.value[i], 1e-12);
      }
    };
    check(Steps{.values = {1, -2, 3}, .hold = 0.7});
    check(Ramps{.from = 1, .to = 2, .durations = {1, 0.3}, .hold = 0.5});
  }

  void pointsSnapAndLeaveTheOthersInPlace() {
    Segments segments{0, {{Hold, 1}, {.kind = Sine, .duration = 2}}};
    insertPoint(segments, 0.33, 0.52, {0.1, 0.05});
    QCOMPARE(pointsOf(segments).time, std::vector({0.0, 0.3, 1.0, 3.0}));
    QCOMPARE(segments.segments[0].to, 0.5);
    CHECK_CONTAINS(messageOf([&] {
                     insertPoint(segments, 0.98, 0, {0.1, 0.05});
                   }),
                   "a point at that time already");
    movePoint(segments, 3, 0.2, 0.812345, {});
    QCOMPARE(segments.segments[2].duration, 2.0);
    QCOMPARE(segments.segments[2].amplitude, 0.3123);
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::SegmentsTest)
#include "segments_test.moc"
