#include "core/mechanism/model_source.h"

#include <mujoco/mujoco.h>

#include <algorithm>
#include <filesystem>

#include "core/mechanism/mechanism.h"
#include "core/mechanism/model_files.h"

namespace twinbench {
namespace {

constexpr std::size_t maxVariants = 4;

}  // namespace

void SpecDeleter::operator()(mjSpec* spec) const {
  mj_deleteSpec(spec);
}

ModelSource::ModelSource(std::shared_ptr<ModelFiles> files, SpecHandle spec, const mjModel& model)
    : files_(std::move(files)), spec_(std::move(spec)) {
  for (const mjtObj type : {mjOBJ_BODY, mjOBJ_JOINT}) {
    for (mjsElement* element : elementsOf(*spec_, type)) {
      if (*mjs_getString(mjs_getName(element)) == '\0') {
        mjs_setName(element, nameOrNumber(model, type, mjs_getId(element)).c_str());
      }
    }
  }
}

SpecHandle ModelSource::copyOf(const mjSpec& spec) const {
  return files_->copy(spec);
}

ModelHandle ModelSource::compile(mjSpec& spec) const {
  return files_->compile(spec);
}

CompiledModel ModelSource::compile(SpecHandle spec) const {
  CompiledModel compiled{compile(*spec)};
  compiled.source = std::make_shared<const ModelSource>(files_, std::move(spec), *compiled.model);
  return compiled;
}

std::string ModelSource::textOf(const mjSpec& spec) const {
  return files_->save(spec);
}

std::shared_ptr<const std::string> ModelSource::file(const std::string& path) const {
  return files_->known(path);
}

std::shared_ptr<const Mechanism> ModelSource::variantWithout(
    const JointPoses& joints, const std::function<CompiledModel()>& make) const {
  const std::lock_guard lock(variantsMutex_);
  const auto found = std::find_if(variants_.begin(), variants_.end(),
                                  [&](const auto& variant) { return variant.first == joints; });
  if (found != variants_.end()) {
    return found->second;
  }
  variants_.emplace(variants_.begin(), joints, std::make_shared<const Mechanism>(make()));
  variants_.resize(std::min(variants_.size(), maxVariants));
  return variants_.front().second;
}

std::shared_ptr<const Mechanism> ModelSource::bareVariant(
    const std::function<std::shared_ptr<const Mechanism>()>& make) const {
  std::call_once(hasBare_, [&] { bare_ = make(); });
  return bare_;
}

std::vector<mjsElement*> elementsOf(const mjSpec& spec, int type) {
  std::vector<mjsElement*> elements;
  for (mjsElement* element = mjs_firstElement(&spec, static_cast<mjtObj>(type)); element != nullptr;
       element = mjs_nextElement(&spec, element)) {
    elements.push_back(element);
  }
  return elements;
}

/// MuJoCo's own search knows only the names of the last compilation.
mjsElement* elementOf(mjSpec& spec, const mjModel& model, int type, int id) {
  const std::string name = nameOrNumber(model, type, id);
  for (mjsElement* element : elementsOf(spec, type)) {
    if (mjs_getString(mjs_getName(element)) == name) {
      return element;
    }
  }
  throw InputError("MuJoCo's copy of the model lacks " + name);
}

std::string assetPath(const mjsElement& asset, std::string_view file) {
  const mjsCompiler& compiler = *mjs_getCompiler(&asset);
  std::filesystem::path path;
  for (const std::string_view part : std::initializer_list<std::string_view>{
           mjs_getString(mjs_getOriginSpec(&asset)->modelfiledir),
           mjs_getString(asset.elemtype == mjOBJ_TEXTURE ? compiler.texturedir : compiler.meshdir), file}) {
    path = part.starts_with(modelFileScheme) ? part.substr(modelFileScheme.size()) : path / part;
  }
  return path.lexically_normal();
}

}  // namespace twinbench
