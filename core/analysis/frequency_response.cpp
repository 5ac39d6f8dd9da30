#include "core/analysis/frequency_response.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <numbers>
#include <unsupported/Eigen/FFT>

#include "core/base/units.h"

namespace twinbench {
namespace {

constexpr double pi = std::numbers::pi;
constexpr double halfPower = 1 / std::numbers::sqrt2;
constexpr double finestStep = 5e-4;  // s
constexpr double maxSpectrumSamples = 1 << 20;
constexpr std::size_t shortestPiece = 32;
constexpr double minPower = 1e-3;  // Of the strongest frequency's.
constexpr double minCoherence = 0.8;
constexpr int fewestFrequencies = 8;
constexpr double lowestCrossing = 5;  // Bins. Below, a window's main lobe is as wide as the fall of the gain.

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
  std::vector<double> moment;  ///< The input's power, times how many bins above this one it is centred.
};

/// Of both signals' differences, which leaves their ratio as it is and keeps slow drift from leaking.
Spectra welch(const std::vector<double>& input, const std::vector<double>& output, std::size_t piece) {
  Spectra sums{std::vector<double>(piece / 2), std::vector<double>(piece / 2),
               std::vector<std::complex<double>>(piece / 2), std::vector<double>(piece / 2)};
  Eigen::FFT<double> fft;
  std::vector<double> hann(piece);
  std::vector<double> slope(piece);  // Hann's, which tells where a bin's power comes from.
  for (std::size_t i = 0; i < piece; ++i) {
    const double angle = pi * static_cast<double>(i) / static_cast<double>(piece);
    hann[i] = std::pow(std::sin(angle), 2);
    slope[i] = std::sin(2 * angle) / 2;
  }
  const auto transform = [&](const std::vector<double>& signal, std::size_t start,
                             std::vector<double> tapered) {
    for (std::size_t i = 0; i < piece; ++i) {
      tapered[i] *= signal[start + i + 1] - signal[start + i];
    }
    std::vector<std::complex<double>> spectrum;
    fft.fwd(spectrum, tapered);
    return spectrum;
  };
  const std::size_t room = input.size() - 1 - piece;
  const std::size_t hops = 4 * room / piece + 1;
  for (std::size_t hop = 0; hop <= hops; ++hop) {
    const auto x = transform(input, room * hop / hops, hann);
    const auto sloped = transform(input, room * hop / hops, slope);
    const auto y = transform(output, room * hop / hops, hann);
    for (std::size_t bin = 0; bin < piece / 2; ++bin) {
      sums.input[bin] += std::norm(x[bin]);
      sums.output[bin] += std::norm(y[bin]);
      sums.cross[bin] += std::conj(x[bin]) * y[bin];
      sums.moment[bin] -= std::imag(std::conj(x[bin]) * sloped[bin]);
    }
  }
  return sums;
}

/// At most a quarter of `count`, and close to it, with small factors only so that the transform is quick.
std::size_t pieceOf(std::size_t count) {
  const std::size_t grain = std::max<std::size_t>(std::bit_floor(count / 4) / 8, 2);
  return count / 4 / grain * grain;
}

/// How many different frequencies these points have. One tone fills several bins.
int distinctAmong(const FrequencyResponse& response, double spacing, double coherence) {
  int count = 0;
  double last = 0.0;
  for (std::size_t i = 0; i < response.frequency.size(); ++i) {
    if (response.coherence[i] >= coherence && response.frequency[i] > last + spacing / 2) {
      last = response.frequency[i];
      ++count;
    }
  }
  return count;
}

std::string hertz(double frequency) {
  return formatQuantity(frequency, "Hz", 2);
}

struct Bandwidth {
  std::optional<double> value;
  std::string whyNone;
};

/// The gain falls through −3 dB between these two points.
Bandwidth crossingOf(const FrequencyResponse& response, std::size_t above, std::size_t below,
                     double spacing) {
  const double from = response.frequency[above];
  const double to = response.frequency[below];
  const double share =
      std::log(halfPower / response.gain[above]) / std::log(response.gain[below] / response.gain[above]);
  const double crossing = from * std::pow(to / from, share);
  if (crossing < lowestCrossing * spacing) {
    const auto seconds = std::lround(std::ceil(6 * lowestCrossing / crossing));  // With some to spare.
    return {.whyNone = "the span is too short to resolve a fall near " + hertz(crossing) + "; sweep for " +
                       std::to_string(seconds) + " s or longer"};
  }
  if (to > 2 * from) {
    return {.whyNone = "the gain falls between " + hertz(from) + " and " + hertz(to) +
                       ", where nothing is both excited and coherent; sweep through there"};
  }
  if (response.frequency.back() < 2 * crossing) {
    return {.whyNone = "the reference excites too little above " + hertz(crossing) + "; sweep up to " +
                       hertz(3 * crossing) + " or higher"};
  }
  return {crossing};
}

Bandwidth bandwidthOf(const FrequencyResponse& response, double spacing) {
  if (distinctAmong(response, spacing, 0) < fewestFrequencies) {
    return {.whyNone = "the reference excites too few frequencies; add a chirp, or a longer one"};
  }
  if (distinctAmong(response, spacing, minCoherence) < fewestFrequencies) {
    return {
        .whyNone =
            "the coherence is too low, from noise, friction or a limit; analyse a longer sweep by itself, "
            "or change its amplitude"};
  }
  std::optional<std::size_t> above;
  for (std::size_t i = 0; i < response.gain.size(); ++i) {
    if (response.coherence[i] < minCoherence) {
      continue;
    }
    if (response.gain[i] >= halfPower) {
      above = i;
    } else if (above) {
      return crossingOf(response, *above, i, spacing);
    }
  }
  if (above) {
    return {.whyNone = "the gain stays above −3 dB as far as it is coherent, to " +
                       hertz(response.frequency[*above]) + "; sweep higher"};
  }
  return {.whyNone = "the gain is below −3 dB wherever it is coherent, and the span shows nothing under " +
                     hertz(response.frequency.front()) + "; sweep for longer, from a lower frequency"};
}

}  // namespace

