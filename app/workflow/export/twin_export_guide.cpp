#include "app/workflow/export/twin_export_guide.h"

#include <fmt/core.h>

#include "app/workflow/provenance.h"
#include "core/base/text.h"

namespace twinbench {
namespace {

std::string markdown(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (std::string_view("\\`*[]<>|&").find(letter) != std::string_view::npos) {
      escaped += '\\';
    }
    escaped += letter == '\n' || letter == '\r' ? ' ' : letter;
  }
  return escaped;
}

std::string markdownRow(const std::vector<std::string>& cells) {
  std::string row = "|";
  for (const std::string& cell : cells) {
    row += fmt::format(" {} |", markdown(cell));
  }
  return row + '\n';
}

}  // namespace

std::string exportGuide(const std::string& name, const std::vector<std::string>& fmus,
                        const StudyResult& result) {
  std::string text = fmt::format(R"(# {}

Exported by Twinbench {}, for Linux. All values are in SI units. The manual's page "Other simulators" has the details.

| File | What it is |
|---|---|
| `mujoco/twin.xml` | The rig with its twins, for MuJoCo 3.12 with the plugin beside it |
| `mujoco/plain.xml` | The rig with MuJoCo's own actuators, which approximate the twins |
| `fmu/` | Co-simulation FMUs for FMI 2.0 and 3.0 |
| `isaac_lab.py` | The plain values as Isaac Lab actuators, with their ranges |

The plugin and the FMUs contain Twinbench's kernel, which is under the GNU GPL, version 3 or later.

## The MuJoCo plugin

```python
import mujoco

mujoco.mj_loadPluginLibrary("mujoco/libtwinbench_mujoco.so")
model = mujoco.MjModel.from_xml_path("mujoco/twin.xml")
data = mujoco.MjData(model)
mujoco.mj_resetDataKeyframe(model, data, model.key("start").id)
data.ctrl[0] += 0.01  # Each control is a reference, named JOINT.INPUT.
mujoco.mj_step(model, data, 1000)
print(model.actuator(0).name, data.qpos)
```

To move a twin into your own model, copy its `instance`, its actuators and its sensors. Give your joint the three values of its
`on_joint` as its `armature`, `frictionloss` and `damping`, in place of any that stood for the actuator. They are the rotor's inertia and the friction, so randomise those on the joint.

## The FMUs

- `{}`

```python
import fmpy

result = fmpy.simulate_fmu("{}", stop_time=0.1, start_values={{"reference_position": 0.01}})
print(result["joint_torque"][-1])  # On a joint that is held still.
```

Each takes `reference_position`, `reference_velocity`, `reference_torque` and `enable`.

- An `actuator` FMU also takes `joint_position` and `joint_velocity`. Apply its `joint_torque` over the next step, add its
  `rotor_inertia` to your joint, and set its `load.inertia` to what the joint carries.
- A `with-load` FMU moves its own joint, takes a `load_torque`, and gives `position` and `velocity`.

## Accuracy of the plain values

{}

`plain.xml` has one control for each joint. In position mode it is position + (damping × velocity + torque) / stiffness, of the
references. It and `isaac_lab.py` add whatever the experiment keeps of the model's own armature and friction to the values below.

The plain values have no integrator, current loop, voltage limit, delay, sensor, backlash, heat or learned residual. The errors below are those of `plain.xml`.
Isaac Lab's are not measured.
)",
                                 markdown(name), programVersion(), join(fmus, "`\n- `"), fmus.at(0),
                                 markdown(result.summary));
  for (const StudyResult::Section& section : result.tables) {
    text += fmt::format("\n## {}\n\n{}{}", section.title, markdownRow(section.table.headings),
                        markdownRow(std::vector<std::string>(section.table.headings.size(), "---")));
    for (const Table::Row& row : section.table.rows) {
      text += markdownRow(row.cells);
    }
  }
  if (!result.warnings.empty()) {
    text += "\n## Findings\n\n";
  }
  for (const std::string& warning : linesOf(result.warnings)) {
    text += fmt::format("- {}\n", markdown(warning));
  }
  return text;
}

}  // namespace twinbench
