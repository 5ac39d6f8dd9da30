#pragma once

#include <string>

namespace twinbench {

/// A private folder, for libraries that read and write only named files. It goes with this object.
class TemporaryFolder {
 public:
  /// Throws WorkError.
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  [[nodiscard]] std::string path(const std::string& name) const { return folder_ + '/' + name; }

  /// Adds to the end of a file, which is created if need be. Throws WorkError.
  void append(const std::string& name, std::string_view bytes) const;

 private:
  std::string folder_;
};

}  // namespace twinbench
