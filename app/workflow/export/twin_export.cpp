#include "app/workflow/export/twin_export.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "app/workflow/experiment/edits.h"
#include "app/workflow/experiment/loading.h"
#include "app/workflow/export/training_files.h"
#include "app/workflow/export/twin_export_guide.h"
#include "app/workflow/export/twin_export_summary.h"
#include "app/workflow/project/examples.h"
#include "app/workflow/provenance.h"
#include "core/base/text.h"
#include "core/export/fmu_description.h"
#include "core/export/simulator_models.h"
#include "core/hosted/command_delay.h"
#include "core/mechanism/mounting_parameters.h"
#include "storage/file/files.h"
#include "storage/file/new_folder.h"
#include "storage/file/zip_archive.h"
#include "storage/project/study_record.h"
#include "storage/resolve/resolve.h"

namespace twinbench {
namespace {

constexpr std::size_t maxLibraryBytes = std::size_t{1} << 28;  // 256 MiB
constexpr std::size_t maxStemBytes = 80;                       // Keeps an FMU's file name short.

std::string installedLibrary(std::string_view name) {
  const std::string path = installedPath(fmt::format("lib/twinbench/{}", name));
  if (!fileExists(path)) {
    throw WorkError(path + " is missing. Build or install Twinbench again.");
  }
  return readFile(path, maxLibraryBytes);
}

/// Letters of any script and digits stay, and all else becomes "_".
std::string safeFileName(std::string name) {
  const auto isAsciiSymbol = [](unsigned char byte) { return byte < 0x80 && std::isalnum(byte) == 0; };
  std::ranges::replace_if(name, isAsciiSymbol, '_');
  std::size_t length = std::min<std::size_t>(name.size(), maxStemBytes);
  while (length > 0 && (static_cast<unsigned char>(name[length]) & 0xC0U) == 0x80) {
    --length;  // Do not cut inside a UTF-8 sequence.
  }
  return name.substr(0, length);
}

/// FMI requires a valid C identifier.
std::string identifierOf(const std::string& stem) {
  std::string identifier = "twin_";
  for (const unsigned char byte : stem) {
    if (byte == '-') {
      identifier += '_';
    } else {
      identifier += fmt::format(fmt::runtime(byte < 0x80 ? "{:c}" : "{:02x}"), byte);
    }
  }
  return identifier;
}

/// Writes each FMU for FMI 2 and FMI 3, and returns their paths in the folder.
std::vector<std::string> writeFmus(const Experiment& experiment, const NewFolder& folder,
                                   const StudyProgress& progress, Warnings& warnings) {
  std::vector<FmuDescription> fmus = FmuDescription::ofActuators(experiment);
  if (std::optional<FmuDescription> loaded = FmuDescription::withLoad(experiment)) {
    fmus.push_back(std::move(*loaded));
  } else {
    warnings.push_back(Finding::note(
        "not-exported", "", "No FMU has the load, since that needs a rig with one joint and no contacts."));
  }
  const std::string library = installedLibrary(hosted::fmuLibraryFile);
  std::vector<std::string> taken;
  std::vector<std::string> paths;
  for (const FmuDescription& fmu : fmus) {
    const std::string wanted = fmt::format("{}-{}", safeFileName(fmu.name), fmu.form);
    const std::string stem = std::count(taken.begin(), taken.end(), wanted) == 0
                                 ? wanted
                                 : fmt::format("{}-{}", wanted, taken.size() + 1);
    taken.push_back(stem);
    for (const int version : {2, 3}) {
      const FmuDescription::Stamp stamp{
          version, sha256(fmu.table(fmt::format("{} {} {}", stem, version, programVersion()))).substr(0, 32),
          identifierOf(stem), "Twinbench " + programVersion()};
      folder.write(paths.emplace_back(fmt::format("fmu/{}-fmi{}.fmu", stem, version)),
                   packedZipOf(fmu.files(stamp, library)));
    }
    progress(static_cast<double>(taken.size()) / static_cast<double>(fmus.size()));
  }
  return paths;
}

/// A warning for each effect that Twinbench simulates but the plugin and the FMUs do not.
Warnings omissionsOf(const Experiment& experiment) {
  Warnings warnings;
  for (const JointSetup& joint : experiment.joints) {
    const ServoParts parts = partsOf(makeActuator(joint.actuatorKind, joint.parameters));
    if (!joint.reference.disturbance.empty() || !joint.reference.load.empty()) {
      warnings.push_back(
          Finding::warning("not-exported", joint.name,
                           joint.name + ": the experiment's disturbance and load are not exported."));
    }
    if (parts.bus.jitter > 0 || parts.bus.loss > 0) {
      warnings.push_back(Finding::warning(
          "not-exported", joint.name,
          joint.name + ": an exported twin has the command bus's mean delay, with no jitter or loss."));
    }
    if (parts.supply.resistance > 0 && experiment.joints.size() > 1) {
      addUnique(warnings,
                {Finding::warning(
                    "not-exported", "",
                    "Exported twins share no supply: each one's voltage sags with its own current alone.")});
    }
  }
  return warnings;
}

/// The files of one export, and its report.
class Exporter {
 public:
  Exporter(const ExperimentBundle& bundle, const TwinExportRequest& request, const std::string& folder,
           const StudyProgress& progress)
      : request_(request),
        progress_(progress),
        experiment_(exportable(bundle)),
        folder_(folder),
        rig_(RigModel::of(experiment_)),
        ranges_(TwinRanges::of(bundle, experiment_, request.supplySpread)),
        result_{.warnings = experiment_.warnings} {}

