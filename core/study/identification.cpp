#include "core/study/identification.h"

#include <fmt/core.h>

#include <chrono>

#include "core/analysis/sampling.h"
#include "core/base/text.h"
#include "core/mechanism/body_parameters.h"
#include "core/simulation/simulation.h"
#include "core/study/confidence.h"
#include "core/study/search.h"
#include "core/study/trials.h"

namespace twinbench {
namespace {

constexpr double swarmWork = 5;    // s on one core, by `Objective::work`.
constexpr double sameCost = 5e-4;  // As a ratio of errors.
constexpr std::size_t mostRestarts = 12;
constexpr double mostWork = 30;        // No restart begins after this.
constexpr double restartReach = 0.75;  // Of the way from the best to a place in the ranges.
constexpr int enoughAlike = 3;

/// The value at which the parameter's effect is gone, if it has one.
std::optional<double> offValueOf(const Study& study, const std::string& path) {
  for (const JointSetup& joint : study.fit.front().joints) {
    const ParameterInfo* info = findParameter(parametersOf(joint.actuatorKind), path);
    if (info != nullptr && (info->is(Effect) || path.starts_with("friction.") || path == "control.delay") &&
        (info->defaultValue == 0 || info->defaultValue == 1 || std::isinf(info->defaultValue))) {
      return info->defaultValue;
    }
  }
  return std::nullopt;
}

template <class Change>
Study changed(Study study, const Change& change) {
  std::for_each(study.fit.begin(), study.fit.end(), change);
  std::for_each(study.validate.begin(), study.validate.end(), change);
  return study;
}

/// Its gains and its limit are factors on each experiment's own counterpart.
Study idealStudyOf(const Study& twin) {
  Study study = changed(twin, [](Experiment& experiment) {
    for (JointSetup& joint : experiment.joints) {
      joint.parameters = idealCounterpart(actuatorOf(joint)).values;
      joint.actuatorKind = IdealPdParameters::kind;
    }
  });
  std::erase_if(study.parameters,
                [](const StudyParameter& parameter) { return !isBodyPath(parameter.path); });
  for (const char* path : {"control.stiffness", "control.damping", "control.torque_limit"}) {
    study.parameters.push_back({.path = path, .low = 0.1, .high = 10, .scales = true});
  }
  return study;
}

Point startOf(const Study& study) {
  Point point;
  for (const StudyParameter& parameter : study.parameters) {
    point.push_back(
        parameter.shareOf(parameter.scales ? 1.0 : valueIn(study.fit.front(), parameter).value()));
  }
  return point;
}

class Identifier {
 public:
  Identifier(const Study& study, const std::function<bool(const FitProgress&)>& proceed)
      : study_(study), proceed_(proceed) {}

  Identification run() {
    Objective objective(study_.fit, study_.parameters, study_.options, [this](const Objective& own) {
      if (!own.best().empty() && !assessing_) {
        progress_.values = valuesAt(study_.parameters, own.best());
        progress_.fit = own.bestPooled();
      }
      report();
    });
    untilStopped([&] { fit(objective); });
    if (objective.best().empty()) {
      throw WorkError("no candidate could be run. The first failed so: " + objective.failure());
    }
    enter("Finding the intervals", 0.6, 0.65);
    assessing_ = true;
    result_.estimates = assessBest(objective, result_.warnings);
    assessing_ = false;
    result_.evaluations += objective.evaluations();
    for (Estimate& estimate : result_.estimates) {
      estimate.start = valueIn(study_.fit.front(), estimate.parameter).value();
    }
    addTrials(study_, result_);
    if (study_.options.compares && !result_.stoppedEarly) {
      untilStopped([&] { compare(); });
      rank();
    }
    if (result_.stoppedEarly) {
      result_.warnings.emplace_back(result_.structures.empty()
                                        ? "The search was stopped early, so this is only the best so far."
                                        : "The study was stopped before it had compared every model.");
    }
    result_.wallSeconds = elapsed();
    return std::move(result_);
  }

 private:
  [[nodiscard]] double elapsed() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count();
  }

  void enter(const std::string& stage, double from, double to) {
    progress_.stage = stage;
    progress_.fraction = from;
    stageEnd_ = to;
  }

  /// A stage does not know how many batches it will take, so each closes a share of what is left of it.
  void report() {
    progress_.fraction = std::lerp(progress_.fraction, stageEnd_, 0.08);
    const bool stops = (proceed_ && !progress_.values.empty() && !proceed_(progress_)) ||
                       elapsed() > study_.options.timeLimit;
    if (stops && !assessing_) {
      throw SearchStopped();
    }
  }

  template <class Work>
  void untilStopped(const Work& work) {
    try {
      work();
    } catch (const SearchStopped&) {
      result_.stoppedEarly = true;
    }
  }

  static unsigned generationsFor(const Objective& objective, double work) {
    const auto needed = static_cast<double>(std::min<std::size_t>(4 * objective.parameters().size(), 20));
    return static_cast<unsigned>(std::min(work / (32 * objective.work()), needed));
  }

