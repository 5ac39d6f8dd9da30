#include "app/workflow/experiment/experiment_export.h"

#include <algorithm>
#include <filesystem>

#include "core/base/text.h"
#include "storage/experiment/parameter_file.h"
#include "storage/file/files.h"
#include "storage/file/new_folder.h"

namespace twinbench {
namespace {

namespace fs = std::filesystem;

/// The contents of the folder, by their paths within it.
using Files = std::map<std::string, std::string>;

/// Resolves `name` against a dummy folder, deep enough that ".." does not reach the root.
fs::path rooted(std::string name) {
  std::replace(name.begin(), name.end(), '\\', '/');
  return (fs::path("/a/b/c/d/e/f/g/h/i/j/k/l") / name).lexically_normal();
}

/// Adds the model's files under "model", keeping their relative paths. Returns the main file's path.
std::string addModel(const ExperimentBundle& bundle, Files& files) {
  constexpr std::string_view package = "package://";
  const fs::path main = rooted(bundle.spec.model);
  const bool isUrdf = bundle.model->files.at(bundle.spec.model).bytes().find("<robot") != std::string::npos;
  std::map<fs::path, const Blob*> placed;
  for (const auto& [name, blob] : bundle.model->files) {
    if (name.starts_with(package)) {
      files["packages" + (fs::path("/") / name.substr(package.size())).lexically_normal().string()] =
          blob.bytes();
    } else {
      placed[isUrdf && name != bundle.spec.model ? rooted(main.parent_path() / name) : rooted(name)] = &blob;
    }
  }
  fs::path common = main.parent_path();
  for (const auto& entry : placed) {
    while (*entry.first.lexically_relative(common).begin() == "..") {
      common = common.parent_path();
    }
  }
  for (const auto& [path, blob] : placed) {
    files["model" / path.lexically_relative(common)] = blob->bytes();
  }
  return "model" / main.lexically_relative(common);
}

/// Adds a file, and returns its path in the folder. Equal files of one name are stored once.
std::string addFile(const std::string& name, const std::string& ending, const std::string& bytes,
                    Files& files) {
  const std::string stem = fs::path(rooted(name) / "").parent_path().stem();
  std::string path = stem + ending;
  for (int number = 2; files.contains(path) && files[path] != bytes; ++number) {
    path = stem + '-' + std::to_string(number).append(ending);
  }
  files[path] = bytes;
  return path;
}

/// Makes the experiment name its files within `folder`, and returns them.
Files gather(ExperimentBundle& bundle, const std::string& folder) {
  Files files;
  bundle.spec.model = fs::path(folder) / addModel(bundle, files);
  bundle.spec.packagePaths.clear();
  if (files.rbegin()->first.starts_with("packages/")) {
    bundle.spec.packagePaths.push_back(folder + "/packages");
  }
  for (JointSpec& joint : bundle.spec.joints) {
    const ParameterSet set = bundle.setOf(joint);
    joint.actuator = fs::path(folder) / addFile(joint.actuator, ".toml", writeParameterSet(set), files);
    bundle.parameterSets[joint.actuator] = set;
  }
  const auto recordings = bundle.recordings;
  for (RecordingUse* use : recordingUsesIn(bundle.spec)) {
    const std::string ending = fs::path(use->file).extension();
    const std::shared_ptr<const LoadedRecording>& loaded = recordings.at(use->file);
    use->file = fs::path(folder) / addFile(use->file, ending.empty() || ending == ".yaml" ? ".zip" : ending,
                                           loaded->file.bytes(), files);
    bundle.recordings[use->file] = loaded;
  }
  return files;
}

}  // namespace

void exportExperiment(ExperimentBundle bundle, const std::string& path) {
  std::string folder = stemOf(path) + "-files";
  for (int number = 2; fileExists(besideFile(path, folder)); ++number) {
    folder = stemOf(path) + "-files-" + std::to_string(number);
  }
  const Files files = gather(bundle, folder);
  writeFile(path, [&](const WriteText& writeExperimentFile) {
    if (!files.empty()) {
      const NewFolder draft(besideFile(path, folder));
      for (const auto& [name, bytes] : files) {
        draft.write(name, bytes);
      }
      draft.finish();
    }
    writeExperimentFile(writeExperiment(bundle));
  });
}

bool exportsEqual(const ExperimentBundle& first, const ExperimentBundle& second) {
  const auto exported = [](ExperimentBundle bundle) {
    Files files = gather(bundle, "files");
    return std::pair(writeExperiment(bundle), std::move(files));
  };
  return exported(first) == exported(second);
}

}  // namespace twinbench
