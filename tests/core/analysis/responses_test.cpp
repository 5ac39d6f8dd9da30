#include <complex>
#include <numbers>
#include <random>
#include "core/analysis/frequency_response.h"
#include "core/analysis/step_response.h"
#include "core/trajectory/sampling.h"
#include "core/trajectory/segments.h"
#include "tests/support/checks.h"

namespace twinbench::test {
namespace {

constexpr double pi = std::numbers::pi;

/// The steps in a signal that stands at 1 until its reference steps to 3 at 1 s, and then goes as `shape`.
std::vector<StepResponse> answerOf(const std::function<double(double)>& shape,
                                   const TimeWindow& window = {}) {
  Series signal;
  for (int i = 0; i <= 6000; ++i) {
    signal.append(1e-3 * i, 1 + (i < 1000 ? 0 : 2 * shape(1e-3 * i - 1)));
  }
  return stepResponses({{0, 1}, {1, 3}}, signal.time, signal.value, window);
}

Series excitation(SegmentKind kind, double rate) {
  const Segment wave{.kind = kind,
                     .duration = 60,
                     .amplitude = 1,
                     .frequency = kind == SegmentKind::Prbs ? 50 : 0.2,
                     .lastFrequency = 20};
  return sampleProfile(Segments{0, {{SegmentKind::Hold, 3}, wave, {SegmentKind::Hold, 3}}},
                       Quantity::Position, rate, 66)
      .series[Quantity::Position];
}

/// A first-order lag of the held `input`, solved exactly each millisecond, with noise of this deviation.
Series lagged(const Series& input, double corner, double noise) {
  std::mt19937 generator(4);
  Series output;
  double state = 0;
  for (int i = 0; i <= 66'000; ++i) {
    output.append(1e-3 * i, state + noise * std::normal_distribution()(generator));
    state = std::lerp(state, heldValue(input, 1e-3 * i), -std::expm1(-2 * pi * corner * 1e-3));
  }
  return output;
}

Series referenceOf(const Segments& segments) {
  return sampleProfile(segments, Quantity::Position, 100, 66).series[Quantity::Position];
}

/// Of a lag with its corner at 1.5 Hz, over the length of these segments.
FrequencyResponse responseTo(const Segments& segments) {
  const Series input = referenceOf(segments);
  const Series output = lagged(input, 1.5, 0);
  return frequencyResponse(input, output.time, output.value, {.to = segments.duration()}, 50);
}

}  // namespace

class ResponsesTest : public QObject {
  Q_OBJECT

 private slots:
  void aFirstOrderLagHasItsClosedForms() {
    constexpr double lag = 0.2;
    const std::vector<StepResponse> steps = answerOf([](double t) { return -0.9 * std::expm1(-t / lag); });
    QCOMPARE(steps.size(), 1);
    QCOMPARE(steps[0].time, 1.0);
    CHECK_NEAR(steps[0].rise.value(), lag * std::log(9), 1e-5);
    CHECK_NEAR(steps[0].settling.value(), lag * std::log(50), 1e-5);
    CHECK_NEAR(steps[0].overshoot.value(), 0, 1e-8);
    CHECK_NEAR(steps[0].steadyError, -0.2, 1e-8);
  }

  void aSecondOrderSystemOvershootsAsItsDampingSays() {
    for (const double damping : {0.2, 0.5, 0.8}) {
      const double root = std::sqrt(1 - damping * damping);
      const auto shape = [&](double t) {
        return 1 - std::exp(-20 * damping * t) * std::sin(20 * root * t + std::acos(damping)) / root;
      };
      CHECK_NEAR(answerOf(shape).at(0).overshoot.value(), std::exp(-pi * damping / root), 1e-4);
    }
  }

  void whatNeverSettlesOrNeverMovesHasNoSuchFigure() {
    QVERIFY(!answerOf([](double t) { return 1 - std::cos(8 * pi * t); }).at(0).settling);
    const StepResponse stuck = answerOf([](double /*t*/) { return 0.0; }).at(0);
    QVERIFY(!stuck.rise && !stuck.overshoot && stuck.steadyError == -2);
    QVERIFY(answerOf([](double /*t*/) { return 1.0; }, {.from = 2}).empty());
  }

  void aSmoothReferenceHasNoSteps() {
    const Series chirp = excitation(SegmentKind::Chirp, 100);
    const Series output = lagged(chirp, 3, 0);
    QVERIFY(stepResponses(chirp, output.time, output.value).empty());
  }

  void aJumpStraightAfterAMoveCountsIfAllIsNearlyAtRest() {
    std::string why;
    const auto stepsAfter = [&](SegmentKind move, double corner) {
      const Series input =
          referenceOf({0, {{move, 1, 0.8}, {SegmentKind::Step, 1, 1.3}, {SegmentKind::Chirp, 5}}});
      const Series output = lagged(input, corner, 0);
      return stepResponses(input, output.time, output.value, {}, &why);
    };
    for (const SegmentKind move : {SegmentKind::MinimumJerk, SegmentKind::Cubic}) {
      CHECK_NEAR(stepsAfter(move, 1.5).at(0).rise.value(), std::log(9) / (3 * pi), 1e-3);
    }
    QVERIFY(stepsAfter(SegmentKind::Linear, 1.5).empty());
    CHECK_CONTAINS(why, "put a hold before it");
  }

  void aJumpDoesNotCountWhileTheSignalSwings() {
    Series signal;
    for (int i = 0; i <= 3000; ++i) {
      signal.append(1e-3 * i, std::sin(0.02 * i));
    }
    QVERIFY(stepResponses({{0, 0.99, 1}, {0, 0.001, 1}}, signal.time, signal.value).empty());
  }

