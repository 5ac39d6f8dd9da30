#include "core/export/rig_model.h"

#include <fmt/core.h>
#include <mujoco/mujoco.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "core/base/text.h"
#include "core/export/xml_edits.h"
#include "core/mechanism/body_parameters.h"
#include "core/mechanism/plant_fittings.h"
#include "core/simulation/simulation.h"

// MuJoCo exports this for its own tests. Without it, saved numbers have six digits, and a closed loop no
// longer closes.
extern "C" void _mjPRIVATE__set_xml_precision(int digits);  // NOLINT(readability-identifier-naming)

namespace twinbench {
namespace {

namespace fs = std::filesystem;

/// What `Plant` would make of the model, but for the actuators and the locks.
ModelHandle fittedModel(const Experiment& experiment, std::span<const double> pose) {
  const Mechanism& mechanism = *experiment.mechanism;
  ModelHandle model(mj_copyModel(nullptr, &mechanism.model()));
  model->opt.timestep = Clock::of(experiment).step();
  model->opt.integrator = model->opt.integrator == mjINT_RK4 ? mjINT_EULER : model->opt.integrator;
  model->opt.disableflags |= experiment.fittings.contacts ? 0 : mjDSBL_CONTACT;
  model->opt.enableflags &= ~mjENBL_SLEEP;
  applyBodyValues(*model, experiment.bodyValues);
  if (experiment.fittings.tool) {
    addPayload(*model, mechanism, *experiment.fittings.tool);
  }
  const DataHandle data(mj_makeData(model.get()));
  std::copy(pose.begin(), pose.end(), data->qpos);
  Fittings held = experiment.fittings;
  std::erase_if(held.idleJoints, [](const IdleJoint& joint) { return joint.state != IdleState::Held; });
  restrainIdleJoints(*model, *data, mechanism, held);
  return model;
}

std::string savedText(mjSpec& spec, const mjModel& model) {
  if (mj_copyBack(&spec, &model) == 0) {
    throw InputError(fmt::format("MuJoCo cannot write this model out: {}", mjs_getError(&spec)));
  }
  for (mjsElement* joint = mjs_firstElement(&spec, mjOBJ_JOINT); joint != nullptr;
       joint = mjs_nextElement(&spec, joint)) {
    if (*mjs_getString(mjs_getName(joint)) == '\0') {
      mjs_setName(joint, nameOrNumber(model, mjOBJ_JOINT, mjs_getId(joint)).c_str());
    }
  }
  spec.compiler.saveinertial = 1;
  std::array<char, 1024> message{};
  std::string text(1 << 16, '\0');
  const auto save = [&] {
    return mj_saveXMLString(&spec, text.data(), static_cast<int>(text.size()), message.data(),
                            message.size());
  };
  _mjPRIVATE__set_xml_precision(15);
  int wanted = save();
  if (wanted > 0) {
    text.resize(wanted + 1);
    wanted = save();
  }
  if (wanted != 0) {
    throw InputError(fmt::format("MuJoCo cannot write this model out: {}", message.data()));
  }
  text.resize(text.find('\0'));
  return text;
}

/// The files go under "assets", and the section that names them into a file of its own, which both models
/// include.
FolderFiles takeAssets(pugi::xml_node root, const ModelFileReader& read) {
  FolderFiles files;
  pugi::xml_node compiler = root.child("compiler");
  for (const pugi::xpath_node& found : root.select_nodes("*/*/@*[starts-with(name(), 'file')]")) {
    const char* folder = std::string_view(found.parent().name()) == "texture" ? "texturedir" : "meshdir";
    std::string_view stated = found.attribute().value();
    stated.remove_prefix(stated.starts_with(modelFileScheme) ? modelFileScheme.size() : 0);
    const fs::path path = fs::path(stated).lexically_normal();
    auto bytes = read((compiler.attribute(folder).value() / path).lexically_normal());
    if (bytes = bytes ? bytes : read(path); !bytes) {
      throw InputError(fmt::format("the model's file {} cannot be found for the export", inQuotes(stated)));
    }
    const std::string name = fmt::format("assets/{}-{}", files.size() + 1, path.filename().string());
    files[name] = *bytes;
    found.attribute().set_value(name.c_str());
  }
  compiler.remove_attribute("meshdir");
  compiler.remove_attribute("texturedir");
  if (const pugi::xml_node assets = root.child("asset"); !assets.empty()) {
    pugi::xml_document included;
    included.append_child("mujoco").append_copy(assets);
    files["assets.xml"] = xml::textOf(included);
    xml::set(root.insert_child_before("include", assets), "file", "assets.xml");
    root.remove_child(assets);
  }
  return files;
}

void inherit(pugi::xml_node heir, pugi::xml_node from) {
  for (const pugi::xml_attribute attribute : from.attributes()) {
    if (heir.attribute(attribute.name()).empty()) {
      heir.append_copy(attribute);
    }
  }
}

/// The model's defaults for actuators move to those that use them, so that they do not reach the ones to be
/// added.
void narrowActuatorDefaults(pugi::xml_node root) {
  pugi::xml_node defaults = root.child("default");
  const pugi::xml_node general = defaults.child("general");
  if (general.empty()) {
    return;
  }
  for (const pugi::xml_node child : defaults.children("default")) {
    inherit(xml::section(child, "general"), general);
  }
  for (const pugi::xpath_node& actuator : root.select_nodes("actuator/general[not(@class)]")) {
    inherit(actuator.node(), general);
  }
  defaults.remove_child(general);
}

void removeDrivingActuators(pugi::xml_node root, const Experiment& experiment, Warnings& warnings) {
  std::vector<JointInfo> driven;
  driven.reserve(experiment.joints.size());
  for (const JointSetup& joint : experiment.joints) {
    driven.push_back(experiment.mechanism->joint(joint.name));
  }
  const std::vector<int> kept = experiment.mechanism->actuatorsBeside(driven);
  std::set<std::string> removed;
  int id = 0;
  for (const pugi::xpath_node& actuator : root.select_nodes("actuator/*")) {
    if (std::count(kept.begin(), kept.end(), id++) == 0) {
      removed.insert(actuator.node().attribute("name").value());
      actuator.parent().remove_child(actuator.node());
    }
  }
  for (const pugi::xpath_node& name :
       root.select_nodes("sensor/*/@actuator | sensor/*[@objtype='actuator']/@objname")) {
    if (removed.contains(name.attribute().value())) {
      addUnique(
          warnings,
          {fmt::format("The model's sensors on the actuator {} are left out, since a twin takes its place.",
                       inQuotes(name.attribute().value()))});
      root.child("sensor").remove_child(name.parent());
    }
  }
  for (pugi::xml_node key : root.child("keyframe")) {
    key.remove_attribute("ctrl");
    key.remove_attribute("act");
  }
}

void lockJoints(pugi::xml_node root, const Experiment& experiment, std::span<const double> pose) {
  const Mechanism& mechanism = *experiment.mechanism;
  for (const JointInfo& joint : mechanism.joints()) {
    if (experiment.fittings.locks(joint.name)) {
      const pugi::xml_node lock = xml::add(xml::section(root, "equality"), "joint",
                                           {{"joint1", joint.name},
                                            {"active", "true"},
                                            {"solref", "0.0002 1"},
                                            {"solimp", "0.9999 0.9999 0.001"}});
      xml::set(
          lock, "polycoef",
          std::array{pose[joint.coordinate] - mechanism.model().qpos0[joint.coordinate], 0.0, 0.0, 0.0, 0.0});
    }
  }
}

void addStart(pugi::xml_node root, const Experiment& experiment, std::span<const double> pose,
              Warnings& warnings) {
  const mjModel& model = experiment.mechanism->model();
  std::vector<double> velocities(model.nv);
  for (const JointSetup& joint : experiment.joints) {
    velocities[model.jnt_dofadr[experiment.mechanism->joint(joint.name).id]] = joint.initialVelocity;
  }
  pugi::xml_node keys = xml::section(root, "keyframe");
  if (keys.remove_child(keys.find_child_by_attribute("name", startKey))) {
    warnings.push_back(
        fmt::format("The model's keyframe {} now has the experiment's initial state.", inQuotes(startKey)));
  }
  const pugi::xml_node key = xml::add(keys, "key", {{"name", startKey}});
  xml::set(key, "qpos", pose);
  xml::set(key, "qvel", velocities);
}

}  // namespace

RigModel RigModel::of(const Experiment& experiment, mjSpec& spec, const ModelFileReader& read) {
  const Plant plant = makeRunPlant(experiment, Clock::of(experiment).step());
  const std::span<const double> pose = plant.coordinates();
  pugi::xml_document document;
  document.load_string(savedText(spec, *fittedModel(experiment, pose)).c_str());
  const pugi::xml_node root = document.document_element();
  FolderFiles files = takeAssets(root, read);
  Warnings warnings;
  removeDrivingActuators(root, experiment, warnings);
  narrowActuatorDefaults(root);
  lockJoints(root, experiment, pose);
  addStart(root, experiment, pose, warnings);
  return {xml::textOf(document), std::move(files), warnings};
}

}  // namespace twinbench
