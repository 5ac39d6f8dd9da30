#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "core/mechanism/mujoco_handles.h"

// MuJoCo's own names.
// NOLINTBEGIN(readability-identifier-naming)
struct mjSpec_;
struct mjsElement_;
// NOLINTEND(readability-identifier-naming)

namespace twinbench {

class Mechanism;
class ModelFiles;

/// Gives the bytes of a file that a model names, or null if there is none. The name is relative to the main
/// file's folder, unless the model spells it as an absolute path.
using ModelFileReader = std::function<std::shared_ptr<const std::string>(const std::string& name)>;

struct SpecDeleter {
  void operator()(mjSpec_* spec) const;
};
using SpecHandle = std::unique_ptr<mjSpec_, SpecDeleter>;

/// The qpos of some joints, by MuJoCo's index.
using JointPoses = std::map<int, std::vector<double>>;

/// The spec and the files that a model was compiled from, so that it can be changed and compiled again. Its
/// bodies and joints all have the names that `nameOrNumber` gives them. Threads may share it.
class ModelSource {
 public:
  /// `model` was just compiled from `spec`.
  ModelSource(std::shared_ptr<ModelFiles> files, SpecHandle spec, const mjModel_& model);

  [[nodiscard]] const mjSpec_& spec() const { return *spec_; }
  [[nodiscard]] SpecHandle copySpec() const { return copyOf(*spec_); }
  /// A copy of a copy. Throws InputError.
  [[nodiscard]] SpecHandle copyOf(const mjSpec_& spec) const;
  /// Compiles a copy of the spec. Throws InputError.
  [[nodiscard]] ModelHandle compile(mjSpec_& spec) const;
  /// Compiles a copy of the spec, which the result keeps as its source. Throws InputError.
  [[nodiscard]] CompiledModel compile(SpecHandle spec) const;
  /// The spec, or a compiled copy of it, as MJCF. Throws InputError.
  [[nodiscard]] std::string textOf(const mjSpec_& spec) const;
  /// A file that was read, by its normal path; null for any other.
  [[nodiscard]] std::shared_ptr<const std::string> file(const std::string& path) const;

  /// Compiling takes far longer than a short run, so the last few results of `make` are kept.
  std::shared_ptr<const Mechanism> variantWithout(const JointPoses& joints,
                                                  const std::function<CompiledModel()>& make) const;
  /// The first result of `make`, which is kept likewise.
  std::shared_ptr<const Mechanism> bareVariant(
      const std::function<std::shared_ptr<const Mechanism>()>& make) const;

 private:
  std::shared_ptr<ModelFiles> files_;
  SpecHandle spec_;
  mutable std::mutex variantsMutex_;
  mutable std::vector<std::pair<JointPoses, std::shared_ptr<const Mechanism>>> variants_;
  mutable std::once_flag hasBare_;
  mutable std::shared_ptr<const Mechanism> bare_;
};

/// The spec's elements of one type, which is an mjtObj, in their order.
std::vector<mjsElement_*> elementsOf(const mjSpec_& spec, int type);

/// The body or joint that has this index in `model`, which a source's spec gave. `spec` is a copy of that.
mjsElement_* elementOf(mjSpec_& spec, const mjModel_& model, int type, int id);

/// The normal path under which MuJoCo reads `file` for an asset. An attached model has folders of its own.
std::string assetPath(const mjsElement_& asset, std::string_view file);

}  // namespace twinbench
