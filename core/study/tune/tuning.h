#pragma once

#include "core/study/study_result.h"

namespace twinbench {

/// What the gains must achieve at every payload. A goal that is left out is not demanded.
struct TuningGoals {
  std::vector<std::string> joints;  ///< Empty for all that have feedback.
  std::optional<double> bandwidth;  ///< Hz, at least.
  std::optional<double> overshoot;  ///< As a fraction of the step, at most.
  std::optional<double> settling;  ///< s, to 2 %, at most. Without it, no slower than with the present gains.
  double gainMargin = 2;           ///< As a factor, at least.
  double phaseMargin = 0.6;        ///< rad, at least.
  std::optional<double> delayMargin;  ///< s, at least.
  std::optional<double> current;      ///< A, at most; otherwise the drive's own limit holds.
  std::optional<double> voltage;      ///< V, at most; otherwise the drive's own limit holds.
  std::vector<double> payloads;       ///< kg, added to what the experiment has. Empty for none.
  std::string window;                 ///< The experiment's window whose steps count. Empty for all.
};

/// The result's proposal has the gains. It has not succeeded if they miss a goal. Throws InputError.
StudyResult tuneGains(const Experiment& experiment, const TuningGoals& goals, std::uint32_t seed,
                      unsigned threads, const StudyProgress& progress = {});

}  // namespace twinbench
