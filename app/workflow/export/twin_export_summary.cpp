#include "app/workflow/export/twin_export_summary.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/workflow/identify/identified_draws.h"
#include "core/base/statistics.h"
#include "core/base/text.h"
#include "core/study/parameter_labels.h"

namespace twinbench {
namespace {

constexpr std::size_t drawCount = 2000;  // Leaves 50 draws in each tail of a 95 % range.
constexpr std::size_t maxChartPoints = 2500;

/// The 2.5 % and 97.5 % quantiles of `pick` over the rows.
template <class Rows, class Pick>
std::pair<double, double> central95Of(const Rows& rows, const Pick& pick) {
  std::vector<double> values(rows.size());
  std::transform(rows.begin(), rows.end(), values.begin(), pick);
  return {quantileOf(values, 0.025), quantileOf(values, 0.975)};
}

void addRanges(const JointSetup& setup, const Draws& draws, PlainJoint& joint) {
  std::vector<PlainValues> drawn;
  ParameterValues values = setup.parameters;
  for (const std::vector<double>& row : draws.rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (draws.parameters[i].joint == setup.name) {
        values[draws.parameters[i].path] = row[i];
      }
    }
    drawn.push_back(PlainValues::of(makeActuator(setup.actuatorKind, values)));
  }
  for (const PlainField& field : plainFields) {
    if (std::isfinite(joint.values.*field.member)) {
      std::tie(joint.low.*field.member, joint.high.*field.member) =
          central95Of(drawn, [&](const PlainValues& each) { return each.*field.member; });
    }
  }
}

std::string figure(double value, std::string_view unit, std::string_view otherwise) {
  return std::isfinite(value) ? formatQuantity(value, unit, 4) : std::string(otherwise);
}

std::string rangeText(double low, double high, std::string_view unit) {
  return fmt::format("{:.4g} to {}", low, formatQuantity(high, unit, 4));
}

void addValues(const std::vector<PlainJoint>& joints, StudyResult& result) {
  Table table{{"Joint", "", "Value", "95 % range"}, {}, 2};
  for (const PlainJoint& joint : joints) {
    for (const PlainField& field : plainFields) {
      const std::string_view unit = field.unit.on(joint.motion);
      const double value = joint.values.*field.member;
      table.rows.push_back(
          {{joint.name, field.label, figure(value, unit, "none"),
            joint.varies(field) ? rangeText(joint.low.*field.member, joint.high.*field.member, unit) : ""}});
      result.data.push_back({{"joints", joint.name, field.key, "value"}, value});
      if (joint.varies(field)) {
        result.data.push_back({{"joints", joint.name, field.key, "low"}, joint.low.*field.member});
        result.data.push_back({{"joints", joint.name, field.key, "high"}, joint.high.*field.member});
      }
    }
  }
  result.tables.push_back({"Plain values", table});
}

std::string stepText(double step) {
  return fmt::format("{:.3g} ms", 1e3 * step);
}

void addErrors(const std::vector<PlainJoint>& joints, const PlainError& error, StudyResult& result) {
  Table table{{"Joint", "RMSE at " + stepText(error.steps[0]), "Largest",
               "RMSE at " + stepText(error.steps[1]), "Largest"}};
  for (std::size_t i = 0; i < joints.size(); ++i) {
    const PlainError::Joint& joint = error.joints[i];
    Table::Row& row = table.rows.emplace_back(Table::Row{{joints[i].name}});
    for (std::size_t step = 0; step < error.steps.size(); ++step) {
      for (const auto& [key, value] : {std::pair{"rmse", joint.rmse(step)}, {"max", joint.largest(step)}}) {
        row.cells.push_back(figure(value, unitOf(joint.quantity).on(joints[i].motion), "diverges"));
        result.data.push_back({{"joints", joints[i].name, step == 0 ? "error" : "error_at_2ms", key}, value});
      }
    }
  }
  result.tables.push_back({"Accuracy lost by plain MuJoCo", table});
}

Chart chartOf(const PlainJoint& joint, const PlainError& error, const PlainError::Joint& jointError) {
  const auto thinned = [&](const std::vector<double>& values) {
    std::vector<double> kept;
    for (std::size_t i = 0; i < values.size(); i += values.size() / maxChartPoints + 1) {
      kept.push_back(values[i]);
    }
    return kept;
  };
  Chart chart{.title = "Twin and plain MuJoCo",
              .xLabel = "Time [s]",
              .yLabel = fmt::format("{} [{}]", channelName(joint.name, nameOf(jointError.quantity)),
                                    displayUnit(unitOf(jointError.quantity).on(joint.motion)))};
  chart.series.push_back({"Twin", Chart::Series::Style::Line, thinned(error.time), thinned(jointError.twin)});
  if (!jointError.plain[0].empty()) {
    chart.series.push_back(
        {"Plain MuJoCo", Chart::Series::Style::Dashed, thinned(error.time), thinned(jointError.plain[0])});
  }
  return chart;
}

}  // namespace

