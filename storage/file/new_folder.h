#pragma once

#include <string>

#include "storage/file/unfinished.h"

namespace twinbench {

/// A folder that appears whole or not at all. Its files wait beside it, and go with this object unless it is
/// finished.
class NewFolder {
 public:
  /// Throws InputError if `path` is anything but an empty folder or a free name in a folder that can be
  /// written to.
  explicit NewFolder(const std::string& path);

  /// `name` may have folders of its own. Throws InputError or WorkError.
  void write(const std::string& name, std::string_view bytes) const;
  /// Puts the folder in place. Throws InputError or WorkError.
  void finish() const;

 private:
  std::string path_;
  Unfinished draft_;
};

}  // namespace twinbench
