#include "app/workflow/runs/comparison.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/workflow/experiment/loading.h"
#include "core/analysis/lag.h"
#include "core/base/text.h"
#include "storage/recording/signals/recorded_signals.h"

namespace twinbench {
namespace {

/// One of the two recordings that are compared.
class ComparedRecording {
 public:
  ComparedRecording(const std::string& path, const RecordingClock& clock, const ComparisonOptions& options,
                    const ReadProgress& progress)
      : path_(path),
        isRaw_(options.isRaw),
        recording_(loadSamples(path, progress, options.layouts)),
        warnings_(recording_.warnings),
        signals_(locateErrors(path_, [&] { return RecordedSignals(recording_, clock, warnings_); })) {}

  [[nodiscard]] const Recording& recording() const { return recording_; }

  [[nodiscard]] std::string unitOf(const std::string& channel) const {
    return locateErrors(path_, [&] {
      const RecordedChannel& found = findChannel(recording(), channel);
      return found.unit.empty() && !isRaw_ ? found.likelyUnit : found.unit;
    });
  }

  /// A channel that already has `unit` is taken as it is, so that a unit such as "counts" need not be known.
  Series read(const std::string& channel, const std::string& unit) {
    const bool keepsUnit = (unitOf(channel) == unit && unit != "rad") || (isRaw_ && unitOf(channel).empty());
    return locateErrors(path_, [&] {
      return signals_.read({.channel = channel,
                            .unit = keepsUnit ? "1" : "",
                            .unwrap = isRaw_ ? std::optional(false) : std::nullopt},
                           keepsUnit ? "1" : unit);
    });
  }

  void addWarningsTo(Warnings& warnings) const { addUnique(warnings, foundIn(path_, warnings_)); }

 private:
  std::string path_;
  bool isRaw_;
  Recording recording_;
  Warnings warnings_;
  RecordedSignals signals_;
};

std::string siUnitFor(const std::string& stated) {
  for (const char* unit : {"rad", "rad/s", "rad/s^2", "m", "m/s", "m/s^2", "N*m", "N", "A", "V", "W", "s"}) {
    if (!stated.empty() && isUnitOfKind(stated, unit)) {
      return unit;
    }
  }
  return stated;
}

Series cropped(const Series& series, const TimeWindow& window) {
  const auto from = std::lower_bound(series.time.begin(), series.time.end(), window.from - timeTolerance);
  const auto end = std::upper_bound(from, series.time.end(), window.to + timeTolerance);
  const auto values = series.value.begin() + (from - series.time.begin());
  return {{from, end}, {values, values + (end - from)}};
}

/// The statistics of second(t + lag) − first(t).
/// The denser signal is the one interpolated, since that adds the least error.
ErrorStatistics differenceOf(const Series& first, Series second, double lag, const TimeWindow& window) {
  for (double& time : second.time) {
    time -= lag;
  }
  const Series firstPresent = first.withoutMissing();
  const Series secondPresent = second.withoutMissing();
  if (firstPresent.empty() || secondPresent.empty()) {
    return {};
  }
  const TimeWindow shared{
      .from = std::max({window.from, firstPresent.time.front(), secondPresent.time.front()}),
      .to = std::min({window.to, firstPresent.time.back(), secondPresent.time.back()})};
  const bool firstIsDenser = cropped(firstPresent, shared).size() > cropped(secondPresent, shared).size();
  const Series& dense = firstIsDenser ? firstPresent : secondPresent;
  const Series sparse = cropped(firstIsDenser ? second : first, shared);
  std::vector<double> interpolated = sparse.time;
  for (double& at : interpolated) {
    at = interpolate(dense.time, dense.value, at);
  }
  ErrorStatistics error = predictionError(interpolated, sparse);
  if (firstIsDenser) {
    error.bias = -error.bias;
  }
  return error;
}

}  // namespace

Comparison compareRecordings(const std::string& firstPath, const std::string& secondPath,
                             const ComparisonOptions& options) {
  const std::vector<std::string>& otherNames =
      options.secondChannels.empty() ? options.channels : options.secondChannels;
  if (otherNames.size() != options.channels.size()) {
    throw InputError("give the second recording's name for each channel, or for none");
  }
  const ProgressMeter both(options.progress, 2);
  ComparedRecording first(firstPath, options.firstClock, options, both.piece(0, 1));
  ComparedRecording second(secondPath, options.secondClock, options, both.piece(1, 1));
  Comparison comparison{.lag = options.lag.value_or(0),
                        .synthetic = first.recording().synthetic || second.recording().synthetic};
  for (std::size_t i = 0; i < otherNames.size(); ++i) {
    const std::string& name = options.channels[i];
    const std::string stated = first.unitOf(name).empty() ? second.unitOf(otherNames[i]) : first.unitOf(name);
    const std::string unit = siUnitFor(stated);
    if (first.unitOf(name).empty() != second.unitOf(otherNames[i]).empty() && stated != unit) {
      comparison.warnings.push_back(
          Finding::warning("uncertain-scale", name,
                           fmt::format("Only one file gives a unit for {}, {}. The other is taken as {}.",
                                       inQuotes(name), stated, unit)));
    }
    const Series a = first.read(name, unit);
    const Series b = second.read(otherNames[i], unit);
    if (!options.lag && !comparison.correlation) {
      const LagEstimate estimate = locateErrors("channel " + inQuotes(name),
                                                [&] { return estimateLag(cropped(a, options.window), b); });
      comparison.lag = estimate.lag;
      comparison.correlation = estimate.correlation;
      addUnique(comparison.warnings, estimate.warnings);
    }
    const ErrorStatistics error = differenceOf(a, b, comparison.lag, options.window);
    if (error.samples == 0) {
      throw InputError(fmt::format(
          "channel {}: the recordings share no time, with a lag of {:g} s, in the window asked for",
          inQuotes(name), comparison.lag));
    }
    comparison.channels.push_back({name, unit, error});
  }
  first.addWarningsTo(comparison.warnings);
  second.addWarningsTo(comparison.warnings);
  return comparison;
}

}  // namespace twinbench
