#include "core/study/explore/sweep.h"

#include <fmt/core.h>

#include <cmath>
#include <numeric>
#include <set>

#include "core/analysis/sampling.h"
#include "core/base/statistics.h"

namespace twinbench {
namespace {

constexpr std::size_t maxCharted = 4;  // Of the outputs, and of the parameters for each.
constexpr std::size_t maxPoints = 1000;
constexpr std::size_t maxBins = 100;  // A grid with more levels is binned like scattered samples.
constexpr std::size_t maxScatteredBins = 40;

/// One output over the samples that have it.
class OutputSamples {
 public:
  OutputSamples(const Responder& responder, std::size_t output, std::size_t levels,
                const Responder::Rows& values, const std::vector<Response>& responses)
      : parameters_(responder.parameters),
        output_(responder.outputs[output]),
        isGrid_(levels > 0 && levels <= maxBins) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (!std::isnan(responses[i].outputs[output])) {
        rows_.push_back(&values[i]);
        y_.push_back(responses[i].outputs[output]);
      }
    }
    bins_ = isGrid_ ? levels
                    : std::clamp<std::size_t>(static_cast<std::size_t>(std::sqrt(values.size()) / 2), 2,
                                              maxScatteredBins);
  }

  void addExtremes(Table& table, StudyResult& result) const {
    for (std::size_t side = 0; side < 2 && !y_.empty(); ++side) {
      const auto found =
          side == 0 ? std::min_element(y_.begin(), y_.end()) : std::max_element(y_.begin(), y_.end());
      const std::string key = side == 0 ? "least" : "most";
      std::vector<std::string>& cells =
          table.rows
              .emplace_back(Table::Row{{output_.name, side == 0 ? "min" : "max", output_.format(*found)}})
              .cells;
      result.data.push_back({{"outputs", output_.name, key, "value"}, *found});
      for (std::size_t i = 0; i < parameters_.size(); ++i) {
        const double value = (*rows_[found - y_.begin()])[i];
        cells.push_back(formatQuantity(value, parameters_[i].unit, 4));
        result.data.push_back({{"outputs", output_.name, key, "at", parameters_[i].name()}, value});
      }
    }
  }

  /// Charts the parameters along which the output's mean varies most.
  void addCharts(std::vector<Chart>& charts) const {
    std::vector<std::pair<double, std::size_t>> ranked;
    for (std::size_t axis = 0; axis < parameters_.size() && !y_.empty(); ++axis) {
      std::vector<double> means = meansOver({axis});
      std::erase_if(means, [](double mean) { return std::isnan(mean); });
      ranked.emplace_back(means.size() > 1 ? -deviationOf(means) : 0.0, axis);
    }
    std::sort(ranked.begin(), ranked.end());
    if (ranked.size() > 1) {
      charts.push_back(heatMapOf(std::min(ranked[0].second, ranked[1].second),
                                 std::max(ranked[0].second, ranked[1].second)));
    }
    for (std::size_t i = 0; i < std::min(ranked.size(), maxCharted); ++i) {
      charts.push_back(curveOf(ranked[i].second));
    }
  }

 private:
  [[nodiscard]] std::size_t binOf(std::size_t sample, std::size_t axis) const {
    const double fraction = parameters_[axis].fractionOf((*rows_[sample])[axis]);
    const auto bins = static_cast<double>(bins_);
    return std::min(static_cast<std::size_t>(isGrid_ ? std::round(fraction * (bins - 1)) : fraction * bins),
                    bins_ - 1);
  }

  [[nodiscard]] std::vector<double> centresOf(std::size_t axis) const {
    std::vector<double> centres(bins_);
    const auto bins = static_cast<double>(bins_);
    for (std::size_t i = 0; i < bins_; ++i) {
      centres[i] = parameters_[axis].valueAt(isGrid_ ? static_cast<double>(i) / (bins - 1)
                                                     : (static_cast<double>(i) + 0.5) / bins);
    }
    return centres;
  }

  /// For each bin of one axis, or of two with the last running fastest. NaN for an empty one.
  [[nodiscard]] std::vector<double> meansOver(const std::vector<std::size_t>& axes) const {
    std::vector<double> sums(axes.size() == 1 ? bins_ : bins_ * bins_);
    std::vector<double> counts(sums.size());
    for (std::size_t sample = 0; sample < y_.size(); ++sample) {
      const std::size_t cell =
          binOf(sample, axes.back()) + (axes.size() == 1 ? 0 : bins_ * binOf(sample, axes.front()));
      sums[cell] += y_[sample];
      ++counts[cell];
    }
    std::transform(sums.begin(), sums.end(), counts.begin(), sums.begin(), std::divides());
    return sums;
  }

  [[nodiscard]] std::string labelOf(std::size_t axis) const {
    return labelWithUnit(parameters_[axis].name(), parameters_[axis].unit);
  }

