#include "storage/recording/formats/recording_file.h"

#include <fmt/core.h>

#include <filesystem>

#include "core/base/error.h"
#include "storage/file/files.h"
#include "storage/file/snapshot.h"
#include "storage/file/zip_archive.h"
#include "storage/recording/formats/folder_reader.h"
#include "storage/recording/ros/bag_reader.h"

namespace twinbench {
namespace {

namespace fs = std::filesystem;

/// Empty if `path` names an ordinary file.
fs::path folderOfRecording(const std::string& path) {
  if (std::error_code ignored; fs::is_directory(path, ignored)) {
    return (fs::path(absolutePath(path)) / "").parent_path();
  }
  return fileNameOf(path) == bagMetadataName && fileExists(path) ? fs::path(absolutePath(path)).parent_path()
                                                                 : "";
}

/// The file, and its write-ahead log if that holds anything.
void addWithLog(const std::string& path, std::vector<std::string>& paths) {
  paths.push_back(path);
  std::error_code error;
  if (const std::string log = path + std::string(bagLogSuffix);
      isBagFileName(path) && fs::file_size(log, error) > 0 && !error) {
    paths.push_back(log);
  }
}

/// The files of a bag if the folder has one, and else its tables.
std::vector<std::string> filesIn(const fs::path& folder, const std::string& path) {
  std::vector<std::string> bag;
  std::vector<std::string> tables;
  std::error_code error;
  for (fs::directory_iterator each(folder, error), end; !error && each != end; each.increment(error)) {
    const std::string name = each->path().filename();
    if (isBagFileName(name)) {
      addWithLog(each->path(), bag);
    } else if (std::error_code ignored; isTableFileName(name) && each->is_regular_file(ignored)) {
      tables.push_back(each->path());
    }
  }
  if (error || (bag.empty() && tables.empty())) {
    throw InputError(fmt::format(
        "cannot read {}: {}", path,
        error ? error.message()
              : "it is a folder, and holds neither tables nor the .mcap, .db3 or .bag files of a bag"));
  }
  if (tables.size() > maxFolderFiles && bag.empty()) {
    throw InputError(fmt::format("{} has more than {} tables, which is the maximum", path, maxFolderFiles));
  }
  if (!bag.empty() && fileExists(folder / bagMetadataName)) {
    bag.push_back(folder / bagMetadataName);
  }
  return bag.empty() ? tables : bag;
}

std::string gather(const std::vector<std::string>& paths, const std::string& path, std::size_t maxBytes) {
  std::uintmax_t total = 0;
  for (const std::string& each : paths) {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(each, error);
    if (!error) {
      total += size;
    }
  }
  if (total > maxBytes) {
    throw InputError(fmt::format(
        "{} is {} MB, and the maximum for a folder is {} MB. Open one of its files, or keep fewer "
        "of a bag's topics with `ros2 bag convert`",
        path, total / 1'000'000, maxBytes / 1'000'000));
  }
  std::map<std::string, std::string> files;
  for (const std::string& each : paths) {
    files[fileNameOf(each)] = readFile(each, maxBytes);
  }
  return zipOf(files);
}

}  // namespace

std::string readRecordingFile(const std::string& path) {
  const fs::path folder = folderOfRecording(path);
  std::vector<std::string> paths;
  if (folder.empty()) {
    addWithLog(path, paths);
  } else {
    paths = filesIn(folder, path);
  }
  const std::size_t maxBytes = maxBytesOf(FileRole::Recording);
  return folder.empty() && paths.size() == 1 ? readFile(path, maxBytes) : gather(paths, path, maxBytes);
}

std::string recordingFileName(const std::string& path) {
  const fs::path folder = folderOfRecording(path);
  return folder.empty() ? fileNameOf(path) : folder.filename().string();
}

}  // namespace twinbench
