// Registers the twin with MuJoCo when the library is loaded.

#include <algorithm>
#include <bit>

#include "app/plugin/twin_instance.h"
#include "core/hosted/vocabulary.h"

namespace twinbench::plugin {
namespace {

/// MuJoCo's error handlers jump out of the call, so the error is raised only once nothing is left to destroy.
template <class Action>
void guarded(const mjModel* model, int instance, const Action& action) {
  std::array<char, 480> message{};
  try {
    action();
    return;
  } catch (const std::exception& error) {
    std::string_view(error.what()).copy(message.data(), message.size() - 1);
  }
  const char* name = mj_id2name(model, mjOBJ_PLUGIN, instance);
  mju_error("Twinbench instance '%s': %s", name != nullptr ? name : "", message.data());
}

using Slot = std::optional<TwinInstance>;

Slot* slotIn(const mjData* data, int instance) {
  return std::bit_cast<Slot*>(data->plugin_data[instance]);
}

/// One mjData may serve several models of the same sizes, as in a rollout with randomised parameters.
template <class Action>
void withTwin(const mjModel* model, mjData* data, int instance, const Action& action) {
  guarded(model, instance, [&] {
    Slot& slot = *slotIn(data, instance);
    if (!slot || !slot->fits(*model)) {
      slot.emplace(*model, instance);
    }
    action(*slot);
  });
}

void registerTwin() {
  static const std::vector<const char*> keys = [] {
    std::vector<const char*> pointers(configKeys().size());
    std::transform(configKeys().begin(), configKeys().end(), pointers.begin(),
                   [](const std::string& key) { return key.c_str(); });
    return pointers;
  }();
  for (int slot = 0; slot < mjp_pluginCount(); ++slot) {
    if (mjp_getPluginAtSlot(slot)->name == hosted::pluginName) {
      return;  // Each export has a copy of this library, and a program may load several.
    }
  }
  mjpPlugin plugin;
  mjp_defaultPlugin(&plugin);
  plugin.name = hosted::pluginName.data();
  plugin.nattribute = static_cast<int>(keys.size());
  plugin.attributes = keys.data();
  plugin.capabilityflags = mjPLUGIN_ACTUATOR | mjPLUGIN_SENSOR;
  plugin.needstage = mjSTAGE_ACC;
  plugin.nstate = [](const mjModel* model, int instance) {
    int size = 0;
    guarded(model, instance, [&] { size = TwinInstance::stateSize(*model, instance); });
    return size;
  };
  plugin.nsensordata = [](const mjModel* /*model*/, int /*instance*/, int /*sensor*/) { return 1; };
  plugin.init = [](const mjModel* model, mjData* data, int instance) {
    data->plugin_data[instance] = 0;
    guarded(model, instance, [&] {
      data->plugin_data[instance] = std::bit_cast<std::uintptr_t>(new Slot(std::in_place, *model, instance));
    });
    return 0;
  };
  plugin.destroy = [](mjData* data, int instance) {
    delete slotIn(data, instance);
    data->plugin_data[instance] = 0;
  };
  plugin.reset = [](const mjModel* model, mjtNum* state, void* /*slot*/, int instance) {
    std::fill_n(state, model->plugin_statenum[instance], 0.0);
  };
  plugin.compute = [](const mjModel* model, mjData* data, int instance, int capability) {
    withTwin(model, data, instance, [&](TwinInstance& twin) {
      if (capability == mjPLUGIN_ACTUATOR) {
        twin.computeForce(*model, *data);
      } else {
        twin.computeSensors(*model, *data);
      }
    });
  };
  plugin.advance = [](const mjModel* model, mjData* data, int instance) {
    withTwin(model, data, instance, [&](TwinInstance& twin) { twin.advance(*model, *data); });
  };
  mjp_registerPlugin(&plugin);
}

[[gnu::constructor]] void onLoad() {
  registerTwin();
}

}  // namespace
}  // namespace twinbench::plugin
