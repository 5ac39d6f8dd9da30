#include "core/mechanism/model_compiler.h"

#include <mujoco/mujoco.h>

#include <array>
#include <exception>
#include <mutex>
#include <set>

#include "core/base/text.h"

namespace twinbench {
namespace {

using Bytes = std::shared_ptr<const std::string>;

/// A MuJoCo file system in which every name leads to a ModelFileReader.
class ReaderFileSystem {
 public:
  explicit ReaderFileSystem(const ModelFileReader& read) : read_(read) {
    mjp_defaultResourceProvider(&provider_);
    provider_.prefix = "twinbench";
    provider_.data = this;
    provider_.open = [](mjResource* resource) {
      return static_cast<ReaderFileSystem*>(resource->provider->data)->open(*resource);
    };
    provider_.read = [](mjResource* resource, const void** buffer) {
      const std::string& bytes = **static_cast<Bytes*>(resource->data);
      *buffer = bytes.data();
      return static_cast<int>(bytes.size());
    };
    provider_.close = [](mjResource* resource) {
      delete static_cast<Bytes*>(resource->data);
      resource->data = nullptr;
    };
    provider_.mount = provider_.unmount = [](mjResource* /*resource*/) { return 1; };
    mj_defaultVFS(&vfs_);
    mj_mountVFS(&vfs_, "twinbench:", &provider_);
  }
  ~ReaderFileSystem() { mj_deleteVFS(&vfs_); }
  ReaderFileSystem(const ReaderFileSystem&) = delete;
  ReaderFileSystem& operator=(const ReaderFileSystem&) = delete;

  [[nodiscard]] const mjVFS* vfs() const { return &vfs_; }

  /// Throws what the reader threw, if it did: an exception must not pass through MuJoCo's compiler.
  void rethrow() const {
    if (failure_) {
      std::rethrow_exception(failure_);
    }
  }

 private:
  int open(mjResource& resource) {
    const std::lock_guard lock(mutex_);  // MuJoCo loads meshes on several threads.
    try {
      std::string_view name = resource.name;
      name.remove_prefix(name.starts_with(modelFileScheme) ? modelFileScheme.size() : 0);
      Bytes bytes = read_(std::string(name));
      if (!bytes) {
        return 0;
      }
      mountAbsolutePathsIn(*bytes);
      resource.data = new Bytes(std::move(bytes));
      return 1;
    } catch (...) {
      failure_ = std::current_exception();
      return 0;
    }
  }

  /// MuJoCo takes an absolute path to the disk unless its top folder is mounted, and "/" cannot be. So mount
  /// the top folder of each attribute value that starts with a slash.
  void mountAbsolutePathsIn(std::string_view text) {
    if (text.find("<mujoco") == std::string_view::npos) {
      return;
    }
    for (const std::string_view opening : {"\"/", "'/"}) {
      for (auto at = text.find(opening); at != std::string_view::npos; at = text.find(opening, at + 1)) {
        const std::string folder(text.substr(at + 1, text.find_first_of("/\"'>", at + 2) - at - 1));
        if (folder.size() > 1 && folders_.insert(folder).second) {
          mj_mountVFS(&vfs_, folder.c_str(), &provider_);
        }
      }
    }
  }

  const ModelFileReader& read_;
  mjpResourceProvider provider_{};
  mjVFS vfs_{};
  std::mutex mutex_;
  std::set<std::string> folders_;
  std::exception_ptr failure_;
};

/// MuJoCo's message on one line, without our scheme.
std::string tidy(std::string message) {
  for (auto at = message.find(modelFileScheme); at != std::string::npos; at = message.find(modelFileScheme)) {
    message.erase(at, modelFileScheme.size());
  }
  message = trim(message);
  for (auto at = message.find('\n'); at != std::string::npos; at = message.find('\n')) {
    message.replace(at, message.find_first_not_of('\n', at) - at, "; ");
  }
  return message;
}

/// Without a sky, MuJoCo draws a model on black.
void addSkyIfNone(mjSpec& spec) {
  for (mjsElement* texture = mjs_firstElement(&spec, mjOBJ_TEXTURE); texture != nullptr;
       texture = mjs_nextElement(&spec, texture)) {
    if (mjs_asTexture(texture)->type == mjTEXTURE_SKYBOX) {
      return;
    }
  }
  mjsTexture& sky = *mjs_addTexture(&spec);
  sky.type = mjTEXTURE_SKYBOX;
  sky.builtin = mjBUILTIN_GRADIENT;
  sky.width = sky.height = 32;
  mju_copy3(sky.rgb1, std::array{0.62, 0.70, 0.79}.data());
  mju_copy3(sky.rgb2, std::array{0.90, 0.92, 0.94}.data());
}

}  // namespace

ModelHandle compileModel(const std::string& name, const ModelFileReader& read, Warnings& warnings) {
  return compileModel(name, read, warnings, {});
}

ModelHandle compileModel(const std::string& name, const ModelFileReader& read, Warnings& warnings,
                         const ModelAmendments& amendments) {
  prepareMujoco();
  ReaderFileSystem files(read);
  std::array<char, 1024> message{};
  const std::unique_ptr<mjSpec, void (*)(mjSpec*)> spec(
      mj_parseXML((std::string(modelFileScheme) + name).c_str(), files.vfs(), message.data(), message.size()),
      mj_deleteSpec);
  files.rethrow();
  if (!spec) {
    throw InputError(tidy(message.data()));
  }
  if (amendments.afterParsing) {
    amendments.afterParsing(*spec);
  }
  // MuJoCo's short cut for a body centred on its joint would forbid moving that centre later.
  for (mjsElement* body = mjs_firstElement(spec.get(), mjOBJ_BODY); body != nullptr;
       body = mjs_nextElement(spec.get(), body)) {
    mjs_asBody(body)->simple = 0;
  }
  addSkyIfNone(*spec);
  const auto compile = [&] {
    ModelHandle compiled(mj_compile(spec.get(), files.vfs()));
    files.rethrow();
    if (!compiled) {
      throw InputError(tidy(mjs_getError(spec.get())));
    }
    return compiled;
  };
  ModelHandle model = compile();
  if (amendments.afterCompiling && amendments.afterCompiling(*spec, *model)) {
    model = compile();
  }
  if (mjs_isWarning(spec.get()) != 0) {
    warnings.push_back(name + ": " + tidy(mjs_getError(spec.get())));
  }
  if (amendments.atEnd) {
    amendments.atEnd(*spec, read);
  }
  return model;
}

}  // namespace twinbench
