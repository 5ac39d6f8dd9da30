#include "core/mechanism/model_files.h"

#include <array>
#include <filesystem>

#include "core/base/text.h"

// MuJoCo exports this for its own tests. Without it, saved numbers have six digits, and a closed loop no
// longer closes.
extern "C" void _mjPRIVATE__set_xml_precision(int digits);  // NOLINT(readability-identifier-naming)

namespace twinbench {
namespace {

using Bytes = std::shared_ptr<const std::string>;

}  // namespace

ModelFiles::ModelFiles(ModelFileReader read) : read_(std::move(read)) {
  prepareMujoco();
  mjp_defaultResourceProvider(&provider_);
  provider_.prefix = "twinbench";
  provider_.data = this;
  provider_.open = [](mjResource* resource) {
    return static_cast<ModelFiles*>(resource->provider->data)->open(*resource);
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

ModelFiles::~ModelFiles() {
  mj_deleteVFS(&vfs_);
}

SpecHandle ModelFiles::parse(const std::string& name) {
  std::array<char, 1024> message{};
  SpecHandle spec(
      mj_parseXML((std::string(modelFileScheme) + name).c_str(), &vfs_, message.data(), message.size()));
  rethrow();
  if (!spec) {
    throw InputError(tidyMessage(message.data()));
  }
  return spec;
}

SpecHandle ModelFiles::copy(const mjSpec& spec) {
  const std::lock_guard lock(compilerMutex_);
  SpecHandle copied(mj_copySpec(&spec));
  if (!copied) {
    throw InputError("MuJoCo cannot copy this model");
  }
  return copied;
}

ModelHandle ModelFiles::compile(mjSpec& spec) {
  const std::lock_guard lock(compilerMutex_);
  ModelHandle model(mj_compile(&spec, &vfs_));
  rethrow();
  if (!model) {
    throw InputError(tidyMessage(mjs_getError(&spec)));
  }
  return model;
}

std::string ModelFiles::save(const mjSpec& spec) {
  const std::lock_guard lock(compilerMutex_);
  std::array<char, 1024> message{};
  std::string text(1 << 16, '\0');
  const auto write = [&] {
    return mj_saveXMLString(&spec, text.data(), static_cast<int>(text.size()), message.data(),
                            message.size());
  };
  _mjPRIVATE__set_xml_precision(15);
  int wanted = write();
  if (wanted > 0) {
    text.resize(wanted + 1);
    wanted = write();
  }
  if (wanted != 0) {
    throw InputError("MuJoCo cannot write this model out: " + tidyMessage(message.data()));
  }
  text.resize(text.find('\0'));
  return text;
}

Bytes ModelFiles::known(const std::string& path) const {
  const auto found = files_.find(path);
  return found == files_.end() ? nullptr : found->second;
}

void ModelFiles::rethrow() const {
  if (failure_) {
    std::rethrow_exception(failure_);
  }
}

int ModelFiles::open(mjResource& resource) {
  const std::lock_guard lock(openMutex_);
  try {
    std::string_view name = resource.name;
    if (name.starts_with(modelFileScheme)) {
      name.remove_prefix(modelFileScheme.size());
    }
    const std::string path = std::filesystem::path(name).lexically_normal();
    Bytes bytes = read_ ? read_(std::string(name)) : known(path);
    if (!bytes) {
      return 0;
    }
    if (read_) {
      files_[path] = bytes;
      mountAbsolutePathsIn(*bytes);
    }
    resource.data = new Bytes(std::move(bytes));
    return 1;
  } catch (...) {
    failure_ = std::current_exception();
    return 0;
  }
}

/// MuJoCo takes an absolute path to the disk unless its top folder is mounted, and "/" cannot be. So mount
/// the top folder of each attribute value that starts with a slash.
void ModelFiles::mountAbsolutePathsIn(std::string_view text) {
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

std::string tidyMessage(std::string message) {
  for (auto at = message.find(modelFileScheme); at != std::string::npos; at = message.find(modelFileScheme)) {
    message.erase(at, modelFileScheme.size());
  }
  message = trim(message);
  for (auto at = message.find('\n'); at != std::string::npos; at = message.find('\n')) {
    message.replace(at, message.find_first_not_of('\n', at) - at, "; ");
  }
  return message;
}

}  // namespace twinbench
