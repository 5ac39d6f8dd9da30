#include "app/live/watch_summary.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/figures.h"
#include "core/base/text.h"
#include "core/metrics/tolerances.h"

namespace twinbench {
namespace {

constexpr double minWatchedFraction = 0.9;  // Of the time after settling, below which it is a finding.

Table::Tone toneOf(const Residual& residual) {
  if (residual.alarms > 0 || residual.coverage.isBlind()) {
    return Table::Tone::Bad;
  }
  return residual.isMissing ? Table::Tone::Caution : Table::Tone::Plain;
}

}  // namespace

bool WatchSummary::hasBands() const {
  return std::ranges::any_of(residuals_, [](const Residual& each) { return each.band > 0; });
}

bool WatchSummary::hasCompared() const {
  return std::ranges::any_of(residuals_, [](const Residual& each) { return each.samples > 0; });
}

double WatchSummary::watchedFractionOf(const Residual& residual) const {
  return residual.band > 0 && span_ > 0 ? std::min(residual.coverage.watched() / span_, 1.0) : noValue;
}

double WatchSummary::watchedFraction() const {
  double smallest = noValue;
  for (const Residual& each : residuals_) {
    smallest = std::fmin(smallest, watchedFractionOf(each));
  }
  return smallest;
}

std::vector<std::string> WatchSummary::neverWatched() const {
  std::vector<std::string> channels;
  for (const Residual& each : residuals_) {
    if (each.band > 0 && each.samples == 0) {
      channels.push_back(each.channel);
    }
  }
  return channels;
}

void WatchSummary::addTo(StudyResult& result) const {
  Table table{{"Channel", "Now", "RMSE", "Largest", "Band", "Alarms"}};
  for (const Residual& each : residuals_) {
    const bool hasBand = each.band > 0;
    const std::string band = hasBand ? formatFigure(each.band, each.unit) : "";
    if (hasBand || each.samples > 0) {
      result.data.emplace_back(std::vector<std::string>{"residuals", each.channel, "watched"},
                               watchedFractionOf(each));
    }
    if (each.samples == 0) {
      if (hasBand && each.isMissing) {
        table.rows.push_back({{each.channel, "no value", "", "", band, ""}, toneOf(each)});
      }
      continue;
    }
    const double rmse = std::sqrt(each.squares / static_cast<double>(each.samples));
    table.rows.push_back({{each.channel, each.isMissing ? "no value" : formatFigure(each.latest, each.unit),
                           formatFigure(rmse, each.unit), formatFigure(each.largest, each.unit), band,
                           hasBand ? std::to_string(each.alarms) : ""},
                          toneOf(each)});
    result.data.insert(result.data.end(),
                       {{{"residuals", each.channel, "rmse"}, rmse},
                        {{"residuals", each.channel, "max"}, each.largest},
                        {{"residuals", each.channel, "band"}, hasBand ? each.band : noValue},
                        {{"residuals", each.channel, "alarms"}, static_cast<double>(each.alarms)}});
  }
  if (!table.rows.empty()) {
    result.tables.push_back({"Twin minus rig", table});
  }
}

std::string WatchSummary::sentence() const {
  return std::isnan(watchedFraction())
             ? ""
             : fmt::format("The bands were watched for {} of the time.", formatCoverage(watchedFraction()));
}

Warnings WatchSummary::findings(double settling, const std::string& keys) const {
  Warnings found;
  for (const Residual& each : residuals_) {
    if (each.band > 0 && each.samples == 0) {
      found.push_back(Finding::error(
          "never-watched", each.channel,
          fmt::format("The band of {} was never watched. The telemetry has {}.", each.channel, keys)));
    } else if (each.band > 0 && each.coverage.watched() < minWatchedFraction * (span_ - settling)) {
      found.push_back(Finding::warning(
          "partly-watched", each.channel,
          fmt::format("The band of {} was watched for only {} of the time, so a fault may have gone unseen.",
                      each.channel, formatCoverage(watchedFractionOf(each)))));
    }
  }
  return found;
}

}  // namespace twinbench