FrequencyResponse frequencyResponse(const Series& reference, std::span<const double> time,
                                    std::span<const double> value, const TimeWindow& window,
                                    double highestFrequency) {
  if (reference.empty() || time.size() < 2) {
    return {.whyNoBandwidth = reference.empty() ? "the joint has no reference"
                                                : "the quantity that the joint follows is not recorded"};
  }
  const double start = std::max(time.front(), window.from);
  const double span = std::min(time.back(), window.to) - start;
  const double step = std::max({(time.back() - time.front()) / static_cast<double>(time.size() - 1),
                                finestStep, span / maxSpectrumSamples});
  const auto count = static_cast<std::size_t>(std::max(span / step, 0.0)) + 1;
  const std::size_t piece = pieceOf(count);
  if (piece < shortestPiece) {
    return {.whyNoBandwidth = "the span has too few samples; widen it, sweep for longer, or record faster"};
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
  double anchor = -pi / 2;  // The last coherent phase. Noise would add up to whole turns.
  for (std::size_t bin = 2; bin < bins; ++bin) {
    const bool excited =
        ownPower(bin) > minPower * strongest || spectra.input[bin] > 10 * minPower * strongestChange;
    if (excited && spectra.output[bin] > 0) {
      // A bin has the gain of the tones that leak into it, so it stands where they do.
      const double shift = std::clamp(spectra.moment[bin] / spectra.input[bin], -1.5, 1.5);
      response.frequency.push_back(std::max((static_cast<double>(bin) + shift) * spacing,
                                            response.frequency.empty() ? 0.0 : response.frequency.back()));
      response.gain.push_back(std::abs(spectra.cross[bin]) / spectra.input[bin]);
      response.phase.push_back(anchor + std::remainder(std::arg(spectra.cross[bin]) - anchor, 2 * pi));
      response.coherence.push_back(std::norm(spectra.cross[bin]) / spectra.input[bin] / spectra.output[bin]);
      anchor = response.coherence.back() >= minCoherence ? response.phase.back() : anchor;
    }
  }
  Bandwidth bandwidth = bandwidthOf(response, spacing);
  response.bandwidth = bandwidth.value;
  response.whyNoBandwidth = std::move(bandwidth.whyNone);
  if (!response.bandwidth && span < 0.9 * (time.back() - time.front())) {
    response.whyNoBandwidth +=
        ". Only the chosen span was analysed: if it leaves out a sweep, widen it or clear it";
  }
  return response;
}

}  // namespace twinbench
