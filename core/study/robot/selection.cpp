#include "core/study/robot/selection.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/parallel.h"
#include "core/study/robot/posterior.h"

namespace twinbench {
namespace {

constexpr Eigen::Index folds = 4;
constexpr double minSelectionGain = 0.01;
constexpr double leniency = 1.0 / 3;  // Of c, which an event that is not yet explained may have inflated.

using FoldCosts = Eigen::Array<double, folds, 1>;

FoldCosts byFold(const Eigen::ArrayXd& costs) {
  FoldCosts sums = FoldCosts::Zero();
  for (Eigen::Index block = 0; block < costs.size(); ++block) {
    sums[block % folds] += costs[block];
  }
  return sums;
}

bool isAmong(Trials which, const Explanation& effect) {
  if (effect.needsShortStep || effect.isEvent) {
    return which == (effect.isEvent ? Trials::Events : Trials::Stiff);
  }
  return which == Trials::All || (which == Trials::OfOneJoint && effect.first == Sharing::Each);
}

class CrossValidation {
 public:
  /// `isOpen` says which effects may be fitted.
  CrossValidation(Mismatch& mismatch, const Effects& effects, const Candidate& candidate,
                  const std::vector<bool>& isOpen)
      : effects_(effects),
        origin_(candidate.x),
        places_(effects.adjustables.size()),
        threads_(mismatch.threads()) {
    std::vector<Unknown> singles;
    for (std::size_t i = 0; i < effects.adjustables.size(); ++i) {
      if (isOpen[effects.adjustables[i].effect]) {
        places_[i] = std::ssize(singles);
        singles.push_back({i});
      }
    }
    const Eigen::Index size = std::ssize(singles) + 1;
    folds_.assign(folds, Quadratic::Zero(size, size));
    std::size_t block = 0;
    for (const Quadratic& quadratic : mismatch.linearise(effects, candidate, singles)) {
      folds_[block++ % folds] += quadratic;
    }
  }

  /// Each fold's cost, with the candidate's unknowns fitted to the other folds.
  [[nodiscard]] FoldCosts costsOf(const Candidate& candidate) const {
    const std::vector<Unknown> unknowns = effects_.unknownsOf(candidate);
    std::vector<Quadratic> parts;
    Quadratic whole = priorOf(effects_, candidate, unknowns);
    for (const Quadratic& fold : folds_) {
      whole += parts.emplace_back(
          summedColumns(summedColumns(fold, candidate, unknowns).transpose(), candidate, unknowns));
    }
    FoldCosts costs;
    for (Eigen::Index fold = 0; fold < folds; ++fold) {
      const Quadratic& part = parts[static_cast<std::size_t>(fold)];
      const Eigen::VectorXd step = stepOf(whole - part, candidate, unknowns);
      costs[fold] = step.dot(part * step);
    }
    return costs;
  }

  [[nodiscard]] std::vector<FoldCosts> costsOf(const std::vector<Candidate>& candidates) const {
    return inParallel(candidates.size(), threads_, [&](std::size_t i) { return costsOf(candidates[i]); });
  }

 private:
  /// An unknown's derivative is the sum of its members'. The last column moves to the candidate's x.
  [[nodiscard]] Eigen::MatrixXd summedColumns(const Eigen::MatrixXd& matrix, const Candidate& candidate,
                                              const std::vector<Unknown>& unknowns) const {
    Eigen::MatrixXd sums = Eigen::MatrixXd::Zero(matrix.rows(), std::ssize(unknowns) + 1);
    for (Eigen::Index column = 0; column + 1 < sums.cols(); ++column) {
      for (const std::size_t i : unknowns[static_cast<std::size_t>(column)]) {
        sums.col(column) += matrix.col(places_[i]);
      }
    }
    sums.rightCols(1) = matrix.rightCols(1);
    for (std::size_t i = 0; i < origin_.size(); ++i) {
      if (candidate.x[i] != origin_[i]) {
        sums.rightCols(1) += (candidate.x[i] - origin_[i]) * matrix.col(places_[i]);
      }
    }
    return sums;
  }

