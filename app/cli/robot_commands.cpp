#include <fmt/core.h>

#include "app/cli/commands.h"
#include "app/cli/support/accuracy_report.h"
#include "app/cli/support/common_options.h"
#include "app/cli/support/log_options.h"
#include "app/cli/support/progress.h"
#include "app/cli/support/run_report.h"
#include "app/cli/support/text_table.h"
#include "app/workflow/experiment/loading.h"
#include "app/workflow/experiment/robot_defaults.h"
#include "app/workflow/experiment/robots.h"
#include "app/workflow/provenance.h"
#include "app/workflow/robot/twin_folder.h"
#include "app/workflow/runs/measurements.h"
#include "app/workflow/runs/runs.h"
#include "app/workflow/storing.h"
#include "core/base/text.h"
#include "core/load/gravity_load.h"
#include "storage/file/files.h"
#include "storage/resolve/resolve.h"

namespace twinbench::cli {
namespace {

void describeRoles(const ExperimentBundle& bundle, Report& report) {
  const std::vector<GravityLoad> loads = reviewRobot(bundle, report.warnings);
  const std::vector<double> pose = startingPose(resolve(standingStill(bundle)));
  TextTable table("llr", {"Joint", "Actuator or state", "Starts at", "Gravity, at worst", "Stall torque"});
  for (const JointInfo& joint : bundle.model->mechanism->joints()) {
    const std::string role = roleOf(bundle, joint.name);
    Json& entry =
        report.json["joints"][joint.name] = {{"role", role}, {"initial_position", pose[joint.coordinate]}};
    std::vector<std::string> cells{
        joint.name, role, formatQuantity(pose[joint.coordinate], unit::position.on(joint.motion), 4)};
    for (const GravityLoad& load : loads) {
      if (load.joint == joint.name) {
        entry.update({{"gravity_load", load.needed}, {"stall_torque", load.available}});
        cells.push_back(formatQuantity(load.needed, unit::torque.on(joint.motion), 3));
        cells.push_back(formatQuantity(load.available, unit::torque.on(joint.motion), 3));
      }
    }
    cells.resize(5);
    table.add(cells);
  }
  report.text += table.text();
}

/// A stored run of just this experiment by this version, or else a new one.
RunRecord predictionOf(const ExperimentBundle& bundle, Project* project, Warnings& findings) {
  const std::string hash = bundle.snapshot().hash();
  if (project != nullptr) {
    for (const RunRecord& run : project->runs()) {
      if (run.snapshot == hash && run.outcome.edits.empty() &&
          run.provenance.programVersion == programVersion()) {
        return run;
      }
    }
  }
  printMessage("Running " + bundle.spec.name);
  return project != nullptr
             ? performAndTryToStoreRun(*project, bundle, {.onProgress = progressLines()}, findings)
             : performRun(bundle, {.onProgress = progressLines()});
}

struct ImportCommand : Command {
  std::string model;
  std::string out;
  std::vector<std::string> actuators;
  std::string tool;
  std::string payload;
  bool isoTest = false;
  std::vector<std::string> packagePaths;
  std::string log;
  RobotLogOptions logOptions;

  void declare(Options& options) override {
    options.add("MODEL", model, "A URDF or MJCF file").required();
    options.output("--out", out, "The experiment file to write, which must not exist yet", Output::NewFile)
        .required();
    options.list(
        "--actuator", actuators,
        "The joint's actuator (a catalogue entry or a parameter set file), or passive, locked or held",
        "[JOINT:]NAME");
    options.add("--tool", tool, "The link, body or site that is the tool", "FRAME");
    options.add("--payload", payload, "The mass at the tool", "KG");
    options.flag("--iso9283", isoTest, "Add the whole ISO 9283 test, in the largest cube that is found");
    options.list("--package-path", packagePaths, "Look here for a URDF's packages and meshes", "FOLDER");
    options.add("--log", log, "Replay this log's commands on every joint, and score its positions", "LOG")
        .excludes("--tool")
        .excludes("--payload")
        .excludes("--iso9283");
    logOptions.declare(options);
  }

