#include <fmt/core.h>

#include "app/cli/commands.h"
#include "app/cli/support/text_table.h"
#include "app/workflow/experiment/platform_tables.h"
#include "app/workflow/experiment/platforms.h"
#include "app/workflow/experiment/robots.h"
#include "core/platform/platform_model.h"
#include "storage/file/files.h"

namespace twinbench::cli {
namespace {

/// In the order of `PlatformLimit`.
constexpr std::array<const char*, platformLimitNames.size()> limitKeys{
    "retracted", "extended", "base_angle", "platform_angle", "clearance", "singularity", "plate"};

using SixValues = std::array<double, 6>;

/// Parses six comma-separated values. The first three are lengths, and the rest have `lastUnit`.
SixValues parseSixValues(const std::string& option, const std::string& text, std::string_view lastUnit,
                         std::string_view form) {
  return locateErrors(option + ' ' + text, [&] {
    SixValues values{};
    const auto count = static_cast<std::size_t>(std::count(text.begin(), text.end(), ',')) + 1;
    if (count != values.size()) {
      throw InputError(fmt::format("has {} values, and must be {}, with a point for decimals", count, form));
    }
    std::string_view rest = text;
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = parseQuantity(rest.substr(0, rest.find(',')), i < 3 ? "m" : lastUnit);
      rest.remove_prefix(std::min(rest.find(','), rest.size() - 1) + 1);
    }
    return values;
  });
}

Json pointJson(Vector3 vector) {
  return {vector.x, vector.y, vector.z};
}

Report poseReport(const Platform& platform, const PlatformPose& pose) {
  const Vector3 position = pose.placement.position;
  const Vector3 angles = pose.placement.rotation.rollPitchYaw();
  Report report{.json = {{"lowest_height", platform.geometry().lowestHeight},
                         {"pose", {position.x, position.y, position.z, angles.x, angles.y, angles.z}},
                         {"lengths", pose.lengths},
                         {"base_angles", pose.baseAngles},
                         {"platform_angles", pose.platformAngles},
                         {"static_forces", pose.staticForces},
                         {"feasible", pose.feasible()},
                         {"conditioning", pose.conditioning},
                         {"clearance", pose.clearance},
                         {"violations", Json::array()}},
                .warnings = pose.warnings};
  report.text = fmt::format(
      "At {} with {}. The lowest level height is {}.\n\n{}\nConditioning {:.3g}. Legs {} and {} are closest, "
      "{:.1f} mm apart.\nThe pose is {}feasible.\n",
      formatPoint(position), formatAngles(pose.placement.rotation),
      formatQuantity(platform.geometry().lowestHeight, "m", 5), textOf(legTable(platform.design(), pose)),
      pose.conditioning, pose.closestLegs[0] + 1, pose.closestLegs[1] + 1, 1e3 * pose.clearance,
      pose.feasible() ? "" : "not ");
  for (const Violation& violation : pose.violations) {
    report.json["violations"].push_back(
        {{"limit", limitKeys.at(static_cast<std::size_t>(violation.limit))},
         {"leg", violation.limit == PlatformLimit::Singularity ? Json() : Json(violation.leg + 1)},
         {"message", violation.message}});
    report.warnings.push_back(Finding::warning("infeasible-pose", "", violation.message));
  }
  return report;
}

void addWorkspace(const PlatformWorkspace& workspace, Report& report) {
  Json& json = report.json["workspace"] = {{"volume", workspace.volume}};
  if (workspace.empty()) {
    report.warnings.push_back(Finding::warning("infeasible-pose", "", workspace.whyEmpty));
    return;
  }
  json.update({{"low", pointJson(workspace.low)},
               {"high", pointJson(workspace.high)},
               {"conditioning", workspace.worstConditioning},
               {"clearance", workspace.worstClearance}});
  for (std::size_t limit = 0; limit < limitKeys.size(); ++limit) {
    json["bounded_by"][limitKeys[limit]] = workspace.areaFractions[limit];
  }
  report.text += fmt::format(
      "\nAt this orientation the workspace holds {:.4g} m³, from {} to {}.\nIts worst conditioning is "
      "{:.3g}, and "
      "its minimum clearance {:.1f} mm.\n\n{}",
      workspace.volume, formatPoint(workspace.low), formatPoint(workspace.high), workspace.worstConditioning,
      1e3 * workspace.worstClearance, textOf(boundaryTable(workspace)));
}

struct StewartCommand : Command {
  std::string designPath;
  std::string poseText;
  std::string lengthsText;
  bool findsWorkspace = false;
  std::string csv;
  std::string mjcf;
  std::string out;

  void declare(Options& options) override {
    options.add("DESIGN", designPath, "A platform's design file, or an experiment that uses one").required();
    options.add("--pose", poseText, "The platform's pose; the default is level, at half the stroke",
                "X,Y,Z,ROLL,PITCH,YAW");
    options.add("--lengths", lengthsText, "Find the pose from the legs' lengths", "L1,...,L6")
        .excludes("--pose");
    options.flag("--workspace", findsWorkspace, "Measure the workspace at the pose's orientation");
    options.output("--csv", csv, "Write the joints' centres and axes to this CSV file, for CAD");
    options.output("--mjcf", mjcf, "Write the MuJoCo model to this file");
    options.output("--out", out, "Write a starter experiment to this file, which must not exist yet",
                   Output::NewFile);
  }

  Report run() override {
    const Platform platform(loadDesign(designPath));
    const PlatformPose pose = platform.at(placementOf(platform));
    Report report = poseReport(platform, pose);
    if (findsWorkspace) {
      addWorkspace(workspaceOf(platform, pose.placement.rotation), report);
    }
    writeFiles(platform.design(), report);
    return report;
  }

  [[nodiscard]] Placement placementOf(const Platform& platform) const {
    if (!lengthsText.empty()) {
      const SixValues lengths = parseSixValues("--lengths", lengthsText, "m", "six lengths");
      return locateErrors("--lengths", [&] { return platform.placementFor(lengths); });
    }
    if (poseText.empty()) {
      return platform.home();
    }
    const SixValues pose = parseSixValues("--pose", poseText, "rad", "X,Y,Z,ROLL,PITCH,YAW");
    return {Vector3::from(pose.data()), Rotation::fromRollPitchYaw(Vector3::from(&pose[3]))};
  }

  void writeFiles(const PlatformDesign& design, Report& report) const {
    if (!out.empty()) {
      if (!isDesignFile(designPath)) {
        throw InputError("--out needs a design's file, and " + designPath + " is an experiment already");
      }
      writeExperimentFile(platformExperiment(design, stemOf(out)), designPath, out);
    }
    if (!csv.empty()) {
      writeFile(csv, [&](const WriteText& write) { write(jointTable(design)); });
    }
    if (!mjcf.empty()) {
      writeFile(mjcf, [&](const WriteText& write) { write(platformModel(design)); });
    }
    for (const std::string& path : {out, csv, mjcf}) {
      if (!path.empty()) {
        report.text += fmt::format("Wrote {}.\n", path);
      }
    }
  }
};

}  // namespace

void addPlatformCommand(CommandList& commands) {
  commands.add<StewartCommand>(Group::Motions, "stewart",
                               "Solve a Stewart platform's pose, and export its design");
}

}  // namespace twinbench::cli
