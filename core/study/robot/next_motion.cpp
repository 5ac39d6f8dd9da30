#include "core/study/robot/next_motion.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/base/parallel.h"
#include "core/study/robot/posterior.h"
#include "core/study/robot/tool_survey.h"

namespace twinbench {
namespace {

constexpr double waveDuration = 6;  // s
constexpr double moveDuration = 2;  // s
constexpr int wavesTaken = 3;
constexpr double reachMargin = 0.85;  // Of the range and the speed that have been seen.
constexpr double minSamplesPerCycle = 5;
/// Hz. Each band ends at three times its start.
constexpr std::array bandStarts{0.17, 0.4, 0.9, 1.8, 3.3};

/// A wave for each joint, about the middle of where it has been.
struct Band {
  std::vector<Segments> waves;
  Eigen::MatrixXd information;
};

double middleOf(const JointSurvey& joint) {
  return std::midpoint(joint.lowest, joint.highest);
}

double reachOf(const JointSurvey& joint) {
  return reachMargin * (joint.highest - joint.lowest) / 2;
}

/// Neighbours get other frequencies, so that their effects can be told apart.
Segments waveFor(const JointSurvey& joint, std::size_t index, double start, double rate) {
  const double first = start * (1 + 0.15 * static_cast<double>(index % 3));
  Segments wave{middleOf(joint),
                {{.kind = SegmentKind::Multisine,
                  .duration = waveDuration,
                  .amplitude = reachOf(joint),
                  .frequency = first,
                  .lastFrequency = 3 * first}}};
  const SegmentCurve curve(wave);
  double topSpeed = 0.0;
  for (int sample = 0; sample < waveDuration * rate; ++sample) {
    topSpeed = std::max(topSpeed, std::abs(curve.slopeAt(sample / rate)));
  }
  wave.segments.front().amplitude *= std::min(1.0, reachMargin * joint.topSpeed / topSpeed);
  return wave;
}

bool goesBelow(const Experiment& log, double floor) {
  constexpr double tolerance = 5e-4;  // m, for an arm that hangs and swings through its lowest.
  if (!log.fittings.tool) {
    return false;
  }
  ToolPlaces places(log);
  const std::vector<Series> positions = measuredPositionsOf(log);
  return std::ranges::any_of(positions.front().time,
                             [&](double time) { return places.at(positions, time).z < floor - tolerance; });
}

class BandTrial {
 public:
  BandTrial(const Mismatch& fitted, const Effects& effects, const Candidate& candidate,
            const Experiment& twin, const std::vector<JointSurvey>& joints, double rate)
      : fitted_(fitted),
        effects_(effects),
        candidate_(candidate),
        twin_(twin),
        joints_(joints),
        rate_(rate) {}

  /// Nothing if the twin fails on it, or if even small waves take its tool below `floor`.
  [[nodiscard]] std::optional<Band> bandFrom(double start, double floor) const {
    constexpr double shrinking = 0.8;
    constexpr int maxShrinkings = 6;
    Band band;
    for (const JointSurvey& joint : joints_) {
      band.waves.push_back(waveFor(joint, band.waves.size(), start, rate_));
    }
    std::optional<Experiment> log = logOf(band.waves);
    for (std::size_t i = 0; log && i < joints_.size(); ++i) {
      // A resonance carries a joint further than its command.
      const auto [low, high] = std::ranges::minmax(log->joints[i].measured.series[Quantity::Position].value);
      band.waves[i].segments.front().amplitude *=
          std::min(1.0, 2 * reachOf(joints_[i]) / (high - low + timeTolerance));
    }
    log = log ? logOf(band.waves) : log;
    for (int tries = 0; log && goesBelow(*log, floor); ++tries) {
      for (Segments& wave : band.waves) {
        wave.segments.front().amplitude *= shrinking;
      }
      log = tries < maxShrinkings ? logOf(band.waves) : std::nullopt;
    }
    if (!log) {
      return std::nullopt;
    }
    const std::vector<Unknown> unknowns = effects_.unknownsOf(candidate_);
    const Eigen::Index size = std::ssize(unknowns);
    band.information = Eigen::MatrixXd::Zero(size, size);
    for (const Quadratic& block :
         fitted_.on(searchDataOf({*log}, log->maxTimeStep)).linearise(effects_, candidate_, unknowns)) {
      band.information += block.topLeftCorner(size, size);
    }
    return band;
  }

