// Reading a study's file.

#include "app/workflow/edits.h"
#include "app/workflow/loading.h"
#include "app/workflow/studies.h"
#include "core/base/text.h"
#include "storage/experiment/signal_reader.h"
#include "storage/file/files.h"

namespace twinbench {
namespace {

constexpr std::size_t mostExperiments = 200;

std::vector<ExperimentBundle> loadExperiments(const TomlNode& list, const std::string& path,
                                              std::vector<std::string>* pathsRead) {
  if (list.items().size() > mostExperiments) {
    list.fail("may have at most 200 experiments");
  }
  std::vector<ExperimentBundle> bundles;
  for (const TomlNode& item : list.items()) {
    const TomlNode& file = item.isTable() ? item.at("experiment") : item;
    bundles.push_back(
        locateErrors(file.place(), [&] { return loadExperiment(besideFile(path, file.text()), pathsRead); }));
    if (item.isTable()) {
      item.allowOnly({"experiment", "window"});
      const std::vector<TomlNode>& ends = item.at("window").items();
      if (ends.size() != 2) {
        item.at("window").fail("must be [from, to], in seconds");
      }
      bundles.back() = withinWindow(bundles.back(), readWindow("", ends[0], ends[1]));
    }
  }
  return bundles;
}

StudyParameter readParameter(const TomlNode& table, const ExperimentBundle& bundle) {
  table.allowOnly({"path", "range"});
  const TomlNode& path = table.at("path");
  const std::string& name = path.text();
  StudyParameter parameter = locateErrors(path.place(), [&] { return studyParameterOf(bundle, name); });
  if (const TomlNode* range = table.find("range")) {
    const ParameterTarget target = findTargets(bundle, name).front();
    if (range->items().size() != 2) {
      range->fail("must be [low, high]");
    }
    parameter.low = range->items()[0].parameter(*target.info, target.motion);
    parameter.high = range->items()[1].parameter(*target.info, target.motion);
    if (!(parameter.low < parameter.high) || std::isinf(parameter.high - parameter.low)) {
      range->fail("must be finite, with the lower end first");
    }
  }
  return parameter;
}

FitOptions readOptions(const TomlNode& top) {
  FitOptions options;
  if (const TomlNode* weights = top.find("weights")) {
    weights->allowOnly({"position", "velocity", "torque"});
    for (const Quantity quantity : quantities) {
      const TomlNode* weight = weights->find(nameOf(quantity));
      options.weights[quantity] = weight != nullptr ? weight->quantity("", weightRange) : 1.0;
    }
  }
  if (const TomlNode* loss = top.find("loss")) {
    options.robust = loss->choice(std::array<std::string_view, 2>{"squares", "robust"}) == 1;
  }
  if (const TomlNode* seed = top.find("seed")) {
    options.seed = static_cast<std::uint32_t>(seed->quantity("", seedRange));
  }
  if (const TomlNode* limit = top.find("time_limit")) {
    options.timeLimit = limit->quantity("s", above(0).orUnlimited());
  }
  if (const TomlNode* compares = top.find("compare")) {
    options.compares = compares->flag();
  }
  return options;
}

}  // namespace

StudyBundle loadStudy(const std::string& path, std::vector<std::string>* pathsRead) {
  const TomlNode top = TomlNode::parse(readFile(path, mostBytesOf(FileRole::Experiment)), path);
  if (pathsRead != nullptr) {
    pathsRead->push_back(path);
  }
  top.allowOnly(
      {"name", "fit", "validate", "parameter", "weights", "loss", "seed", "time_limit", "compare", "start"});
  StudyBundle study{.name = top.textOr("name", stemOf(path)),
                    .fit = loadExperiments(top.at("fit"), path, pathsRead),
                    .options = readOptions(top)};
  if (study.fit.empty()) {
    top.at("fit").fail("must name at least one experiment");
  }
  if (const TomlNode* validate = top.find("validate")) {
    study.validate = loadExperiments(*validate, path, pathsRead);
  }
  for (const TomlNode& table : top.at("parameter").items()) {
    study.parameters.push_back(readParameter(table, study.fit.front()));
  }
  if (const TomlNode* start = top.find("start");
      start != nullptr && start->choice(std::array<std::string_view, 2>{"present", "middle"}) == 1) {
    std::vector<double> middle(study.parameters.size());
    std::transform(study.parameters.begin(), study.parameters.end(), middle.begin(),
                   [](const StudyParameter& parameter) { return parameter.valueAt(0.5); });
    study.fit.front() = withValues(study.fit.front(), study.parameters, middle);
  }
  return study;
}

}  // namespace twinbench
