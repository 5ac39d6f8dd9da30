#include "core/study/explore/sensitivity.h"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "core/analysis/sensitivity_indices.h"
#include "core/base/text.h"
#include "core/study/parameter_labels.h"

namespace twinbench {
namespace {

constexpr double localDifference = 0.01;  // To each side, as a fraction of the range.
/// A wider 95 % interval of a total index is warned of. A heuristic.
constexpr double wideSobolInterval = 0.5;

/// One kind of index, for each parameter.
struct Column {
  std::string key;
  std::string heading;
  bool hasUnit = false;  ///< The index is in the output's unit.
  std::vector<double> values;
  std::vector<double> lows;  ///< `lows` and `highs` are empty if the index has no intervals.
  std::vector<double> highs;

  void add(const Figure95& figure) {
    values.push_back(figure.value);
    lows.push_back(figure.low);
    highs.push_back(figure.high);
  }

  [[nodiscard]] std::string cell(std::size_t row, const Output& output) const {
    const auto text = [&](double value) {
      return hasUnit || std::isnan(value) ? output.format(value) : fmt::format("{:.3f}", value + 0.0);
    };
    return text(values[row]) + (lows.empty() || std::isnan(values[row])
                                    ? ""
                                    : fmt::format(" ({} to {})", text(lows[row]), text(highs[row])));
  }
};

/// The first column ranks the parameters. It is charted, with any other of its unit that has intervals.
void present(const Responder& responder, const std::string& method, const std::vector<Column>& columns,
             StudyResult& result) {
  const Output& output = responder.outputs.front();
  const auto sizeOf = [&](std::size_t row) { return std::fmax(std::abs(columns[0].values[row]), 0.0); };
  std::vector<std::size_t> order(responder.parameters.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](std::size_t a, std::size_t b) { return sizeOf(a) > sizeOf(b); });
  Table table{{"Parameter"}};
  Chart chart{.kind = Chart::Kind::Bars,
              .title = "Sensitivity of " + output.name,
              .xLabel = "Parameter",
              .yLabel = columns[0].hasUnit ? labelWithUnit(columns[0].heading, output.unit)
                                           : "Fraction of the variance"};
  for (const std::size_t row : order) {
    chart.categories.push_back(responder.parameters[row].name());
    table.rows.push_back({{chart.categories.back()}});
  }
  for (const Column& column : columns) {
    table.headings.push_back(column.heading + (column.lows.empty() ? "" : " (95 %)"));
    Chart::Series bars{column.heading};
    for (std::size_t place = 0; place < order.size(); ++place) {
      const std::size_t row = order[place];
      const std::string& name = chart.categories[place];
      table.rows[place].cells.push_back(column.cell(row, output));
      result.data.push_back({{"indices", name, column.key}, bars.y.emplace_back(column.values[row])});
      if (!column.lows.empty()) {
        result.data.push_back(
            {{"indices", name, column.key + "_low"}, bars.low.emplace_back(column.lows[row])});
        result.data.push_back(
            {{"indices", name, column.key + "_high"}, bars.high.emplace_back(column.highs[row])});
      }
    }
    if (chart.series.empty() || !column.lows.empty()) {
      chart.series.push_back(bars);
    }
  }
  result.summary = sizeOf(order[0]) > 0
                       ? fmt::format("{} matters most to {}.", chart.categories[0], output.name)
                       : fmt::format("None of these parameters changes {}.", output.name);
  result.data.push_back({{"method"}, method});
  result.data.push_back({{"output"}, output.name});
  result.data.push_back({{"unit"}, output.unit});
  result.tables.push_back({chart.title, withParameterLabels(table)});
  result.charts.push_back(chart);
}

std::vector<double> evaluate(const Responder& responder, const Responder::Rows& rows,
                             const StudyProgress& progress, StudyResult& result) {
  const std::vector<Response> responses = responder(rows, progress);
  std::vector<double> values(responses.size());
  std::transform(responses.begin(), responses.end(), values.begin(),
                 [](const Response& each) { return each.outputs.front(); });
  result.warnings = findingsOf(responses);
  result.data.push_back({{"evaluations"}, static_cast<double>(rows.size())});
  return values;
}

bool hasFailures(const StudyResult& result) {
  return !result.warnings.empty() && result.warnings.front().code == "samples-failed";
}

/// What `method` makes of the output as a function of the normalised parameters.
template <class Method>
auto overUnitCube(const Responder& responder, const StudyProgress& progress, StudyResult& result,
                  const Method& method) {
  try {
    auto indices = method([&](Responder::Rows rows) {
      std::transform(rows.begin(), rows.end(), rows.begin(),
                     [&](const Point& point) { return valuesAt(responder.parameters, point); });
      return evaluate(responder, rows, progress, result);
    });
    if (hasFailures(result)) {
      result.warnings.front().text +=
          " The indices leave out each group of samples in which one failed, and so hold only where the runs "
          "succeed.";
    }
    return indices;
  } catch (const WorkError& error) {
    if (!hasFailures(result)) {
      throw;
    }
    throw WorkError(std::string(error.what()) + ". " + result.warnings.front().text);
  }
}

}  // namespace

