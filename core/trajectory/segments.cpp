#include "core/trajectory/segments.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/base/error.h"
#include "core/trajectory/sampling.h"

namespace twinbench {
namespace {

constexpr double pi = std::numbers::pi;
constexpr double boundaryTolerance = 1e-9;  // s. Rounding may leave a sample just before a boundary.
constexpr int tones = 16;

/// How much of a move is done after the fraction s of its duration.
double progressOf(const Segment& move, double s) {
  if (move.kind == SegmentKind::Cubic) {
    return s * s * (3 - 2 * s);
  }
  if (move.kind == SegmentKind::MinimumJerk) {
    return s * s * s * (10 - s * (15 - 6 * s));
  }
  if (move.kind == SegmentKind::Trapezoid) {
    const double edge = std::min(s, 1 - s);
    const double done =
        (edge < move.ramp ? edge * edge / (2 * move.ramp) : edge - move.ramp / 2) / (1 - move.ramp);
    return s < 0.5 ? done : 1 - done;
  }
  return move.kind == SegmentKind::Step ? 1.0 : s;
}

/// The phase of a sine, or of an exponential chirp, in cycles:
///
///     f₀·(e^(g·t) − 1)/g,   g = ln(f₁/f₀)/duration
double cyclesAt(const Segment& wave, double time) {
  const double growth =
      wave.kind == SegmentKind::Chirp ? std::log(wave.lastFrequency / wave.frequency) / wave.duration : 0.0;
  return wave.frequency * (growth == 0 ? time : std::expm1(growth * time) / growth);
}

/// Tones at even ratios, each moved to whole cycles in the duration, with Schroeder's phases.
double sumOfTones(const Segment& wave, double time) {
  double sum = 0.0;
  double last = 0.0;
  for (int k = 0; k < tones; ++k) {
    const double frequency =
        wave.frequency * std::pow(wave.lastFrequency / wave.frequency, k / (tones - 1.0));
    const double cycles = std::max(1.0, std::round(frequency * wave.duration));
    if (cycles != last) {
      sum += std::sin(2 * pi * cycles * time / wave.duration - pi * k * (k + 1) / tones);
    }
    last = cycles;
  }
  // It fades in and out over a twentieth of its duration each, so that it has no jump.
  const double edge = std::clamp(20 * std::min(time, wave.duration - time) / wave.duration, 0.0, 1.0);
  return sum * edge * edge * (3 - 2 * edge);
}

double peakOfTones(const Segment& wave) {
  // Heuristics. A sample that exceeds the peak found here is clipped.
  constexpr double samplesPerCycle = 20;
  constexpr double minPeakSamples = 200;
  constexpr double maxPeakSamples = 2e4;
  const auto samples = static_cast<int>(
      std::clamp(samplesPerCycle * wave.duration * std::max(wave.frequency, wave.lastFrequency),
                 minPeakSamples, maxPeakSamples));
  double peak = 1e-9;
  for (int i = 0; i < samples; ++i) {
    peak = std::max(peak, std::abs(sumOfTones(wave, wave.duration * i / samples)));
  }
  return peak;
}

/// The 511 bits of the maximum-length linear-feedback shift register x⁹ + x⁵ + 1, as ±1.
double pseudoRandomBit(double index) {
  static const std::vector<double> bits = [] {
    std::vector<double> all;
    for (unsigned state = 0x155; all.size() < 511;
         state = (state << 1 | ((state >> 8 ^ state >> 4) & 1U)) & 0x1FFU) {
      all.push_back((state & 1U) != 0 ? 1.0 : -1.0);
    }
    return all;
  }();
  return bits[static_cast<std::size_t>(std::fmod(std::max(index, 0.0), 511))];
}

double playedAt(const Segment& recorded, double level, double time) {
  return recorded.samples ? interpolate(recorded.samples->time, recorded.samples->value, time) : level;
}

double levelAfter(const Segment& segment, double level) {
  return segment.isMove() ? segment.to : playedAt(segment, level, segment.duration);
}

}  // namespace

std::vector<SegmentField> fieldsOf(SegmentKind kind) {
  const Segment example{.kind = kind};
  constexpr Range frequencies = atLeast(1e-6).upTo(1e6);
  std::vector<SegmentField> fields{{"duration", &Segment::duration, "s", atLeast(1e-6).upTo(1e6)}};
  if (example.isMove()) {
    fields.push_back({"to", &Segment::to, nullptr, levelRange});
  } else if (example.isWave()) {
    fields.push_back({"amplitude", &Segment::amplitude, nullptr, levelRange});
    fields.push_back({"frequency", &Segment::frequency, "Hz", frequencies});
  }
  if (kind == SegmentKind::Chirp || kind == SegmentKind::Multisine) {
    fields.push_back({"last_frequency", &Segment::lastFrequency, "Hz", frequencies});
  } else if (kind == SegmentKind::Trapezoid) {
    fields.push_back({"ramp", &Segment::ramp, "", above(0).upTo(0.5), false});
  }
  return fields;
}

double Segments::duration() const {
  double pass = 0.0;
  for (const Segment& segment : segments) {
    pass += segment.duration;
  }
  return pass * repeats;
}

Segments segmentsOf(const Steps& steps) {
  Segments result{.from = steps.values.at(0)};
  for (const double value : steps.values) {
    result.segments.push_back(
        {result.segments.empty() ? SegmentKind::Hold : SegmentKind::Step, steps.hold, value});
  }
  return result;
}

Segments segmentsOf(const Ramps& ramps) {
  Segments result{.from = ramps.from, .suppliesVelocity = ramps.suppliesVelocity};
  const Segment hold{SegmentKind::Hold, ramps.hold};
  result.segments = {hold};
  for (const double duration : ramps.durations) {
    result.segments.insert(
        result.segments.end(),
        {{SegmentKind::Cubic, duration, ramps.to}, hold, {SegmentKind::Cubic, duration, ramps.from}, hold});
  }
  std::erase_if(result.segments, [](const Segment& segment) { return segment.duration == 0; });
  return result;
}

SegmentCurve::SegmentCurve(const Segments& segments) : segments_(segments), starts_{0.0} {
  for (const Segment& segment : segments.segments) {
    starts_.push_back(starts_.back() + segment.duration);
    peaks_.push_back(segment.kind == SegmentKind::Multisine ? peakOfTones(segment) : 1.0);
  }
  double level = segments.from;
  for (std::vector<double>& levels : levels_) {
    levels = {level};
    for (const Segment& segment : segments.segments) {
      levels.push_back(level = levelAfter(segment, level));
    }
  }
}

SegmentCurve::Place SegmentCurve::placeOf(double time) const {
  const double pass =
      std::clamp(std::floor((time + boundaryTolerance) / starts_.back()), 0.0, segments_.repeats - 1.0);
  const double within = std::max(time - pass * starts_.back(), 0.0);
  const auto segment = static_cast<std::size_t>(
      std::upper_bound(starts_.begin(), starts_.end(), within + boundaryTolerance) - starts_.begin() - 1);
  return {segment, levels_[pass > 0 ? 1 : 0][segment], std::max(within - starts_[segment], 0.0)};
}

double SegmentCurve::valueIn(const Place& place) const {
  if (place.segment == segments_.segments.size()) {
    return place.level;
  }
  const Segment& segment = segments_.segments[place.segment];
  if (segment.isMove()) {
    return std::lerp(place.level, segment.to, progressOf(segment, place.time / segment.duration));
  }
  if (!segment.isWave()) {
    return playedAt(segment, place.level, place.time);
  }
  double swing = 0.0;
  if (segment.kind == SegmentKind::Multisine) {
    swing = std::clamp(sumOfTones(segment, place.time) / peaks_[place.segment], -1.0, 1.0);
  } else if (segment.kind == SegmentKind::Prbs) {
    swing = pseudoRandomBit((place.time + boundaryTolerance) * segment.frequency);
  } else if (const double cycles = cyclesAt(segment, place.time);
             cycles < std::floor(2 * cyclesAt(segment, segment.duration) + 1e-9) / 2) {
    swing = std::sin(2 * pi * cycles);  // It stops at its last crossing of the level.
  }
  return place.level + segment.amplitude * swing;
}

double SegmentCurve::valueAt(double time) const {
  return valueIn(placeOf(time));
}

double SegmentCurve::slopeAt(double time) const {
  Place before = placeOf(time);
  if (before.segment == segments_.segments.size() ||
      segments_.segments[before.segment].kind == SegmentKind::Prbs) {
    return 0.0;
  }
  constexpr double step = 1e-6;  // s
  Place after = before;
  before.time = std::max(before.time - step, 0.0);
  after.time = std::min(after.time + step, segments_.segments[after.segment].duration);
  return (valueIn(after) - valueIn(before)) / (after.time - before.time);
}

Reference sampleProfile(const Segments& segments, Quantity quantity, double rate, double until) {
  for (const Segment& wave : segments.segments) {
    const bool spans = wave.kind == SegmentKind::Chirp || wave.kind == SegmentKind::Multisine;
    constexpr double minSamplesPerCycle = 4;
    const double highest = spans ? std::max(wave.frequency, wave.lastFrequency) : wave.frequency;
    const double needed = wave.kind == SegmentKind::Prbs ? wave.frequency : minSamplesPerCycle * highest;
    if (wave.isWave() && needed > rate) {
      throw InputError(
          fmt::format("segment {} needs a simulation.reference_rate of at least {:g} Hz, and that is {:g} Hz",
                      &wave - segments.segments.data() + 1, needed, rate));
    }
  }
  const SegmentCurve curve(segments);
  const double end = std::min(until, segments.duration());
  Reference reference;
  reference.series[quantity] = sampleAndHold([&](double time) { return curve.valueAt(time); }, rate, end);
  if (segments.suppliesVelocity && quantity == Quantity::Position) {
    reference.series[Quantity::Velocity] =
        sampleAndHold([&](double time) { return curve.slopeAt(time); }, rate, end);
  }
  return reference;
}

}  // namespace twinbench
