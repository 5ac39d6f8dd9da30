#include "core/study/robot/first_guess.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/actuator/sources/pd_joint.h"
#include "core/analysis/sampling.h"
#include "core/base/statistics.h"
#include "core/study/identify/shortcuts.h"
#include "core/study/robot/mismatch.h"

namespace twinbench {
namespace {

constexpr std::size_t guessPoints = 64;
constexpr std::size_t guessDimensions = 5;
constexpr double maxGuessStep = 2e-3;  // s
constexpr std::size_t maxGuessStretches = 4;
constexpr std::size_t scalings = 16;
constexpr double minScalingGain = 1.05;

double between(double low, double high, double fraction) {
  return low * std::pow(high / low, fraction);
}

/// `stiffness` is the gain if that is known, and else the middle of its range.
Variant guessFor(const RobotProblem& problem, const JointSurvey& joint, double stiffness,
                 const Point& point) {
  Variant variant;
  const auto set = [&](const std::string& path, double value) {
    const std::string name = joint.info.name + ':' + path;
    const bool isFree = !problem.stated.contains(name) && !problem.logged.contains(name);
    if (isFree) {
      variant.push_back({joint.info.name, path, value});
    }
    return isFree;
  };
  const double scale = joint.info.motion == Motion::Linear ? 0.1 : 1.0;  // m per rad.
  if (const double guess = stiffness * between(0.15, 7, point[0]); set("control.stiffness", guess)) {
    stiffness = guess;
  }
  const double damping = stiffness * between(0.005, 0.15, point[1]);  // Times in s.
  set("friction.viscous", set("control.damping", damping) ? 0.0 : damping / 10);
  set("motor.inertia", stiffness / std::pow(between(10, 150, point[2]), 2));   // Frequencies in rad/s.
  set("friction.coulomb", stiffness * scale * between(5e-4, 0.03, point[3]));  // Dead bands in rad.
  set("control.delay", between(0.002, 0.06, point[4]));
  if (const std::string path = "motor.no_load_speed"; joint.outrunsModel()) {
    set(path, std::max(valueIn(problem.logs.fit.front(), {joint.info.name, path}).value_or(0),
                       noLoadOverTopSpeed * joint.topSpeed));
  }
  return variant;
}

bool hasKnownGain(const RobotProblem& problem, const JointSurvey& joint) {
  const std::string gain = joint.info.name + ":control.stiffness";
  return problem.stated.contains(gain) || problem.logged.contains(gain);
}

/// The middle of the range of a gain that is not known: the drive saturates at ten times its usual error, or
/// else swings the bare link at 45 rad/s.
double stiffnessOf(const RobotProblem& problem, const JointSurvey& joint) {
  if (hasKnownGain(problem, joint)) {
    return joint.stiffness;
  }
  return std::isinf(joint.stallTorque) ? 2000 * joint.linkInertia : joint.stallTorque / (10 * joint.lag);
}

/// The joints of one size, which get one guess.
struct Size {
  std::vector<std::size_t> joints;
  double stiffness = 0.0;  ///< As `guessFor` takes it.
  Point point;
};
using Guess = std::vector<Size>;

class Guesser {
 public:
  Guesser(const RobotProblem& problem, const std::vector<JointSurvey>& joints)
      : problem_(problem), joints_(joints) {}

  [[nodiscard]] Guess sizes() const {
    std::map<std::string, Size> byName;
    for (std::size_t i = 0; i < joints_.size(); ++i) {
      if (problem_.logs.fit.front().joints[i].actuatorKind == PdJointParameters::kind) {
        byName[joints_[i].size].joints.push_back(i);
        byName[joints_[i].size].stiffness += stiffnessOf(problem_, joints_[i]);
      }
    }
    Guess sizes;
    for (auto& [name, size] : byName) {
      size.stiffness /= static_cast<double>(size.joints.size());
      sizes.push_back(size);
    }
    return sizes;
  }

  [[nodiscard]] Variant variantOf(const Guess& guess) const {
    Variant variant;
    for (const Size& size : guess) {
      for (const std::size_t joint : size.joints) {
        std::ranges::copy(guessFor(problem_, joints_[joint], size.stiffness, size.point),
                          std::back_inserter(variant));
      }
    }
    return variant;
  }