StudyResult localSensitivity(const Responder& responder, const StudyProgress& progress) {
  StudyResult result;
  const std::vector<VariedParameter>& parameters = responder.parameters;
  Responder::Rows rows(1);
  for (const VariedParameter& parameter : parameters) {
    const double own = valueIn(responder.experiments.front(), parameter).value();
    rows[0].push_back(std::clamp(own, parameter.low, parameter.high));
  }
  for (std::size_t i = 0; i < 2 * parameters.size(); ++i) {
    const VariedParameter& parameter = parameters[i / 2];
    std::vector<double> row = rows[0];
    row[i / 2] = parameter.valueAt(parameter.fractionOf(row[i / 2]) +
                                   (i % 2 == 0 ? -localDifference : localDifference));
    rows.push_back(row);
  }
  const std::vector<double> y = evaluate(responder, rows, progress, result);
  if (std::isnan(y[0])) {
    throw WorkError("the output has no value at the present parameters. " + result.warnings.front().text);
  }
  std::vector<Column> columns{{"over_range", "Change over its range", true}, {"normalised", "Normalised"}};
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const double derivative = (y[2 * i + 2] - y[2 * i + 1]) / (rows[2 * i + 2][i] - rows[2 * i + 1][i]);
    columns[0].values.push_back(derivative * (parameters[i].high - parameters[i].low));
    columns[1].values.push_back(derivative * rows[0][i] / y[0]);
    result.data.push_back({{"indices", parameters[i].name(), "slope"}, derivative});
    if (rows[0][i] != valueIn(responder.experiments.front(), parameters[i])) {
      result.warnings.push_back(Finding::warning(
          "outside-study-range", parameters[i].name(),
          fmt::format("{} is outside its range, so the derivatives are taken at {}.", parameters[i].name(),
                      formatQuantity(rows[0][i], parameters[i].unit))));
    }
  }
  present(responder, "local", columns, result);
  result.summary += fmt::format(" It is now {}.", responder.outputs.front().format(y[0]));
  result.data.push_back({{"value"}, y[0]});
  return result;
}

StudyResult morrisScreening(const Responder& responder, std::size_t paths, std::uint32_t seed,
                            const StudyProgress& progress) {
  StudyResult result;
  std::vector<Column> columns{{"mu_star", "Mean size of effect", true},
                              {"mu", "Mean effect", true},
                              {"sigma", "Standard deviation", true}};
  for (const MorrisIndex& index :
       overUnitCube(responder, progress, result, [&](const CubeFunction& function) {
         return morrisIndices(function, responder.parameters.size(), paths, seed);
       })) {
    columns[0].add(index.meanAbsolute);
    columns[1].values.push_back(index.mean);
    columns[2].values.push_back(index.deviation);
  }
  present(responder, "morris", columns, result);
  return result;
}

StudyResult sobolSensitivity(const Responder& responder, std::size_t samples, std::uint32_t seed,
                             const StudyProgress& progress) {
  StudyResult result;
  std::vector<Column> columns{{"total", "With interactions"}, {"first", "Alone"}};
  double widest = 0;
  for (const SobolIndex& index : overUnitCube(responder, progress, result, [&](const CubeFunction& function) {
         return sobolIndices(function, responder.parameters.size(), samples, seed);
       })) {
    columns[0].add(index.total);
    columns[1].add(index.first);
    widest = std::fmax(widest, index.total.high - index.total.low);
  }
  if (widest > wideSobolInterval) {
    result.warnings.push_back(Finding::warning(
        "few-samples", "", "The intervals are wide. Four times the samples would halve them."));
  }
  present(responder, "sobol", columns, result);
  return result;
}

}  // namespace twinbench
