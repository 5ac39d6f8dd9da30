#include "core/analysis/frequency_response.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <numbers>
#include <unsupported/Eigen/FFT>

namespace twinbench {
namespace {

constexpr double pi = std::numbers::pi;
constexpr double finestStep = 5e-4;  // s
constexpr double mostSamples = 1 << 20;
constexpr std::size_t shortestPiece = 32;
constexpr double leastPower = 1e-3;  // Of the strongest frequency's.
constexpr double leastCoherence = 0.8;

/// The mean of a held signal over each step around the grid's times. Its bare values would be half a step
/// late.
std::vector<double> meansOver(const Series& held, double start, double step, std::size_t count) {
  std::vector<double> means(count);
  std::size_t next = 0;
  double level = held.value.front();
  for (std::size_t i = 0; i < count; ++i) {
    const double end = start + (static_cast<double>(i) + 0.5) * step;
    means[i] = level;
    for (; next < held.size() && held.time[next] < end; ++next) {
      means[i] += (held.value[next] - level) * std::min((end - held.time[next]) / step, 1.0);
      level = held.value[next];
    }
  }
  return means;
}

struct Spectra {
  std::vector<double> input;
  std::vector<double> output;
  std::vector<std::complex<double>> cross;
};

/// Of both signals' differences, which leaves their ratio as it is and keeps slow drift from leaking.
Spectra welch(const std::vector<double>& input, const std::vector<double>& output, std::size_t piece) {
  Spectra sums{std::vector<double>(piece / 2), std::vector<double>(piece / 2),
               std::vector<std::complex<double>>(piece / 2)};
  Eigen::FFT<double> fft;
  const auto transform = [&](const std::vector<double>& signal, std::size_t start) {
    std::vector<double> tapered(piece);
    for (std::size_t i = 0; i < piece; ++i) {
      tapered[i] = (signal[start + i + 1] - signal[start + i]) *
                   std::pow(std::sin(pi * static_cast<double>(i) / static_cast<double>(piece)), 2);
    }
    std::vector<std::complex<double>> spectrum;
    fft.fwd(spectrum, tapered);
    return spectrum;
  };
  const std::size_t room = input.size() - 1 - piece;
  const std::size_t hops = 4 * room / piece + 1;
  for (std::size_t hop = 0; hop <= hops; ++hop) {
    const auto x = transform(input, room * hop / hops);
    const auto y = transform(output, room * hop / hops);
    for (std::size_t bin = 0; bin < piece / 2; ++bin) {
      sums.input[bin] += std::norm(x[bin]);
      sums.output[bin] += std::norm(y[bin]);
      sums.cross[bin] += std::conj(x[bin]) * y[bin];
    }
  }
  return sums;
}

std::optional<double> bandwidthOf(const FrequencyResponse& response) {
  constexpr double half = 1 / std::numbers::sqrt2;
  std::optional<std::size_t> above;
  for (std::size_t i = 0; i < response.gain.size(); ++i) {
    if (response.coherence[i] < leastCoherence) {
      continue;
    }
    if (response.gain[i] >= half) {
      above = i;
    } else if (above) {
      const double share =
          std::log(half / response.gain[*above]) / std::log(response.gain[i] / response.gain[*above]);
      return response.frequency[*above] * std::pow(response.frequency[i] / response.frequency[*above], share);
    }
  }
  return std::nullopt;
}

}  // namespace

FrequencyResponse frequencyResponse(const Series& reference, std::span<const double> time,
                                    std::span<const double> value, const TimeWindow& window,
                                    double highestFrequency) {
  if (reference.empty() || time.size() < 2) {
    return {};
  }
  const double start = std::max(time.front(), window.from);
  const double span = std::min(time.back(), window.to) - start;
  const double step = std::max(
      {(time.back() - time.front()) / static_cast<double>(time.size() - 1), finestStep, span / mostSamples});
  const auto count = static_cast<std::size_t>(std::max(span / step, 0.0)) + 1;
  const std::size_t piece = std::bit_floor(count / 4);
  if (piece < shortestPiece) {
    return {};
  }
  std::vector<double> output(count);
  for (std::size_t i = 0; i < count; ++i) {
    output[i] = interpolate(time, value, start + static_cast<double>(i) * step);
  }
  const Spectra spectra = welch(meansOver(reference, start, step, count), output, piece);

  // A frequency counts if the reference, or its rate of change, is strong there. The first holds the mean.
  const double spacing = 1 / (step * static_cast<double>(piece));
  const auto bins = static_cast<std::size_t>(std::min(highestFrequency, 0.25 / step) / spacing) + 1;
  const auto ownPower = [&](std::size_t bin) { return spectra.input[bin] / static_cast<double>(bin * bin); };
  double strongest = 0.0;
  double strongestChange = 0.0;
  for (std::size_t bin = 2; bin < bins; ++bin) {
    strongest = std::max(strongest, ownPower(bin));
    strongestChange = std::max(strongestChange, spectra.input[bin]);
  }
  FrequencyResponse response;
  for (std::size_t bin = 2; bin < bins; ++bin) {
    const bool excited =
        ownPower(bin) > leastPower * strongest || spectra.input[bin] > 10 * leastPower * strongestChange;
    if (excited && spectra.output[bin] > 0) {
      const double last = response.phase.empty() ? -pi / 2 : response.phase.back();
      response.frequency.push_back(static_cast<double>(bin) * spacing);
      response.gain.push_back(std::abs(spectra.cross[bin]) / spectra.input[bin]);
      response.phase.push_back(last + std::remainder(std::arg(spectra.cross[bin]) - last, 2 * pi));
      response.coherence.push_back(std::norm(spectra.cross[bin]) / spectra.input[bin] / spectra.output[bin]);
    }
  }
  response.bandwidth = bandwidthOf(response);
  return response;
}

}  // namespace twinbench
