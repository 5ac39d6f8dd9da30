#include "core/analysis/lag.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <numeric>
#include <unsupported/Eigen/FFT>

namespace twinbench {
namespace {

constexpr std::size_t minLagSamples = 8;
constexpr double maxGridPoints = 1 << 20;
constexpr double noScore = -2.0;  // Below every correlation.
// Heuristics, in units of correlation.
constexpr double weakCorrelation = 0.5;
constexpr double peakSearchDepth = 0.1;    // Below the best score.
constexpr double equalCorrelation = 1e-3;  // Scores that differ by less count as equal.
constexpr double reversedSignMargin = 0.05;
// The fractions of its variance that a signal must have in the overlap.
constexpr double minVarianceOfOne = 0.25;   // Heuristic.
constexpr double minVarianceOfBoth = 1e-9;  // Less is rounding.

double durationOf(const Series& series) {
  return series.time.back() - series.time.front();
}

double meanStepOf(const Series& series) {
  return durationOf(series) / static_cast<double>(series.size() - 1);
}

Series usable(const Series& series) {
  Series present = series.withoutMissing();
  if (present.size() < minLagSamples || durationOf(present) <= 0) {
    throw InputError(
        fmt::format("a lag needs at least {} samples of each signal, at different times", minLagSamples));
  }
  if (std::equal(present.value.begin() + 1, present.value.end(), present.value.begin())) {
    throw InputError("a signal that never changes has no lag; align on another channel");
  }
  return present;
}

/// A signal at even steps, less its mean, with running sums that give any stretch's variance at once.
struct Grid {
  std::vector<double> values;
  std::vector<double> sums{0.0};
  std::vector<double> squares{0.0};

  Grid(const Series& series, double step) : values(static_cast<std::size_t>(durationOf(series) / step) + 1) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = interpolate(series.time, series.value, series.time.front() + static_cast<double>(i) * step);
    }
    const double mean = std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
    for (double& value : values) {
      value -= mean;
      sums.push_back(sums.back() + value);
      squares.push_back(squares.back() + value * value);
    }
  }

  [[nodiscard]] std::ptrdiff_t size() const { return std::ssize(values); }
  [[nodiscard]] double sum(std::ptrdiff_t from, std::ptrdiff_t count) const {
    return sums[from + count] - sums[from];
  }
  /// Σ(x − x̄)² over the stretch.
  [[nodiscard]] double sumOfSquares(std::ptrdiff_t from, std::ptrdiff_t count) const {
    return squares[from + count] - squares[from] - std::pow(sum(from, count), 2) / static_cast<double>(count);
  }
};

/// Cross-correlation by FFT: Σ a[i]·b[i + k] at index k, with negative k counted from the end.
std::vector<double> crossProducts(std::vector<double> a, std::vector<double> b) {
  const std::size_t size = std::bit_ceil(a.size() + b.size());
  a.resize(size);
  b.resize(size);
  Eigen::FFT<double> fft;
  fft.SetFlag(Eigen::FFT<double>::HalfSpectrum);
  std::vector<std::complex<double>> spectrum;
  std::vector<std::complex<double>> other;
  fft.fwd(spectrum, a);
  fft.fwd(other, b);
  for (std::size_t i = 0; i < spectrum.size(); ++i) {
    spectrum[i] = std::conj(spectrum[i]) * other[i];
  }
  fft.inv(a, spectrum);
  return a;
}

/// The correlation of the overlap when b is k steps later, at index k + a.size(). Taking each overlap's own
/// mean and variance keeps the peak from being drawn towards the longest overlap.
std::vector<double> correlations(const Grid& a, const Grid& b) {
  const std::vector<double> products = crossProducts(a.values, b.values);
  std::vector<double> scores(a.size() + b.size() + 1, noScore);
  for (std::ptrdiff_t k = 1 - a.size(); k < b.size(); ++k) {
    const std::ptrdiff_t from = std::max<std::ptrdiff_t>(0, -k);
    const std::ptrdiff_t count = std::min(a.size(), b.size() - k) - from;
    const double squaresA = a.sumOfSquares(from, count);
    const double squaresB = b.sumOfSquares(from + k, count);
    // Two settling tails match at any shift, so the overlap must hold a fair part of the motion.
    const auto [less, more] = std::minmax({squaresA / a.squares.back(), squaresB / b.squares.back()});
    if (2 * count >= std::min(a.size(), b.size()) && more >= minVarianceOfOne && less > minVarianceOfBoth) {
      const double product = products[k < 0 ? k + std::ssize(products) : k];
      const double covariance =
          product - a.sum(from, count) * b.sum(from + k, count) / static_cast<double>(count);
      scores[k + a.size()] = covariance / std::sqrt(squaresA * squaresB);
    }
  }
  return scores;
}