  [[nodiscard]] Chart heatMapOf(std::size_t across, std::size_t up) const {
    return {.kind = Chart::Kind::HeatMap,
            .title = fmt::format("{}{} by {} and {}", isGrid_ && parameters_.size() == 2 ? "" : "Mean of ",
                                 output_.name, parameters_[across].name(), parameters_[up].name()),
            .xLabel = labelOf(across),
            .yLabel = labelOf(up),
            .series = {{.name = labelWithUnit(output_.name, output_.unit),
                        .x = centresOf(across),
                        .y = centresOf(up),
                        .cells = meansOver({up, across})}}};
  }

  [[nodiscard]] Chart curveOf(std::size_t axis) const {
    Chart::Series points{"Samples", Chart::Series::Style::Points};
    // Golden-ratio steps alias with neither a grid's period nor a Sobol sequence's.
    for (std::size_t i = 0; i < std::min(y_.size(), maxPoints); ++i) {
      const std::size_t sample =
          y_.size() <= maxPoints
              ? i
              : static_cast<std::size_t>(std::fmod(std::numbers::phi * static_cast<double>(i), 1) *
                                         static_cast<double>(y_.size()));
      points.x.push_back((*rows_[sample])[axis]);
      points.y.push_back(y_[sample]);
    }
    return {.title = output_.name + " by " + parameters_[axis].name(),
            .xLabel = labelOf(axis),
            .yLabel = labelWithUnit(output_.name, output_.unit),
            .isLogarithmic = parameters_[axis].isLogarithmic(),
            .series = {points, {.name = "Mean", .x = centresOf(axis), .y = meansOver({axis})}}};
  }

  const std::vector<VariedParameter>& parameters_;
  const Output& output_;
  bool isGrid_;
  std::size_t bins_ = 0;
  std::vector<const std::vector<double>*> rows_;
  std::vector<double> y_;
};

/// Rows that were read back know only the codes of their findings, so the first with each is run once more.
std::vector<Response> withTexts(const Responder& responder, const Responder::Rows& values,
                                std::vector<Response> responses) {
  std::set<std::string> told;
  for (std::size_t i = 0; i < responses.size(); ++i) {
    bool lacksText = false;
    for (const Finding& finding : responses[i].warnings) {
      lacksText = (told.insert(finding.code).second && finding.text.empty()) || lacksText;
    }
    if (lacksText) {
      responses[i].warnings = responder({values[i]}).front().warnings;
    }
  }
  return responses;
}

}  // namespace

SweepPlan::SweepPlan(std::vector<VariedParameter> parameters, bool isGrid, std::size_t samples,
                     std::uint32_t seed)
    : parameters_(std::move(parameters)), size_(samples), seed_(seed) {
  if (isGrid) {
    const auto axes = static_cast<double>(parameters_.size());
    levels_ = static_cast<std::size_t>(std::pow(static_cast<double>(samples) + 0.5, 1 / axes));
    if (levels_ < 2) {
      throw InputError(
          fmt::format("a grid of {} parameters needs at least {:.0f} samples", axes, std::exp2(axes)));
    }
    size_ = std::llround(std::pow(levels_, axes));
  }
}

Responder::Rows SweepPlan::values(std::size_t first, std::size_t stride) const {
  const std::size_t count = first < size_ ? (size_ - first - 1) / stride + 1 : 0;
  Responder::Rows rows = levels_ > 0 ? Responder::Rows(count)
                                     : QuasiRandom(parameters_.size(), seed_).points(first, count, stride);
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t rest = first + i * stride; rows[i].size() < parameters_.size(); rest /= levels_) {
      rows[i].push_back(static_cast<double>(rest % levels_) / static_cast<double>(levels_ - 1));
    }
    rows[i] = valuesAt(parameters_, rows[i]);
  }
  return rows;
}

StudyResult summariseSweep(const Responder& responder, std::size_t levels, const Responder::Rows& values,
                           const std::vector<Response>& responses) {
  const auto failed = std::count_if(responses.begin(), responses.end(),
                                    [](const Response& each) { return !each.failure.empty(); });
  StudyResult result{.summary = fmt::format("Swept {} samples, of which {} failed.", values.size(), failed),
                     .warnings = findingsOf(withTexts(responder, values, responses))};
  result.data.push_back({{"samples"}, static_cast<double>(values.size())});
  result.data.push_back({{"failed"}, static_cast<double>(failed)});
  Table table{.headings = {"Output", "Extreme", "Value"}, .textColumns = 2};
  for (const VariedParameter& parameter : responder.parameters) {
    table.headings.push_back(parameter.name());
  }
  for (std::size_t output = 0; output < responder.outputs.size(); ++output) {
    const OutputSamples samples(responder, output, levels, values, responses);
    samples.addExtremes(table, result);
    if (output < maxCharted) {
      samples.addCharts(result.charts);
    }
  }
  if (!table.rows.empty()) {
    result.tables.push_back({"Extremes", table});
  }
  carryFindings(responder.experiments, result);
  return result;
}

}  // namespace twinbench
