#include "core/study/identify/uncertain_starts.h"

#include "core/analysis/log_start.h"

namespace twinbench {
namespace {

// Half a range, in standard deviations of the noise. Correlated noise is up to three times what its
// differences show.
constexpr double halfRangeInDeviations = 10;
constexpr double probeStep = 0.1;  // Of the range: two standard deviations.
// A probe step's effect, as a fraction of the error. Below it, a start moves the parameters by less than a
// third of the standard error of a jackknife over twenty blocks, and fitting it would only absorb errors of
// the model.
constexpr double minEffect = 0.15;
constexpr std::size_t maxStarts = 48;         // Fitted at once, to bound the cost of a Jacobian.
constexpr double differenceNoiseGain = 2.55;  // √(3² + 4² + 1²)/2, of the three-point difference.
constexpr double velocityDeviations = 4;      // The margin for a logged velocity's noise, in σ. A heuristic.

/// How far from the experiment's initial velocity the true one may be.
double velocityHalfRangeOf(const Experiment& experiment, const JointSetup& joint, const Series& position) {
  if (position.size() < 3 || position.time[2] <= position.time[0]) {
    return 0.0;
  }
  const double period = (position.time[2] - position.time[0]) / 2;
  if (position.time.front() > experiment.start + period) {
    return 0.0;
  }
  // The three-point forward difference (−3·q₀ + 4·q₁ − q₂)/(2·T), which is exact at constant acceleration.
  const double logged = (4 * position.value[1] - 3 * position.value[0] - position.value[2]) / (2 * period);
  const double noise = differenceNoiseGain * noiseOf(position, experiment.start) / period;
  const double gap = std::abs(logged - joint.initialVelocity);
  const bool rests = joint.initialVelocity == 0 && gap < velocityDeviations * noise;
  return rests || noise == 0 ? 0.0 : 2 * gap + velocityDeviations * noise;
}

/// The linear effect of a probe step, relative to the error e, in the channel that it changes most:
///
///     effect² = Σ (e₊ − e)·(e − e₋) / Σ e²
///
/// Roughness is the same on both sides, and so drops out.
double effectOf(const Objective& objective, const Errors& here, const Errors& below, const Errors& above) {
  if (here.empty() || below.empty() || above.empty()) {
    return 0.0;
  }
  const std::vector<double> scales = objective.noiseScalesOf(here);
  std::vector<double> products(scales.size());
  std::vector<double> squares(scales.size());
  for (const Objective::Piece& piece : objective.pieces()) {
    for (std::size_t i = piece.first; i < piece.first + piece.time.size(); ++i) {
      products[piece.channel] += (above[i] - here[i]) * (here[i] - below[i]);
    }
    squares[piece.channel] += std::pow(scales[piece.channel], 2) * static_cast<double>(piece.time.size());
  }
  std::transform(products.begin(), products.end(), squares.begin(), products.begin(), std::divides());
  return std::sqrt(std::max(*std::max_element(products.begin(), products.end()), 0.0));
}

}  // namespace

std::optional<VariedParameter> uncertainStart(const Experiment& experiment, const JointSetup& joint,
                                              Quantity quantity) {
  const Series position = joint.measured.series[Quantity::Position].withoutMissing();
  if (position.empty()) {
    return std::nullopt;
  }
  const bool ofPosition = quantity == Quantity::Position;
  const double value = ofPosition ? joint.initialPosition : joint.initialVelocity;
  const double halfRange = ofPosition ? halfRangeInDeviations * noiseOf(position, experiment.start)
                                      : velocityHalfRangeOf(experiment, joint, position);
  if (!(value - halfRange < value + halfRange)) {
    return std::nullopt;
  }
  return VariedParameter{
      .joint = joint.name,
      .path = std::string(ofPosition ? initialPositionPath : initialVelocityPath),
      .low = value - halfRange,
      .high = value + halfRange,
      .unit = std::string(unitOf(quantity).on(experiment.mechanism->joint(joint.name).motion)),
      .experiment = experiment.name};
}

std::vector<VariedParameter> influentialStarts(const FitProblem& problem,
                                               const std::vector<VariedParameter>& fitted,
                                               const std::vector<double>& values,
                                               const std::function<void(const Objective&)>& afterBatch) {
  std::vector<VariedParameter> starts = problem.starts;
  std::erase_if(starts, [&](const VariedParameter& start) {
    return std::any_of(fitted.begin(), fitted.end(), [&](const VariedParameter& other) {
      return other.experiment == start.experiment && other.name() == start.name();
    });
  });
  if (starts.empty() || !Objective::canFit(problem.fit, starts.size(), problem.options)) {
    return {};
  }
  std::vector<Experiment> experiments = problem.fit;
  for (Experiment& experiment : experiments) {
    experiment = withVariant(experiment, variantOf(experiment, fitted, values));
  }
  Objective objective(std::move(experiments), starts, problem.options, afterBatch);
  const Point middle(starts.size(), 0.5);
  const Errors here = objective.evaluate({middle}).front();
  std::multimap<double, VariedParameter, std::greater<>> byEffect;
  for (std::size_t first = 0; first < starts.size(); first += maxStarts) {
    const std::size_t count = std::min(maxStarts, starts.size() - first);
    std::vector<Point> points(2 * count, middle);
    for (std::size_t i = 0; i < count; ++i) {
      points[2 * i][first + i] -= probeStep;
      points[2 * i + 1][first + i] += probeStep;
    }
    const std::vector<Errors> errors = objective.evaluate(points);
    for (std::size_t i = 0; i < count; ++i) {
      byEffect.emplace(effectOf(objective, here, errors[2 * i], errors[2 * i + 1]), starts[first + i]);
    }
  }
  std::vector<VariedParameter> influential;
  for (const auto& [effect, start] : byEffect) {
    if (effect > minEffect && influential.size() < maxStarts) {
      influential.push_back(start);
    }
  }
  return influential;
}

}  // namespace twinbench
