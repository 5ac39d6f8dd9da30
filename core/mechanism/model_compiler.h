#pragma once

#include <functional>
#include <memory>
#include <string>

#include "core/mechanism/mujoco_handles.h"

struct mjSpec_;  // NOLINT(readability-identifier-naming): MuJoCo's name.

namespace twinbench {

/// Gives the bytes of a file that a model names, or null if there is none. The name is relative to the main
/// file's folder, unless the model spells it as an absolute path.
using ModelFileReader = std::function<std::shared_ptr<const std::string>(const std::string& name)>;

/// Stands before the names of files inside a spec.
inline constexpr std::string_view modelFileScheme = "twinbench:/";

/// Is shown a model's spec once it is compiled for good, and the reader of the files that the spec names.
using SpecVisitor = std::function<void(mjSpec_&, const ModelFileReader&)>;

/// Chances to change a model on its way. Any may be empty, and may throw InputError.
struct ModelAmendments {
  std::function<void(mjSpec_&)> afterParsing;
  /// Returns whether it has changed the spec, which is then compiled once more.
  std::function<bool(mjSpec_&, const mjModel_&)> afterCompiling;
  SpecVisitor atEnd;
};

/// Compiles the MJCF file `name`. Every file, the includes and assets too, comes through `read` and none from
/// the disk, so the caller learns exactly what the model is made of. Throws InputError.
ModelHandle compileModel(const std::string& name, const ModelFileReader& read, Warnings& warnings);
ModelHandle compileModel(const std::string& name, const ModelFileReader& read, Warnings& warnings,
                         const ModelAmendments& amendments);

}  // namespace twinbench