  [[nodiscard]] Report importWithLog() const {
    RobotRequest request = logOptions.request();
    request.model = model;
    request.packagePaths = packagePaths;
    request.logs = {log};
    request.keepsLearned = true;
    request.actuators = actuators;
    const RobotStudy study = mapRobot(request);
    requireSoundMapping(study);
    if (study.logs.size() > 1) {
      throw InputError(
          fmt::format("--log {}: holds {} logs, and an experiment takes one", log, study.logs.size()));
    }
    const MappedLog& mapped = study.logs.front();
    Report report{.json = {{"file", out}}, .text = fmt::format("Wrote {}.\n", out), .warnings = study.doubts};
    addUnique(report.warnings, resolve(mapped.bundle).warnings);
    describeMapping(study, report);
    writeFile(out, [&](const WriteText& write) {
      write(writeExperiment(onLogFrom(out, mapped.bundle, request, mapped.path)));
    });
    return report;
  }

  Report run() override {
    if (!log.empty()) {
      return importWithLog();
    }
    if (logOptions.isUsed()) {
      throw InputError("the options that map a log need --log");
    }
    const double mass = quantityOf("--payload", payload, "kg", payloadRange).value_or(0);
    ImportedRobot robot = importRobot(loadRobot(model, packagePaths), {.frame = tool, .payload = mass});
    ExperimentBundle& bundle = robot.bundle;
    bundle.spec.packagePaths =
        packagePaths;  // A project holds its meshes, but this file must find them again.
    for (const std::string& choice : actuators) {
      locateErrors("--actuator " + choice, [&] { applyRoleChoice(bundle, choice); });
    }
    const double bandwidth = fitGains(bundle);
    Report report{
        .json = {{"file", out}, {"tool", bundle.spec.fittings.tool->frame}, {"bandwidth", bandwidth}},
        .warnings = robot.findings};
    if (isoTest) {
      setIsoTest(bundle, {});
      setEncoderNoise(bundle, assumedEncoderNoise);
      report.warnings.push_back(Finding::warning(
          "assumed-value", "sensor.output_noise",
          fmt::format("The encoders' noise is assumed: sensor.output_noise = {:g}.", assumedEncoderNoise)));
    }
    describeRoles(bundle, report);
    writeExperimentFile(bundle, model, out);
    report.text += fmt::format("\nWrote {}, with {} as the tool and gains for {:g} Hz.\n", out,
                               bundle.spec.fittings.tool->frame, bandwidth);
    return report;
  }
};

struct Iso9283Command : Command {
  std::vector<std::string> tables;
  bool registers = false;
  std::string experiment;
  std::string band;
  std::string speed;
  std::string projectPath;

  void declare(Options& options) override {
    options.add("TABLE", tables, "CSV files of poses or of paths, from one tracker position").required();
    options.flag("--register", registers, "Fit the tracker's frame and its reflector to the robot");
    options.add("--against", experiment,
                "Take the commands from this experiment, and show its prediction too", "EXPERIMENT");
    options.add("--band", band, "The limit band for settling; the default is the pose repeatability, RP",
                "LENGTH");
    options.add("--speed", speed, "The commanded path speed", "SPEED");
    options.project(projectPath,
                    "Store the tables and results in this project file, which is created if need be");
  }

  Report run() override {
    const TrackerData data{tables, registers, quantityOf("--band", band, "m", extentRange),
                           quantityOf("--speed", speed, "m/s", toolSpeedRange)};
    std::optional<ExperimentBundle> against;
    if (!experiment.empty()) {
      against = experimentNamed(experiment, projectPath);
      if (!against->spec.program) {
        throw InputError(fmt::format("--against {}: has no [iso9283] or [task] to compare with", experiment));
      }
    }
    auto assessed = assessTrackerData(data, against ? &*against : nullptr);
    MeasurementRecord& measurement = assessed.record;
    Warnings unstored;
    std::optional<Project> project = projectToStoreIn(projectPath);
    if (project) {
      tryToStore("The measurement", unstored, [&] {
        if (against) {
          project->saveExperiment(against->snapshot());
        }
        measurement = project->measurement(project->saveMeasurement(measurement, assessed.inputs));
      });
    }
    std::optional<RunRecord> predicted;
    if (against) {
      predicted = predictionOf(*against, project ? &*project : nullptr, unstored);
    }
    Report report = reportOn(measurement, predicted ? &*predicted : nullptr);
    addUnique(report.warnings, unstored);
    if (predicted && predicted->outcome.status != RunStatus::Completed) {
      report.failures.push_back("error: " + predicted->outcome.failure);
      report.succeeded = false;
    }
    return report;
  }
};

}  // namespace

void addRobotCommands(CommandList& commands) {
  commands.add<ImportCommand>(Group::Twin, "import",
                              "Write an experiment that puts twins on a robot's joints");
  commands.add<Iso9283Command>(Group::Motions, "iso9283",
                               "Assess a tracker's poses and paths after ISO 9283");
}

}  // namespace twinbench::cli
