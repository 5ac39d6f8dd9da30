#include "app/cli/support/model_report.h"

#include <fmt/core.h>

#include <cmath>

#include "app/cli/support/text_table.h"
#include "app/workflow/experiment/loading.h"
#include "core/base/text.h"

namespace twinbench::cli {
namespace {

void describeJoints(const Mechanism& mechanism, Report& report) {
  TextTable table("llrrl", {"Joint", "Type", "From", "To", "Mimics"});
  for (const JointInfo& joint : mechanism.joints()) {
    const std::string type = joint.motion == Motion::Rotary ? "hinge" : "slide";
    const Mimic* mimic = mechanism.mimicOf(joint.name);
    const bool limited = std::isfinite(joint.low);
    Json& entry =
        report.json["joints"][joint.name] = {{"type", type},
                                             {"mimics", mimic != nullptr ? Json(mimic->leader.name) : Json()},
                                             {"range", limited ? Json{joint.low, joint.high} : Json()}};
    if (mimic != nullptr) {
      entry.update({{"multiplier", mimic->ratioAt(0)}, {"offset", mimic->positionAt(0)}});
    }
    const auto limit = [&](double value) {
      return limited ? formatQuantity(value, unit::position.on(joint.motion), 4) : "";
    };
    table.add(
        {joint.name, type, limit(joint.low), limit(joint.high), mimic != nullptr ? mimic->leader.name : ""});
  }
  for (const auto& [name, isFree] : mechanism.ballAndFreeJoints()) {
    report.json["joints"][name] = {{"type", isFree ? "free" : "ball"}, {"mimics", Json()}, {"range", Json()}};
    table.add({name, isFree ? "free" : "ball", "", "", ""});
  }
  report.text += table.text();
}

}  // namespace

Report reportOnModel(const std::string& path, const std::vector<std::string>& packagePaths) {
  const ExperimentBundle bundle = loadRobot(path, packagePaths);
  const Mechanism& mechanism = *bundle.model->mechanism;
  const std::vector<std::string> frames = namesOf(mechanism.frames());
  Report report{.json = {{"mass", mechanism.mass()},
                         {"joints", Json::object()},
                         {"frames", frames},
                         {"visual_meshes", bundle.model->visualMeshes},
                         {"files", keysOf(bundle.model->files)}},
                .text = fmt::format("A model of {:g} kg. Visual meshes: {}.\n\n", mechanism.mass(),
                                    bundle.model->visualMeshes),
                .warnings = bundle.model->warnings};
  describeJoints(mechanism, report);
  report.text += fmt::format("\nFrames: {}.\n", join(frames));
  report.onlyDescribes = true;
  return report;
}

}  // namespace twinbench::cli