  StudyResult write() {
    // Its run has findings for every export.
    const TwinMotion twin = TwinMotion::of(experiment_, 1 / PlainError::defaultStep, nextPart());
    twin.requireCompleted();
    addUnique(result_.warnings, twin.warnings);
    writeTraining();
    if (request_.wants(ExportTarget::Plain)) {
      folder_.write("mujoco/plain.xml", plainModel(rig_, experiment_));
      describePlain(PlainError::measure(twin, rig_, nextPart()), twin, ranges_, result_);
    }
    const std::vector<std::string> fmus = writeKernels();
    if (std::ranges::any_of(std::array{ExportTarget::Native, ExportTarget::Batched, ExportTarget::Plain,
                                       ExportTarget::Plugin},
                            [&](ExportTarget target) { return request_.wants(target); })) {
      for (const auto& [name, bytes] : rig_.files) {
        folder_.write("mujoco/" + name, bytes);
      }
      addUnique(result_.warnings, rig_.warnings);
    }
    describeRanges(ranges_, result_);
    addUnique(result_.warnings, omissionsOf(experiment_));
    result_.succeeded = firstError(result_.warnings) == nullptr;
    folder_.write("README.md", exportGuide(experiment_.name, request_, fmus, result_));
    folder_.finish();
    return result_;
  }

 private:
  static Experiment exportable(const ExperimentBundle& bundle) {
    Experiment experiment = resolve(bundle);
    if (experiment.joints.empty()) {
      throw InputError("the experiment drives no joint, so it has no twin to export");
    }
    for (const JointSetup& joint : experiment.joints) {
      locateErrors("joint " + joint.name,
                   [&] { return CommandDelay(makeActuator(joint.actuatorKind, joint.parameters)); });
    }
    if (tableIn(experiment.bodyValues).height > -unlimited) {
      experiment.warnings.push_back(Finding::note(
          "not-exported", "table",
          "The table is no part of the robot, so it is not exported, and each loss is measured without it."));
    }
    experiment.bodyValues = withoutTable(experiment.bodyValues);
    return experiment;
  }

  /// The twin's run and each target count alike.
  StudyProgress nextPart() {
    const auto parts =
        static_cast<double>(1 + (request_.targets.empty() ? exportTargets.size() : request_.targets.size()));
    return [this, parts, done = partsBegun_++](double fraction) {
      if (progress_) {
        progress_((done + fraction) / parts);
      }
    };
  }

