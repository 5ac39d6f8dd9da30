#include "core/study/size/sizing_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/base/figures.h"
#include "core/metrics/joint_analysis.h"

namespace twinbench {
namespace {

using Style = Chart::Series::Style;
using Tone = Table::Tone;

constexpr std::size_t leadingRows = 10;
constexpr std::size_t maxPoints = 2000;
constexpr double minShownMargin = -9.99;
constexpr double envelopeSpeedFactor = 1.2;  // The envelope is drawn up to this multiple of the peak speed.

std::string percent(std::optional<double> margin) {
  if (!margin) {
    return "unknown";
  }
  return *margin < minShownMargin ? "< -999 %" : formatFigure(margin, "");
}

std::string nameOf(const SizingChoice& choice, Motion motion) {
  return choice.set.name +
         (choice.ratio ? " at a ratio of " + formatQuantity(*choice.ratio, unit::gearRatio.on(motion), 4)
                       : "");
}

std::string heatBasisOf(const ActuatorFit& fit) {
  if (fit.repeated) {
    return "model";
  }
  return fit.thermalMargin ? "rating" : "unknown";
}

Table::Row rowOf(const SizingChoice& choice, std::size_t rank, Motion motion) {
  const ActuatorFit& fit = choice.fit;
  const auto minMargin = fit.minMargin();
  std::string ratio = "–";
  if (choice.ratio) {
    ratio = formatQuantity(*choice.ratio, unit::gearRatio.on(motion), 4);
    if (choice.isPresent) {
      ratio += " (now)";
    } else if (choice.isStock) {
      ratio += " (its own)";
    }
  }
  Table::Row row{{std::to_string(rank), choice.set.name, ratio, minMargin ? fit.bottleneck() : "–",
                  percent(minMargin), percent(fit.torqueMargin), percent(fit.speedMargin),
                  percent(fit.thermalMargin) + (fit.repeated ? " (model)" : ""),
                  formatQuantity(fit.peakTorque, unit::torque.on(motion), 4),
                  formatQuantity(fit.rmsTorque, unit::torque.on(motion), 4)}};
  row.tone = fit.torqueMargin && fit.speedMargin && fit.thermalMargin ? Tone::Good : Tone::Caution;
  if (minMargin && *minMargin < 0) {
    row.tone = Tone::Bad;
  }
  return row;
}

/// The leaders, and each actuator at its best ratio and at its own.
Table tableOf(const std::vector<SizingChoice>& ranking, Motion motion) {
  Table table{.headings = {"Rank", "Actuator", "Ratio", "Limited by", "Min margin", "Torque", "Speed", "Heat",
                           "Peak", "RMS"},
              .textColumns = 4};
  std::set<std::string> shown;
  for (std::size_t i = 0; i < ranking.size(); ++i) {
    if (shown.insert(ranking[i].set.name).second || ranking[i].isStock || i < leadingRows) {
      table.rows.push_back(rowOf(ranking[i], i + 1, motion));
    }
  }
  return table;
}

void addData(const std::vector<std::string>& place, const SizingChoice& choice, StudyResult& result) {
  const auto add = [&](const char* key, std::variant<double, bool, std::string> value) {
    result.data.push_back({place, std::move(value)});
    result.data.back().keys.emplace_back(key);
  };
  const ActuatorFit& fit = choice.fit;
  add("actuator", choice.set.name);
  add("heat_basis", heatBasisOf(fit));
  const std::optional<double> temperature = fit.repeated ? std::optional(fit.repeated->peak) : std::nullopt;
  for (const auto& [key, value] : {std::pair{"ratio", choice.ratio},
                                   {"least_margin", choice.fit.minMargin()},
                                   {"torque_margin", fit.torqueMargin},
                                   {"speed_margin", fit.speedMargin},
                                   {"thermal_margin", fit.thermalMargin},
                                   {"peak_torque", fit.peakTorque},
                                   {"rms_torque", fit.rmsTorque},
                                   {"temperature", temperature}}) {
    add(key, value && std::isfinite(*value) ? *value : std::nan(""));
  }
}

Chart marginChartOf(const std::string& joint, Motion motion, std::vector<SizingChoice> choices) {
  Chart chart{.title = "Min margin of " + joint,
              .xLabel = motion == Motion::Rotary ? "Gear ratio" : "Gear ratio [rad/m]",
              .yLabel = "Min margin, down to −100 [%]",
              .isLogarithmic = true};
  std::erase_if(choices, [](const SizingChoice& choice) { return !choice.ratio || !choice.fit.minMargin(); });
  std::sort(choices.begin(), choices.end(), [](const SizingChoice& one, const SizingChoice& other) {
    return std::tie(one.set.name, one.ratio) < std::tie(other.set.name, other.ratio);
  });
  for (const SizingChoice& choice : choices) {
    if (chart.series.empty() || chart.series.back().name != choice.set.name) {
      chart.series.push_back({choice.set.name, Style::Points});
    } else {
      chart.series.back().style = Style::Line;
    }
    chart.series.back().x.push_back(*choice.ratio);
    chart.series.back().y.push_back(100 * std::max(*choice.fit.minMargin(), -1.0));
  }
  return chart;
}

Chart envelopeChartOf(const std::string& joint, Motion motion, const JointCycle& cycle,
                      const SizingChoice& best) {
  const std::vector<double> torques = motorTorquesOf(makeActuator(best.set.kind, best.set.values), cycle);
  Chart::Series trace{"Needed", Style::Line};
  double fastest = 0.0;
  // Decimates the cycle, keeping each block's sample of largest torque.
  const std::size_t stride = torques.size() / maxPoints + 1;
  for (std::size_t first = 0; first < torques.size(); first += stride) {
    const auto stretch = std::span(torques).subspan(first, std::min(stride, torques.size() - first));
    const auto peak = std::max_element(stretch.begin(), stretch.end(), [](double one, double other) {
      return std::abs(one) < std::abs(other);
    });
    fastest =
        std::max(fastest, std::abs(trace.x.emplace_back(cycle.velocity[first + (peak - stretch.begin())])));
    trace.y.push_back(*peak);
  }
  Chart chart{.title = fmt::format("Torque and speed of {}, with {}", joint, nameOf(best, motion)),
              .xLabel = fmt::format("Speed [{}]", displayUnit(unit::velocity.on(motion))),
              .yLabel = fmt::format("{} [{}]", motion == Motion::Rotary ? "Torque" : "Force",
                                    displayUnit(unit::torque.on(motion))),
              .series = {trace}};
  const auto [speeds, available] =
      envelopeOutline({joint, best.set.kind, best.set.values}, envelopeSpeedFactor * fastest);
  if (!speeds.empty()) {
    chart.series.push_back({"Available", Style::Dashed, speeds, available});
  }
  return chart;
}

std::string sentenceOf(const std::string& joint, Motion motion, const SizingChoice& best,
                       const SizingChoice& present) {
  const auto minMargin = best.fit.minMargin();
  if (!minMargin) {
    return joint + ": no candidate states a limit to judge it by.";
  }
  return fmt::format("{}: {} {}, with a margin of {} in {}{}{}.", joint,
                     *minMargin < 0 ? "nothing fits; the closest is" : "the best is", nameOf(best, motion),
                     percent(minMargin), best.fit.bottleneck(),
                     best.fit.thermalMargin ? "" : " and its heat unknown",
                     best.isPresent ? "" : "; the present actuator's is " + percent(present.fit.minMargin()));
}

}  // namespace

void reportSizing(const std::string& joint, Motion motion, const JointCycle& cycle,
                  const std::vector<SizingChoice>& ranking, StudyResult& result) {
  const SizingChoice& best = ranking.front();
  const SizingChoice& present = *std::find_if(ranking.begin(), ranking.end(),
                                              [](const SizingChoice& choice) { return choice.isPresent; });
  if (!result.summary.empty()) {
    result.summary += ' ';
  }
  result.summary += sentenceOf(joint, motion, best, present);
  result.succeeded = result.succeeded && best.fit.minMargin().value_or(-1) >= 0;
  result.tables.push_back({"Actuators for " + joint, tableOf(ranking, motion)});
  if (const Chart chart = marginChartOf(joint, motion, ranking); !chart.series.empty()) {
    result.charts.push_back(chart);
  }
  result.charts.push_back(envelopeChartOf(joint, motion, cycle, best));
  addData({"joints", joint, "best"}, best, result);
  addData({"joints", joint, "present"}, present, result);
  for (std::size_t i = 0; i < ranking.size(); ++i) {
    addData({"joints", joint, "ranking", std::to_string(i + 1)}, ranking[i], result);
  }
}

}  // namespace twinbench
