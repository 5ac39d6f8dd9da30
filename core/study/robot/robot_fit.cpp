#include "core/study/robot/robot_fit.h"

#include <chrono>
#include <cmath>
#include <utility>

#include "core/mechanism/mounting_parameters.h"
#include "core/study/identify/shortcuts.h"
#include "core/study/identify/trials.h"
#include "core/study/robot/account.h"
#include "core/study/robot/explanations.h"
#include "core/study/robot/first_guess.h"
#include "core/study/robot/intervals.h"
#include "core/study/robot/learned_residual.h"
#include "core/study/robot/next_motion.h"
#include "core/study/robot/posterior.h"
#include "core/study/robot/selection.h"
#include "core/study/robot/unexplained.h"

namespace twinbench {
namespace {

constexpr int basicIterations = 12;
constexpr int roundIterations = 6;
constexpr int pruningIterations = 4;
constexpr int confirmingIterations = 2;
constexpr int maxRounds = 3;
constexpr double maxRiseForSimpler = 1.05;  // Of the cost.
constexpr double maxCostLeft = 0.8;         // By a second search, if it is to replace the first.
constexpr double fitStages = maxRounds + 13;

/// Puts the first guess into the fitting logs. The fit goes on to replace each of its values.
void guess(RobotProblem& problem, const std::vector<JointMotion>& motions) {
  const Variant guessed = firstGuess(problem, surveyJoints(problem.logs.fit.front(), motions));
  for (Experiment& log : problem.logs.fit) {
    log = withVariant(std::move(log), guessed);
  }
}

class RobotFitter {
 public:
  RobotFitter(const RobotProblem& problem, const std::vector<JointMotion>& motions,
              const std::function<bool(const FitProgress&)>& proceed)
      : proceed_(proceed),
        problem_(problem),
        joints_(surveyJoints(problem_.logs.fit.front(), motions)),
        tool_(surveyTool(problem_.logs.fit, joints_)),
        effects_(explanationsFor(problem_, joints_, tool_)),
        best_(effects_.start()),
        mismatch_(mismatchFor(best_)) {}

  void fit() {
    enter("Fitting armature, friction and delay");
    best_ = lowered(best_, basicIterations);
    followToShorterSteps();
    searchOn(mismatchFor(best_));
    tryTable();
    if (enter("Telling the joints apart")) {
      refine(true);
    }
    tryShorterDelay();
    for (int round = 0;
         round < maxRounds && enter("Trying what else could explain the rest") && refine(false); ++round) {
    }
    if (tryTable() && enter("Trying what else could explain the rest")) {
      refine(false);
    }
    if (enter("Leaving out what is not needed")) {
      prune();
    }
    if (enter("Trying backlash")) {
      tryAtShortStep();
    }
    if (enter("Confirming at the twin's own step")) {
      confirm();
    }
  }

  Identification result(const Experiment& before) {
    best_ = effects_.possible(best_);
    enter("Finding the intervals");
    Identification result{.estimates = robotEstimatesOf(mismatch_, effects_, best_, before),
                          .warnings = standIns(effects_, best_,
                                               isStopped_ ? std::vector<Substitution>()
                                                          : substitutionsOf(mismatch_, effects_, best_)),
                          .evaluations = earlierEvaluations_ + mismatch_.evaluations(),
                          .stoppedEarly = isStopped_};
    markUnscaled(effects_, best_, problem_.logs.fit.front(), progress_.fit[Quantity::Position].value_or(0),
                 result);
    result.robot = {.account = accountOf(effects_, best_, before)};
    return result;
  }

  Variant learn() {
    if (!enter("Learning what physics leaves")) {
      return {};
    }
    Mismatch left = mismatch_;
    left.change([&](const Experiment& experiment) { return effects_.variantOf(best_, experiment); });
    return learnResidual(std::move(left), joints_, [&] { return goesOn(best_); });
  }

