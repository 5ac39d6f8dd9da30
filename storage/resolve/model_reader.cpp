#include "core/base/text.h"
#include "core/platform/platform_model.h"
#include "core/robot/robot_compiler.h"
#include "storage/experiment/design_file.h"
#include "storage/file/files.h"
#include "storage/file/text_encoding.h"
#include "storage/resolve/resolve_robot.h"

namespace twinbench {
namespace {

CompiledRobot compileDesign(const PlatformDesign& design, Warnings& warnings) {
  auto text = std::make_shared<const std::string>(platformModel(design));
  return {compileModel(
      "platform.xml", [&](const std::string& /*name*/) { return text; }, warnings)};
}

}  // namespace

std::shared_ptr<const LoadedModel> readModel(const std::string& path,
                                             const std::vector<std::string>& packagePaths,
                                             const FileLookup& lookUp, const AssetSearch& search) {
  auto model = std::make_shared<LoadedModel>();
  const std::string main = fileNameOf(path);
  const ModelFileReader read = [&](const std::string& name) -> std::shared_ptr<const std::string> {
    const std::string stored = besideFile(path, name);
    if (!model->files.contains(stored)) {
      const std::optional<Blob> file = lookUp(FileRole::Model, stored);
      if (!file && name == main) {
        throw InputError(std::string(noSuchFile));
      }
      if (!file) {
        return nullptr;  // MuJoCo tries more than one folder.
      }
      model->files.emplace(stored, *file);
    }
    const Blob& file = model->files.at(stored);
    if (name != main && !lowerCase(name).ends_with(".xml")) {
      return file.shared();
    }
    return std::make_shared<const std::string>(locateErrors(name, [&] { return decodeText(file.bytes()); }));
  };
  // An asset is kept under the name that the URDF has for it, so that a project needs no ROS to find it
  // again.
  const AssetFinder find = [&](const std::string& name, const std::string& meshFolder) -> FoundAsset {
    if (search) {
      FoundAsset found = search({name, meshFolder, path, packagePaths});
      if (found.bytes) {
        model->files.emplace(name, Blob(*found.bytes));
      }
      return found;
    }
    if (const std::optional<Blob> file = lookUp(FileRole::Model, name)) {
      model->files.emplace(name, *file);
      return {file->shared()};
    }
    return {nullptr, "was missing when the robot was read from the disk"};
  };
  CompiledRobot robot = namesADesign(main) ? compileDesign(readDesign(*read(main), main), model->warnings)
                                           : compileRobot(main, read, find, model->warnings);
  model->mechanism = std::make_shared<const Mechanism>(std::move(robot.model));
  model->visualMeshes = robot.visualMeshes;
  model->plans = std::make_shared<PlanCache>();
  return model;
}

}  // namespace twinbench
