#pragma once

// A reference that is built from pieces. docs/tasks/trajectories.md gives each one's equation.

#include <array>
#include <cstdint>
#include <memory>

#include "core/base/parameter.h"
#include "core/trajectory/profiles.h"

namespace twinbench {

enum class SegmentKind {
  Hold,
  Step,
  Linear,
  Cubic,
  MinimumJerk,
  Trapezoid,
  Sine,
  Chirp,
  Multisine,
  Prbs,
  Recorded
};

/// It starts from the level that the one before it has left. A wave swings about that level, and leaves it.
struct Segment {
  SegmentKind kind = SegmentKind::Hold;
  double duration = 1.0;        ///< s
  double to = 0.0;              ///< Where a move ends.
  double amplitude = 0.1;       ///< A wave's peak, from its level.
  double frequency = 1.0;       ///< Hz: a sine's, the first of a chirp or a multisine, or a PRBS's bit rate.
  double lastFrequency = 10.0;  ///< Hz
  double ramp = 0.25;           ///< The fraction of a trapezoid's duration in which it speeds up.
  std::size_t recording = SIZE_MAX;       ///< Which of the reference's recordings it plays.
  std::shared_ptr<const Series> samples;  ///< That recording, on the segment's own time, once it is read.

  [[nodiscard]] bool isMove() const { return kind >= SegmentKind::Step && kind <= SegmentKind::Trapezoid; }
  [[nodiscard]] bool isWave() const { return kind >= SegmentKind::Sine && kind <= SegmentKind::Prbs; }

  bool operator==(const Segment&) const = default;
};

/// One number of a segment, for files and for the editor.
struct SegmentField {
  std::string_view key;
  double Segment::*member;
  const char* unit;  ///< Null for the reference's own.
  Range range;
  bool required = true;
};

inline constexpr std::array<std::string_view, 11> segmentKindNames{
    "hold", "step",  "linear",    "cubic", "minimum-jerk", "trapezoid",
    "sine", "chirp", "multisine", "prbs",  "recorded"};
inline constexpr std::size_t maxSegments = 10'000;
inline constexpr Range repeatRange = atLeast(1).upTo(1e6).whole();
inline constexpr Range levelRange = atLeast(-1e9).upTo(1e9);

/// The duration first, then any value in the reference's unit, then the rest.
std::vector<SegmentField> fieldsOf(SegmentKind kind);

struct Segments {
  double from = 0.0;
  std::vector<Segment> segments;  ///< At least one.
  int repeats = 1;                ///< Each pass starts from the level that the last has left.
  bool suppliesVelocity = false;  ///< Stream a position's slope as the velocity reference.

  [[nodiscard]] double duration() const;

  bool operator==(const Segments&) const = default;
};

/// A profile's motion, as segments.
Segments segmentsOf(const Steps& steps);
Segments segmentsOf(const Ramps& ramps);

/// Evaluates segments, which must outlive it.
class SegmentCurve {
 public:
  explicit SegmentCurve(const Segments& segments);

  /// The last level from the end on.
  [[nodiscard]] double valueAt(double time) const;
  /// Zero across a jump.
  [[nodiscard]] double slopeAt(double time) const;

  /// In the first pass. The index past the last segment gives the end.
  [[nodiscard]] double startOf(std::size_t segment) const { return starts_.at(segment); }
  [[nodiscard]] double levelBefore(std::size_t segment) const { return levels_[0].at(segment); }

 private:
  struct Place {
    std::size_t segment;
    double level;
    double time;  ///< Within the segment.
  };

  [[nodiscard]] Place placeOf(double time) const;
  [[nodiscard]] double valueIn(const Place& place) const;

  const Segments& segments_;
  std::vector<double> starts_;
  std::array<std::vector<double>, 2> levels_;  ///< In the first pass, and in later ones.
  std::vector<double> peaks_;                  ///< The peak of each multisine's sum of unit tones.
};

/// The segments as `quantity`, sampled at `rate` Hz from time 0 until they end or `until` s have passed.
/// Throws InputError if that is more samples than a run can hold, or if a wave is too fast for `rate`.
Reference sampleProfile(const Segments& segments, Quantity quantity, double rate, double until);

}  // namespace twinbench
