#include "core/study/explore/uncertainty.h"

#include <fmt/core.h>

#include <cmath>
#include <mutex>

#include "core/actuator/parts/signals.h"
#include "core/base/figures.h"
#include "core/base/statistics.h"
#include "core/base/text.h"
#include "core/load/demand.h"
#include "core/metrics/tolerances.h"

namespace twinbench {
namespace {

constexpr auto bandTimes = static_cast<std::size_t>(Responder::visitedSamples / 2);
constexpr std::size_t maxBandRuns = 1000;
constexpr std::size_t maxBandJoints = 6;
constexpr double lowProbability = 0.025;  // The ends of a central 95 % interval.
constexpr double highProbability = 0.975;
constexpr double goodChance = 0.95;  // Of meeting a tolerance. It only colours the table.
constexpr double fairChance = 0.5;   // A lower chance is coloured as bad.

/// One channel of many runs, at a few instants.
struct Band {
  const JointSetup* joint = nullptr;
  Quantity quantity = Quantity::Position;
  Responder::Rows runs;  ///< Empty for one that failed.

  [[nodiscard]] std::string channel() const {
    return channelName(joint->name, joint->measured.predictedBy(quantity));
  }
};

std::vector<double> timesOf(const Experiment& experiment) {
  std::vector<double> times(bandTimes);
  for (std::size_t i = 0; i < bandTimes; ++i) {
    times[i] = std::lerp(experiment.start, experiment.end, (static_cast<double>(i) + 0.5) / bandTimes);
  }
  return times;
}

std::vector<Band> bandsOf(const Experiment& experiment, std::size_t runs) {
  std::vector<Band> bands;
  for (const JointSetup& joint :
       std::span(experiment.joints).first(std::min(experiment.joints.size(), maxBandJoints))) {
    for (const Quantity quantity :
         {commandedAt(joint) == Quantity::Position ? Quantity::Position : Quantity::Velocity,
          Quantity::Torque}) {
      bands.push_back({&joint, quantity, Responder::Rows(std::min(runs, maxBandRuns))});
    }
  }
  return bands;
}

/// The quantile of `runs` runs, of which only those in `values` have a value. The others are censored: above
/// all values if `side` is positive, and else below. NaN if the quantile lies among the censored runs.
double quantileAmong(const std::vector<double>& values, std::size_t runs, double probability, int side) {
  const auto last = static_cast<double>(values.size()) - 1;
  const double place = probability * static_cast<double>(runs - 1) -
                       (side > 0 ? 0.0 : static_cast<double>(runs - values.size()));
  return place < 0 || place > last ? std::nan("") : quantileOf(values, last > 0 ? place / last : 0.0);
}

Chart chartOf(const Band& band, const Experiment& experiment) {
  const std::size_t runs = band.runs.size();
  Chart::Series median{.name = "Median, and 95 % of the runs", .predictedChannel = band.channel()};
  const std::vector<double> times = timesOf(experiment);
  for (std::size_t i = 0; i < times.size(); ++i) {
    std::vector<double> values;
    for (const std::vector<double>& run : band.runs) {
      if (!run.empty()) {
        values.push_back(run[i]);
      }
    }
    if (!values.empty()) {
      median.x.push_back(times[i]);
      median.y.push_back(quantileOf(values, 0.5));
      median.low.push_back(quantileAmong(values, runs, lowProbability, -1));
      median.high.push_back(quantileAmong(values, runs, highProbability, 1));
      if (std::isnan(median.low.back() + median.high.back())) {
        median.name = fmt::format("Median and whole range of the {} of {} runs that do not diverge",
                                  values.size(), runs);
        median.low.back() = quantileOf(values, 0);
        median.high.back() = quantileOf(values, 1);
      }
    }
  }
  const std::string unit(unitOf(band.quantity).on(experiment.mechanism->joint(band.joint->name).motion));
  Chart chart{.title = "Prediction of " + band.channel(),
              .xLabel = "Time [s]",
              .yLabel = labelWithUnit(band.channel(), unit)};
  const Series recorded = band.joint->measured.series[band.quantity].withoutMissing();
  if (!recorded.empty()) {
    Chart::Series& shown = chart.series.emplace_back(
        Chart::Series{band.joint->measured.synthetic ? "Synthetic recording" : "Recording",
                      Chart::Series::Style::Recorded});
    for (std::size_t i = 0; i < recorded.size() && recorded.time[i] <= experiment.end;
         i += recorded.size() / (4 * bandTimes) + 1) {
      shown.x.push_back(recorded.time[i]);
      shown.y.push_back(recorded.value[i]);
    }
  }
  chart.series.push_back(median);
  return chart;
}

/// The values that the runs gave an output. A run with none has diverged, or never settled, and so is worse
/// than any that has one.
struct OutputSpread {
  std::vector<double> values;  ///< Ascending.
  std::size_t runs = 0;
  int side = 1;  ///< Where the worse values lie: 1 above, −1 below.

