#include "core/study/robot/unexplained.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/base/figures.h"
#include "core/base/statistics.h"
#include "core/study/identify/trials.h"
#include "core/study/robot/tool_survey.h"

namespace twinbench {
namespace {

constexpr double maxDip = 0.5;  // s; spans that are closer are one.

struct OffSpan {
  const Residuals* worst = nullptr;
  double from = 0.0;
  double to = 0.0;
  double peak = 0.0;
  double peakTime = 0.0;
  double area = 0.0;  ///< ∫e²·dt
  std::set<std::string> channels;

  [[nodiscard]] bool meets(const OffSpan& other) const {
    return worst->experiment == other.worst->experiment && from <= other.to + maxDip &&
           other.from <= to + maxDip;
  }

  void absorb(const OffSpan& other) {
    if (other.peak > peak) {
      std::tie(worst, peak, peakTime) = std::tie(other.worst, other.peak, other.peakTime);
    }
    from = std::min(from, other.from);
    to = std::max(to, other.to);
    area += other.area;
    channels.insert(other.channels.begin(), other.channels.end());
  }
};

/// Where the error of any joint stays above `limit`, but for short dips.
std::vector<OffSpan> offSpansOf(const Identification& result, double limit) {
  constexpr double startTransient = 0.5;  // s; a run starts at rest, and its log may not.
  constexpr double minDuration = 0.3;     // s
  std::vector<OffSpan> own;
  for (const Residuals& residuals : result.residuals) {
    for (std::size_t i = 1; i < residuals.time.size(); ++i) {
      const double time = residuals.time[i];
      const double error = std::abs(residuals.error[i]);
      if (error <= limit || time < startTransient) {
        continue;
      }
      const OffSpan sample{
          &residuals,         time, time, error, time, error * error * (time - residuals.time[i - 1]),
          {residuals.channel}};
      if (!own.empty() && own.back().worst == &residuals && own.back().meets(sample)) {
        own.back().absorb(sample);
      } else {
        own.push_back(sample);
      }
    }
  }
  std::erase_if(own, [&](const OffSpan& span) { return span.to - span.from < minDuration; });
  std::ranges::stable_sort(own, {},
                           [](const OffSpan& span) { return std::tie(span.worst->experiment, span.from); });
  std::vector<OffSpan> spans;
  for (const OffSpan& span : own) {
    if (!spans.empty() && spans.back().meets(span)) {
      spans.back().absorb(span);
    } else {
      spans.push_back(span);
    }
  }
  return spans;
}

/// Empty unless the real tool lies well above the twin's at the span's peak.
std::string describeRest(const OffSpan& span, const FitProblem& problem, const Identification& result,
                         double floor) {
  constexpr double minDuration = 0.5;   // s
  constexpr double minSinking = 0.005;  // m
  constexpr double minVertical = 0.3;   // Of the distance between the two.
  const std::vector<Experiment>& logs = span.worst->validates ? problem.validate : problem.fit;
  const Experiment log = withSignals(*std::ranges::find(logs, span.worst->experiment, &Experiment::name));
  if (!log.fittings.tool || span.to - span.from < minDuration) {
    return {};
  }
  const std::vector<Series> real = measuredPositionsOf(log);
  ToolPlaces places(log);
  const Vector3 held = places.at(real, span.peakTime);
  const Vector3 gap = held - places.at([&](std::size_t joint) {
    const auto own = std::ranges::find_if(result.residuals, [&](const Residuals& each) {
      return each.experiment == log.name && each.channel == log.joints[joint].name + ".position";
    });
    return own == result.residuals.end() || own->time.empty()
               ? log.joints[joint].initialPosition
               : interpolate(real[joint].time, real[joint].value, span.peakTime) +
                     interpolate(own->time, own->error, span.peakTime);
  });
  if (gap.z <= std::max(minSinking, minVertical * gap.norm())) {
    return {};
  }
  return fmt::format(
      "There {} stays {} above the twin's, at a height of {}, as if it rested on something.{}",
      log.fittings.tool->frame, formatFigure(gap.z, "m"), formatFigure(held.z, "m"),
      span.worst->validates && held.z - gap.z < floor
          ? " No fitted log goes so low. For a table, fit one that does, or state table.height."
          : "");
}

/// Of the validation's samples that lie in no span.
double rmseOutside(const std::vector<OffSpan>& spans, const Identification& result) {
  double squares = 0.0;
  double samples = 0.0;
  for (const Residuals& each : result.residuals) {
    std::vector<const OffSpan*> own;
    for (const OffSpan& span : spans) {
      if (each.validates && span.worst->experiment == each.experiment) {
        own.push_back(&span);
      }
    }
    for (std::size_t i = 0; i < each.time.size() && each.validates; ++i) {
      const double weight = each.time[i] - each.time[i > 0 ? i - 1 : 0];
      if (std::ranges::none_of(own, [&](const OffSpan* span) {
            return span->from <= each.time[i] && each.time[i] <= span->to;
          })) {
        squares += weight * each.error[i] * each.error[i];
        samples += weight;
      }
    }
  }
  return std::sqrt(squares / samples);
}

}  // namespace

Warnings unexplainedSpans(const FitProblem& problem, const Identification& result, double floor) {
  constexpr double usualFraction = 0.9;  // Of the samples, whose error is below the usual one.
  constexpr double minFactor = 4;        // Over the usual error.
  constexpr std::size_t maxNamed = 5;
  std::vector<double> sizes;
  for (const Residuals& residuals : result.residuals) {
    std::ranges::transform(residuals.error, std::back_inserter(sizes), [](double e) { return std::abs(e); });
  }
  std::vector<OffSpan> spans =
      offSpansOf(result, sizes.empty() ? unlimited : minFactor * quantileOf(std::move(sizes), usualFraction));
  std::ranges::stable_sort(spans, std::greater(), &OffSpan::area);
  Warnings warnings;
  for (const OffSpan& span : std::span(spans).first(std::min(spans.size(), maxNamed))) {
    const Residuals& own = *span.worst;
    // In a swing, the two are apart in every direction by turns.
    const bool swings = std::ranges::any_of(own.time, [&, i = std::size_t{0}](double time) mutable {
      const double error = own.error[i++];
      return span.from <= time && time <= span.to &&
             error * interpolate(own.time, own.error, span.peakTime) < -span.peak * span.peak / 4;
    });
    const std::string rest = swings ? "" : describeRest(span, problem, result, floor);
    warnings.push_back(Finding::warning(
        "unexplained-span", own.channel,
        fmt::format(
            "No parameter explains {} from {:.1f} to {:.1f} s of {}, where the twin is up to {} "
            "off{}. {} The span is scored, and {}.",
            own.channel, span.from, span.to, own.experiment, formatFigure(span.peak, own.unit),
            span.channels.size() > 1 ? fmt::format(", with {} joints off in all", span.channels.size()) : "",
            rest.empty() ? "Look for a contact or a fault." : rest,
            own.validates ? "was not fitted" : "counted little in the fit")));
  }
  const auto validates = [](const OffSpan& span) { return span.worst->validates; };
  if (std::ranges::any_of(spans, validates)) {
    warnings.push_back(Finding::note(
        "unexplained-span", "",
        fmt::format(
            "Spans that no parameter explains: {}, with {} in the validation. Outside those, its RMSE is {}.",
            spans.size(), std::ranges::count_if(spans, validates),
            formatFigure(rmseOutside(spans, result), spans.front().worst->unit))));
  } else if (spans.size() > maxNamed) {
    warnings.push_back(
        Finding::note("unexplained-span", "",
                      fmt::format("Smaller spans that no parameter explains: {}.", spans.size() - maxNamed)));
  }
  return warnings;
}

Warnings oddLogs(const Identification& result) {
  constexpr double minFactor = 3;
  constexpr std::size_t minLogs = 4;
  std::vector<double> errors;
  errors.reserve(result.trials.size());
  for (const Trial& trial : result.trials) {
    errors.push_back(pool({trial}, trial.validates)[Quantity::Position].value_or(0));
  }
  Warnings warnings;
  const double median = quantileOf(errors, 0.5);
  for (std::size_t i = 0; i < errors.size() && errors.size() >= minLogs; ++i) {
    if (errors[i] > minFactor * median) {
      warnings.push_back(Finding::warning("odd-log", result.trials[i].experiment,
                                          fmt::format("{} is unlike the other logs: its error is {:.1f} "
                                                      "times their median. Check its load, its gains "
                                                      "and what the robot touched.",
                                                      result.trials[i].experiment, errors[i] / median)));
    }
  }
  return warnings;
}

}  // namespace twinbench
