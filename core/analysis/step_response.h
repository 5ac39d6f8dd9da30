#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/analysis/prediction_error.h"

namespace twinbench {

/// How a signal answers one step of its reference. Its final value is its mean over the last tenth of the
/// time until the reference changes again, and its travel is from its value at the step to that. A signal
/// that a stop holds short of its target, or that goes under half way, has no rise, overshoot or settling.
struct StepResponse {
  double time = 0.0;  ///< s
  double target = 0.0;
  std::optional<double> rise;       ///< s, from 10 % to 90 % of the travel.
  std::optional<double> overshoot;  ///< Beyond the final value, as a fraction of the travel.
  std::optional<double>
      settling;              ///< s, until it stays within 2 % of the travel; none unless by the last tenth.
  double steadyError = 0.0;  ///< The final value minus the target.
  Series shape;  ///< The fraction of the travel by the time since the step, in a few hundred points.
};

/// The minimum time, in s, that a step has to itself on either side.
inline constexpr double minStepHold = 0.1;

/// The range that a signal cannot leave, such as a joint's end stops.
struct Stops {
  double low = -unlimited;
  double high = unlimited;
};

/// A change of a held reference that may be a step.
struct Jump {
  double time = 0.0;  ///< s
  double end = 0.0;   ///< When the reference changes again, or the signal or the window ends.
  double target = 0.0;
  double size = 0.0;           ///< Signed.
  bool followsMotion = false;  ///< The reference changed a little just before, so the signal may be moving.
};

/// A step is a change of the held reference by more than a twentieth of its range that is held for 0.1 s,
/// and that follows 0.1 s with no other, or with the reference and the signal nearly at rest. A first sample
/// that is away from the signal is such a change.
class StepSearch {
 public:
  /// The signal covers `span`, and starts at `initial`.
  StepSearch(const Series& reference, double initial, const TimeWindow& span, const TimeWindow& window,
             Stops stops);

  [[nodiscard]] const std::vector<Jump>& jumps() const { return jumps_; }

  /// Measures the jump at this time, if there is one. The signal goes from `minStepHold` before it to its
  /// end, and has no value missing.
  void measureAt(double at, std::span<const double> time, std::span<const double> value);

  [[nodiscard]] const std::vector<StepResponse>& steps() const { return steps_; }
  /// A clause with the reason and advice, or nothing if there is a step. `all` are the steps without the
  /// window.
  [[nodiscard]] std::string whyNone(const std::vector<StepResponse>& all) const;

 private:
  /// What kept a jump from being a step. A later one came closer.
  enum class Rejection { Small, Brief, Moving, Sparse };

  void reject(Rejection reason, double at) { closest_ = std::max(closest_, {reason, at}); }

  Stops stops_;
  std::vector<Jump> jumps_;
  std::vector<StepResponse> steps_;
  std::pair<Rejection, double> closest_{Rejection::Small, 0.0};  ///< With its time.
};

/// The clause for a window that has no step, although the run has one at this time.
std::string whyStepIsLeftOut(double time);

/// All the steps of a whole signal. If there is none, `whyNone` gets the clause.
std::vector<StepResponse> stepResponses(const Series& reference, std::span<const double> time,
                                        std::span<const double> value, const TimeWindow& window = {},
                                        std::string* whyNone = nullptr, Stops stops = {});

}  // namespace twinbench