  [[nodiscard]] std::size_t failed() const { return runs - values.size(); }
  [[nodiscard]] double quantile(double probability) const {
    return quantileAmong(values, runs, probability, side);
  }
};

OutputSpread spreadOf(const Output& output, std::size_t index, const std::vector<Response>& responses) {
  OutputSpread spread{.runs = responses.size(), .side = isHigherBetter(output) ? -1 : 1};
  for (const Response& response : responses) {
    if (!std::isnan(response.outputs[index])) {
      spread.values.push_back(response.outputs[index]);
    }
  }
  if (spread.values.empty()) {
    throw WorkError(findingsOf(responses).front().text);
  }
  std::sort(spread.values.begin(), spread.values.end());
  return spread;
}

std::string summaryOf(const Output& output, const OutputSpread& spread) {
  if (std::isnan(spread.quantile(0.5 + 0.475 * spread.side))) {
    return fmt::format("No range holds {} in 95 % of the runs, since {} of {} give it no value.", output.name,
                       spread.failed(), spread.runs);
  }
  return fmt::format("In 95 % of {} runs, {} lies between {} and {}.", spread.runs, output.name,
                     output.format(spread.quantile(lowProbability)),
                     output.format(spread.quantile(highProbability)));
}

Chart distributionOf(const Output& output, const OutputSpread& spread) {
  const std::size_t below = spread.side > 0 ? 0 : spread.failed();
  Chart::Series cumulative{output.name};
  for (std::size_t i = 0; i < spread.values.size(); i += spread.values.size() / bandTimes + 1) {
    cumulative.x.push_back(spread.values[i]);
    cumulative.y.push_back(100 * (static_cast<double>(i + below) + 0.5) / static_cast<double>(spread.runs));
  }
  return {.title = "Distribution of " + output.name,
          .xLabel = labelWithUnit(output.name, output.unit),
          .yLabel = "Runs at or below [%]",
          .series = {cumulative}};
}

void addSpreads(const std::vector<Output>& outputs, const std::vector<Response>& responses,
                StudyResult& result) {
  Table table{{"Output", "Mean", "Deviation", "2.5 %", "Median", "97.5 %", "Runs with none"}};
  for (std::size_t index = 0; index < outputs.size(); ++index) {
    const Output& output = outputs[index];
    const OutputSpread spread = spreadOf(output, index, responses);
    const bool isWhole = spread.failed() == 0;
    const double none = std::nan("");
    Table::Row& row = table.rows.emplace_back(
        Table::Row{{output.name}, isWhole ? Table::Tone::Plain : Table::Tone::Caution});
    for (const auto& [key, value] : {std::pair{"mean", isWhole ? meanOf(spread.values) : none},
                                     {"deviation", isWhole ? deviationOf(spread.values) : none},
                                     {"low", spread.quantile(lowProbability)},
                                     {"median", spread.quantile(0.5)},
                                     {"high", spread.quantile(highProbability)}}) {
      row.cells.push_back(std::isnan(value) ? "unbounded" : output.format(value));
      result.data.push_back({{"outputs", output.name, key}, value});
    }
    row.cells.push_back(std::to_string(spread.failed()));
    result.data.push_back({{"outputs", output.name, "failed"}, static_cast<double>(spread.failed())});
    result.data.push_back({{"outputs", output.name, "unit"}, output.unit});
    if (index == 0) {
      result.summary = summaryOf(output, spread);
    }
    result.charts.push_back(distributionOf(output, spread));
  }
  result.tables.push_back({"Spread of the outputs", table});
}

Table::Tone toneOf(double chance) {
  if (chance >= goodChance) {
    return Table::Tone::Good;
  }
  return chance >= fairChance ? Table::Tone::Caution : Table::Tone::Bad;
}

/// `met` counts, for each experiment, the runs that met each of its tolerances, and then those that met them
/// all. It is NaN for one that does not apply.
void addChances(const std::vector<Experiment>& experiments, const Responder::Rows& met, double runs,
                StudyResult& result) {
  Table table{.headings = {"Experiment", "Tolerance", "Bounds", "Chance", "95 % interval"}, .textColumns = 3};
  for (std::size_t index = 0; index < experiments.size(); ++index) {
    const Experiment& experiment = experiments[index];
    const std::size_t count = experiment.tolerances.size();
    for (std::size_t i = 0; i < count + (count > 1 ? 1 : 0); ++i) {
      const CheckText text =
          i < count ? describe(Check{experiment.tolerances[i], unitOf(experiment.tolerances[i], experiment)})
                    : CheckText{"All of them"};
      if (std::isnan(met[index][i])) {
        continue;
      }
      // Wilson's score interval for k = n·p of n runs: (k + z²/2 ± z·√(n·p·(1 − p) + z²/4))/(n + z²).
      constexpr double zSquared = 1.96 * 1.96;  // z of a two-sided 95 % interval.
      const double chance = met[index][i] / runs;
      const double centre = (met[index][i] + zSquared / 2) / (runs + zSquared);
      const double halfWidth =
          std::sqrt(zSquared * (runs * chance * (1 - chance) + zSquared / 4)) / (runs + zSquared);
      table.rows.push_back(
          {{experiment.name, text.name, text.bounds, formatFigure(chance, ""),
            formatFigure(centre - halfWidth, "") + " to " + formatFigure(centre + halfWidth, "")},
           toneOf(chance)});
      const std::string name = text.name + (i < count ? ' ' + text.bounds : "");
      for (const auto& [key, value] :
           {std::pair{"chance", chance}, {"low", centre - halfWidth}, {"high", centre + halfWidth}}) {
        result.data.push_back({{"tolerances", experiment.name, name, key}, value});
      }
    }
  }
  if (!table.rows.empty()) {
    result.tables.push_back({"Chance of meeting each tolerance", table});
  }
}

}  // namespace

std::map<std::string, Chart::Series> predictionBands(const StudyResult& result) {
  std::map<std::string, Chart::Series> bands;
  for (const Chart& chart : result.charts) {
    for (const Chart::Series& series : chart.series) {
      if (!series.predictedChannel.empty() && !series.low.empty()) {
        bands[series.predictedChannel] = series;
      }
    }
  }
  return bands;
}

StudyResult propagate(Responder responder, const Responder::Rows& draws, const StudyProgress& progress) {
  const Experiment& shown = responder.experiments.front();
  const std::vector<double> times = timesOf(shown);
  std::vector<Band> bands = bandsOf(shown, draws.size());
  for (const Band& band : bands) {
    responder.moreChannels.push_back(band.channel());
  }
  Responder::Rows met;
  for (const Experiment& experiment : responder.experiments) {
    met.emplace_back(experiment.tolerances.size() + 1);
  }
  Warnings verdictWarnings;
  std::mutex counting;
  const auto visit = [&](std::size_t row, std::size_t index, const Experiment& experiment,
                         const RunOutcome& outcome, const Trace& trace) {
    for (Band& band : bands) {
      if (index == 0 && row < band.runs.size() && outcome.failure.empty()) {
        const std::vector<double>& values = trace.find(band.channel())->values;
        band.runs[row].resize(times.size());
        std::transform(times.begin(), times.end(), band.runs[row].begin(),
                       [&](double time) { return interpolate(trace.time(), values, time); });
      }
    }
    RunOutcome judged = outcome;
    judge(experiment, judged);
    const std::lock_guard lock(counting);
    for (std::size_t i = 0; i + 1 < met[index].size(); ++i) {
      met[index][i] +=
          judged.checks[i].applies ? static_cast<double>(judged.checks[i].passed()) : std::nan("");
    }
    met[index].back() += hasPassed(judged) ? static_cast<double>(*hasPassed(judged)) : std::nan("");
    if (row == 0) {
      addUnique(verdictWarnings, beyond(outcome.warnings, judged.warnings));
    }
  };
  const std::vector<Response> responses = responder(draws, progress, visit);

  StudyResult result{.data = {{{"samples"}, static_cast<double>(draws.size())}},
                     .warnings = findingsOf(responses)};
  addUnique(result.warnings, verdictWarnings);
  for (const Band& band : bands) {
    result.charts.push_back(chartOf(band, shown));
  }
  addSpreads(responder.outputs, responses, result);
  addChances(responder.experiments, met, static_cast<double>(draws.size()), result);
  return result;
}

}  // namespace twinbench
