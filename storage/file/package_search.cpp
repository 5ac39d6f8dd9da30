#include "storage/file/package_search.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "core/base/error.h"
#include "core/base/text.h"
#include "storage/file/files.h"

namespace twinbench {
namespace {

namespace fs = std::filesystem;

constexpr int maxPackageDepth = 4;  // Folders below a workspace's.
constexpr int maxEntriesCrawled = 20'000;
constexpr std::size_t maxManifestBytes = 1'000'000;
constexpr std::ptrdiff_t nearbyLevels = 3;  // The URDF's folder and two above it. Heuristic.

std::vector<fs::path> foldersIn(const char* variable) {
  const char* value = std::getenv(variable);
  std::istringstream list(value != nullptr ? value : "");
  std::vector<fs::path> folders;
  for (std::string folder; std::getline(list, folder, ':');) {
    if (!folder.empty()) {
      folders.emplace_back(folder);
    }
  }
  return folders;
}

/// A package is known by the name in its manifest, whatever its folder is called.
bool isPackage(const fs::path& folder, const std::string& package) {
  try {
    const std::string manifest =
        fileExists(folder / "package.xml") ? readFile(folder / "package.xml", maxManifestBytes) : "";
    constexpr std::string_view tag = "<name>";
    const std::size_t opening = manifest.find(tag);
    return opening != std::string::npos &&
           trim(std::string_view(manifest).substr(
               opening + tag.size(), manifest.find('<', opening + 1) - opening - tag.size())) == package;
  } catch (const InputError&) {
    return false;
  }
}

/// Breadth first, and in order of name, so that the same one is found each time.
void crawl(const fs::path& top, const std::string& package, std::vector<fs::path>& places) {
  std::vector<fs::path> level{top};
  int seen = 0;
  for (int depth = 0; depth <= maxPackageDepth; ++depth) {
    std::vector<fs::path> below;
    for (const fs::path& folder : level) {
      if (folder.filename() == package || isPackage(folder, package)) {
        places.push_back(folder);
      }
      std::error_code error;
      for (fs::directory_iterator entry(folder, error);
           !error && entry != fs::directory_iterator() && ++seen < maxEntriesCrawled;
           entry.increment(error)) {
        if (std::error_code ignored;
            entry->is_directory(ignored) && !entry->path().filename().string().starts_with('.')) {
          below.push_back(entry->path());
        }
      }
    }
    std::sort(below.begin(), below.end());
    level = std::move(below);
  }
}

/// The file, in any letter case if it is not there as it is spelt: Windows does not tell cases apart.
fs::path existingFile(const fs::path& path) {
  fs::path found;
  std::error_code error;
  for (const fs::path& part : path) {
    fs::path next = found / part;
    if (!fileExists(next)) {
      fs::directory_iterator entry(found.empty() ? "." : found, error);
      while (!error && entry != fs::directory_iterator() &&
             lowerCase(entry->path().filename().string()) != lowerCase(part.string())) {
        entry.increment(error);
      }
      if (error || entry == fs::directory_iterator()) {
        return {};
      }
      next = entry->path();
    }
    found = next;
  }
  return fs::is_regular_file(found, error) ? found : fs::path();
}

struct Address {
  std::string package;  ///< Empty for a plain path.
  fs::path path;
};

Address addressOf(std::string name) {
  std::replace(name.begin(), name.end(), '\\', '/');
  for (auto at = name.find("%20"); at != std::string::npos; at = name.find("%20")) {
    name.replace(at, 3, " ");
  }
  if (constexpr std::string_view fileScheme = "file://"; name.starts_with(fileScheme)) {
    name.erase(0, fileScheme.size());
  }
  for (const std::string_view scheme : {"package://", "model://", "$(find "}) {
    if (const std::size_t slash = name.find('/', scheme.size());
        name.starts_with(scheme) && slash != std::string::npos) {
      const std::size_t end = std::min(slash, scheme.starts_with('$') ? name.find(')') : slash);
      return {name.substr(scheme.size(), end - scheme.size()), fs::path(name.substr(slash)).relative_path()};
    }
  }
  return {"", name};
}

}  // namespace

PackageSearch::PackageSearch(const std::string& urdf, const std::vector<std::string>& folders) {
  for (fs::path folder = absolutePath(urdf); folder.has_relative_path();) {
    folder = folder.parent_path();
    above_.push_back(folder);
  }
  for (const std::string& folder : folders) {
    named_.push_back(fs::path(absolutePath(folder + "/")).parent_path());
  }
}

const PackageSearch::Paths& PackageSearch::placesOf(const std::string& package) {
  const auto [entry, isNew] = places_.try_emplace(package);
  Paths& places = entry->second;
  if (!isNew) {
    return places;
  }
  for (const fs::path& folder : named_) {
    places.push_back(folder / package);
    crawl(folder, package, places);
  }
  for (const fs::path& folder : above_) {
    places.push_back(isPackage(folder, package) ? folder : folder / package);
    if (folder.filename() == "src") {  // A workspace.
      crawl(folder, package, places);
    }
  }
  for (const fs::path& folder : foldersIn("ROS_PACKAGE_PATH")) {
    places.push_back(folder / package);
    crawl(folder, package, places);
  }
  for (const char* variable : {"AMENT_PREFIX_PATH", "COLCON_PREFIX_PATH", "CMAKE_PREFIX_PATH"}) {
    for (const fs::path& prefix : foldersIn(variable)) {
      places.push_back(prefix / "share" / package);
      places.push_back(prefix / package / "share" / package);
    }
  }
  return places;
}

PackageSearch::Result PackageSearch::find(const std::string& name, const std::string& meshFolder) {
  const auto [package, path] = addressOf(name);
  std::vector<std::string> tried;
  const auto attempt = [&](const fs::path& candidate) {
    addUnique(tried, {candidate.lexically_normal()});
    return existingFile(candidate).string();
  };
  for (const fs::path& place : package.empty() ? Paths{above_.front()} : placesOf(package)) {
    if (const std::string found = attempt(place / path); !found.empty()) {
      return {found};
    }
  }
  // A download renames a package's folder, and an exporter writes paths of its own computer.
  Paths nearby = named_;
  nearby.insert(nearby.end(), above_.begin(),
                above_.begin() + std::min<std::ptrdiff_t>(nearbyLevels, std::ssize(above_)));
  for (fs::path tail = path.relative_path(); !tail.empty();) {
    for (const fs::path& folder : nearby) {
      if (const std::string found = attempt(folder / tail); !found.empty()) {
        return {found, fmt::format("{} is not where it says, so meshes are taken from {}.",
                                   package.empty() ? "a mesh" : "the package " + package, folder.string())};
      }
    }
    tail = package.empty() && std::distance(tail.begin(), tail.end()) > 2
               ? tail.lexically_relative(*tail.begin())
               : "";
  }
  const std::string bare = attempt(above_.front() / meshFolder / path.filename());
  if (!bare.empty()) {
    return {bare, meshFolder.empty()
                      ? "a mesh is not where it says, so one of its name is taken from beside the URDF."
                      : ""};
  }
  return {"", "was not found. Name its folder as a package path. Tried: " + join(tried)};
}

}  // namespace twinbench
