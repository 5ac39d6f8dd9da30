#include "app/workflow/runs/baseline_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "app/workflow/experiment/edits.h"
#include "app/workflow/experiment/loading.h"
#include "core/actuator/parts/signals.h"
#include "core/base/text.h"
#include "core/simulation/runner.h"
#include "storage/experiment/catalogue.h"
#include "storage/experiment/toml_node.h"
#include "storage/file/files.h"
#include "storage/resolve/resolve.h"

namespace twinbench {
namespace {

/// The experiment's own run at every tick, as if it had been measured.
Measurement simulatedMeasurement(const ExperimentBundle& bundle) {
  Experiment experiment = resolve(bundle);
  experiment.recordRate = unlimited;
  experiment.channels = {"position", "torque"};
  Measurement measured{.recording = experiment.name, .synthetic = true};
  const auto keep = [&](const Trace& chunk, const RunProgress& /*progress*/) {
    for (const Quantity quantity : BaselineTable::compared) {
      const Channel& channel = *chunk.find(channelName(experiment.joints.front().name, nameOf(quantity)));
      for (std::size_t i = 0; i < chunk.size(); ++i) {
        measured.series[quantity].append(chunk.time()[i], channel.values[i]);
      }
    }
  };
  if (const RunOutcome outcome = runExperiment(experiment, {.onChunk = keep}); !outcome.failure.empty()) {
    throw WorkError(fmt::format("{}: {}", experiment.name, outcome.failure));
  }
  return measured;
}

RunOutcome runAgainst(ExperimentBundle bundle, const std::string& actuator, const Measurement& measured) {
  replaceActuators(bundle, actuator);
  Experiment experiment = resolve(bundle);
  experiment.joints.front().measured = measured;
  return runExperiment(experiment);
}

std::vector<BaselineTable::Cell> publishedCells(const TomlNode& row, Quantity quantity, std::size_t columns) {
  std::vector<BaselineTable::Cell> cells(columns);
  if (const TomlNode* list = row.find(fmt::format("published_{}", nameOf(quantity)))) {
    if (list->items().size() != columns) {
      list->fail(fmt::format("must have {} values, one for each column", columns));
    }
    for (std::size_t i = 0; i < columns; ++i) {
      cells[i].published = list->items()[i].quantity("");
    }
  }
  return cells;
}

/// Runs each experiment once for each row, however many columns look at windows of it.
class TableRunner {
 public:
  TableRunner(const std::string& path, const std::function<void(const std::string&)>& starting)
      : path_(path),
        starting_(starting),
        top_(TomlNode::parse(readFile(path, maxBytesOf(FileRole::Experiment)), path)) {}

  BaselineTable run() {
    top_.allowOnly({"title", "column", "row"});
    table_.title = top_.textOr("title", "");
    const std::vector<TomlNode>& columns = top_.at("column").items();
    for (const TomlNode& row : top_.at("row").items()) {
      row.allowOnly({"name", "actuator", "published_position", "published_torque"});
      table_.rows.push_back({.name = row.at("name").text()});
      for (const Quantity quantity : BaselineTable::compared) {
        table_.rows.back().cells[quantity] = publishedCells(row, quantity, columns.size());
      }
      const std::string& actuator = row.at("actuator").text();
      actuators_.push_back(catalogueFile(actuator) ? actuator : besideFile(path_, actuator));
      locateErrors(row.at("actuator").place(), [&] { return loadParameterFile(actuators_.back()); });
    }
    for (const TomlNode& column : columns) {
      fill(column);
    }
    return table_;
  }

 private:
  void fill(const TomlNode& column) {
    column.allowOnly({"name", "experiment", "window"});
    const ExperimentBundle bundle = loadExperiment(besideFile(path_, column.at("experiment").text()));
    const std::string window = column.textOr("window", "");
    const std::vector<std::string> windows = namesOf(bundle.spec.windows);
    if (!window.empty() && std::find(windows.begin(), windows.end(), window) == windows.end()) {
      column.at("window").fail("the experiment has no such window. " + suggestion(window, windows));
    }
    const JointSpec& joint = bundle.spec.joints.front();
    const std::vector<RunOutcome>& outcomes = outcomesOf(column.at("experiment").text(), bundle);
    for (const Quantity quantity : BaselineTable::compared) {
      table_.units[quantity] = unitOf(quantity).on(bundle.motionOf(joint));
      for (std::size_t row = 0; row < outcomes.size(); ++row) {
        for (const Score& score : outcomes[row].scores) {
          if (score.window == window && score.channel == channelName(joint.name, nameOf(quantity))) {
            table_.rows[row].cells[quantity][table_.columns.size()].rmse = score.error.rmse;
          }
        }
      }
    }
    table_.columns.push_back(column.at("name").text());
  }

  const std::vector<RunOutcome>& outcomesOf(const std::string& file, const ExperimentBundle& bundle) {
    const auto [entry, isNew] = outcomes_.try_emplace(file);
    if (!isNew) {
      return entry->second;
    }
    if (starting_) {
      starting_(bundle.spec.name);
    }
    const Measurement measured = simulatedMeasurement(bundle);
    for (std::size_t row = 0; row < actuators_.size(); ++row) {
      const RunOutcome& outcome = entry->second.emplace_back(runAgainst(bundle, actuators_[row], measured));
      Warnings findings = outcome.warnings;
      if (!outcome.failure.empty()) {
        findings.push_back(Finding::warning("diverged", "", outcome.failure));
      }
      addUnique(table_.warnings, foundIn(bundle.spec.name + ", " + table_.rows[row].name, findings));
    }
    return entry->second;
  }

  const std::string& path_;
  const std::function<void(const std::string&)>& starting_;
  TomlNode top_;
  BaselineTable table_;
  std::vector<std::string> actuators_;
  std::map<std::string, std::vector<RunOutcome>> outcomes_;
};

}  // namespace

BaselineTable computeBaselineTable(const std::string& path,
                                   const std::function<void(const std::string&)>& starting) {
  return TableRunner(path, starting).run();
}

}  // namespace twinbench