  void writeTraining() {
    std::vector<StandInForm> forms{StandInForm::Native, StandInForm::Batched, StandInForm::Isaac};
    std::erase_if(forms, [&](StandInForm form) { return !request_.wants(static_cast<ExportTarget>(form)); });
    if (forms.empty()) {
      return;
    }
    const TrainingMotions motions = TrainingMotions::of(experiment_, request_.step);
    std::vector<TrainingFit> fits;
    for (const StandInForm form : forms) {
      fits.push_back(TrainingFit::of({rig_, experiment_, form, request_.step}, motions, nextPart()));
      for (const auto& [path, text] : trainingFiles(fits.back(), ranges_, request_.step)) {
        folder_.write(path, text);
      }
    }
    describeTraining(fits, motions, ranges_, request_.step, result_);
  }

  /// Returns the FMUs' paths.
  std::vector<std::string> writeKernels() {
    if (request_.wants(ExportTarget::Plugin)) {
      folder_.write("mujoco/twin.xml", twinModel(rig_, experiment_));
      folder_.write(fmt::format("mujoco/{}", hosted::pluginFile), installedLibrary(hosted::pluginFile));
    }
    if (request_.wants(ExportTarget::Plugin) || request_.wants(ExportTarget::Fmu)) {
      result_.summary += result_.summary.empty() ? "" : " ";
      result_.summary += "A plugin or an FMU runs the twin's own kernel.";
    }
    return request_.wants(ExportTarget::Fmu) ? writeFmus(experiment_, folder_, nextPart(), result_.warnings)
                                             : std::vector<std::string>();
  }

  const TwinExportRequest& request_;
  const StudyProgress& progress_;
  Experiment experiment_;
  NewFolder folder_;
  RigModel rig_;
  TwinRanges ranges_;
  StudyResult result_;
  double partsBegun_ = 0;
};

}  // namespace

ExperimentBundle experimentForSet(const std::string& nameOrPath) {
  static_cast<void>(loadParameterFile(nameOrPath));  // Reports a bad file before the template is involved.
  ExperimentBundle bundle = loadExperiment(examplesPath("templates/steps.toml"));
  try {
    replaceActuators(bundle, nameOrPath);
    bundle.spec.name = bundle.setOf(bundle.spec.joints.front()).name + ", on the template's link";
    resolve(bundle);
  } catch (const InputError& error) {
    throw InputError(
        fmt::format("{}. A set by itself is exported on a hinge; for any other rig, name an experiment and "
                    "add --actuator {}",
                    error.what(), nameOrPath));
  }
  return bundle;
}

StudyResult exportTwin(const ExperimentBundle& bundle, const TwinExportRequest& request,
                       const std::string& folder, const StudyProgress& progress) {
  StudyResult result = Exporter(bundle, request, folder, progress).write();
  result.data.push_back({{"folder"}, folder});
  return result;
}

std::int64_t storeTwinExport(Project& project, const ExperimentBundle& bundle,
                             const TwinExportRequest& request, const StudyResult& result) {
  const Snapshot inputs = bundle.snapshot();
  const std::string folder = fileNameOf(std::get<std::string>(result.data.back().value));
  std::vector<std::string> targets;
  for (const ExportTargetInfo& each : exportTargets) {
    if (request.wants(each.target)) {
      targets.emplace_back(each.name);
    }
  }
  const std::string settings = fmt::format(
      "Written to the folder {}: {}. The training step is {:g} ms, and the supply varies by ±{:g} %.",
      inQuotes(folder), join(targets), 1e3 * request.step, 100 * request.supplySpread);
  const StudyRecord record{
      .kind = "export-twin",
      .name = bundle.spec.name,
      .provenance = currentProvenance(bundle.spec.simulation.seed),
      .settings = settings,
      .fingerprint = sha256(inputs.hash() + programVersion() + settings),
      .experiments = {{bundle.spec.name, bundle.basis.empty() ? inputs.basis() : bundle.basis}}};
  return project.saveStudy(record, {inputs}, result);
}

}  // namespace twinbench
