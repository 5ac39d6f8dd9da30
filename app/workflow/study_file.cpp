#include "app/workflow/study_file.h"

#include "app/workflow/edits.h"
#include "app/workflow/loading.h"
#include "core/base/text.h"
#include "storage/experiment/resolve.h"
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

StudyParameter readStudyParameter(const TomlNode& table, const ExperimentBundle& bundle) {
  table.allowOnly({"path", "range", "tolerance"});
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
  if (const TomlNode* tolerance = table.find("tolerance")) {
    if (table.find("range") != nullptr) {
      tolerance->fail("is another way to give the range; leave one out");
    }
    const double value = valueIn(resolve(bundle), parameter).value();
    const double reach = std::abs(value) * readShare(*tolerance);
    if (reach == 0 || std::isinf(reach)) {
      tolerance->fail("is a share of the present value, which is " + formatQuantity(value, parameter.unit) +
                      ". Give a range");
    }
    parameter.low = value - reach;
    parameter.high = value + reach;
  }
  return parameter;
}

double readShare(const TomlNode& node) {
  std::string_view text = node.isText() ? trim(node.text()) : std::string_view();
  const std::optional<double> percent = takeNumber(text);
  const double share = percent && trim(text) == "%" ? *percent / 100 : node.quantity("");
  if (std::isnan(share) || share < 0 || share >= 1) {
    node.fail("must be a share below 1, such as 0.05 or \"5 %\"");
  }
  return share;
}

TomlNode parseStudyFile(const std::string& path, std::vector<std::string>* pathsRead) {
  if (pathsRead != nullptr) {
    pathsRead->push_back(path);
  }
  return TomlNode::parse(readFile(path, mostBytesOf(FileRole::Experiment)), path);
}

StudyBundle readStudy(const TomlNode& top, const std::string& path, std::vector<std::string>* pathsRead) {
  top.allowOnly({"name", "fit", "experiments", "validate", "parameter", "weights", "loss", "seed",
                 "time_limit", "compare", "start", "outputs", "sensitivity", "uncertainty", "sweep", "tuning",
                 "sizing"});
  const TomlNode* plain = top.find("experiments");
  if (plain != nullptr && top.find("fit") != nullptr) {
    plain->fail("is another name for fit; leave one out");
  }
  const TomlNode& list = plain != nullptr ? *plain : top.at("fit");
  StudyBundle study{.name = top.textOr("name", stemOf(path)),
                    .fit = loadExperiments(list, path, pathsRead),
                    .options = readOptions(top)};
  if (study.fit.empty()) {
    list.fail("must name at least one experiment");
  }
  if (const TomlNode* tables = top.find("parameter")) {
    for (const TomlNode& table : tables->items()) {
      study.parameters.push_back(readStudyParameter(table, study.fit.front()));
    }
  }
  return study;
}

StudyBundle loadStudy(const std::string& path, std::vector<std::string>* pathsRead) {
  const TomlNode top = parseStudyFile(path, pathsRead);
  StudyBundle study = readStudy(top, path, pathsRead);
  if (const TomlNode* validate = top.find("validate")) {
    study.validate = loadExperiments(*validate, path, pathsRead);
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
