#include "app/workflow/experiment/loading.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "core/base/text.h"
#include "storage/experiment/catalogue.h"
#include "storage/file/files.h"
#include "storage/file/package_search.h"
#include "storage/recording/formats/reader.h"
#include "storage/recording/formats/recording_file.h"
#include "storage/robot/conversion.h"

namespace twinbench {
namespace {

Blob readBlob(const std::string& path, FileRole role) {
  return Blob(readFile(path, maxBytesOf(role)));
}

/// A COLLADA mesh starts as a model does.
bool mayBeConverted(const std::string& path) {
  return isModelFile(path) && !lowerCase(path).ends_with(".dae");
}

/// Reads files by paths relative to the folder of `origin`.
struct DiskReader {
  std::string origin;
  std::vector<std::string> packagePaths;  ///< For what an SDF file includes.

  [[nodiscard]] Blob read(const std::string& file, FileRole role) const {
    if (role == FileRole::Recording) {
      return Blob(readRecordingFile(file));
    }
    const Blob blob = readBlob(file, role);
    const std::optional<std::string> converted = role == FileRole::Model && mayBeConverted(file)
                                                     ? convertedRobot(file, blob.bytes(), packagePaths)
                                                     : std::nullopt;
    return converted ? Blob(*converted) : blob;
  }

  std::optional<Blob> operator()(FileRole role, std::string name) const {
    if (const auto entry = catalogueFile(name); entry && role == FileRole::Parameters) {
      return Blob(std::string(*entry));
    }
    if (const auto bench = benchModel(name); bench && role == FileRole::Model && !fileExists(locate(name))) {
      return Blob(*bench);
    }
    const bool mayBeFolder = role == FileRole::Recording && !name.empty();
    const std::string file = locate(std::move(name));
    return fileExists(file) && (mayBeFolder || !file.ends_with('/')) ? std::optional(read(file, role))
                                                                     : std::nullopt;
  }

  [[nodiscard]] std::string locate(std::string name) const {
    if (!fileExists(besideFile(origin, name))) {
      std::replace(name.begin(), name.end(), '\\', '/');  // As written on Windows.
    }
    return besideFile(origin, name);
  }

  [[nodiscard]] AssetSearch search() const {
    return [*this, packages = std::make_shared<std::optional<PackageSearch>>()](
               const AssetQuery& query) -> FoundAsset {
      if (!*packages) {
        std::vector<std::string> folders = query.packagePaths;
        std::transform(folders.begin(), folders.end(), folders.begin(),
                       [&](const std::string& folder) { return locate(folder); });
        packages->emplace(locate(query.model), folders);
      }
      const PackageSearch::Result found = (*packages)->find(query.name, query.meshFolder);
      return {found.path.empty() ? nullptr : read(found.path, FileRole::Model).shared(), found.remark};
    };
  }
};

}  // namespace

ExperimentBundle loadExperiment(const std::string& path) {
  DiskReader disk{path};
  const Blob file = disk.read(path, FileRole::Experiment);
  for (const std::string& folder : packagePathsIn(file.bytes(), path)) {
    disk.packagePaths.push_back(disk.locate(folder));
  }
  return readExperiment(file.bytes(), path, disk, disk.search());
}

bool isBenchName(const std::string& path) {
  return benchModel(path) && !fileExists(path);
}

bool isModelFile(const std::string& path) {
  if (isBenchName(path)) {
    return true;
  }
  for (const char* extension : {".urdf", ".xacro", ".xml", ".mjcf", ".sdf", ".world"}) {
    if (lowerCase(path).ends_with(extension)) {
      return true;
    }
  }
  constexpr std::size_t sniffedBytes = 64;  // Enough for an XML declaration or a root tag.
  std::string start(sniffedBytes, ' ');
  if (std::error_code ignored; std::filesystem::is_regular_file(path, ignored)) {
    std::ifstream(path).read(start.data(), std::ssize(start));
  }
  return start.find("<?xml") != std::string::npos || trim(start).starts_with("<robot") ||
         trim(start).starts_with("<mujoco");
}

ExperimentBundle loadRobot(const std::string& path, const std::vector<std::string>& packagePaths) {
  ExperimentBundle bundle{{.name = stemOf(path), .model = fileNameOf(path)}};
  std::vector<std::string> folders = packagePaths;
  std::transform(folders.begin(), folders.end(), folders.begin(), absolutePath);
  const DiskReader disk{path, folders};
  if (!fileExists(path) && !isBenchName(path)) {
    throw InputError(path + ": there is no such file");
  }
  bundle.model =
      locateErrors(path, [&] { return readModel(bundle.spec.model, folders, disk, disk.search()); });
  return bundle;
}

Blob loadParameterFile(const std::string& nameOrPath) {
  if (const auto entry = catalogueFile(nameOrPath)) {
    return Blob(std::string(*entry));
  }
  if (!fileExists(nameOrPath)) {
    throw InputError(fmt::format("{} is neither a parameter set file nor in the catalogue. {}",
                                 inQuotes(nameOrPath), suggestion(nameOrPath, catalogueNames())));
  }
  return readBlob(nameOrPath, FileRole::Parameters);
}

std::shared_ptr<const LoadedRecording> loadRecording(const std::string& path, const TableLayouts& stated) {
  return LoadedRecording::read(Blob(readRecordingFile(path)), path, {}, stated);
}

Recording loadSamples(const std::string& path, const ReadProgress& progress, const TableLayouts& stated) {
  std::string bytes = readRecordingFile(path);
  return locateErrors(path, [&] { return consumeRecording(std::move(bytes), stated, progress); });
}

}  // namespace twinbench