  /// Each size from the guess that suits it best. The others' errors count `handicap` times the first's.
  [[nodiscard]] Guess bestOf(const std::vector<Guess>& guesses, double handicap) const {
    std::vector<Variant> variants;
    std::ranges::transform(guesses, std::back_inserter(variants),
                           [&](const Guess& guess) { return variantOf(guess); });
    Mismatch mismatch = mismatchFor(variants);
    const std::vector<StretchErrors> errors = mismatch.errorsOf(
        variants.size(), [&](std::size_t i, const Experiment& /*any*/) { return variants[i]; });
    Guess best = guesses.front();
    std::vector<double> lowest(best.size(), unlimited);
    for (std::size_t i = 0; i < guesses.size(); ++i) {
      const Eigen::ArrayXd own = mismatch.jointErrorsOf(errors[i]) * (i == 0 ? 1 : handicap);
      for (std::size_t size = 0; size < best.size(); ++size) {
        if (const double error = own(best[size].joints).sum(); error < lowest[size]) {
          lowest[size] = error;
          best[size] = guesses[i][size];
        }
      }
    }
    return best;
  }

 private:
  /// At a step that most of them can take, since light joints would fail at a long one.
  [[nodiscard]] Mismatch mismatchFor(const std::vector<Variant>& variants) const {
    constexpr double mayFail = 0.4;
    std::vector<double> steps;
    steps.reserve(variants.size());
    for (Experiment log = problem_.logs.fit.front(); const Variant& variant : variants) {
      log = withVariant(std::move(log), variant);
      steps.push_back(std::min(searchStepFor(log), maxGuessStep));
    }
    std::ranges::sort(steps);
    SearchData data = searchDataOf(
        problem_.logs.fit, steps[static_cast<std::size_t>(mayFail * static_cast<double>(steps.size()))]);
    std::erase_if(data.stretches,
                  [stride = data.stretches.size() / maxGuessStretches + 1,
                   i = std::size_t{0}](const Stretch& /*any*/) mutable { return i++ % stride != 0; });
    return {std::move(data), joints_, problem_.logs.options.threads};
  }

  const RobotProblem& problem_;
  const std::vector<JointSurvey>& joints_;
};

}  // namespace

Variant firstGuess(const RobotProblem& problem, const std::vector<JointSurvey>& joints) {
  const Guesser guesser(problem, joints);
  const Guess sizes = guesser.sizes();
  if (sizes.empty()) {
    return {};
  }
  std::vector<Guess> guesses;
  for (const Point& point : QuasiRandom(guessDimensions, 0).points(0, guessPoints)) {
    for (Size& size : guesses.emplace_back(sizes)) {
      size.point = point;
    }
  }
  const Guess best = guesser.bestOf(guesses, 1);
  // An effort limit may be a mere placeholder. Lower gains, with all else in proportion, differ only in how
  // far the links' weight and inertia pull the joint from its command.
  const auto lacksGain = [&](const Size& size) {
    return std::ranges::none_of(size.joints, [&](std::size_t i) { return hasKnownGain(problem, joints[i]); });
  };
  guesses = {best};
  while (guesses.size() < scalings && std::ranges::any_of(best, lacksGain)) {
    for (Size& size : guesses.emplace_back(guesses.back())) {
      size.stiffness /= lacksGain(size) ? 2 : 1;
    }
  }
  return guesser.variantOf(guesses.size() == 1 ? best : guesser.bestOf(guesses, minScalingGain));
}

Candidate withDelayAsDamping(const Effects& effects, Candidate candidate, const Experiment& log) {
  constexpr double fraction = 0.8;
  const Experiment twin = withVariant(log, effects.variantOf(candidate, log));
  std::set<std::size_t> moved;
  for (std::size_t i = 0; i < effects.adjustables.size(); ++i) {
    const Adjustable& value = effects.adjustables[i];
    const std::string& joint = value.parameter.joint;
    if (std::ranges::none_of(effects.adjustables, [&](const Adjustable& other) {
          return other.parameter.name() == joint + ":control.damping" && !other.parameter.scales;
        })) {
      continue;
    }
    const auto own = [&](const char* path) { return valueIn(twin, {joint, path}).value_or(0); };
    const double time = fraction * own("control.delay");
    const double damping = own("control.stiffness") * time;
    const std::map<std::string, double> changes{
        {"control.delay", -time},
        {"control.damping", damping},
        {"motor.inertia", (own("control.damping") + damping / 2) * time}};
    if (const auto change = changes.find(value.parameter.path); change != changes.end() && time > 0) {
      const auto [low, high] = value.bounds();
      candidate.x[i] = std::clamp(value.xOf(value.valueAt(candidate.x[i]) + change->second), low, high);
      moved.insert(value.effect);
    }
  }
  for (const std::size_t effect : moved) {
    candidate = effects.coarsened(candidate, effect, candidate.levels[effect]);
  }
  return candidate;
}

}  // namespace twinbench
