#pragma once

#include <mujoco/mujoco.h>

#include <exception>
#include <set>

#include "core/mechanism/model_source.h"

namespace twinbench {

/// Stands before the names of files inside a spec.
inline constexpr std::string_view modelFileScheme = "twinbench:/";

/// A MuJoCo file system in which every name leads to a ModelFileReader. It keeps what it has read.
class ModelFiles {
 public:
  explicit ModelFiles(ModelFileReader read);
  ~ModelFiles();
  ModelFiles(const ModelFiles&) = delete;
  ModelFiles& operator=(const ModelFiles&) = delete;

  /// These throw InputError, or what the reader threw.
  SpecHandle parse(const std::string& name);
  SpecHandle copy(const mjSpec& spec);
  ModelHandle compile(mjSpec& spec);
  std::string save(const mjSpec& spec);

  /// From now on there are only the files that were read.
  void dropReader() { read_ = nullptr; }
  /// Null if no file was read under this normal path.
  [[nodiscard]] std::shared_ptr<const std::string> known(const std::string& path) const;

 private:
  int open(mjResource& resource);
  void mountAbsolutePathsIn(std::string_view text);
  void rethrow() const;

  ModelFileReader read_;
  mjpResourceProvider provider_{};
  mjVFS vfs_{};
  std::mutex compilerMutex_;
  std::mutex openMutex_;  ///< MuJoCo loads meshes on several threads.
  std::map<std::string, std::shared_ptr<const std::string>> files_;
  std::set<std::string> folders_;
  std::exception_ptr failure_;  ///< An exception must not pass through MuJoCo's compiler.
};

/// MuJoCo's message on one line, without our scheme.
std::string tidyMessage(std::string message);

}  // namespace twinbench
