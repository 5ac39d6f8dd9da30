#pragma once

// Choosing effects by what they do for fitting data that is set aside. The blocks are dealt into four folds,
// and each fold is set aside in turn. An effect is kept if it lowers the cost there by 1 % in all, and in
// all folds but one.

#include "core/study/robot/mismatch.h"

namespace twinbench {

enum class Trials {
  OfOneJoint,  ///< End stops, which no basic value can stand in for.
  All,         ///< All but the last two kinds.
  Stiff,       ///< Those that need a short step.
  Events,  ///< A table. It need only explain spans that stand out, since other values may have bent to it.
};

/// Runs each effect that no derivative shows, and switches on those that help, at their best trial values.
Candidate tryEffects(Mismatch& mismatch, const Effects& effects, Candidate candidate, Trials which);

/// Adds effects, or tells their values apart more finely, the most helpful first, and then drops what
/// those have made needless. It is stepwise selection on
/// one linearisation in every value, so each alternative costs no run. With `isBasicOnly` it adds no effect.
Candidate selectEffects(Mismatch& mismatch, const Effects& effects, Candidate candidate, bool isBasicOnly,
                        double price);

/// A chosen effect, and others that explain two thirds or more of what it does, within a tenth of the cost.
struct Substitution {
  std::size_t chosen = 0;
  std::vector<std::size_t> others;
};

/// Each optional effect is left out in turn, and up to two that were not chosen may take its place.
std::vector<Substitution> substitutionsOf(Mismatch& mismatch, const Effects& effects,
                                          const Candidate& candidate);

/// In the cost's logarithm. Of two explanations, it prefers the one with fewer values, and the more so the
/// less data there is.
double priceOfUnknown(const Mismatch& mismatch);

/// Whether blocks' costs of `after` count as lower than those of `before`.
bool isImprovement(const Eigen::ArrayXd& before, const Eigen::ArrayXd& after);

}  // namespace twinbench