  std::optional<NextMotion> nextMotion(const std::vector<Estimate>& estimates) {
    const Experiment& first = problem_.logs.fit.front();
    const double table = tableIn(withVariant(first, effects_.variantOf(best_, first)).bodyValues).height;
    std::optional<NextMotion> motion =
        enter("Proposing the next motion")
            ? proposeMotion(mismatch_, effects_, best_, first, joints_, std::max(lowestTool(), table))
            : std::nullopt;
    // No log narrows a delay below the firmware's period.
    for (const Estimate& estimate : estimates) {
      const double period = 1 / valueIn(first, {estimate.parameter.joint, "drive.rate"}).value_or(unlimited);
      if (motion && estimate.parameter.path == "control.delay") {
        std::erase_if(motion->narrowing, [&](const auto& each) {
          return each.first == estimate.parameter.name() &&
                 each.second * (estimate.high - estimate.low) < 2 * period;
        });
      }
    }
    return motion && !motion->narrowing.empty() ? motion : std::nullopt;
  }

  /// Its height in the fitting logs; −∞ if the robot has none.
  [[nodiscard]] double lowestTool() const { return tool_ ? tool_->lowest : -unlimited; }

 private:
  /// The candidate's values decide how long a step is stable.
  [[nodiscard]] double stepFor(const Candidate& candidate) const {
    const Experiment& first = problem_.logs.fit.front();
    return searchStepFor(withVariant(first, effects_.variantOf(candidate, first)));
  }

  [[nodiscard]] Mismatch mismatchFor(const Candidate& candidate) const {
    return {searchDataOf(problem_.logs.fit, stepFor(candidate), tool_ ? tool_->dips : std::vector<Moment>()),
            joints_, problem_.logs.options.threads};
  }

  void searchOn(Mismatch mismatch) {
    earlierEvaluations_ += std::exchange(mismatch_, std::move(mismatch)).evaluations();
  }

  /// Values that are too stiff for the step do not run, so a search may have ended only for that. A shorter
  /// step slows all that follows, and so must pay.
  void followToShorterSteps() {
    while (mayShorten_ && !isStopped_ && !mismatch_.failure().empty() &&
           stepFor(best_) < mismatch_.data().stretches.front().experiment.maxTimeStep) {
      Mismatch longer = std::exchange(mismatch_, mismatchFor(best_));
      measure();
      const Candidate further = lowered(best_, roundIterations);
      mayShorten_ = costsOf(further).sum() < maxCostLeft * costs_.sum();
      if (mayShorten_) {
        earlierEvaluations_ += longer.evaluations();
        best_ = further;
      } else {
        searchOn(std::move(longer));
      }
    }
  }

  /// Returns whether it has found one. A false table would spoil every motion that goes lower than these, so
  /// it must explain spans that stand out.
  bool tryTable() {
    if (!tool_ || !enter("Looking for a table")) {
      return false;
    }
    Candidate wider = tryEffects(mismatch_, effects_, best_, Trials::Events);
    if (wider.levels == best_.levels) {
      return false;
    }
    wider = lowered(wider, basicIterations);
    const auto table = static_cast<std::size_t>(
        std::ranges::find(effects_.effects, true, &Explanation::isEvent) - effects_.effects.begin());
    const std::vector<StretchErrors> errors =
        mismatch_.errorsOf(effects_, {effects_.without(wider, table), wider});
    if (!isImprovement(costs_, mismatch_.costsOf(errors.back()))) {
      return false;
    }
    mismatch_.rescale(errors.back());
    const bool explains = mismatch_.explainsOutliers(errors.front(), errors.back(), 1);
    best_ = explains ? wider : best_;
    return explains;
  }

  /// A delay and a damping gain that is not known make nearly the same lag, and held commands give the cost
  /// a dip at each of their periods. So the search may not cross from the one to the other by itself.
  void tryShorterDelay() {
    const Candidate shorter = withDelayAsDamping(effects_, best_, problem_.logs.fit.front());
    if (shorter.x != best_.x && enter("Telling delay from damping")) {
      const Candidate fitted = lowered(shorter, roundIterations);
      best_ = costsOf(fitted).sum() < maxCostLeft * costs_.sum() ? fitted : best_;
    }
  }

