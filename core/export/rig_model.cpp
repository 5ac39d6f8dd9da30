#include "core/export/rig_model.h"

#include <fmt/core.h>
#include <mujoco/mujoco.h>

#include <algorithm>
#include <bit>
#include <filesystem>
#include <set>

#include "core/base/text.h"
#include "core/export/xml_edits.h"
#include "core/mechanism/model_source.h"
#include "core/simulation/clock.h"
#include "core/simulation/setup.h"

namespace twinbench {
namespace {

namespace fs = std::filesystem;

/// The plant's model, without the flags that only serve a run.
ModelHandle exportedModel(const Plant& plant) {
  constexpr int ofTheRun = mjDSBL_AUTORESET | mjDSBL_SENSOR | mjDSBL_MIDPHASE;
  ModelHandle model(mj_copyModel(nullptr, &plant.model()));
  model->opt.disableflags &= ~(ofTheRun | mjDSBL_ACTUATION);
  model->opt.disableflags |= plant.moving().model().opt.disableflags & ofTheRun;
  return model;
}

/// Gives the spec, which is a copy of the source's, the model's values.
void copyBack(mjModel& model, const ModelSource& source, mjSpec& spec) {
  for (int body = 0; body < model.nbody; ++body) {
    mjs_asBody(elementOf(spec, model, mjOBJ_BODY, body))->gravcomp = model.body_gravcomp[body];
  }
  int id = 0;
  for (mjsElement* equality : elementsOf(spec, mjOBJ_EQUALITY)) {
    mjs_asEquality(equality)->active = model.eq_active0[id++];
  }
  // MuJoCo checks the signature and the size of the names, but the source has named what had no name.
  const ModelHandle named = source.compile(spec);
  model.signature = named->signature;
  model.nnames = named->nnames;
  if (mj_copyBack(&spec, &model) == 0) {
    throw InputError(fmt::format("MuJoCo cannot write this model out: {}", mjs_getError(&spec)));
  }
}

/// The rig is saved without its meshes, each copy of which may take hundreds of megabytes. This puts back the
/// shapes of the model that has them.
void restoreShapes(pugi::xml_node root, const ModelSource& source) {
  pugi::xml_document whole;
  whole.load_string(source.textOf(source.spec()).c_str());
  const pugi::xml_node original = whole.document_element();
  for (const char* section : {"statistic", "asset"}) {
    root.remove_child(section);
    root.insert_copy_before(original.child(section), root.child("worldbody"));
  }
  const pugi::xpath_node_set shapes = original.select_nodes("worldbody//geom");
  std::size_t next = 0;
  for (const pugi::xpath_node& standIn : root.select_nodes("worldbody//geom")) {
    standIn.parent().insert_copy_before(shapes[next++].node(), standIn.node());
    standIn.parent().remove_child(standIn.node());
  }
}

/// The files go under "assets", and the section that names them into a file of its own, which both models
/// include.
FolderFiles takeAssets(pugi::xml_node root, const ModelSource& source) {
  FolderFiles files;
  for (const mjtObj type : {mjOBJ_TEXTURE, mjOBJ_MESH, mjOBJ_HFIELD, mjOBJ_SKIN}) {
    const std::vector<mjsElement*> assets = elementsOf(source.spec(), type);
    auto asset = assets.begin();
    for (const pugi::xpath_node& node :
         root.select_nodes(fmt::format("asset/{0} | deformable/{0}", mju_type2Str(type)).c_str())) {
      for (const pugi::xpath_node& found : node.node().select_nodes("@*[starts-with(name(), 'file')]")) {
        const fs::path path = assetPath(**asset, found.attribute().value());
        const auto bytes = source.file(path);
        if (!bytes) {
          throw InputError(
              fmt::format("the model's file {} cannot be found for the export", inQuotes(path.string())));
        }
        const std::string name = fmt::format("assets/{}-{}", files.size() + 1, path.filename().string());
        files[name] = *bytes;
        found.attribute().set_value(name.c_str());
      }
      ++asset;
    }
  }
  pugi::xml_node compiler = root.child("compiler");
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

void inherit(pugi::xml_node target, pugi::xml_node from) {
  for (const pugi::xml_attribute attribute : from.attributes()) {
    if (target.attribute(attribute.name()).empty()) {
      target.append_copy(attribute);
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

void removeActuatorsBut(const std::vector<int>& kept, pugi::xml_node root, Warnings& warnings) {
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
      addUnique(warnings,
                {Finding::note(
                    "not-exported", name.attribute().value(),
                    fmt::format(
                        "The model's sensors on the actuator {} are left out, since a twin takes its place.",
                        inQuotes(name.attribute().value())))});
      root.child("sensor").remove_child(name.parent());
    }
  }
  for (const pugi::xpath_node& unused :
       root.select_nodes("extension/plugin/instance[not(@name = //@instance)]")) {
    unused.parent().remove_child(unused.node());
  }
  for (pugi::xml_node key : root.child("keyframe")) {
    key.remove_attribute("ctrl");
    key.remove_attribute("act");
  }
}

void addStart(pugi::xml_node root, const Plant& plant, Warnings& warnings) {
  pugi::xml_node keys = xml::section(root, "keyframe");
  if (keys.remove_child(keys.find_child_by_attribute("name", startKey))) {
    warnings.push_back(Finding::note(
        "not-exported", startKey,
        fmt::format("The model's keyframe {} now has the experiment's initial state.", inQuotes(startKey))));
  }
  const pugi::xml_node key = xml::add(keys, "key", {{"name", startKey}});
  xml::set(key, "qpos", std::span(plant.data().qpos, plant.model().nq));
  xml::set(key, "qvel", std::span(plant.data().qvel, plant.model().nv));
}

}  // namespace

RigModel RigModel::of(const Experiment& experiment) {
  const Plant plant = makeExportedPlant(experiment, Clock::of(experiment).step());
  const mjModel& model = plant.model();
  const ModelSource& source = plant.moving().source();
  const SpecHandle spec = source.copySpec();
  copyBack(*exportedModel(plant), source, *spec);
  pugi::xml_document document;
  spec->compiler.saveinertial = 1;
  document.load_string(source.textOf(*spec).c_str());
  const pugi::xml_node root = document.document_element();
  restoreShapes(root, experiment.mechanism->source());
  RigModel rig{.files = takeAssets(root, experiment.mechanism->source()),
               .actuatorGroup = std::countr_one(static_cast<unsigned>(model.opt.disableactuator))};
  // The twins need actuation, so the actuators of a model that disables it must go.
  const std::vector<int> kept =
      (model.opt.disableflags & mjDSBL_ACTUATION) != 0 ? std::vector<int>() : plant.keptActuators();
  for (const int actuator : kept) {
    rig.controls += model.actuator_ctrlnum[actuator];
    rig.activations += model.actuator_actnum[actuator];
  }
  for (std::size_t joint = 0; joint < experiment.joints.size(); ++joint) {
    rig.kept.push_back(plant.keptDynamics(joint));
    const int dof = model.jnt_dofadr[plant.moving().joint(experiment.joints[joint].name).id];
    rig.linkInertias.push_back(1 / model.dof_invweight0[dof] - model.dof_armature[dof]);
  }
  removeActuatorsBut(kept, root, rig.warnings);
  narrowActuatorDefaults(root);
  addStart(root, plant, rig.warnings);
  if (model.njnt < experiment.mechanism->model().njnt) {
    rig.warnings.push_back(Finding::note(
        "not-exported", "",
        "The locked joints are left out of the exported models, with any actuators and sensors on them."));
  }
  rig.text = xml::textOf(document);
  return rig;
}

}  // namespace twinbench
