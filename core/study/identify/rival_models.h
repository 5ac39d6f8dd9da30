#pragma once

// The simpler models that a fitted twin is compared with.

#include "core/study/identify/identification.h"

namespace twinbench {

struct Rival {
  enum class Effort { None, Local, Global };

  std::string name;
  FitProblem problem;  ///< Its experiments have the values from which to search.
  Point baseline;      ///< The rival's fit must not be worse than at this point.
  Effort effort = Effort::Local;
};

/// `fitted` is the twin's problem, with the result's values in its experiments.
///
/// An ideal PD as the users of a simulator would set it up: with the drive's gains, rate and peak torque, and
/// with fitted armature, dry friction and damping on each joint. Some also fit its gains, which may not carry
/// over to other motions.
Rival idealRival(const FitProblem& fitted, const Identification& result, bool fitsGains);

/// The twin without one of its fitted effects; nothing if the parameter is not that of an effect.
std::optional<Rival> rivalWithout(const std::string& path, const FitProblem& fitted,
                                  const Identification& result);

}  // namespace twinbench