  void fit(Objective& objective) {
    enter("Searching the ranges", 0, 0.3);
    searchGlobally(objective, startOf(study_), std::max(generationsFor(objective, swarmWork), 1U),
                   study_.options.seed);
    if (objective.best().empty()) {
      return;
    }
    enter("Refining the best", 0.3, 0.6);
    if (objective.isCheap()) {
      visitValleys(objective);
    }
    // Each round takes the channels' weights afresh.
    for (const double step : {0.02, 0.005, 0.001}) {
      const double before = objective.costOf(objective.bestErrors());
      searchLocally(objective, step, 15);
      if (step < 0.02 && before - objective.costOf(objective.bestErrors()) < 1e-4 && !objective.isCheap()) {
        break;
      }
    }
  }

  /// Sticking gives some costs several valleys. This descends from the best, and then from places spread over
  /// the ranges, until enough descents end alike.
  void visitValleys(Objective& objective) const {
    double least = driftDownhill(objective, objective.best());
    int agreed = 0;
    for (Point start : QuasiRandom(study_.parameters.size(), study_.options.seed).points(0, mostRestarts)) {
      if (agreed == enoughAlike ||
          objective.work() * static_cast<double>(objective.evaluations()) > mostWork) {
        return;
      }
      std::transform(start.begin(), start.end(), objective.best().begin(), start.begin(),
                     [](double far, double best) { return std::lerp(best, far, restartReach); });
      const double cost = driftDownhill(objective, start);
      agreed = cost < least - sameCost ? 0 : agreed + static_cast<int>(cost < least + sameCost);
      least = std::min(least, cost);
    }
  }

  enum class Effort { None, Local, Global };

  /// It starts from the values that `study` has.
  void addStructure(const std::string& name, const Study& study, Effort effort) {
    Point point = startOf(study);
    if (!point.empty() && effort != Effort::None) {
      Objective objective(study.fit, study.parameters, study.options,
                          [this](const Objective& /*own*/) { report(); });
      if (const unsigned generations = generationsFor(objective, swarmWork / 6);
          effort == Effort::Global && generations > 0) {
        searchGlobally(objective, point, generations, study.options.seed);
      } else {
        objective.evaluate({point});
      }
      if (!objective.best().empty()) {
        searchLocally(objective, 0.01, effort == Effort::Global ? 12 : 5);
        point = objective.best();
      }
      result_.evaluations += objective.evaluations();
    }
    result_.structures.push_back(scoreStructure(name, study, valuesAt(study.parameters, point)));
  }

  void compare() {
    result_.structures.push_back({"The twin", study_.parameters.size(), result_.fit, result_.validate});
    const Study fitted = changed(study_, [&](Experiment& experiment) {
      experiment = withVariant(experiment, variantOf(experiment, study_.parameters, result_.values()));
    });
    enter("Fitting the ideal PD", 0.65, 0.75);
    addStructure("Ideal PD", idealStudyOf(fitted), Effort::Global);
    enter("Leaving out each effect", 0.75, 1);
    std::vector<std::string> paths;
    for (const StudyParameter& parameter : study_.parameters) {
      addUnique(paths, {parameter.path});
    }
    for (const std::string& path : paths) {
      if (const std::optional<double> off = offValueOf(study_, path)) {
        const bool isOffAlready =
            std::all_of(result_.estimates.begin(), result_.estimates.end(), [&](const Estimate& each) {
              return each.parameter.path != path ||
                     std::abs(each.value - *off) < 1e-3 * (each.parameter.high - each.parameter.low);
            });
        Study without = changed(fitted, [&](Experiment& experiment) {
          experiment = withVariant(experiment, variantOf(experiment, {{.path = path}}, {*off}));
        });
        std::erase_if(without.parameters,
                      [&](const StudyParameter& parameter) { return parameter.path == path; });
        addStructure("Without " + path, without, isOffAlready ? Effort::None : Effort::Local);
      }
    }
  }

  /// By the product of the errors on the validation data, or else on the fitting data.
  void rank() {
    const auto badness = [&](const Structure& structure) {
      const Pooled& errors = study_.validate.empty() ? structure.fit : structure.validate;
      double sum = errors.values == Pooled().values ? unlimited : 0.0;
      for (const Quantity quantity : quantities) {
        sum +=
            errors[quantity] ? study_.options.weights[quantity] * std::log(*errors[quantity] + 1e-300) : 0.0;
      }
      return sum;
    };
    std::stable_sort(result_.structures.begin(), result_.structures.end(),
                     [&](const Structure& a, const Structure& b) { return badness(a) < badness(b); });
  }

  const Study& study_;
  const std::function<bool(const FitProgress&)>& proceed_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  FitProgress progress_;
  double stageEnd_ = 0.0;
  bool assessing_ = false;  ///< The intervals are found even after a stop.
  Identification result_;
};

}  // namespace

std::vector<double> Identification::values() const {
  std::vector<double> all(estimates.size());
  std::transform(estimates.begin(), estimates.end(), all.begin(), std::mem_fn(&Estimate::value));
  return all;
}

Identification identify(const Study& study, const std::function<bool(const FitProgress&)>& proceed) {
  checkParameters(study.fit, study.parameters);
  return Identifier(study, proceed).run();
}

}  // namespace twinbench
