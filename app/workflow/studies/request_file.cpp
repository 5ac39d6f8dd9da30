// A study's request from its file, and back to those keys.

#include "app/workflow/experiment/loading.h"
#include "app/workflow/identify/study_file.h"
#include "app/workflow/studies/study_requests.h"
#include "storage/experiment/catalogue.h"
#include "storage/experiment/parameter_file.h"
#include "storage/experiment/toml_pairs.h"
#include "storage/file/files.h"

namespace twinbench {
namespace {

constexpr std::size_t maxItems = 100;

template <class Read>
auto listAt(const TomlNode& table, std::string_view key, const Read& read) {
  std::vector<decltype(read(table))> values;
  if (const TomlNode* list = table.find(key)) {
    if (list->items().size() > maxItems) {
      list->fail("may have at most 100 items");
    }
    std::transform(list->items().begin(), list->items().end(), std::back_inserter(values), read);
  }
  return values;
}

std::vector<std::string> textsAt(const TomlNode& table, std::string_view key) {
  return listAt(table, key, [](const TomlNode& node) { return node.text(); });
}

TuningGoals readGoals(const TomlNode& table) {
  table.allowOnly({"joints", "bandwidth", "overshoot", "settling", "gain_margin", "phase_margin",
                   "delay_margin", "current", "voltage", "payloads", "window"});
  const auto goal = [&](std::string_view key, std::string_view unit, const Range& range = above(0)) {
    const TomlNode* node = table.find(key);
    return node != nullptr ? std::optional(node->quantity(unit, range)) : std::nullopt;
  };
  TuningGoals goals;
  goals.joints = textsAt(table, "joints");
  goals.bandwidth = goal("bandwidth", "Hz");
  if (const TomlNode* overshoot = table.find("overshoot")) {
    goals.overshoot = readFraction(*overshoot);
  }
  goals.settling = goal("settling", "s");
  goals.gainMargin = goal("gain_margin", "", atLeast(1)).value_or(goals.gainMargin);
  goals.phaseMargin =
      goal("phase_margin", "rad", atLeast(0).upTo(std::numbers::pi)).value_or(goals.phaseMargin);
  goals.delayMargin = goal("delay_margin", "s");
  goals.current = goal("current", "A");
  goals.voltage = goal("voltage", "V");
  goals.payloads =
      listAt(table, "payloads", [](const TomlNode& node) { return node.quantity("kg", atLeast(0)); });
  goals.window = table.textOr("window", "");
  return goals;
}

std::string textOf(const TuningGoals& goals) {
  Pairs pairs;
  pairs.texts("joints", goals.joints);
  for (const auto& [key, value] : {std::pair{"bandwidth", goals.bandwidth},
                                   {"overshoot", goals.overshoot},
                                   {"settling", goals.settling},
                                   {"gain_margin", goals.gainMargin},
                                   {"phase_margin", goals.phaseMargin},
                                   {"delay_margin", goals.delayMargin},
                                   {"current", goals.current},
                                   {"voltage", goals.voltage}}) {
    pairs.number(key, value);
  }
  pairs.numbers("payloads", goals.payloads);
  pairs.text("window", goals.window);
  return pairs.under("\n[tuning]\n");
}

ParameterSet loadSet(const std::string& name) {
  return readParameterSet(loadParameterFile(name).bytes(), name, {.takesAnyBody = true});
}

SizingOptions readSizing(const TomlNode& table, const std::string& path) {
  table.allowOnly({"joints", "actuators", "ratios"});
  SizingOptions options;
  options.joints = textsAt(table, "joints");
  options.candidates = listAt(table, "actuators", [&](const TomlNode& node) {
    const std::string name = catalogueFile(node.text()) ? node.text() : besideFile(path, node.text());
    return locateErrors(node.place(), [&] { return loadSet(name); });
  });
  options.ratios = listAt(table, "ratios", [](const TomlNode& node) { return node.quantity("", above(0)); });
  return options;
}

std::string textOf(const SizingOptions& options) {
  Pairs pairs;
  pairs.texts("joints", options.joints);
  pairs.texts("actuators", namesOf(options.candidates));
  pairs.numbers("ratios", options.ratios);
  return pairs.under("\n[sizing]\n");
}

void readKeys(const TomlNode& top, const std::string& path, StudyRequest& request) {
  request.setup = readStudySetup(top, path);
  request.outputs = textsAt(top, "outputs");
  const std::vector<std::string_view> methods = methodsOf(request.kind);
  if (const TomlNode* own = top.find(nameOf(request.kind)); own != nullptr && !methods.empty()) {
    own->allowOnly({"method", "samples"});
    if (const TomlNode* method = own->find("method")) {
      request.method = methods[method->choice(methods)];
    }
    if (const TomlNode* samples = own->find("samples")) {
      request.samples =
          static_cast<std::size_t>(samples->quantity("", atLeast(1).upTo(maxStudyRuns).whole()));
    }
  }
  if (const TomlNode* goals = top.find("tuning"); goals != nullptr && request.kind == StudyKind::Tuning) {
    request.goals = readGoals(*goals);
  }
  if (const TomlNode* sizing = top.find("sizing"); sizing != nullptr && request.kind == StudyKind::Sizing) {
    request.sizing = readSizing(*sizing, path);
  }
}

}  // namespace

StudyRequest loadRequest(StudyKind kind, const std::string& path) {
  StudyRequest request{.kind = kind};
  if (const TomlNode top = parseStudyFile(path); top.find("mechanism") == nullptr) {
    readKeys(top, path, request);
  } else {
    request.setup.fit = {loadExperiment(path)};
    request.setup.name = request.setup.fit.front().spec.name;
  }
  if (kind == StudyKind::Sizing && request.sizing.candidates.empty()) {
    for (const std::string& name : catalogueNames()) {
      request.sizing.candidates.push_back(loadSet(name));
    }
  }
  return request;
}

std::string settingsOf(const StudyRequest& request) {
  Pairs top;
  std::vector<std::string> names(request.setup.fit.size());
  std::transform(request.setup.fit.begin(), request.setup.fit.end(), names.begin(),
                 [](const ExperimentBundle& bundle) { return bundle.spec.name; });
  top.texts("experiments", names);
  top.texts("outputs", request.outputs);
  top.raw("seed", std::to_string(request.setup.options.seed));
  std::string text = top.under("");
  if (request.kind == StudyKind::Tuning || request.kind == StudyKind::Sizing) {
    return text + (request.kind == StudyKind::Tuning ? textOf(request.goals) : textOf(request.sizing));
  }
  if (methodsOf(request.kind).empty()) {
    return text;
  }
  Pairs own;
  own.text("method", request.method);
  own.number("samples", static_cast<double>(request.samples), 0.0);
  text += own.under(fmt::format("\n[{}]\n", nameOf(request.kind)));
  return text + writeVariedParameters(request.setup.parameters);
}

std::string fingerprintOf(const StudyRequest& request) {
  std::string text = std::string(nameOf(request.kind)) + '\n' + settingsOf(request);
  for (const ExperimentBundle& bundle : request.setup.fit) {
    text += bundle.snapshot().hash();
  }
  for (const ParameterSet& set : request.sizing.candidates) {
    text += writeParameterSet(set);
  }
  return sha256(text);
}

}  // namespace twinbench