  void tryAtShortStep() {
    Candidate stiffest = best_;
    for (std::size_t effect = 0; effect < effects_.effects.size(); ++effect) {
      stiffest = effects_.effects[effect].needsShortStep ? effects_.withTrial(stiffest, effect, 0) : stiffest;
    }
    Mismatch fine = mismatchFor(stiffest);
    fine.correctTo(problem_.logs.fit.front().maxTimeStep, effects_, best_);
    fine.rescale(fine.errorsOf(effects_, {best_}).front());
    if (const Candidate wider = tryEffects(fine, effects_, best_, Trials::Stiff);
        wider.levels != best_.levels) {
      searchOn(std::move(fine));
      best_ = lowered(wider, basicIterations);
    }
  }

  /// Returns whether to go on.
  bool enter(const std::string& stage) {
    progress_.stage = stage;
    progress_.fraction += 1 / fitStages;
    measure();
    return goesOn(best_);
  }

  /// Makes the best the yardstick of the cost.
  void measure() {
    // Or else the search's own error of integration would pass for an effect.
    mismatch_.correctTo(problem_.logs.fit.front().maxTimeStep, effects_, best_);
    const StretchErrors errors = mismatch_.errorsOf(effects_, {best_}).front();
    mismatch_.rescale(errors);
    costs_ = mismatch_.costsOf(errors);
    progress_.fit[Quantity::Position] = mismatch_.rmseOf(errors);
  }

  bool goesOn(const Candidate& best) {
    progress_.parameters.clear();
    progress_.values.clear();
    for (std::size_t i = 0; i < effects_.adjustables.size(); ++i) {
      if (const Adjustable& value = effects_.adjustables[i]; best.levels[value.effect] != Sharing::Off) {
        progress_.parameters.push_back(value.parameter);
        progress_.values.push_back(value.valueAt(best.x[i]));
      }
    }
    isStopped_ = isStopped_ || (proceed_ && !proceed_(progress_));
    return !isStopped_;
  }

  Candidate lowered(const Candidate& start, int iterations) {
    return minimise(mismatch_, effects_, start, iterations,
                    [&](const Candidate& best) { return goesOn(best); });
  }

  [[nodiscard]] Eigen::ArrayXd costsOf(const Candidate& candidate) {
    return mismatch_.costsOf(mismatch_.errorsOf(effects_, {candidate}).front());
  }

  /// Returns whether the choice of effects has changed, in a way that runs bear out.
  bool refine(bool isBasicOnly) {
    Candidate wider = tryEffects(mismatch_, effects_, best_, isBasicOnly ? Trials::OfOneJoint : Trials::All);
    if (wider.levels != best_.levels) {
      // Or else other effects would stand in for what these have yet to take up.
      wider = lowered(wider, roundIterations);
    }
    wider = selectEffects(mismatch_, effects_, wider, isBasicOnly, priceOfUnknown(mismatch_));
    if (wider.levels == best_.levels) {
      return false;
    }
    wider = lowered(wider, roundIterations);
    const Eigen::ArrayXd costs = costsOf(wider);
    const bool isSimpler = effects_.unknownsOf(wider).size() <= effects_.unknownsOf(best_).size();
    if (isSimpler ? costs.sum() > maxRiseForSimpler * costs_.sum() : !isImprovement(costs_, costs)) {
      return false;
    }
    best_ = wider;
    followToShorterSteps();
    return true;
  }

