#include "app/workflow/robot/twin_folder.h"

#include <algorithm>

#include "app/workflow/experiment/robots.h"
#include "app/workflow/experiment/trajectories.h"
#include "app/workflow/identify/identified_sets.h"
#include "app/workflow/robot/corrections.h"
#include "app/workflow/robot/next_experiment.h"
#include "core/base/text.h"
#include "core/export/corrected_urdf.h"
#include "core/export/simulator_models.h"
#include "core/mechanism/body_parameters.h"
#include "storage/experiment/parameter_file.h"
#include "storage/file/files.h"
#include "storage/recording/text/csv_writer.h"
#include "storage/resolve/resolve.h"

namespace twinbench {
namespace {

/// A joint's or a log's name may hold anything.
std::string fileNameFor(std::string name, std::vector<std::string>& taken) {
  std::ranges::replace_if(
      name, [](char letter) { return std::string_view("/\\:*?").find(letter) != std::string_view::npos; },
      '-');
  return taken.emplace_back(unusedName(name, taken)) + ".toml";
}

/// With each joint's fitted set in place of the overrides that it holds.
ExperimentBundle withSets(ExperimentBundle bundle, const std::vector<ParameterSet>& sets,
                          const std::vector<std::string>& files) {
  bundle.parameterSets.clear();
  for (std::size_t i = 0; i < sets.size(); ++i) {
    JointSpec& joint = bundle.spec.joints[i];
    joint.actuator = files[i];
    bundle.parameterSets[files[i]] = sets[i];
    std::erase_if(joint.overrides, [&](const auto& entry) {
      return sets[i].values.contains(entry.first) && sets[i].values.at(entry.first) == entry.second;
    });
  }
  return bundle;
}

/// Undoes the corrections of the logs' commands, so that the rig can be sent these.
Trace asLogged(Trace commands, const RobotStudy& study) {
  const ExperimentBundle& bundle = study.logs.front().bundle;
  std::vector<JointInfo> joints;
  std::ranges::transform(bundle.spec.joints, std::back_inserter(joints),
                         [&](const JointSpec& each) { return bundle.model->mechanism->joint(each.name); });
  const Corrections corrections(study.request.corrections, joints);
  for (std::size_t joint = 0; joint < joints.size(); ++joint) {
    for (const Quantity quantity : quantities) {
      const auto channel = std::ranges::find(
          commands.channels, channelName(joints[joint].name, nameOf(quantity)), &Channel::name);
      if (channel == commands.channels.end()) {
        continue;
      }
      const ChannelChoice choice = corrections.of("", joint, LogSide::Commanded, quantity);
      const double factor =
          choice.scale * (choice.unit.empty() ? 1 : conversionFactor(choice.unit, channel->unit));
      for (double& value : channel->values) {
        value = (value - choice.offset) / factor;
      }
      channel->unit = choice.unit.empty() ? channel->unit : choice.unit;
      channel->unit.resize(std::abs(choice.scale) == 1 ? channel->unit.size() : 0);
    }
  }
  return commands;
}

/// The mechanism's values that differ from its model's, with all of a tensor of which any does.
ParameterValues withWholeTensors(const Experiment& experiment) {
  ParameterValues values = experiment.bodyValues;
  for (const std::string& path : keysOf(experiment.bodyValues)) {
    const std::string body = path.substr(0, path.rfind('.') + 1);
    for (const std::string_view name : inertiaNames) {
      if (const std::string entry = body + std::string(name); path.starts_with(body + "inertia_")) {
        values[entry] = valueIn(experiment, {"", entry}).value_or(0);
      }
    }
  }
  return values;
}

}  // namespace

ExperimentBundle onLogFrom(const std::string& path, ExperimentBundle bundle, const RobotRequest& request,
                           const std::string& log) {
  bundle.spec.packagePaths = request.packagePaths;
  const std::string file = relativeTo(path, log);
  bundle.recordings = {{file, bundle.recordings.begin()->second}};
  for (RecordingUse* use : recordingUsesIn(bundle.spec)) {
    use->file = file;
  }
  return namedFrom(path, std::move(bundle), request.model);
}

std::vector<std::string> writeTwinFolder(const NewFolder& folder, const std::string& path,
                                         const RobotStudy& study, const RobotFit& fit) {
  const RobotRequest& request = study.request;
  requireUsable(fit.result);
  std::vector<std::string> written;
  const auto write = [&](const std::string& name, const std::string& text) {
    folder.write(written.emplace_back(name), text);
  };
  const std::vector<ParameterSet> sets = identifiedSets(fit.setup, fit.result);
  std::vector<std::string> taken;
  std::vector<std::string> setFiles;
  for (const JointSpec& joint : fit.setup.fit.front().spec.joints) {
    const ParameterSet& set = sets.at(setFiles.size());
    write(setFiles.emplace_back("sets/" + fileNameFor(joint.name, taken)), writeParameterSet(set));
  }
  const auto twinOn = [&](const MappedLog& log) { return withResult(log.bundle, fit.setup, fit.result); };
  taken.clear();
  for (const MappedLog& log : study.logs) {
    const std::string name = fileNameFor(log.bundle.spec.name, taken);
    write(name,
          writeExperiment(withSets(onLogFrom(besideFile(path + '/', name), twinOn(log), request, log.path),
                                   sets, setFiles)));
  }
  const Experiment experiment = resolve(twinOn(study.logs.front()));
  const RigModel rig = RigModel::of(experiment);
  write("model/robot.xml", plainModel(rig, experiment));
  for (const auto& [name, bytes] : rig.files) {
    folder.write("model/" + name, bytes);
  }
  if (const std::optional<std::string> urdf =
          correctedUrdf(study.logs.front().bundle.model->files.at(fileNameOf(request.model)).bytes(),
                        withWholeTensors(experiment))) {
    write("model/robot.urdf", *urdf);
  }
  if (!fit.next) {
    folder.finish();
    return written;
  }
  ExperimentBundle next = nextExperimentOf(study, fit);
  const Trace commands = asLogged(streamedReference(resolve(next), fit.next->rate), study);
  next.spec.packagePaths = request.packagePaths;
  const std::string name = fileNameFor("next-motion", taken);
  write(name, writeExperiment(
                  withSets(namedFrom(besideFile(path + '/', name), next, request.model), sets, setFiles)));
  folder.finish();
  writeCsv(besideFile(path + '/', written.emplace_back("next-motion.csv")), commands);
  return written;
}

}  // namespace twinbench
