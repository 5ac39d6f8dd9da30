#include "storage/experiment/catalogue.h"

#include <array>

#include "core/base/text.h"

namespace twinbench {
namespace {

struct Entry {
  std::string_view name;
  std::string_view text;
};

constexpr auto entries = std::to_array<Entry>({
#include <fmt/core.h>
#include "catalogue_entries.inc"
});

}  // namespace

std::vector<std::string> catalogueNames() {
  return namesOf(entries);
}

std::optional<std::string_view> catalogueFile(std::string_view name) {
  for (const Entry& entry : entries) {
    if (entry.name == name) {
      return entry.text;
    }
  }
  return std::nullopt;
}

std::optional<std::string> benchModel(std::string_view name) {
  const auto rig = [&](std::string_view axis, std::string_view load) {
    return fmt::format(R"(<mujoco model="{}">
  <default><geom contype="0" conaffinity="0"/></default>
  <worldbody>
    <body name="load" pos="0 0 0.3">
      <joint name="hinge" axis="{}"/>
      {}
    </body>
  </worldbody>
</mujoco>
)",
                       name, axis, load);
  };
  if (name == "point-mass") {
    return rig("0 1 0", R"(<inertial pos="0 0 -0.1" mass="1" diaginertia="1e-9 1e-9 1e-9"/>
      <geom type="capsule" fromto="0 0 0 0 0 -0.1" size="0.005"/>
      <geom type="sphere" pos="0 0 -0.1" size="0.02"/>)");
  }
  if (name == "inertia") {
    // Any moment about the axis, up to twice those about the others, is that of some solid.
    return rig("0 0 1", R"(<inertial pos="0 0 0" mass="1" diaginertia="1000 1000 0.001"/>
      <geom type="cylinder" size="0.05 0.005"/>
      <geom type="box" pos="0.025 0 0.006" size="0.025 0.002 0.001" rgba="0.8 0.2 0.2 1"/>)");
  }
  return std::nullopt;
}

}  // namespace twinbench
