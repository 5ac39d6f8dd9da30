#include "core/mechanism/model_compiler.h"

#include <algorithm>
#include <array>

#include "core/mechanism/model_files.h"

namespace twinbench {
namespace {

/// Without a sky, MuJoCo draws a model on black.
void addSkyIfNone(mjSpec& spec) {
  if (std::ranges::any_of(elementsOf(spec, mjOBJ_TEXTURE), [](mjsElement* texture) {
        return mjs_asTexture(texture)->type == mjTEXTURE_SKYBOX;
      })) {
    return;
  }
  mjsTexture& sky = *mjs_addTexture(&spec);
  sky.type = mjTEXTURE_SKYBOX;
  sky.builtin = mjBUILTIN_GRADIENT;
  sky.width = sky.height = 32;
  mju_copy3(sky.rgb1, std::array{0.62, 0.70, 0.79}.data());
  mju_copy3(sky.rgb2, std::array{0.90, 0.92, 0.94}.data());
}

void addWarningsOf(const mjSpec& spec, Warnings& warnings) {
  for (int index = 0; index < mjs_numWarnings(&spec); ++index) {
    addUnique(warnings,
              {Finding::warning("mujoco-compiler", "",
                                "MuJoCo's compiler says: " + tidyMessage(mjs_getWarning(&spec, index)))});
  }
}

}  // namespace

CompiledModel compileModel(const std::string& name, const ModelFileReader& read, Warnings& warnings,
                           const ModelHooks& hooks) {
  const auto files = std::make_shared<ModelFiles>(read);
  SpecHandle spec = files->parse(name);
  addWarningsOf(*spec, warnings);
  if (hooks.afterParsing) {
    hooks.afterParsing(*spec);
  }
  // MuJoCo's short cut for a body centred on its joint would forbid moving that centre later.
  for (mjsElement* body : elementsOf(*spec, mjOBJ_BODY)) {
    mjs_asBody(body)->simple = 0;
  }
  addSkyIfNone(*spec);
  CompiledModel compiled{files->compile(*spec)};
  if (hooks.afterCompiling && hooks.afterCompiling(*spec, *compiled.model)) {
    compiled.model = files->compile(*spec);
  }
  addWarningsOf(*spec, warnings);
  files->dropReader();
  compiled.source = std::make_shared<const ModelSource>(files, std::move(spec), *compiled.model);
  return compiled;
}

}  // namespace twinbench
