#include "app/workflow/experiment/platforms.h"

#include "app/workflow/experiment/loading.h"
#include "app/workflow/experiment/robot_defaults.h"
#include "core/base/text.h"
#include "storage/experiment/design_file.h"
#include "storage/experiment/toml_node.h"
#include "storage/file/files.h"

namespace twinbench {
namespace {

// The default motion, chosen to be small and slow. The axes start one after another.
constexpr double firstMotionTime = 4;       // s, until every axis is back
constexpr double firstAxisDelay = 0.5;      // s
constexpr double axisStagger = 0.25;        // s, between the starts of two axes
constexpr double finalHoldTime = 0.5;       // s
constexpr double strokeToTravelRatio = 12;  // A leg's stroke over the travel along each axis.

std::string readToml(const std::string& path) {
  return readFile(path, maxBytesOf(FileRole::Experiment));
}

/// Out and back, from rest to rest.
Segments thereAndBack(double level, double distance, double wait) {
  return {level,
          {{.duration = wait},
           {SegmentKind::MinimumJerk, (firstMotionTime - wait) / 2, level + distance},
           {SegmentKind::MinimumJerk, (firstMotionTime - wait) / 2, level},
           {.duration = finalHoldTime}}};
}

}  // namespace

bool isDesignFile(const std::string& path) {
  if (!namesADesign(path) || !fileExists(path)) {
    return false;
  }
  const TomlNode top = TomlNode::parse(readToml(path), path);
  const std::span<const DesignField> fields = designFields();
  return top.find("mechanism") == nullptr &&
         std::any_of(fields.begin(), fields.end(),
                     [&](const DesignField& field) { return top.find(field.info.name) != nullptr; });
}

PlatformDesign loadDesign(const std::string& path) {
  const std::string bytes = readToml(path);
  if (TomlNode::parse(bytes, path).find("mechanism") == nullptr) {
    return readDesign(bytes, path);
  }
  const ExperimentBundle bundle = loadExperiment(path);
  if (const std::optional<PlatformDesign> design = designOf(bundle)) {
    return *design;
  }
  throw InputError(path + ": its model, " + bundle.spec.model + ", is not a platform's design");
}

std::optional<PlatformDesign> designOf(const ExperimentBundle& bundle) {
  if (!namesADesign(bundle.spec.model)) {
    return std::nullopt;
  }
  return readDesign(bundle.model->files.begin()->second.bytes(), bundle.spec.model);
}

std::shared_ptr<const LoadedModel> modelOf(const PlatformDesign& design, const std::string& file) {
  static_cast<void>(geometryOf(design));
  Blob text(writeDesign(design));
  return readModel(file, {}, [&](FileRole /*role*/, const std::string& /*name*/) { return text; }, {});
}

void setDesign(ExperimentBundle& bundle, const PlatformDesign& design) {
  const std::optional<PlatformDesign> before = designOf(bundle);
  if (!before) {
    throw InputError("the experiment's model, " + bundle.spec.model + ", is not a platform's design");
  }
  if (design == *before) {
    return;
  }
  const std::shared_ptr<const LoadedModel> model = modelOf(design, bundle.spec.model);
  // A value that overrides a body's would hide the design's new one.
  std::erase_if(bundle.spec.bodyValues, [&](const auto& entry) {
    return findParameter(model->mechanism->parameters(), entry.first)->defaultValue !=
           findParameter(bundle.model->mechanism->parameters(), entry.first)->defaultValue;
  });
  bundle.model = model;
  for (JointSpec& joint : bundle.spec.joints) {
    for (std::optional<double>* position : {&joint.initialPosition, &joint.homePosition}) {
      if (*position) {
        **position *= design.stroke / before->stroke;
      }
    }
  }
}

ExperimentBundle platformExperiment(const PlatformDesign& design, const std::string& name) {
  ExperimentBundle bundle{{.name = name, .model = name + "-design.toml"}};
  std::replace(bundle.spec.model.begin(), bundle.spec.model.end(), '/', '-');
  bundle.model = modelOf(design, bundle.spec.model);
  bundle = importRobot(bundle, {"tool"}).bundle;
  const double step = design.stroke / strokeToTravelRatio;
  const std::array levels{0.0, 0.0, geometryOf(design).middleHeight, 0.0, 0.0, 0.0};
  Task task;
  for (std::size_t axis = 0; axis < levels.size(); ++axis) {
    task.axes[axis] = thereAndBack(levels[axis], axis < 3 ? step : step / design.platformRadius / 2,
                                   firstAxisDelay + axisStagger * static_cast<double>(axis));
  }
  bundle.spec.program = {.task = task, .suppliesVelocity = true};
  for (JointSpec& joint : bundle.spec.joints) {
    joint.overrides["control.velocity_feedforward"] = 1;
  }
  return bundle;
}

}  // namespace twinbench
