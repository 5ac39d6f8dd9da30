#include "core/study/identify/objective.h"

#include <map>

#include "core/base/parallel.h"
#include "core/simulation/clock.h"
#include "core/simulation/engine_choice.h"
#include "core/simulation/setup.h"

namespace twinbench {
namespace {

constexpr std::size_t maxFittedSamples = 400'000;  // Of all channels together; more are thinned.
constexpr double huberDelta = 0.1;  // δ, in units of σc. The loss √(e² + δ²) − δ is linear well beyond it.
constexpr double upweighting = 4;  // The factor on the weight of a channel that is worse than at the start.
constexpr double minRelativeScale = 1e-7;  // σc is at least this fraction of the channel's range,
constexpr double minScale = 1e-12;         // and at least this, in SI.

// Rough costs of one tick of one joint, in s, from the benchmark. They only size a search.
constexpr double limbTick = 20e-9;
constexpr double subStepTick = 100e-9;
constexpr double exactTick = 1e-6;

Series usable(const Series& recorded, double end, std::size_t stride) {
  const Series present = recorded.withoutMissing();
  Series kept;
  for (std::size_t i = 0; i < present.size() && present.time[i] <= end; i += stride) {
    kept.append(present.time[i], present.value[i]);
  }
  return kept;
}

std::size_t samplesIn(const std::vector<Experiment>& experiments) {
  std::size_t count = 0;
  for (const Experiment& experiment : experiments) {
    for (const JointSetup& joint : experiment.joints) {
      for (const Series& series : joint.measured.series.values) {
        count += series.size();
      }
    }
  }
  return count;
}

double workOf(const Experiment& experiment) {
  const EngineKind engine = chooseEngine(experiment, EngineKind::Auto).kind;
  const auto joints = static_cast<double>(experiment.joints.size());
  const double plantTick = engine == EngineKind::Exact ? exactTick : subStepTick;
  const double tick = joints * (stepsLimbs(engine) ? limbTick : plantTick);
  return tick * Clock::of(experiment).rate * (experiment.end - experiment.start);
}

}  // namespace

Objective::Objective(std::vector<Experiment> experiments, std::vector<VariedParameter> parameters,
                     const FitOptions& options, std::function<void(const Objective&)> afterBatch)
    : experiments_(std::move(experiments)),
      parameters_(std::move(parameters)),
      options_(options),
      afterBatch_(std::move(afterBatch)) {
  if (!canFit(experiments_, parameters_.size(), options)) {
    throw InputError(
        "the experiments to fit have too few measured samples, in the channels that have a weight");
  }
  const std::size_t stride = samplesIn(experiments_) / maxFittedSamples + 1;
  for (std::size_t index = 0; index < experiments_.size(); ++index) {
    Experiment& experiment = experiments_[index];
    experiment.windows.clear();
    for (JointSetup& joint : experiment.joints) {
      for (const Quantity quantity : quantities) {
        Series& recorded = joint.measured.series[quantity];
        recorded = options.weights[quantity] > 0 ? usable(recorded, experiment.end, stride) : Series();
        if (!recorded.empty()) {
          addPiece(index, channelName(joint.name, joint.measured.predictedBy(quantity)), quantity, recorded);
        }
      }
    }
    work_ += workOf(experiment);
  }
}

bool Objective::canFit(const std::vector<Experiment>& experiments, std::size_t parameters,
                       const FitOptions& options) {
  std::size_t samples = 0;
  for (const Experiment& experiment : experiments) {
    for (const JointSetup& joint : experiment.joints) {
      for (const Quantity quantity : quantities) {
        if (options.weights[quantity] > 0) {
          samples += usable(joint.measured.series[quantity], experiment.end, 1).size();
        }
      }
    }
  }
  return samples > parameters;
}

void Objective::addPiece(std::size_t experiment, const std::string& name, Quantity quantity,
                         const Series& recorded) {
  auto channel = std::find_if(channels_.begin(), channels_.end(),
                              [&](const Channel& each) { return each.name == name; });
  if (channel == channels_.end()) {
    channel = channels_.insert(channel, {name, quantity, options_.weights[quantity]});
  }
  const auto [lowest, highest] = std::minmax_element(recorded.value.begin(), recorded.value.end());
  channel->samples += static_cast<double>(recorded.size());
  channel->floor = std::max({channel->floor, minRelativeScale * (*highest - *lowest), minScale});
  pieces_.push_back(
      {experiment, static_cast<std::size_t>(channel - channels_.begin()), quantity, size_, recorded.time});
  size_ += recorded.size();
}

/// For each experiment, a result for each point. A task is one experiment with some of the points.
std::vector<std::vector<BatchResult>> Objective::simulate(const std::vector<Point>& points) const {
  const std::size_t threads = threadCount(options_.threads);
  constexpr std::size_t enoughTasksPerThread = 3;  // To balance the load. A heuristic.
  const std::size_t parts =
      std::min(experiments_.size() >= enoughTasksPerThread * threads ? 1 : threads, points.size());
  std::vector<std::vector<BatchResult>> results(experiments_.size(), std::vector<BatchResult>(points.size()));
  forEachInParallel(parts * experiments_.size(), options_.threads, [&](std::size_t task) {
    const Experiment& experiment = experiments_[task / parts];
    const std::size_t first = points.size() * (task % parts) / parts;
    // A move of another experiment's initial state changes nothing in this one, so many points share a run.
    std::vector<Variant> variants;
    std::map<std::vector<double>, std::size_t> known;
    std::vector<std::size_t> runs;
    for (std::size_t i = first; i < points.size() * (task % parts + 1) / parts; ++i) {
      Variant variant = variantOf(experiment, parameters_, valuesAt(parameters_, points[i]));
      std::vector<double> values(variant.size());
      std::transform(variant.begin(), variant.end(), values.begin(), std::mem_fn(&Override::value));
      const auto [run, isNew] = known.try_emplace(std::move(values), variants.size());
      if (isNew) {
        variants.push_back(std::move(variant));
      }
      runs.push_back(run->second);
    }
    const std::vector<BatchResult> batch =
        runBatch(experiment, variants, {.threads = 1, .keepsErrors = true});
    std::transform(runs.begin(), runs.end(), &results[task / parts][first],
                   [&](std::size_t run) { return batch[run]; });
  });
  return results;
}

std::vector<Errors> Objective::evaluate(const std::vector<Point>& points) {
  const std::vector<std::vector<BatchResult>> results = simulate(points);
  std::vector<Errors> all(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    all[i].reserve(size_);
    for (const std::vector<BatchResult>& ofExperiment : results) {
      all[i].insert(all[i].end(), ofExperiment[i].errors.begin(), ofExperiment[i].errors.end());
      if (failure_.empty()) {
        failure_ = ofExperiment[i].failure;
      }
    }
    if (all[i].size() != size_) {
      all[i].clear();
    }
    takeIfBest(points[i], all[i]);
  }
  evaluations_ += std::ssize(points);
  afterBatch_(*this);
  return all;
}

void Objective::takeIfBest(const Point& point, const Errors& errors) {
  if (const double cost = costOf(errors); cost < bestCost_) {
    std::tie(bestCost_, best_, bestErrors_) = std::tie(cost, point, errors);
  }
}

void Objective::startAt(const Point& start) {
  startErrors_ = evaluate({start}).front();
  start_ = start;
}

bool Objective::isWorseThanStart(Quantity quantity) const {
  const std::optional<double> before = pooledOf(startErrors_, options_.robust)[quantity];
  const bool hasLargestWeight = std::none_of(channels_.begin(), channels_.end(), [&](const Channel& channel) {
    return options_.weights[channel.quantity] > options_.weights[quantity];
  });
  return before && hasLargestWeight &&
         pooledOf(bestErrors_, options_.robust)[quantity] > worseErrorRatio * *before;
}

bool Objective::upweightWorseChannels() {
  if (std::none_of(quantities.begin(), quantities.end(),
                   [&](Quantity each) { return isWorseThanStart(each); })) {
    return false;
  }
  const std::vector<double> before = noiseScalesOf(startErrors_);
  const std::vector<double> now = noiseScalesOf(bestErrors_);
  for (std::size_t i = 0; i < channels_.size(); ++i) {
    if (now[i] > before[i] && isWorseThanStart(channels_[i].quantity)) {
      channels_[i].weight *= upweighting;
    }
  }
  bestCost_ = costOf(bestErrors_);
  takeIfBest(start_, startErrors_);
  return true;
}

void Objective::returnToStartIfWorse() {
  if (std::any_of(quantities.begin(), quantities.end(),
                  [&](Quantity each) { return isWorseThanStart(each); })) {
    bestCost_ = unlimited;
    takeIfBest(start_, startErrors_);
  }
}

std::vector<double> Objective::noiseScalesOf(const Errors& errors) const {
  std::vector<double> sums(channels_.size());
  for (const Piece& piece : pieces_) {
    for (const double error : std::span(errors).subspan(piece.first, piece.time.size())) {
      sums[piece.channel] += options_.robust ? std::abs(error) : error * error;
    }
  }
  for (std::size_t i = 0; i < sums.size(); ++i) {
    const double mean = sums[i] / channels_[i].samples;
    sums[i] = std::max(options_.robust ? mean : std::sqrt(mean), channels_[i].floor);
  }
  return sums;
}

double Objective::costOf(const Errors& errors) const {
  if (errors.empty()) {
    return unlimited;
  }
  const std::vector<double> scales = noiseScalesOf(errors);
  double cost = 0.0;
  double weights = 0.0;
  for (std::size_t i = 0; i < scales.size(); ++i) {
    cost += channels_[i].weight * std::log(scales[i]);
    weights += channels_[i].weight;
  }
  return std::isnan(cost) ? unlimited : cost / weights;
}

std::vector<double> Objective::residualsOf(const Errors& errors, const std::vector<double>& scales) const {
  std::vector<double> residuals(errors.size());
  for (const Piece& piece : pieces_) {
    const Channel& channel = channels_[piece.channel];
    const double factor = std::sqrt(channel.weight / channel.samples);
    for (std::size_t i = piece.first; i < piece.first + piece.time.size(); ++i) {
      const double error = errors[i] / scales[piece.channel];
      residuals[i] =
          factor * (options_.robust ? error / std::sqrt(std::hypot(error, huberDelta) + huberDelta) : error);
    }
  }
  return residuals;
}

ResidualsOf Objective::linearisedAt(const Errors& errors) const {
  const std::vector<double> scales = noiseScalesOf(errors);
  if (!options_.robust) {
    return [this, scales](const Errors& other) { return residualsOf(other, scales); };
  }
  // The loss is h = √(e² + δ²), with h' = e/h and h'' = δ²/h³.
  std::vector<double> meanHessians(channels_.size());
  for (const Piece& piece : pieces_) {
    for (const double error : std::span(errors).subspan(piece.first, piece.time.size())) {
      meanHessians[piece.channel] += huberDelta * huberDelta /
                                     std::pow(std::hypot(error / scales[piece.channel], huberDelta), 3) /
                                     channels_[piece.channel].samples;
    }
  }
  return [this, errors, scales, meanHessians](const Errors& other) {
    std::vector<double> residuals(errors.size());
    for (const Piece& piece : pieces_) {
      const double scale = scales[piece.channel];
      const double meanHessian = meanHessians[piece.channel];
      const double factor =
          std::sqrt(channels_[piece.channel].weight / channels_[piece.channel].samples / meanHessian);
      for (std::size_t i = piece.first; i < piece.first + piece.time.size(); ++i) {
        residuals[i] = factor * (errors[i] / std::hypot(errors[i], huberDelta * scale) +
                                 meanHessian * (other[i] - errors[i]) / scale);
      }
    }
    return residuals;
  };
}

double Objective::stepOf(std::size_t parameter, double step) const {
  const VariedParameter& varied = parameters_[parameter];
  if (varied.path != "control.delay") {
    return step;
  }
  const double period = 1 / firmwareRateOf(actuatorOf(experiments_.front().joints.front()));
  constexpr double maxStep = 0.5;  // Half the range, so that the step fits on one side of any point.
  return std::clamp(period / (varied.high - varied.low), step, maxStep);
}

Pooled Objective::pooledOf(const Errors& errors, bool robust) const {
  if (errors.empty()) {
    return {};
  }
  PerQuantity<std::pair<double, double>> sums;
  for (const Piece& piece : pieces_) {
    for (const double error : std::span(errors).subspan(piece.first, piece.time.size())) {
      sums[piece.quantity].first += robust ? std::abs(error) : error * error;
    }
    sums[piece.quantity].second += static_cast<double>(piece.time.size());
  }
  Pooled pooled;
  for (const Quantity quantity : quantities) {
    if (const auto [sum, count] = sums[quantity]; count > 0) {
      pooled[quantity] = robust ? sum / count : std::sqrt(sum / count);
    }
  }
  return pooled;
}

}  // namespace twinbench
