#include "core/study/check/convergence.h"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "core/actuator/parts/signals.h"
#include "core/actuator/servo/timing.h"
#include "core/base/figures.h"
#include "core/base/text.h"
#include "core/metrics/tolerances.h"
#include "core/simulation/clock.h"
#include "core/simulation/runner.h"
#include "core/simulation/setup.h"

namespace twinbench {
namespace {

constexpr double maxComparedValues = 4e6;  // In one run's trace, to bound memory.
constexpr std::size_t maxDifferencePointsDrawn = 1500;

// The largest changes that count as converged. They are heuristics.
constexpr double positionChangeLimit = 1e-3;  // RMS, as a fraction of the position's span.
constexpr double torqueChangeLimit = 0.02;    // RMS, as a fraction of the torque's span.
constexpr double outputLimit = 0.02;          // As a fraction of the output.
constexpr double minRatioLimit = 1e-3;        // The floor of the limit for an output with no unit.
constexpr double minChannelSpan = 0.01;       // In SI. A joint that holds still has almost no span.

/// Against the run at h/4, a first-order error at h/2 is a third of that at h. A heuristic bound on that
/// ratio.
constexpr double maxShrinkRatio = 0.7;

struct Level {
  double step = 0.0;
  Experiment experiment;
  RunOutcome outcome;
  Trace trace;
};

/// All are sampled at the same instants.
std::array<Level, 3> runLevels(Experiment experiment, const std::vector<Output>& outputs,
                               const StudyProgress& progress) {
  const Clock clock = Clock::of(experiment);
  experiment.channels = {"position", "torque"};
  for (const Output& output : outputs) {
    prepareFor(output, experiment);
  }
  const double rate = maxComparedValues / (experiment.end - experiment.start) /
                      static_cast<double>(experiment.channels.size() * experiment.joints.size());
  experiment.recordRate = clock.rate / std::ceil(clock.rate / rate);
  std::array<Level, 3> levels;
  const std::array<double, 3> asked{experiment.maxTimeStep, clock.step() / 2,
                                    std::min(clock.step() / 4, maxShortStep)};
  double totalWork = 0;  // In ticks for each second that is simulated.
  for (std::size_t i = 0; i < levels.size(); ++i) {
    experiment.maxTimeStep = asked.at(i);
    levels.at(i) = {Clock::of(experiment).step(), experiment};
    totalWork += 1 / levels.at(i).step;
  }
  double done = 0;
  for (Level& level : levels) {
    const auto reportProgress = [&](double fraction) {
      if (progress) {
        progress((done + fraction / level.step) / totalWork);
      }
    };
    level.outcome = runExperiment(level.experiment, {.trace = &level.trace, .onProgress = reportProgress});
    done += 1 / level.step;
  }
  return levels;
}

/// The channel of `coarse` less that of `fine`.
Series differenceOf(const Trace& coarse, const Trace& fine, const std::string& channel) {
  Series difference;
  const std::vector<double>& coarseValues = coarse.find(channel)->values;
  const std::vector<double>& fineValues = fine.find(channel)->values;
  for (std::size_t i = 0; i < coarse.size() && coarse.time()[i] <= fine.time().back(); ++i) {
    difference.append(coarse.time()[i],
                      coarseValues[i] - interpolate(fine.time(), fineValues, coarse.time()[i]));
  }
  return difference;
}

double rmsOf(const Series& series) {
  double squares = 0;
  for (const double value : series.value) {
    squares += value * value;
  }
  return std::sqrt(squares / static_cast<double>(series.size()));
}

/// Decimates the series, keeping each block's sample of largest magnitude.
Chart::Series thinned(const std::string& name, const Series& series) {
  Chart::Series shown{name};
  const std::size_t stride = series.size() / maxDifferencePointsDrawn + 1;
  for (std::size_t first = 0; first < series.size(); first += stride) {
    const auto stretch = std::span(series.value).subspan(first, std::min(stride, series.size() - first));
    const auto largest = std::max_element(stretch.begin(), stretch.end(),
                                          [](double a, double b) { return std::abs(a) < std::abs(b); });
    shown.x.push_back(series.time[first + (largest - stretch.begin())]);
    shown.y.push_back(*largest);
  }
  return shown;
}

class ConvergenceVerdict {
 public:
  explicit ConvergenceVerdict(const std::array<Level, 3>& levels)
      : levels_(levels),
        finest_("a step of " + formatFigure(levels[2].step, "s")),
        result_{.warnings = levels[0].outcome.warnings},
        table_{{"Channel in RMS, or output", "At the present step", "At " + formatFigure(levels[1].step, "s"),
                "Limit"}} {}

