#include "app/cli/support/common_options.h"

#include <fmt/core.h>

#include <array>

#include "app/workflow/experiment/edits.h"
#include "app/workflow/experiment/loading.h"
#include "app/workflow/experiment/platforms.h"
#include "app/workflow/project/project_items.h"
#include "core/base/text.h"
#include "storage/file/files.h"
#include "storage/resolve/resolve.h"

namespace twinbench::cli {
namespace {

void readNoise(const std::string& assignment, Motion motion, PerQuantity<double>& noise) {
  for (const Quantity quantity : quantities) {
    if (const std::string prefix = fmt::format("{}=", nameOf(quantity)); assignment.starts_with(prefix)) {
      const std::string_view unit = unitOf(quantity).on(motion);
      noise[quantity] = atLeast(0).check(parseQuantity(assignment.substr(prefix.size()), unit), unit);
      return;
    }
  }
  throw InputError("must be position=VALUE, velocity=VALUE or torque=VALUE");
}

}  // namespace

ExperimentBundle experimentNamed(const std::string& name, const std::string& project) {
  if (!fileExists(name) && fileExists(project) && !lowerCase(name).ends_with(".toml")) {
    return listedExperiment(Project(project, Project::Open::Existing), name);
  }
  if (isModelFile(name)) {
    throw InputError(name + ": is a model, and no experiment. `import` makes one of it");
  }
  if (isDesignFile(name)) {
    throw InputError(name + ": is a platform's design, and no experiment. `stewart --out` makes one of it");
  }
  return loadExperiment(name);
}

std::optional<Project> projectToStoreIn(const std::string& path, const std::vector<Snapshot>& experiments) {
  std::optional<Project> project;
  if (!path.empty()) {
    project.emplace(path, Project::Open::OrCreate);
    for (const Snapshot& experiment : experiments) {
      project->saveExperiment(experiment);
    }
  }
  return project;
}

void ExperimentOptions::declare(Options& options, const std::string& help, const std::string& argument) {
  options.add(argument, name, help).required();
  options.list("--set", assignments, "Override a parameter", "[JOINT:]PATH=VALUE");
  options.list("--actuator", actuators,
               "Replace the actuator with this catalogue entry or parameter set file", "[JOINT:]NAME");
}

void ExperimentOptions::applyTo(ExperimentBundle& bundle) const {
  for (const std::string& choice : actuators) {
    locateErrors("--actuator " + choice,
                 [&] { addUnique(bundle.notes, applyActuatorChoice(bundle, choice)); });
  }
  applyAssignments(bundle);
}

void ExperimentOptions::applyAssignments(ExperimentBundle& bundle) const {
  for (const std::string& assignment : assignments) {
    locateErrors("--set " + assignment, [&] { applyAssignment(bundle, assignment); });
  }
}

ExperimentBundle ExperimentOptions::variantOf(ExperimentBundle original) const {
  original.beginVariant();
  applyTo(original);
  locateErrors(name, [&] { return resolve(original); });
  return original;
}

void ExportOptions::declare(Options& options) {
  options.output("--csv", csv, "Write the samples as CSV");
  options.output("--mat", mat, "Write the samples as a MAT file");
  options.output("--mcap", mcap, "Write the samples as a ROS 2 bag");
}

std::vector<Export> ExportOptions::files() const {
  std::vector<Export> all{{ExportFormat::Csv, csv}, {ExportFormat::Mat, mat}, {ExportFormat::Mcap, mcap}};
  std::erase_if(all, [](const Export& file) { return file.path.empty(); });
  return all;
}

std::string_view optionOf(ExportFormat format) {
  return std::array{"--csv", "--mat", "--mcap"}.at(static_cast<std::size_t>(format));
}

void SyntheticSignalOptions::declare(Options& options, const std::string& defaultRate) {
  options.add("--rate", rate, "Samples per second; the default is " + defaultRate, "HZ");
  options.list("--noise", noise, "Standard deviation of the noise on position, velocity or torque",
               "QUANTITY=VALUE");
  options.add("--seed", seed, "The noise's seed; the default is 0");
}

SyntheticOptions SyntheticSignalOptions::on(const ExperimentBundle& bundle) const {
  SyntheticOptions options{.seed = seed};
  options.rate = quantityOf("--rate", rate, "Hz", above(0)).value_or(options.rate);
  for (const std::string& assignment : noise) {
    locateErrors("--noise " + assignment,
                 [&] { readNoise(assignment, bundle.motionOf(bundle.spec.joints.front()), options.noise); });
  }
  return options;
}

}  // namespace twinbench::cli
