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
// The limits below are heuristics.
constexpr double minResamplingStep = 5e-4;  // s
constexpr double maxSpectrumSamples = 1 << 20;
constexpr std::size_t minSegmentSamples = 32;
constexpr double minPower = 1e-3;               // Relative to the strongest frequency's power.
constexpr double minRatePower = 10 * minPower;  // Relative, for the reference's rate of change.
constexpr double maxCyclesPerSample = 0.25;     // Half the Nyquist frequency.
constexpr double maxBinShift = 1.5;             // Bins; within a Hann window's main lobe.
constexpr double nearlyWholeRun = 0.9;          // A shorter fraction of the run may have left a sweep out.
constexpr double minCoherence = 0.8;
constexpr int minFrequencies = 8;
constexpr double minCrossingBins = 5;  // Below, a window's main lobe is as wide as the fall of the gain.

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

/// Welch's summed spectra. Both signals are differenced first, which leaves their ratio as it is and keeps
/// slow drift from leaking.
Spectra welch(const std::vector<double>& input, const std::vector<double>& output, std::size_t segment) {
  Spectra sums{std::vector<double>(segment / 2), std::vector<double>(segment / 2),
               std::vector<std::complex<double>>(segment / 2), std::vector<double>(segment / 2)};
  Eigen::FFT<double> fft;
  std::vector<double> hann(segment);
  std::vector<double> hannDerivative(segment);  // For frequency reassignment: where a bin's power is centred.
  for (std::size_t i = 0; i < segment; ++i) {
    const double angle = pi * static_cast<double>(i) / static_cast<double>(segment);
    hann[i] = std::pow(std::sin(angle), 2);
    hannDerivative[i] = std::sin(2 * angle) / 2;
  }
  const auto transform = [&](const std::vector<double>& signal, std::size_t start,
                             std::vector<double> tapered) {
    for (std::size_t i = 0; i < segment; ++i) {
      tapered[i] *= signal[start + i + 1] - signal[start + i];
    }
    std::vector<std::complex<double>> spectrum;
    fft.fwd(spectrum, tapered);
    return spectrum;
  };
  const std::size_t room = input.size() - 1 - segment;
  const std::size_t hops = 4 * room / segment + 1;
  for (std::size_t hop = 0; hop <= hops; ++hop) {
    const auto x = transform(input, room * hop / hops, hann);
    const auto xDerivative = transform(input, room * hop / hops, hannDerivative);
    const auto y = transform(output, room * hop / hops, hann);
    for (std::size_t bin = 0; bin < segment / 2; ++bin) {
      sums.input[bin] += std::norm(x[bin]);
      sums.output[bin] += std::norm(y[bin]);
      sums.cross[bin] += std::conj(x[bin]) * y[bin];
      sums.moment[bin] -= std::imag(std::conj(x[bin]) * xDerivative[bin]);
    }
  }
  return sums;
}

/// At most a quarter of `count`, and close to it, with small factors only so that the transform is quick.
std::size_t segmentLengthFor(std::size_t count) {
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

/// Where the gain falls through −3 dB between the points `above` and `below`, by log-log interpolation.
Bandwidth crossingOf(const FrequencyResponse& response, std::size_t above, std::size_t below,
                     double spacing) {
  const double from = response.frequency[above];
  const double to = response.frequency[below];
  const double fraction =
      std::log(halfPower / response.gain[above]) / std::log(response.gain[below] / response.gain[above]);
  const double crossing = from * std::pow(to / from, fraction);
  if (crossing < minCrossingBins * spacing) {
    constexpr double segmentsPerSweep = 6;  // A segment is a quarter of the span; the rest is a margin.
    const auto seconds = std::lround(std::ceil(segmentsPerSweep * minCrossingBins / crossing));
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
  if (distinctAmong(response, spacing, 0) < minFrequencies) {
    return {.whyNone = "the reference excites too few frequencies; add a chirp, or a longer one"};
  }
  if (distinctAmong(response, spacing, minCoherence) < minFrequencies) {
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
                                minResamplingStep, span / maxSpectrumSamples});
  const auto count = static_cast<std::size_t>(std::max(span / step, 0.0)) + 1;
  const std::size_t segment = segmentLengthFor(count);
  if (segment < minSegmentSamples) {
    return {.whyNoBandwidth = "the span has too few samples; widen it, sweep for longer, or record faster"};
  }
  std::vector<double> output(count);
  for (std::size_t i = 0; i < count; ++i) {
    output[i] = interpolate(time, value, start + static_cast<double>(i) * step);
  }
  const Spectra spectra = welch(meansOver(reference, start, step, count), output, segment);

  // A frequency counts if the reference, or its rate of change, is strong there. Bins 0 and 1 hold the mean.
  const double spacing = 1 / (step * static_cast<double>(segment));
  const auto bins =
      static_cast<std::size_t>(std::min(highestFrequency, maxCyclesPerSample / step) / spacing) + 1;
  const auto ownPower = [&](std::size_t bin) { return spectra.input[bin] / static_cast<double>(bin * bin); };
  double strongest = 0.0;
  double strongestChange = 0.0;
  for (std::size_t bin = 2; bin < bins; ++bin) {
    strongest = std::max(strongest, ownPower(bin));
    strongestChange = std::max(strongestChange, spectra.input[bin]);
  }
  FrequencyResponse response;
  double coherentPhase = -pi / 2;  // The last coherent phase. Noise would add up to whole turns.
  for (std::size_t bin = 2; bin < bins; ++bin) {
    const bool excited =
        ownPower(bin) > minPower * strongest || spectra.input[bin] > minRatePower * strongestChange;
    if (excited && spectra.output[bin] > 0) {
      // A bin has the gain of the tones that leak into it, so it stands where they do.
      const double shift = std::clamp(spectra.moment[bin] / spectra.input[bin], -maxBinShift, maxBinShift);
      response.frequency.push_back(std::max((static_cast<double>(bin) + shift) * spacing,
                                            response.frequency.empty() ? 0.0 : response.frequency.back()));
      response.gain.push_back(std::abs(spectra.cross[bin]) / spectra.input[bin]);
      response.phase.push_back(coherentPhase +
                               std::remainder(std::arg(spectra.cross[bin]) - coherentPhase, 2 * pi));
      response.coherence.push_back(std::norm(spectra.cross[bin]) / spectra.input[bin] / spectra.output[bin]);
      if (response.coherence.back() >= minCoherence) {
        coherentPhase = response.phase.back();
      }
    }
  }
  Bandwidth bandwidth = bandwidthOf(response, spacing);
  response.bandwidth = bandwidth.value;
  response.whyNoBandwidth = std::move(bandwidth.whyNone);
  if (!response.bandwidth && span < nearlyWholeRun * (time.back() - time.front())) {
    response.whyNoBandwidth +=
        ". Only the chosen span was analysed: if it leaves out a sweep, widen it or clear it";
  }
  return response;
}

}  // namespace twinbench