/// The top of a parabola through a peak and its neighbours.
struct Peak {
  double index;
  double height;
  bool atEdge = false;
};

Peak peakAt(const std::vector<double>& scores, std::size_t index) {
  const double before = scores[index - 1];
  const double after = scores[index + 1];
  const double curvature = 2 * scores[index] - before - after;
  if (before == noScore || after == noScore || curvature <= 0) {
    return {static_cast<double>(index), scores[index], true};
  }
  const double offset = (after - before) / (2 * curvature);
  return {static_cast<double>(index) + offset, std::min(1.0, scores[index] + offset * (after - before) / 4)};
}

/// The highest point of each stretch of scores above `level`.
std::vector<Peak> peaksAbove(const std::vector<double>& scores, double level) {
  std::vector<Peak> peaks;
  const auto high = [&](double score) { return score >= level; };
  for (auto from = std::find_if(scores.begin(), scores.end(), high); from != scores.end();) {
    const auto end = std::find_if_not(from, scores.end(), high);
    peaks.push_back(peakAt(scores, std::max_element(from, end) - scores.begin()));
    from = std::find_if(end, scores.end(), high);
  }
  return peaks;
}

/// The peaks that noise could have put in another order: those within a tenth of 1 − the top's height.
std::vector<Peak> bestPeaks(const std::vector<double>& scores, double best) {
  std::vector<Peak> peaks = peaksAbove(scores, best - peakSearchDepth);
  double top = noScore;
  for (const Peak& peak : peaks) {
    top = std::max(top, peak.height);
  }
  std::erase_if(peaks,
                [&](const Peak& peak) { return peak.height < top - equalCorrelation - (1 - top) / 10; });
  return peaks;
}

}  // namespace

LagEstimate estimateLag(const Series& first, const Series& second) {
  const Series a = usable(first);
  const Series b = usable(second);
  const double step = std::max(std::min(meanStepOf(a), meanStepOf(b)),
                               std::max(durationOf(a), durationOf(b)) / maxGridPoints);
  const Grid gridA(a, step);
  const std::vector<double> scores = correlations(gridA, Grid(b, step));
  const double best = *std::max_element(scores.begin(), scores.end());
  double worst = best;
  for (const double score : scores) {
    if (score != noScore) {
      worst = std::min(worst, score);
    }
  }
  if (best - worst < equalCorrelation) {
    throw InputError("every shift fits as well as any other, as with a ramp; align on another channel");
  }

  const auto lagOf = [&](const Peak& peak) {
    return (peak.index - static_cast<double>(gridA.size())) * step + b.time.front() - a.time.front();
  };
  std::vector<Peak> peaks = bestPeaks(scores, best);
  std::sort(peaks.begin(), peaks.end(), [&](const Peak& left, const Peak& right) {
    return std::abs(lagOf(left)) < std::abs(lagOf(right));
  });
  LagEstimate estimate{lagOf(peaks.front()), peaks.front().height};
  if (peaks.size() > 1) {
    estimate.warnings.push_back(Finding::warning(
        "lag-doubtful", "",
        fmt::format("The motion repeats: a lag of {:.4g} s fits as well. The smallest was taken.",
                    lagOf(peaks[1]))));
  }
  if (-worst > best + reversedSignMargin) {
    estimate.warnings.push_back(
        Finding::error("no-match", "", "The signals match better with the sign of one reversed."));
  } else if (best < weakCorrelation) {
    estimate.warnings.push_back(Finding::error(
        "no-match", "",
        fmt::format("The signals are not much alike (correlation {:.2f}), so the lag means little.", best)));
  } else if (peaks.front().atEdge) {
    estimate.warnings.push_back(Finding::warning(
        "lag-doubtful", "", "The lag is at the end of the range searched, so the true one may be larger."));
  }
  return estimate;
}

}  // namespace twinbench