PlainSummary PlainSummary::of(const ExperimentBundle& bundle, const Experiment& experiment,
                              const RigModel& rig) {
  PlainSummary summary{.warnings = experiment.warnings};
  for (const JointSetup& joint : experiment.joints) {
    const PlainValues values = PlainValues::of(makeActuator(joint.actuatorKind, joint.parameters));
    const JointInfo& info = experiment.mechanism->joint(joint.name);
    const JointDynamics& kept = rig.kept.at(summary.joints.size());
    summary.joints.push_back({joint.name,
                              info.motion,
                              values,
                              values,
                              values,
                              {kept.armature, {.coulomb = kept.coulomb, .viscous = kept.viscous}}});
  }
  if (std::none_of(bundle.spec.joints.begin(), bundle.spec.joints.end(),
                   [&](const JointSpec& joint) { return bundle.setOf(joint).identification != nullptr; })) {
    summary.warnings.push_back(Finding::note(
        "no-ranges", "",
        "There are no ranges for randomisation, since no parameter set here comes from an identification."));
    return summary;
  }
  try {
    const Draws draws = drawIdentified(bundle, experiment, drawCount, experiment.seed);
    for (std::size_t i = 0; i < summary.joints.size(); ++i) {
      addRanges(experiment.joints[i], draws, summary.joints[i]);
    }
    for (std::size_t i = 0; i < draws.parameters.size(); ++i) {
      const auto [low, high] =
          central95Of(draws.rows, [&](const std::vector<double>& row) { return row[i]; });
      summary.identified.push_back({draws.parameters[i].name(), draws.parameters[i].unit, low, high});
    }
  } catch (const InputError& error) {
    summary.warnings.push_back(Finding::warning(
        "no-ranges", "", fmt::format("Ranges for randomisation are missing: {}.", error.what())));
  }
  return summary;
}

StudyResult PlainSummary::resultWith(const PlainError& error) const {
  const auto worst =
      std::max_element(error.joints.begin(), error.joints.end(),
                       [](const auto& left, const auto& right) { return left.rmse(0) < right.rmse(0); });
  const PlainJoint& joint = joints.at(worst - error.joints.begin());
  const std::string_view unit = unitOf(worst->quantity).on(joint.motion);
  StudyResult result{.charts = {chartOf(joint, error, *worst)}, .warnings = warnings};
  addUnique(result.warnings, error.warnings);
  result.summary = std::isnan(worst->rmse(0))
                       ? "The plain values diverge on this experiment. Use the plugin or an FMU."
                       : fmt::format(
                             "Over {:.3g} s of the experiment, the plain values miss the twin by {} RMSE at "
                             "{}, and by up to {}. The plugin and the FMUs run the twin's own kernel.",
                             error.time.back() - error.time.front(), formatQuantity(worst->rmse(0), unit, 3),
                             joint.name, formatQuantity(worst->largest(0), unit, 3));
  addErrors(joints, error, result);
  addValues(joints, result);
  Table table{{"Parameter", "95 % range"}};
  for (const Identified& each : identified) {
    table.rows.push_back({{each.name, rangeText(each.low, each.high, each.unit)}});
    result.data.push_back({{"identified", each.name, "low"}, each.low});
    result.data.push_back({{"identified", each.name, "high"}, each.high});
  }
  if (!identified.empty()) {
    result.tables.push_back({"Identified parameters", withParameterLabels(table)});
  }
  return result;
}

}  // namespace twinbench
