#include "core/study/robot/mismatch.h"

#include <algorithm>
#include <cmath>

#include "core/base/parallel.h"
#include "core/base/statistics.h"

namespace twinbench {
namespace {

constexpr double differenceStep = 0.04;  // In x; long enough to cross the roughness that sticking leaves.
// c is this many times the RMS error that this fraction of the windows stay below. Heuristics.
constexpr double outlierFactor = 3;
constexpr double usualQuantile = 0.75;
constexpr double maxOverOtherJoints = 2;
constexpr double minOutlier = 1e-6;  // rad or m
constexpr double windowsPerSample = 2;

Eigen::Map<const Eigen::VectorXd> errorsIn(const SampleWindow& window, const std::vector<double>& errors) {
  return {&errors[window.first], static_cast<Eigen::Index>(window.count)};
}

}  // namespace

/// The runs of one Jacobian. The first is the candidate's own.
struct Mismatch::Differences {
  std::vector<Candidate> runs;
  std::vector<std::size_t> runOf;  ///< For each unknown, as is the step.
  std::vector<double> steps;
  std::vector<std::vector<Eigen::Index>> unknownsOfLimb;

  Differences(const Effects& effects, const Candidate& candidate, const std::vector<Unknown>& unknowns,
              std::size_t limbCount)
      : runs{candidate}, unknownsOfLimb(limbCount) {
    std::vector<std::size_t> lastRun(limbCount);
    for (const Unknown& unknown : unknowns) {
      std::vector<std::size_t> limbs;
      for (std::size_t limb = 0; limb < limbCount; ++limb) {
        if (std::ranges::any_of(unknown,
                                [&](auto i) { return effects.adjustables[i].limb.value_or(limb) == limb; })) {
          limbs.push_back(limb);
        }
      }
      std::size_t run = 0;
      for (const std::size_t limb : limbs) {
        run = std::max(run, lastRun[limb] + 1);
      }
      for (const std::size_t limb : limbs) {
        lastRun[limb] = run;
        unknownsOfLimb[limb].push_back(std::ssize(runOf));
      }
      const double room = effects.adjustables[unknown.front()].bounds().second - candidate.x[unknown.front()];
      runOf.push_back(run);
      steps.push_back(room < differenceStep ? -differenceStep : differenceStep);
      runs.resize(std::max(runs.size(), run + 1), candidate);
      for (const std::size_t i : unknown) {
        runs[run].x[i] += steps.back();
      }
    }
  }
};

Mismatch::Mismatch(SearchData data, const std::vector<JointSurvey>& joints, unsigned threads)
    : data_(std::move(data)), threads_(threadCount(threads)) {
  std::ranges::transform(joints, std::back_inserter(limbs_), &JointSurvey::limb);
}

Mismatch Mismatch::on(SearchData data) const {
  Mismatch other(std::move(data), {}, threads_);
  other.limbs_ = limbs_;
  other.jointScales_ = jointScales_;
  other.outlier_ = outlier_;
  other.weight_ = weight_;
  return other;
}

void Mismatch::change(const std::function<Variant(const Experiment&)>& variantOf) {
  recent_.clear();
  for (Stretch& stretch : data_.stretches) {
    const Variant variant = variantOf(stretch.experiment);
    stretch.experiment = withVariant(std::move(stretch.experiment), variant);
  }
}

void Mismatch::runEach(std::size_t count, const VariantOf& variantOf,
                       const std::function<void(std::size_t, std::vector<BatchResult>&, unsigned)>& take) {
  // Threads share out the stretches if there are enough, since that leaves each run's lanes full.
  const bool byStretch = count == 1 || data_.stretches.size() >= 2 * std::size_t{threads_};
  std::vector<std::string> failures(data_.stretches.size());
  forEachInParallel(data_.stretches.size(), byStretch ? threads_ : 1, [&](std::size_t stretch) {
    const Experiment& experiment = data_.stretches[stretch].experiment;
    std::vector<Variant> variants(count);
    for (std::size_t i = 0; i < count; ++i) {
      variants[i] = variantOf(i, experiment);
    }
    const unsigned threads = byStretch ? 1 : threads_;
    std::vector<BatchResult> results =
        runBatch(experiment, variants, {.threads = threads, .keepsErrors = true});
    for (const BatchResult& result : results) {
      failures[stretch] = failures[stretch].empty() ? result.failure : failures[stretch];
    }
    take(stretch, results, threads);
  });
  for (const std::string& failure : failures) {
    failure_ = failure_.empty() ? failure : failure_;
  }
  evaluations_ += static_cast<std::int64_t>(count);
}

std::vector<StretchErrors> Mismatch::uncorrectedErrorsOf(std::size_t count, const VariantOf& variantOf) {
  std::vector<StretchErrors> all(count, StretchErrors(data_.stretches.size()));
  runEach(count, variantOf,
          [&](std::size_t stretch, std::vector<BatchResult>& results, unsigned /*threads*/) {
            for (std::size_t i = 0; i < count; ++i) {
              all[i][stretch] = std::move(results[i].errors);
            }
          });
  for (StretchErrors& errors : all) {
    for (std::size_t i = 0; i < errors.size(); ++i) {
      if (errors[i].empty() && !data_.stretches[i].windows.empty()) {
        errors.clear();
      }
    }
  }
  return all;
}

StretchErrors Mismatch::recalledOrRun(const VariantOf& variantOf) {
  constexpr std::size_t maxRecalled = 4;
  LoneRun run{.step = data_.stretches.front().experiment.maxTimeStep};
  for (const Stretch& stretch : data_.stretches) {
    run.variants.push_back(variantOf(0, stretch.experiment));
  }
  for (const LoneRun& earlier : recent_) {
    if (earlier.step == run.step && earlier.variants == run.variants) {
      return earlier.errors;
    }
  }
  run.errors = std::move(uncorrectedErrorsOf(1, variantOf).front());
  recent_.resize(std::min(recent_.size(), maxRecalled - 1));
  return recent_.emplace_front(std::move(run)).errors;
}

void Mismatch::correct(std::size_t stretch, std::vector<double>& errors) const {
  if (!corrections_.empty()) {
    std::ranges::transform(errors, corrections_[stretch], errors.begin(), std::plus());
  }
}

std::vector<StretchErrors> Mismatch::errorsOf(std::size_t count, const VariantOf& variantOf) {
  std::vector<StretchErrors> all = count == 1 ? std::vector<StretchErrors>{recalledOrRun(variantOf)}
                                              : uncorrectedErrorsOf(count, variantOf);
  for (StretchErrors& errors : all) {
    for (std::size_t stretch = 0; stretch < errors.size(); ++stretch) {
      correct(stretch, errors[stretch]);
    }
  }
  return all;
}

std::vector<StretchErrors> Mismatch::errorsOf(const Effects& effects,
                                              const std::vector<Candidate>& candidates) {
  return errorsOf(candidates.size(), [&](std::size_t i, const Experiment& experiment) {
    return effects.variantOf(candidates[i], experiment);
  });
}

void Mismatch::rescale(const StretchErrors& errors) {
  if (errors.empty()) {
    throw WorkError("no candidate could be run. The first failed so: " + failure_);
  }
  std::vector<std::vector<double>> ofJoints(limbs_.size());
  double samples = 0.0;
  for (std::size_t stretch = 0; stretch < errors.size(); ++stretch) {
    for (const SampleWindow& window : data_.stretches[stretch].windows) {
      ofJoints[window.joint].push_back(errorsIn(window, errors[stretch]).norm() / std::sqrt(window.count));
      samples += static_cast<double>(window.count);
    }
  }
  jointScales_.clear();
  for (const std::vector<double>& own : ofJoints) {
    jointScales_.push_back(own.empty() ? 0.0 : quantileOf(own, 0.5));
  }
  const double usual = std::max(maxOverOtherJoints * quantileOf(jointScales_, 0.5), minOutlier);
  std::vector<double> sizes;
  for (std::size_t joint = 0; joint < ofJoints.size(); ++joint) {
    jointScales_[joint] = std::max(jointScales_[joint] / usual, 1.0);
    std::ranges::transform(ofJoints[joint], std::back_inserter(sizes),
                           [&](double size) { return size / jointScales_[joint]; });
  }
  outlier_ = std::max(outlierFactor * quantileOf(std::move(sizes), usualQuantile), minOutlier);
  weight_ = 1;
  weight_ = static_cast<double>(data_.windows) / windowsPerSample /
            std::max(costsOf(errors).sum(), samples * std::pow(minOutlier, 2));
}

double Mismatch::lossOf(const SampleWindow& window, double squares) const {
  const double usual = static_cast<double>(window.count) * outlier_ * outlier_;
  return weight_ * usual * std::log1p(squares / std::pow(jointScales_[window.joint], 2) / usual);
}

Eigen::ArrayXd Mismatch::costsOf(const StretchErrors& errors) const {
  Eigen::ArrayXd costs =
      Eigen::ArrayXd::Constant(std::ssize(data_.logOfBlock), errors.empty() ? unlimited : 0);
  for (std::size_t stretch = 0; stretch < errors.size(); ++stretch) {
    for (const SampleWindow& window : data_.stretches[stretch].windows) {
      costs[static_cast<Eigen::Index>(window.block)] +=
          lossOf(window, errorsIn(window, errors[stretch]).squaredNorm());
    }
  }
  return costs;
}

Eigen::ArrayXd Mismatch::jointErrorsOf(const StretchErrors& errors) const {
  Eigen::ArrayXd sums = Eigen::ArrayXd::Constant(std::ssize(limbs_), errors.empty() ? unlimited : 0);
  for (std::size_t stretch = 0; stretch < errors.size(); ++stretch) {
    for (const SampleWindow& window : data_.stretches[stretch].windows) {
      // About each window's mean, since an offset has a cause of its own.
      const Eigen::ArrayXd own = errorsIn(window, errors[stretch]);
      sums[static_cast<Eigen::Index>(window.joint)] += own.abs().sum() + (own - own.mean()).abs().sum();
    }
  }
  return sums;
}

bool Mismatch::explainsOutliers(const StretchErrors& before, const StretchErrors& after,
                                double fraction) const {
  constexpr std::ptrdiff_t minWindows = 4;
  std::ptrdiff_t count = 0;
  for (std::size_t stretch = 0; stretch < std::min(before.size(), after.size()); ++stretch) {
    count += std::ranges::count_if(data_.stretches[stretch].windows, [&](const SampleWindow& window) {
      return errorsIn(window, before[stretch]).norm() >
             std::max(fraction * outlier_ * jointScales_[window.joint] * std::sqrt(window.count),
                      2 * errorsIn(window, after[stretch]).norm());
    });
  }
  return count >= minWindows;
}

double Mismatch::rmseOf(const StretchErrors& errors) const {
  double squares = 0.0;
  double samples = 0.0;
  for (std::size_t stretch = 0; stretch < errors.size(); ++stretch) {
    for (const SampleWindow& window : data_.stretches[stretch].windows) {
      squares += errorsIn(window, errors[stretch]).squaredNorm();
      samples += static_cast<double>(window.count);
    }
  }
  return std::sqrt(squares / samples);
}

void Mismatch::addWindow(const SampleWindow& window, const Differences& differences,
                         const std::vector<BatchResult>& results, Quadratic& quadratic) const {
  std::vector<Eigen::Index> places = differences.unknownsOfLimb[limbs_[window.joint]];
  const Eigen::VectorXd own = errorsIn(window, results.front().errors);
  Eigen::MatrixXd columns = Eigen::MatrixXd::Zero(own.size(), std::ssize(places) + 1);
  for (Eigen::Index i = 0; i < std::ssize(places); ++i) {
    const auto unknown = static_cast<std::size_t>(places[static_cast<std::size_t>(i)]);
    if (const std::vector<double>& moved = results[differences.runOf[unknown]].errors; !moved.empty()) {
      columns.col(i) = (errorsIn(window, moved) - own) / differences.steps[unknown];
    }
  }
  columns.rightCols(1) = own;
  const double weight =
      weight_ / (std::pow(jointScales_[window.joint], 2) +
                 own.squaredNorm() / static_cast<double>(window.count) / std::pow(outlier_, 2));
  Eigen::MatrixXd part = weight * columns.transpose() * columns;
  part(part.rows() - 1, part.cols() - 1) = lossOf(window, own.squaredNorm());
  places.push_back(quadratic.rows() - 1);
  quadratic(places, places) += part;
}

std::vector<Quadratic> Mismatch::linearise(const Effects& effects, const Candidate& candidate,
                                           const std::vector<Unknown>& unknowns) {
  const Differences differences(effects, candidate, unknowns, std::ranges::max(limbs_) + 1);
  const Eigen::Index size = std::ssize(unknowns) + 1;
  std::vector<Quadratic> blocks(data_.logOfBlock.size(), Quadratic::Zero(size, size));
  const auto variantOf = [&](std::size_t run, const Experiment& experiment) {
    return effects.variantOf(differences.runs[run], experiment);
  };
  runEach(differences.runs.size(), variantOf,
          [&](std::size_t stretch, std::vector<BatchResult>& results, unsigned threads) {
            if (!results.front().failure.empty()) {
              throw WorkError("the fit's best twin fails: " + results.front().failure);
            }
            for (BatchResult& result : results) {
              correct(stretch, result.errors);
            }
            forEachInParallel(blocks.size(), threads, [&](std::size_t block) {
              for (const SampleWindow& window : std::ranges::equal_range(data_.stretches[stretch].windows,
                                                                         block, {}, &SampleWindow::block)) {
                addWindow(window, differences, results, blocks[block]);
              }
            });
          });
  return blocks;
}

bool Mismatch::correctTo(double step, const Effects& effects, const Candidate& candidate) {
  if (!corrections_.empty() && candidate.x == correctedAt_.x && candidate.levels == correctedAt_.levels) {
    return true;
  }
  correctedAt_ = candidate;
  corrections_.clear();
  const StretchErrors coarse = errorsOf(effects, {candidate}).front();
  if (coarse.empty()) {
    return false;
  }
  const auto exchangeSteps = [&] {
    const double own = data_.stretches.front().experiment.maxTimeStep;
    for (Stretch& stretch : data_.stretches) {
      stretch.experiment.maxTimeStep = step;
    }
    step = own;
  };
  exchangeSteps();
  corrections_ = errorsOf(effects, {candidate}).front();
  exchangeSteps();
  for (std::size_t i = 0; i < corrections_.size(); ++i) {
    std::ranges::transform(corrections_[i], coarse.at(i), corrections_[i].begin(), std::minus());
  }
  return !corrections_.empty();
}

}  // namespace twinbench
