#include "app/workflow/loading.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.h"
#include "storage/experiment/catalogue.h"
#include "storage/file/files.h"

namespace twinbench {
namespace {

Blob readBlob(const std::string& path, FileRole role) {
  return Blob(readFile(path, mostBytesOf(role)));
}

}  // namespace

ExperimentBundle loadExperiment(const std::string& path, std::vector<std::string>* pathsRead) {
  const auto read = [&](const std::string& file, FileRole role) {
    if (pathsRead != nullptr) {
      pathsRead->push_back(file);
    }
    return readBlob(file, role);
  };
  const FileLookup lookUp = [&](FileRole role, std::string name) -> std::optional<Blob> {
    if (const auto entry = catalogueFile(name); entry && role == FileRole::Parameters) {
      return Blob(std::string(*entry));
    }
    if (!fileExists(besideFile(path, name))) {
      std::replace(name.begin(), name.end(), '\\', '/');  // As written on Windows.
    }
    const std::string file = besideFile(path, name);
    return fileExists(file) && !name.empty() ? std::optional(read(file, role)) : std::nullopt;
  };
  return readExperiment(read(path, FileRole::Experiment).bytes(), path, lookUp);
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

std::shared_ptr<const LoadedRecording> loadRecording(const std::string& path) {
  return LoadedRecording::read(readBlob(path, FileRole::Recording), path);
}

}  // namespace twinbench
