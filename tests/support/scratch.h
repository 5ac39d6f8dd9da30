#pragma once

#include <QTemporaryDir>
#include <string>
#include <vector>

#include "tests/support/paths.h"

namespace twinbench::test {

/// A folder that is removed with this object.
class Scratch {
 public:
  [[nodiscard]] std::string path(const std::string& name = ".") const;
  /// Makes any folders that `name` needs, and returns its path.
  std::string write(const std::string& name, const std::string& bytes);
  [[nodiscard]] std::string read(const std::string& name) const;
  /// The names directly in the folder, in order.
  [[nodiscard]] std::vector<std::string> names() const;

 private:
  QTemporaryDir folder_;
};

/// A file of the checkout, by its path from the top.
std::string sourcePath(const std::string& name);
std::string contentsOf(const std::string& path);

struct Finished {
  int status = 0;  ///< -1 if it crashed or did not start.
  std::string output;
  std::string errors;
};

/// Runs a program to its end. `environment` holds NAME=VALUE entries to add.
Finished runProgram(const std::vector<std::string>& command, const std::string& folder,
                    const std::vector<std::string>& environment = {});

}  // namespace twinbench::test
