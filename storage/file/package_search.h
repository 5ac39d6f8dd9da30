#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace twinbench {

/// Finds the files that a URDF names: "package://PACKAGE/PATH", "file://PATH" or a plain path.
/// docs/tasks/robots.md gives the order in which it looks.
class PackageSearch {
 public:
  /// `folders` are the user's. Each is a package, or has packages somewhere below it.
  PackageSearch(const std::string& urdf, const std::vector<std::string>& folders);

  struct Result {
    std::string path;    ///< Empty if it was not found.
    std::string remark;  ///< A clause on the places tried; or a sentence, if the file found is a guess.
  };

  /// `meshFolder`, if not empty, is a last place to look for the bare name, as seen from the URDF.
  Result find(const std::string& name, const std::string& meshFolder);

 private:
  using Paths = std::vector<std::filesystem::path>;

  const Paths& placesOf(const std::string& package);

  Paths above_;  ///< The URDF's folder, and each one above it.
  Paths named_;
  std::map<std::string, Paths> places_;
};

}  // namespace twinbench
