#include "core/study/robot/first_guess.h"

#include <algorithm>
#include <cmath>

#include "core/actuator/sources/pd_joint.h"
#include "core/analysis/sampling.h"
#include "core/base/statistics.h"
#include "core/study/robot/mismatch.h"

namespace twinbench {
namespace {

constexpr std::size_t guessPoints = 64;
constexpr std::size_t guessDimensions = 5;
constexpr double guessStep = 2e-3;  // s
constexpr std::size_t maxGuessStretches = 4;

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
  return variant;
}

/// The middle of the range of a gain that is not known: the drive saturates at ten times its usual error, or
/// else swings the bare link at 45 rad/s.
double stiffnessOf(const RobotProblem& problem, const JointSurvey& joint) {
  const std::string gain = joint.info.name + ":control.stiffness";
  if (problem.stated.contains(gain) || problem.logged.contains(gain)) {
    return joint.stiffness;
  }
  return std::isinf(joint.stallTorque) ? 2000 * joint.linkInertia : joint.stallTorque / (10 * joint.lag);
}

}  // namespace

Variant firstGuess(const RobotProblem& problem, const std::vector<JointSurvey>& joints) {
  const std::vector<Experiment>& logs = problem.logs.fit;
  std::map<std::string, std::vector<std::size_t>> sizes;
  std::map<std::string, std::vector<double>> stiffnesses;
  for (std::size_t i = 0; i < joints.size(); ++i) {
    if (logs.front().joints[i].actuatorKind == PdJointParameters::kind) {
      sizes[joints[i].size].push_back(i);
      stiffnesses[joints[i].size].push_back(stiffnessOf(problem, joints[i]));
    }
  }
  if (sizes.empty()) {
    return {};
  }
  const std::vector<Point> points = QuasiRandom(guessDimensions, 0).points(0, guessPoints);
  const auto addGuess = [&](const std::string& size, std::size_t point, Variant& variant) {
    for (const std::size_t joint : sizes.at(size)) {
      std::ranges::copy(guessFor(problem, joints[joint], meanOf(stiffnesses.at(size)), points[point]),
                        std::back_inserter(variant));
    }
  };
  SearchData data = searchDataOf(logs, guessStep);
  std::erase_if(data.stretches, [stride = data.stretches.size() / maxGuessStretches + 1, i = std::size_t{0}](
                                    const Stretch& /*any*/) mutable { return i++ % stride != 0; });
  Mismatch mismatch(std::move(data), joints, problem.logs.options.threads);
  std::vector<Eigen::ArrayXd> errors;
  for (const StretchErrors& each :
       mismatch.errorsOf(points.size(), [&](std::size_t point, const Experiment&) {
         Variant variant;
         for (const auto& entry : sizes) {
           addGuess(entry.first, point, variant);
         }
         return variant;
       })) {
    errors.push_back(mismatch.jointErrorsOf(each));
  }
  Variant best;
  for (const auto& [size, members] : sizes) {
    const auto errorOf = [&, &members = members](const Eigen::ArrayXd& each) { return each(members).sum(); };
    addGuess(size, static_cast<std::size_t>(std::ranges::min_element(errors, {}, errorOf) - errors.begin()),
             best);
  }
  return best;
}

}  // namespace twinbench
