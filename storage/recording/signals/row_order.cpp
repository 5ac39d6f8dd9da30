#include "storage/recording/signals/row_order.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace twinbench {
namespace {

// The thresholds of `restartsIn`, which are heuristic.
constexpr std::ptrdiff_t minRestartRows = 8;
constexpr std::ptrdiff_t minShortRunRows = 3;
constexpr double farBackLengths = 2;

/// A step is a gap if it is more than `gapFactor` times the 90th percentile of the steps (heuristic). The
/// median would not do: samples that come over USB or a network come in bursts.
constexpr double gapFactor = 5;
constexpr double gapQuantile = 0.9;
constexpr double medianQuantile = 0.5;

/// One row that drops to the start may be a late sample, so an unfilled buffer needs two.
constexpr std::size_t minUnfilledRows = 2;

auto byTime(const std::vector<double>& stamps) {
  return [&stamps](std::size_t left, std::size_t right) { return stamps[left] < stamps[right]; };
}

/// A quantile of the sizes of the steps that are not zero; 0 if all steps are zero.
double stepQuantile(const std::vector<std::size_t>& rows, const std::vector<double>& stamps,
                    double quantile) {
  std::vector<double> steps;
  steps.reserve(rows.size());
  for (std::size_t i = 1; i < rows.size(); ++i) {
    if (const double step = std::abs(stamps[rows[i]] - stamps[rows[i - 1]]); step > 0) {
      steps.push_back(step);
    }
  }
  if (steps.empty()) {
    return 0.0;
  }
  const auto at =
      steps.begin() + static_cast<std::ptrdiff_t>(quantile * static_cast<double>(steps.size() - 1));
  std::nth_element(steps.begin(), at, steps.end());
  return *at;
}

void warnOfUnevenSteps(const std::vector<std::size_t>& rows, const std::vector<double>& stamps,
                       const Recording& recording, Warnings& warnings) {
  const double typicalStep = stepQuantile(rows, stamps, gapQuantile);
  std::size_t repeats = 0;
  std::size_t firstRepeat = 0;
  std::size_t gaps = 0;
  std::size_t afterLongest = 0;
  double longest = 0.0;
  for (std::size_t i = 1; i < rows.size(); ++i) {
    const double step = stamps[rows[i]] - stamps[rows[i - 1]];
    if (step == 0 && repeats++ == 0) {
      firstRepeat = rows[i];
    }
    if (step > gapFactor * typicalStep) {
      ++gaps;
    }
    if (step > longest) {
      afterLongest = rows[i];
      longest = step;
    }
  }
  if (repeats > 0) {
    const std::string text = fmt::format("{}: the time repeats ({} in all), and every sample is kept",
                                         recording.placeOf(firstRepeat), repeats);
    const bool mostRowsRepeat = 2 * repeats > rows.size();
    warnings.push_back(mostRowsRepeat
                           ? Finding::warning("coarse-clock", "",
                                              text + ". Most rows have no time of their own; if they are "
                                                     "evenly spaced, give the sampling `rate`")
                           : Finding::note("repeated-time", "", text));
  }
  if (gaps > 0) {
    warnings.push_back(Finding::warning(
        "time-gap", "",
        fmt::format("{}: comes after a gap of {:.3g} s{}, where most steps are within {:.3g} s",
                    recording.placeOf(afterLongest), longest,
                    gaps > 1 ? fmt::format(", the longest of {}", gaps) : "", typicalStep)));
  }
}

}  // namespace

std::vector<std::size_t> timedRows(const Recording& recording, const std::vector<double>& stamps,
                                   const std::vector<bool>& passes, Warnings& warnings) {
  std::vector<std::size_t> rows;
  std::vector<std::size_t> untimed;
  rows.reserve(stamps.size());
  for (std::size_t row = 0; row < stamps.size(); ++row) {
    if (passes[row]) {
      (std::isfinite(stamps[row]) ? rows : untimed).push_back(row);
    }
  }
  if (rows.empty()) {
    throw InputError("no row has a time that is a finite number of seconds");
  }
  if (!untimed.empty()) {
    warnings.push_back(Finding::note("faulty-rows", "",
                                     fmt::format("{}: the row has no time, so it is left out ({} in all)",
                                                 recording.placeOf(untimed.front()), untimed.size())));
  }
  // A logger that dumps its whole buffer leaves rows that it never filled.
  const double last = stamps[rows.back()];
  const auto before =
      std::find_if(rows.rbegin(), rows.rend(), [&](std::size_t row) { return stamps[row] != last; });
  const auto unfilled = static_cast<std::size_t>(before - rows.rbegin());
  if (unfilled >= minUnfilledRows && before != rows.rend() && stamps[*before] > stamps[rows.front()] &&
      last <= stamps[rows.front()]) {
    warnings.push_back(Finding::note(
        "faulty-rows", "",
        fmt::format("{}: the time drops to its start and stays there, so the last {} rows are left out",
                    recording.placeOf(*before.base()), unfilled)));
    rows.resize(rows.size() - unfilled);
  }
  return rows;
}

std::vector<std::size_t> restartsIn(const std::vector<std::size_t>& rows, const std::vector<double>& stamps,
                                    bool shortRunsToo) {
  const auto earlier = byTime(stamps);
  auto back = std::is_sorted_until(rows.begin(), rows.end(), earlier);
  if (back == rows.end()) {
    return {};
  }
  const double medianStep = stepQuantile(rows, stamps, medianQuantile);
  std::vector<std::size_t> restarts;
  for (auto runStart = rows.begin(); back != rows.end();) {
    const auto nextBack = std::is_sorted_until(back, rows.end(), earlier);
    const std::ptrdiff_t rowsBehind = std::upper_bound(back, nextBack, *(back - 1), earlier) - back;
    const bool isFarBack =
        stamps[*(back - 1)] - stamps[*back] > farBackLengths * medianStep * static_cast<double>(rows.size());
    const bool returnsToStart = rowsBehind >= minShortRunRows && back - runStart >= minShortRunRows &&
                                std::abs(stamps[*back] - stamps[*runStart]) < medianStep;
    if (rowsBehind >= minRestartRows || isFarBack || (returnsToStart && shortRunsToo)) {
      restarts.push_back(back - rows.begin());
      runStart = back;
    }
    back = nextBack;
  }
  return restarts;
}

void putInOrder(std::vector<std::size_t>& rows, const std::vector<double>& stamps, const Recording& recording,
                Warnings& warnings) {
  if (const auto back = std::is_sorted_until(rows.begin(), rows.end(), byTime(stamps)); back != rows.end()) {
    warnings.push_back(
        Finding::note("clock-repaired", "",
                      recording.placeOf(*back) + ": the time goes backwards, so the rows were sorted"));
    std::stable_sort(rows.begin(), rows.end(), byTime(stamps));
  }
  warnOfUnevenSteps(rows, stamps, recording, warnings);
}

}  // namespace twinbench