  void aStartFarAwayDoesNotHideSmallSteps() {
    const Series input{{0, 2, 3}, {30, 31, 30}};
    const Series output = lagged(input, 3, 0);
    QCOMPARE(stepResponses(input, output.time, output.value).size(), 3);
  }

  void theBandwidthDoesNotDependOnTheLength() {
    for (const SegmentKind kind : {SegmentKind::Chirp, SegmentKind::Multisine}) {
      for (const double duration : {16, 20, 60}) {
        CHECK_NEAR(
            responseTo({0, {{.kind = kind, .duration = duration, .frequency = 0.5}}}).bandwidth.value(), 1.5,
            0.03);
      }
    }
  }

  void aSpanThatHidesTheSweepIsBlamed() {
    const Series input = excitation(SegmentKind::Chirp, 1000);
    const Series output = lagged(input, 1.5, 0);
    CHECK_CONTAINS(frequencyResponse(input, output.time, output.value, {"", 0, 6}, 500).whyNoBandwidth,
                   "the chosen span was analysed: if it leaves out a sweep, widen it");
  }

  void aSpanThatHidesTheStepIsBlamed() {
    const Series input{{0, 2}, {0, 1}};
    const Series output = lagged(input, 3, 0);
    for (const TimeWindow& span : {TimeWindow{"", 3, 9}, {"", 1, 2.05}}) {
      std::string why;
      QVERIFY(stepResponses(input, output.time, output.value, span, &why).empty());
      CHECK_CONTAINS(why, "the chosen span leaves out the step at 2 s");
    }
  }

  void noiseDoesNotWindThePhaseUp() {
    const Series input = excitation(SegmentKind::Prbs, 1000);
    const Series output = lagged(input, 0.3, 0.3);
    const FrequencyResponse response = frequencyResponse(input, output.time, output.value);
    QVERIFY(std::ranges::count_if(response.coherence, [](double each) { return each < 0.3; }) > 500);
    for (const double phase : response.phase) {
      CHECK_NEAR(phase, -pi / 2, 1.5 * pi);  // A lag's is from 0 to −π/2, and noise adds at most half a turn.
    }
  }

  void aDelayIsUnwrappedThroughSeveralTurns() {
    constexpr double delay = 0.15;
    const Series input = excitation(SegmentKind::Chirp, 1000);
    Series output = lagged(input, 1.5, 0);
    std::ranges::transform(output.time, output.time.begin(), [](double time) { return time + delay; });
    const FrequencyResponse response = frequencyResponse(input, output.time, output.value, {}, 15);
    const double highest = response.frequency.back();
    QVERIFY(highest > 14);
    CHECK_NEAR(response.phase.back(), -std::atan(highest / 1.5) - 2 * pi * highest * delay, 0.1);
  }

  void aBandwidthThatIsNotResolvedIsNotGiven() {
    const Segment hold{SegmentKind::Hold, 0.7};
    for (const auto& [segments, reason] : std::vector<std::pair<Segments, std::string>>{
             {{0, {{.kind = SegmentKind::Multisine, .duration = 10, .frequency = 0.5}}}, "s or longer"},
             {{0, {{.kind = SegmentKind::Sine, .duration = 30, .frequency = 1.5}}}, "too few frequencies"},
             {{0, {{.kind = SegmentKind::Chirp, .duration = 60, .frequency = 3}}}, "from a lower frequency"},
             {{0, {{SegmentKind::MinimumJerk, 0.8, 2}, hold, {SegmentKind::Trapezoid, 0.8, 0}, hold}, 10},
              "too few frequencies"}}) {
      const FrequencyResponse found = responseTo(segments);
      QVERIFY(!found.bandwidth);
      CHECK_CONTAINS(found.whyNoBandwidth, reason);
    }
  }

  void everyExcitationFindsTheResponseOfALag() {
    for (const SegmentKind kind : {SegmentKind::Chirp, SegmentKind::Multisine, SegmentKind::Prbs}) {
      const Series input = excitation(kind, 200);
      const Series output = lagged(input, 3, 0);
      const FrequencyResponse found = frequencyResponse(input, output.time, output.value, {}, 20);
      QVERIFY(found.frequency.size() > 30);
      for (std::size_t i = 0; i < found.frequency.size(); ++i) {
        const std::complex<double> exact = 1.0 / std::complex(1.0, found.frequency[i] / 3);
        CHECK_NEAR(std::abs(std::polar(found.gain[i], found.phase[i]) / exact - 1.0), 0, 0.03);
        QVERIFY(found.coherence[i] > 0.98);
      }
      CHECK_NEAR(found.bandwidth.value(), 3, 0.06);
    }
  }

  void noiseLowersTheCoherenceAndGivesNoBandwidth() {
    const Series input = excitation(SegmentKind::Prbs, 200);
    const Series output = lagged(input, 3, 30);
    const FrequencyResponse found = frequencyResponse(input, output.time, output.value, {}, 20);
    QVERIFY(!found.coherence.empty() &&
            *std::max_element(found.coherence.begin(), found.coherence.end()) < 0.8);
    QVERIFY(!found.bandwidth);
    QVERIFY(frequencyResponse(input, output.time, output.value, {.from = 1, .to = 1.05}).frequency.empty());
  }
};

}  // namespace twinbench::test

TWINBENCH_TEST(twinbench::test::ResponsesTest)
#include "responses_test.moc"