  void judgeChannel(const std::string& channel, double fraction, double minSpan) {
    const Channel& finest = *levels_[2].trace.find(channel);
    const auto [lowest, highest] = std::minmax_element(finest.values.begin(), finest.values.end());
    const Series atStep = differenceOf(levels_[0].trace, levels_[2].trace, channel);
    const Series atHalfStep = differenceOf(levels_[1].trace, levels_[2].trace, channel);
    if (channel.ends_with(".position")) {
      largestShift_ = std::max(
          largestShift_,
          {rmsOf(atStep), fmt::format("{} RMS, in {}", formatFigure(rmsOf(atStep), finest.unit), channel)});
    }
    if (judge({.name = channel, .unit = finest.unit, .metric = "rms"}, rmsOf(atStep), rmsOf(atHalfStep),
              fraction * std::max(*highest - *lowest, minSpan))) {
      chart_ = {.title = channel + ", minus its value at " + finest_,
                .xLabel = "Time [s]",
                .yLabel = labelWithUnit("Difference", finest.unit),
                .series = {thinned(table_.headings[1], atStep), thinned(table_.headings[2], atHalfStep)}};
    }
  }

  void judgeOutput(const Output& output) {
    std::array<double, 3> values{};
    for (std::size_t i = 0; i < values.size(); ++i) {
      OutputTally tally(output);
      tally.observe(levels_.at(i).experiment, levels_.at(i).trace);
      tally.take(levels_.at(i).experiment, levels_.at(i).outcome);
      values.at(i) = tally.value();
      if (std::isnan(tally.value())) {
        addUnique(result_.warnings, {Finding::warning("not-judged", output.name, tally.reason())});
      }
    }
    judge(output, std::abs(values[0] - values[2]), std::abs(values[1] - values[2]),
          std::max(outputLimit * std::abs(values[2]), output.unit.empty() ? minRatioLimit : 0.0));
  }

  StudyResult result() {
    const std::string step = formatFigure(levels_[0].step, "s");
    result_.succeeded = missed_.empty();
    result_.summary =
        missed_.empty()
            ? fmt::format("The run has converged at its step of {}.", step)
            : fmt::format("The run has not converged at its step of {}: finer steps change {}. {}", step,
                          join(missed_),
                          shrinks_ ? "Set simulation.step lower, and check again."
                                   : "The change hardly shrinks with the step, so the motion may be chaotic "
                                     "or chatter, and a finer step will not settle it.");
    if (levels_[0].step > maxShortStep) {
      result_.summary +=
          fmt::format(" Against {}, it takes {:.3g} times fewer steps, and that costs up to {}.", finest_,
                      levels_[0].step / levels_[2].step, largestShift_.second);
    }
    result_.data.push_back({{"converged"}, result_.succeeded});
    result_.data.push_back({{"finest_step"}, levels_[2].step});
    result_.data.push_back({{"step"}, levels_[0].step});
    result_.tables.push_back({"Change against " + finest_, table_});
    result_.charts.push_back(chart_);
    return result_;
  }

 private:
  /// Returns whether it is the worst so far.
  bool judge(const Output& what, double atStep, double atHalfStep, double limit) {
    const bool holds = atStep <= limit;
    if (!holds) {
      missed_.push_back(what.name);
      shrinks_ = shrinks_ && atHalfStep < maxShrinkRatio * atStep;
    }
    table_.rows.push_back({{what.name, what.format(atStep), what.format(atHalfStep), what.format(limit)},
                           holds ? Table::Tone::Good : Table::Tone::Bad});
    for (const auto& [key, value] :
         {std::pair{"change", atStep}, {"change_at_half", atHalfStep}, {"limit", limit}}) {
      result_.data.push_back({{"changes", what.name, key}, value});
    }
    return std::exchange(worst_, std::fmax(worst_, atStep / limit)) < atStep / limit;
  }

  const std::array<Level, 3>& levels_;
  std::string finest_;
  StudyResult result_;
  Table table_;
  std::pair<double, std::string> largestShift_{-1, ""};  ///< Of a position, in RMS, with its description.
  Chart chart_;
  std::vector<std::string> missed_;
  bool shrinks_ = true;
  double worst_ = -1.0;
};

}  // namespace

StudyResult checkConvergence(const Experiment& experiment, const std::vector<Output>& outputs,
                             const StudyProgress& progress) {
  const std::array<Level, 3> levels = runLevels(experiment, outputs, progress);
  for (const Level& level : levels) {
    if (!level.outcome.failure.empty()) {
      return {.summary = fmt::format("The run has not converged: it fails at a step of {}. {}",
                                     formatFigure(level.step, "s"), level.outcome.failure),
              .data = {{{"converged"}, false}},
              .warnings = level.outcome.warnings,
              .succeeded = false};
    }
  }
  ConvergenceVerdict verdict(levels);
  for (const JointSetup& joint : experiment.joints) {
    verdict.judgeChannel(channelName(joint.name, "position"), positionChangeLimit, minChannelSpan);
    verdict.judgeChannel(channelName(joint.name, "torque"), torqueChangeLimit, minChannelSpan);
  }
  for (const Output& output : outputs) {
    verdict.judgeOutput(output);
  }
  return verdict.result();
}

}  // namespace twinbench