  /// [δ; 1] at the minimum. An unknown that would pass a bound is held there, and the rest are solved again.
  [[nodiscard]] Eigen::VectorXd stepOf(Quadratic sum, const Candidate& candidate,
                                       const std::vector<Unknown>& unknowns) const {
    constexpr double holdingWeight = 1e9;
    const Eigen::Index size = std::ssize(unknowns);
    Eigen::VectorXd step = Eigen::VectorXd::Ones(size + 1);
    for (int pass = 0, held = 1; pass < 2 && held > 0; ++pass) {
      step.head(size) = -sum.topLeftCorner(size, size).llt().solve(sum.col(size).head(size));
      held = 0;
      for (Eigen::Index i = 0; i < size; ++i) {
        const std::size_t first = unknowns[static_cast<std::size_t>(i)].front();
        const auto [low, high] = effects_.adjustables[first].bounds();
        if (const double allowed = std::clamp(step[i], low - candidate.x[first], high - candidate.x[first]);
            allowed != step[i]) {
          sum(i, i) += holdingWeight;
          sum(i, size) -= holdingWeight * allowed;
          step[i] = allowed;
          ++held;
        }
      }
    }
    return step;
  }

  const Effects& effects_;
  std::vector<double> origin_;        ///< The x about which it is linearised.
  std::vector<Eigen::Index> places_;  ///< Each adjustable's in the folds.
  std::vector<Quadratic> folds_;
  unsigned threads_;
};

/// The candidate with one effect at one finer level, in each way that adds an unknown.
std::vector<Candidate> refinementsOf(const Effects& effects, const Candidate& candidate,
                                     const std::vector<bool>& isOpen) {
  std::vector<Candidate> all;
  const std::size_t present = effects.unknownsOf(candidate).size();
  for (std::size_t effect = 0; effect < effects.effects.size(); ++effect) {
    std::size_t count = present;
    for (const Sharing level : {Sharing::Shared, Sharing::ByKind, Sharing::Each}) {
      if (isOpen[effect] && level > candidate.levels[effect] && level >= effects.effects[effect].first) {
        Candidate finer = candidate;
        finer.levels[effect] = level;
        if (const std::size_t own = effects.unknownsOf(finer).size(); std::exchange(count, own) < own) {
          all.push_back(std::move(finer));
        }
      }
    }
  }
  return all;
}

/// The candidate with one effect that has a derivative at one coarser level, in each way that saves an
/// unknown.
std::vector<Candidate> coarseningsOf(const Effects& effects, const Candidate& candidate) {
  std::vector<Candidate> all;
  const std::size_t present = effects.unknownsOf(candidate).size();
  for (std::size_t effect = 0; effect < effects.effects.size(); ++effect) {
    const Explanation& own = effects.effects[effect];
    for (const Sharing level : {Sharing::Off, Sharing::Shared, Sharing::ByKind}) {
      if (level < candidate.levels[effect] &&
          (level == Sharing::Off ? own.isOptional() : level >= own.first)) {
        all.push_back(effects.coarsened(candidate, effect, level));
      }
    }
  }
  std::erase_if(all, [&](const Candidate& each) { return effects.unknownsOf(each).size() == present; });
  return all;
}

/// Takes the alternative that gains most, after the price of its unknowns. Returns whether any gains.
bool takeBest(const CrossValidation& validation, const Effects& effects, double price,
              std::vector<Candidate> alternatives, Candidate& candidate) {
  const FoldCosts before = validation.costsOf(candidate);
  const auto present = static_cast<double>(effects.unknownsOf(candidate).size());
  double bestGain = 0.0;
  for (std::size_t i = 0; const FoldCosts& after : validation.costsOf(alternatives)) {
    Candidate& other = alternatives[i++];
    const double added = static_cast<double>(effects.unknownsOf(other).size()) - present;
    if (const double gain = std::log(before.sum() / after.sum()) - price * added;
        gain > bestGain && (added < 0 || isImprovement(before, after))) {
      bestGain = gain;
      candidate = std::move(other);
    }
  }
  return bestGain > 0;
}

/// Those that are fitted, and those that a derivative shows.
std::vector<bool> openEffectsOf(const Effects& effects, const Candidate& candidate, bool isBasicOnly) {
  std::vector<bool> isOpen;
  for (std::size_t effect = 0; effect < effects.effects.size(); ++effect) {
    const Explanation& own = effects.effects[effect];
    isOpen.push_back(candidate.levels[effect] != Sharing::Off ||
                     (!isBasicOnly && own.trials.empty() && own.comesWith.empty()));
  }
  return isOpen;
}

}  // namespace

double priceOfUnknown(const Mismatch& mismatch) {
  constexpr double windowsPerUnknown = 0.5;  // A heuristic.
  return windowsPerUnknown / static_cast<double>(mismatch.data().windows);
}

bool isImprovement(const Eigen::ArrayXd& before, const Eigen::ArrayXd& after) {
  constexpr double noChange = 1e-3;  // Of a fold's cost. A stop does nothing for a fold that never meets it.
  return after.sum() < (1 - minSelectionGain) * before.sum() &&
         (byFold(after) > (1 + noChange) * byFold(before)).count() <= 1;
}

Candidate tryEffects(Mismatch& mismatch, const Effects& effects, Candidate candidate, Trials which) {
  std::vector<Candidate> tried{candidate};
  std::vector<std::pair<std::size_t, double>> trials;
  for (std::size_t effect = 0; effect < effects.effects.size(); ++effect) {
    if (candidate.levels[effect] == Sharing::Off && isAmong(which, effects.effects[effect]) &&
        std::ranges::count(effects.adjustables, effect, &Adjustable::effect) > 0) {
      for (const double x : effects.effects[effect].trials) {
        tried.push_back(effects.withTrial(candidate, effect, x));
        trials.emplace_back(effect, x);
      }
    }
  }
  if (trials.empty()) {
    return candidate;
  }
  const std::vector<StretchErrors> errors = mismatch.errorsOf(effects, tried);
  const Eigen::ArrayXd before = mismatch.costsOf(errors.front());
  std::vector<double> lowest(effects.effects.size(), unlimited);
  for (std::size_t i = 0; i < trials.size(); ++i) {
    const auto [effect, x] = trials[i];
    if (const Eigen::ArrayXd after = mismatch.costsOf(errors[i + 1]);
        after.sum() < lowest[effect] &&
        (which == Trials::Events ? mismatch.explainsOutliers(errors.front(), errors[i + 1], leniency)
                                 : isImprovement(before, after))) {
      lowest[effect] = after.sum();
      candidate = effects.withTrial(candidate, effect, x);
    }
  }
  return candidate;
}

Candidate selectEffects(Mismatch& mismatch, const Effects& effects, Candidate candidate, bool isBasicOnly,
                        double price) {
  const std::vector<bool> isOpen = openEffectsOf(effects, candidate, isBasicOnly);
  const CrossValidation validation(mismatch, effects, candidate, isOpen);
  while (takeBest(validation, effects, price, refinementsOf(effects, candidate, isOpen), candidate)) {
  }
  while (takeBest(validation, effects, price, coarseningsOf(effects, candidate), candidate)) {
  }
  return candidate;
}

std::vector<Substitution> substitutionsOf(Mismatch& mismatch, const Effects& effects,
                                          const Candidate& candidate) {
  constexpr int maxOthers = 2;
  constexpr double maxLeft = 1.0 / 3;
  constexpr double maxRise = 0.1;
  std::vector<bool> isOpen = openEffectsOf(effects, candidate, false);
  std::optional<CrossValidation> validation;
  std::vector<Substitution> found;
  for (std::size_t effect = 0; effect < isOpen.size(); ++effect) {
    if (candidate.levels[effect] == Sharing::Off || !effects.effects[effect].isOptional()) {
      continue;
    }
    if (!validation) {
      validation.emplace(mismatch, effects, candidate, isOpen);
      std::transform(isOpen.begin(), isOpen.end(), candidate.levels.begin(), isOpen.begin(),
                     [](bool open, Sharing level) { return open && level == Sharing::Off; });
    }
    const double own = validation->costsOf(candidate).sum();
    Candidate other = effects.coarsened(candidate, effect, Sharing::Off);
    const double lost = validation->costsOf(other).sum() - own;
    const auto makesUp = [&] {
      return lost > 0 && validation->costsOf(other).sum() - own < std::min(maxLeft * lost, maxRise * own);
    };
    for (int added = 0; added < maxOthers && !makesUp(); ++added) {
      takeBest(*validation, effects, 0, refinementsOf(effects, other, isOpen), other);
    }
    if (makesUp()) {
      Substitution& substitution = found.emplace_back(Substitution{effect});
      for (std::size_t each = 0; each < isOpen.size(); ++each) {
        if (isOpen[each] && other.levels[each] != Sharing::Off) {
          substitution.others.push_back(each);
        }
      }
    }
  }
  return found;
}

}  // namespace twinbench