 private:
  /// With what the twin does as its measurement.
  [[nodiscard]] std::optional<Experiment> logOf(const std::vector<Segments>& waves) const {
    Experiment log = twin_;
    log.start = 0;
    log.end = waveDuration;
    log.maxTimeStep = fitted_.data().stretches.front().experiment.maxTimeStep;
    Series zeros;
    for (int sample = 0; sample < waveDuration * rate_; ++sample) {
      zeros.append(sample / rate_, 0);
    }
    for (std::size_t i = 0; i < waves.size(); ++i) {
      JointSetup& joint = log.joints[i];
      joint = {joint.name,
               joint.actuatorKind,
               joint.parameters,
               waves[i].from,
               0,
               sampleProfile(waves[i], Quantity::Position, rate_, waveDuration)};
      joint.measured.series[Quantity::Position] = zeros;
    }
    const std::vector<double> positions =
        runBatch(log, {effects_.variantOf(candidate_, log)}, {.keepsErrors = true}).front().errors;
    for (std::size_t i = 0; i < waves.size() && !positions.empty(); ++i) {
      std::ranges::copy(std::span(positions).subspan(i * zeros.size(), zeros.size()),
                        log.joints[i].measured.series[Quantity::Position].value.begin());
    }
    return positions.empty() ? std::nullopt : std::optional(log);
  }

  const Mismatch& fitted_;
  const Effects& effects_;
  const Candidate& candidate_;
  const Experiment& twin_;
  const std::vector<JointSurvey>& joints_;
  double rate_;
};

Eigen::ArrayXd variancesOf(const Eigen::MatrixXd& hessian) {
  return hessian.llt().solve(Eigen::MatrixXd::Identity(hessian.rows(), hessian.cols())).diagonal();
}

}  // namespace

std::optional<NextMotion> proposeMotion(Mismatch& mismatch, const Effects& effects,
                                        const Candidate& candidate, const Experiment& twin,
                                        const std::vector<JointSurvey>& joints, double floor) {
  NextMotion motion{.rate = std::max(std::round(1 / joints.front().period), 1.0)};
  const BandTrial trial(mismatch, effects, candidate, twin, joints, motion.rate);
  std::vector<Band> bands;
  for (std::optional<Band>& band : inParallel(bandStarts.size(), mismatch.threads(), [&](std::size_t i) {
         const double start = bandStarts.at(i);
         return 4 * start * minSamplesPerCycle <= motion.rate ? trial.bandFrom(start, floor) : std::nullopt;
       })) {
    if (band) {
      bands.push_back(std::move(*band));
    }
  }
  const std::vector<Unknown> unknowns = effects.unknownsOf(candidate);
  if (bands.empty() || unknowns.empty()) {
    return std::nullopt;
  }
  const std::vector<Quadratic> blocks = mismatch.linearise(effects, candidate, unknowns);
  Eigen::MatrixXd hessian =
      std::accumulate(blocks.begin(), blocks.end(), priorOf(effects, candidate, unknowns))
          .topLeftCorner(std::ssize(unknowns), std::ssize(unknowns));
  const Eigen::ArrayXd before = variancesOf(hessian);
  for (std::size_t i = 0; i < joints.size(); ++i) {
    const double home = std::clamp(twin.joints[i].initialPosition, joints[i].info.low, joints[i].info.high);
    motion.joints.push_back({home, {{SegmentKind::MinimumJerk, moveDuration, middleOf(joints[i])}}});
  }
  for (int wave = 0; wave < wavesTaken; ++wave) {
    const Band& best = *std::ranges::min_element(
        bands, {}, [&](const Band& band) { return variancesOf(hessian + band.information).sum(); });
    hessian += best.information;
    for (std::size_t i = 0; i < joints.size(); ++i) {
      motion.joints[i].segments.push_back(best.waves[i].segments.front());
    }
  }
  for (Segments& own : motion.joints) {
    own.segments.push_back({SegmentKind::MinimumJerk, moveDuration, own.from});
  }
  const Eigen::ArrayXd after = variancesOf(hessian);
  std::vector<Eigen::Index> order(unknowns.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](Eigen::Index i) { return before[i] - after[i]; });
  for (const Eigen::Index i : order) {
    const Unknown& members = unknowns[static_cast<std::size_t>(i)];
    const VariedParameter& parameter = effects.adjustables[members.front()].parameter;
    motion.narrowing.emplace_back(
        members.size() == joints.size() && !parameter.joint.empty() ? parameter.path : parameter.name(),
        std::sqrt(after[i] / before[i]));
  }
  return motion;
}

}  // namespace twinbench
