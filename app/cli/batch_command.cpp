#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "app/cli/commands.h"
#include "app/cli/support/common_options.h"
#include "app/cli/support/progress.h"
#include "app/cli/support/run_report.h"
#include "app/cli/support/text_table.h"
#include "app/workflow/experiment/loading.h"
#include "app/workflow/runs/batches.h"
#include "core/study/explore/responder.h"
#include "storage/resolve/resolve.h"

namespace twinbench::cli {
namespace {

std::vector<Score> wholeRunScores(std::vector<Score> scores) {
  std::erase_if(scores, [](const Score& score) { return !score.window.empty(); });
  return scores;
}

std::string variantsText(const VariantTable& table, const std::vector<BatchResult>& results) {
  const auto scored = std::find_if(results.begin(), results.end(),
                                   [](const BatchResult& result) { return !result.scores.empty(); });
  std::vector<std::string> header = table.columns;
  if (scored != results.end()) {
    for (const Score& score : wholeRunScores(scored->scores)) {
      header.push_back(fmt::format("{} RMSE [{}]{}", score.channel, displayUnit(score.unit),
                                   score.synthetic ? ", synthetic" : ""));
    }
  }
  TextTable text("r", header);
  for (std::size_t row = 0; row < results.size(); ++row) {
    std::vector<std::string> line;
    for (const double value : table.rows[row].values) {
      line.push_back(std::isnan(value) ? "" : fmt::format("{:g}", value));
    }
    for (const Score& score : wholeRunScores(results[row].scores)) {
      line.push_back(formatQuantity(score.error.rmse, "", 4));
    }
    line.resize(header.size(), "no score");
    text.add(line);
  }
  return text.text();
}

struct BatchCommand : Command {
  ExperimentOptions source;
  std::string variantsPath;
  unsigned threads = 0;

  void declare(Options& options) override {
    source.declare(options);
    options.add("VARIANTS", variantsPath, "A CSV file with a column for each [JOINT:]PATH").required();
    options.threads(threads);
  }

  Report run() override {
    const ExperimentBundle bundle = source.variantOf(loadExperiment(source.name));
    if (std::none_of(bundle.spec.joints.begin(), bundle.spec.joints.end(),
                     [](const JointSpec& joint) { return joint.measured.has_value(); })) {
      throw InputError(source.name + ": a batch keeps only scores, so a joint needs a `measured` recording");
    }
    const VariantTable table = loadVariants(variantsPath, bundle);
    const Experiment experiment = resolve(bundle);
    const auto began = std::chrono::steady_clock::now();
    const std::vector<BatchResult> results =
        runBatch(experiment, table.variants, {.threads = threads, .onProgress = progressLines()});
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - began;

    Report report{.json = {{"wall_seconds", spent.count()}, {"results", Json::array()}},
                  .text = variantsText(table, results),
                  .warnings = experiment.warnings};
    addUnique(report.warnings, foundIn(variantsPath, table.warnings));
    std::vector<Response> responses;
    for (std::size_t row = 0; row < results.size(); ++row) {
      Json result = jsonOf(results[row].scores);
      result["line"] = table.rows[row].line;
      for (std::size_t column = 0; column < table.columns.size(); ++column) {
        result["values"][table.columns[column]] = table.rows[row].values[column];
      }
      const std::string line = fmt::format("line {}", table.rows[row].line);
      responses.push_back({.warnings = results[row].warnings});
      if (!results[row].failure.empty()) {
        result["failure"] = results[row].failure;
        report.warnings.push_back(
            Finding::warning("samples-failed", line, line + ": " + results[row].failure));
      }
      report.json["results"].push_back(result);
    }
    addUnique(report.warnings, findingsOf(responses));
    report.text += fmt::format("\n{} variants in {:.3g} s.\n", results.size(), spent.count());
    return report;
  }
};

}  // namespace

void addBatchCommand(CommandList& commands) {
  commands.add<BatchCommand>(Group::Runs, "batch", "Score many variants of an experiment at once");
}

}  // namespace twinbench::cli
