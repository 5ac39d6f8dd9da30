#pragma once

#include "core/study/tune/gain_judge.h"

namespace twinbench {

/// The gains that the joint's control mode uses, as they are. An impedance's integral gain counts only if it
/// is on.
Variant presentGainsOf(const JointSetup& joint);

struct GainSearch {
  GainJudge::Depth depth = GainJudge::Depth::Search;
  std::uint32_t seed = 0;
  unsigned threads = 0;
  StudyProgress progress;
};

/// `gains`, which has the joint's and may have others', with the joint's replaced: by those nearest to its
/// present ones that meet the goals, or else by those that come closest. They have three digits, unless they
/// stay.
Variant searchGains(const GainJudge& judge, const Variant& gains, const GainSearch& search);

}  // namespace twinbench