  /// Where one effect stands in for another, leaving it out is too long a step for a linearisation to judge.
  /// So each is left out in turn, and the rest are fitted again.
  void prune() {
    double cost = costs_.sum();
    for (std::size_t effect = effects_.effects.size(); effect-- > 0;) {
      const Explanation& own = effects_.effects[effect];
      if (best_.levels[effect] == Sharing::Off || !(own.isOptional() || own.isEvent) || isStopped_) {
        continue;
      }
      Candidate simpler = effects_.without(best_, effect);
      if (std::isinf(costsOf(simpler).sum())) {
        continue;
      }
      simpler = lowered(simpler, pruningIterations);
      const auto saved =
          static_cast<double>(effects_.unknownsOf(best_).size() - effects_.unknownsOf(simpler).size());
      const StretchErrors errors = mismatch_.errorsOf(effects_, {simpler}).front();
      if (const double raised = mismatch_.costsOf(errors).sum();
          std::log(raised / cost) < saved * priceOfUnknown(mismatch_) ||
          (own.isEvent &&
           !mismatch_.explainsOutliers(errors, mismatch_.errorsOf(effects_, {best_}).front(), 1))) {
        best_ = simpler;
        cost = raised;
      }
    }
  }

  void confirm() {
    const double before = costs_.sum();
    const Candidate moved = lowered(best_, confirmingIterations);
    if (mismatch_.correctTo(problem_.logs.fit.front().maxTimeStep, effects_, moved) &&
        costsOf(moved).sum() < before) {
      best_ = moved;
    }
  }

  const std::function<bool(const FitProgress&)>& proceed_;
  const RobotProblem& problem_;  ///< Only its fitting data is read.
  std::vector<JointSurvey> joints_;
  std::optional<ToolSurvey> tool_;
  Effects effects_;
  Candidate best_;
  Mismatch mismatch_;
  Eigen::ArrayXd costs_;  ///< Of the best, when the stage began.
  FitProgress progress_;
  std::int64_t earlierEvaluations_ = 0;
  bool mayShorten_ = true;
  bool isStopped_ = false;
};

}  // namespace

RobotIdentification identifyRobot(RobotProblem problem,
                                  const std::function<bool(const FitProgress&)>& proceed) {
  const auto began = std::chrono::steady_clock::now();
  problem.logs.fit.front() = withSignals(std::move(problem.logs.fit.front()));
  const std::optional<Tool> tool = armToolOf(problem.logs.fit.front());
  problem.logs = withEachExperiment(std::move(problem.logs), [&](Experiment& log) {
    log.fittings.tool = tool;
    trimCommands(log);
  });
  const std::vector<Trial> before = scoreTrials(problem.logs, {});
  const Experiment given = withoutSignals(problem.logs.fit.front());
  const std::vector<JointMotion> motions = surveyMotions(problem.logs.fit);
  guess(problem, motions);
  RobotFitter fitter(problem, motions, proceed);
  fitter.fit();
  Identification result = fitter.result(given);
  std::optional<NextMotion> next = fitter.nextMotion(result.estimates);
  FitProblem& fitted = problem.logs;
  std::ranges::transform(result.estimates, std::back_inserter(fitted.parameters), &Estimate::parameter);
  result.learned = problem.learns ? fitter.learn() : Variant();
  if (!result.learned.empty()) {
    result.structures = {scoreStructure("Physics alone", fitted, result.values())};
    fitted = withFittedExtras(std::move(fitted), result);
  }
  addTrials(fitted, result);
  if (result.robot) {
    result.robot = {pool(before, false), pool(before, true),
                    jointErrorsOf(problem.logs.fit.front(), before, result.trials), result.robot->account};
    if (!result.learned.empty()) {
      result.structures.insert(result.structures.begin(),
                               {"With the learned residual", fitted.parameters.size() + result.learned.size(),
                                result.fit, result.validate});
      result.robot->account.push_back(describeLearned(result));
    }
    if (next) {
      result.robot->account.push_back(describeMotion(*next));
    }
    addUnique(result.warnings, worsenedBy(result));
  }
  addUnique(result.warnings, unexplainedSpans(fitted, result, fitter.lowestTool()));
  addUnique(result.warnings, oddLogs(result));
  if (result.stoppedEarly) {
    result.warnings.push_back(
        Finding::warning("stopped-early", "", "The search was stopped, so this is only the best so far."));
  }
  result.wallSeconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  return {std::move(result), std::move(next)};
}

}  // namespace twinbench
