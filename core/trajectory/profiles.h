#pragma once

// Generated references. Their values are positions, velocities or torques, as the control mode says.

#include <vector>

#include "core/trajectory/reference.h"

namespace twinbench {

/// Each value in turn for `hold` seconds, and the last from then on. There is at least one value.
struct Steps {
  std::vector<double> values;
  double hold = 0.0;

  [[nodiscard]] double duration() const;
  [[nodiscard]] double valueAt(double time) const;
};

/// A hold at `from`; then, for each duration, a move to `to`, a hold, a move back and a hold.
/// A move follows 3s² − 2s³, with s the fraction of its duration that has passed.
struct Ramps {
  double from = 0.0;
  double to = 0.0;
  std::vector<double> durations;
  double hold = 0.0;
  bool suppliesVelocity = false;  ///< Stream a position ramp's slope as the velocity reference.

  [[nodiscard]] double duration() const;
  [[nodiscard]] double valueAt(double time) const;
  [[nodiscard]] double slopeAt(double time) const;
};

/// The profile as `quantity`, sampled at `rate` Hz from time 0 until it ends or `until` s have passed.
/// Throws InputError if that is more samples than a run can hold.
Reference sampleProfile(const Steps& steps, Quantity quantity, double rate, double until);
Reference sampleProfile(const Ramps& ramps, Quantity quantity, double rate, double until);

}  // namespace twinbench
