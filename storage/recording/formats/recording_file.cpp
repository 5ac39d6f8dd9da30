#include "storage/recording/formats/recording_file.h"

#include <fmt/core.h>

#include <filesystem>

#include "core/base/error.h"
#include "storage/file/files.h"
#include "storage/file/snapshot.h"
#include "storage/file/zip_archive.h"
#include "storage/recording/ros/bag_reader.h"

namespace twinbench {
namespace {

namespace fs = std::filesystem;

/// Empty if `path` names an ordinary file.
fs::path bagFolderOf(const std::string& path) {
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

std::vector<std::string> filesOfBag(const fs::path& folder, const std::string& path) {
  std::vector<std::string> paths;
  std::error_code error;
  for (fs::directory_iterator each(folder, error), end; !error && each != end; each.increment(error)) {
    if (isBagFileName(each->path().filename().string())) {
      addWithLog(each->path(), paths);
    }
  }
  if (error || paths.empty()) {
    throw InputError(fmt::format(
        "cannot read {}: {}", path,
        error ? error.message() : "it is a folder, and holds no .mcap or .db3 file of a ROS 2 bag"));
  }
  if (fileExists(folder / bagMetadataName)) {
    paths.push_back(folder / bagMetadataName);
  }
  return paths;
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
    throw InputError(
        fmt::format("{} is {} MB, and the maximum for a bag is {} MB. Open one of its files, or keep fewer "
                    "topics with `ros2 bag convert`",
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
  const fs::path folder = bagFolderOf(path);
  std::vector<std::string> paths;
  if (folder.empty()) {
    addWithLog(path, paths);
  } else {
    paths = filesOfBag(folder, path);
  }
  const std::size_t maxBytes = maxBytesOf(FileRole::Recording);
  return folder.empty() && paths.size() == 1 ? readFile(path, maxBytes) : gather(paths, path, maxBytes);
}

std::string recordingFileName(const std::string& path) {
  const fs::path folder = bagFolderOf(path);
  return folder.empty() ? fileNameOf(path) : folder.filename().string();
}

}  // namespace twinbench
