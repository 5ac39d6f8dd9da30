#pragma once

#include "core/live/shadow_twin.h"
#include "core/study/study_result.h"

namespace twinbench {

/// What a shadow says of its residuals, and of how much of the time it watched them.
class WatchSummary {
 public:
  /// `residuals` must outlive this. There was a rig to watch for `span` s.
  WatchSummary(const std::vector<Residual>& residuals, double span) : residuals_(residuals), span_(span) {}

  [[nodiscard]] bool hasBands() const;
  [[nodiscard]] bool hasCompared() const;
  /// The fraction of the time watched, from 0 to 1, for the channel with a band that was watched least. NaN
  /// if there is none, or no rig yet.
  [[nodiscard]] double watchedFraction() const;
  /// The channels with a band that were never compared.
  [[nodiscard]] std::vector<std::string> neverWatched() const;

  /// The table of residuals, and their data.
  void addTo(StudyResult& result) const;
  /// A sentence on `watchedFraction`; empty if it has no value.
  [[nodiscard]] std::string sentence() const;
  /// `settling` s went by in settling after a start. `keys` are those that the telemetry has.
  [[nodiscard]] Warnings findings(double settling, const std::string& keys) const;

 private:
  [[nodiscard]] double watchedFractionOf(const Residual& residual) const;

  const std::vector<Residual>& residuals_;
  double span_;
};

}  // namespace twinbench
