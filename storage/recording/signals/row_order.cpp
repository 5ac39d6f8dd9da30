#include "storage/recording/signals/row_order.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace twinbench {
namespace {

/// So many rows that climb again after a step back are a new run, and not stragglers.
constexpr std::ptrdiff_t restartRows = 8;

/// A step is a gap if it is so many times as long as nine steps in ten. The median would not do: samples
/// that come over USB or a network come in bursts.
constexpr double gapSteps = 5;

auto byTime(const std::vector<double>& stamps) {
  return [&stamps](std::size_t left, std::size_t right) { return stamps[left] < stamps[right]; };
}

/// The size that this share of the steps do not pass, of those that are not zero; 0 if all are.
double stepAtShare(const std::vector<std::size_t>& rows, const std::vector<double>& stamps, double share) {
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
  const auto at = steps.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(steps.size() - 1));
  std::nth_element(steps.begin(), at, steps.end());
  return *at;
}

void warnOfUnevenSteps(const std::vector<std::size_t>& rows, const std::vector<double>& stamps,
                       const Recording& recording, Warnings& warnings) {
  const double usual = stepAtShare(rows, stamps, 0.9);
  std::size_t repeats = 0;
  std::size_t firstRepeat = 0;
  std::size_t gaps = 0;
  std::size_t afterLongest = 0;
  double longest = 0.0;
  for (std::size_t i = 1; i < rows.size(); ++i) {
    const double step = stamps[rows[i]] - stamps[rows[i - 1]];
    firstRepeat = step == 0 && repeats++ == 0 ? rows[i] : firstRepeat;
    gaps += step > gapSteps * usual ? 1 : 0;
    afterLongest = step > longest ? rows[i] : afterLongest;
    longest = std::max(longest, step);
  }
  if (repeats > 0) {
    const std::string text = fmt::format("{}: the time repeats ({} in all), and every sample is kept",
                                         recording.placeOf(firstRepeat), repeats);
    warnings.push_back(2 * repeats > rows.size()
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
                    gaps > 1 ? fmt::format(", the longest of {}", gaps) : "", usual)));
  }
}

}  // namespace

std::vector<std::size_t> timedRows(const Recording& recording, const std::vector<double>& stamps,
                                   Warnings& warnings) {
  std::vector<std::size_t> rows;
  rows.reserve(stamps.size());
  for (std::size_t row = 0; row < stamps.size(); ++row) {
    if (std::isfinite(stamps[row])) {
      rows.push_back(row);
    }
  }
  if (rows.empty()) {
    throw InputError("no row has a time that is a finite number of seconds");
  }
  if (rows.size() < stamps.size()) {
    const auto first =
        std::find_if(stamps.begin(), stamps.end(), [](double at) { return !std::isfinite(at); });
    warnings.push_back(
        Finding::note("faulty-rows", "",
                      fmt::format("{}: the row has no time, so it is left out ({} in all)",
                                  recording.placeOf(first - stamps.begin()), stamps.size() - rows.size())));
  }
  // A logger that dumps its whole buffer leaves rows that it never filled.
  const double last = stamps[rows.back()];
  const auto before =
      std::find_if(rows.rbegin(), rows.rend(), [&](std::size_t row) { return stamps[row] != last; });
  const auto filler = static_cast<std::size_t>(before - rows.rbegin());
  if (filler >= 2 && before != rows.rend() && stamps[*before] > stamps[rows.front()] &&
      last <= stamps[rows.front()]) {
    warnings.push_back(Finding::note(
        "faulty-rows", "",
        fmt::format("{}: the time drops to its start and stays there, so the last {} rows are left out",
                    recording.placeOf(*before.base()), filler)));
    rows.resize(rows.size() - filler);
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
  const double usual = stepAtShare(rows, stamps, 0.5);
  std::vector<std::size_t> restarts;
  for (auto runStart = rows.begin(); back != rows.end();) {
    const auto nextBack = std::is_sorted_until(back, rows.end(), earlier);
    const std::ptrdiff_t behind = std::upper_bound(back, nextBack, *(back - 1), earlier) - back;
    const bool far = stamps[*(back - 1)] - stamps[*back] > 2 * usual * static_cast<double>(rows.size());
    const bool fromTheTop =
        behind >= 3 && back - runStart >= 3 && std::abs(stamps[*back] - stamps[*runStart]) < usual;
    if (behind >= restartRows || far || (fromTheTop && shortRunsToo)) {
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
