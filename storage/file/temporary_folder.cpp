#include "storage/file/temporary_folder.h"

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "core/base/error.h"

namespace twinbench {
namespace {

[[noreturn]] void fail(const std::string& path) {
  throw WorkError("cannot write " + path + ": " + std::generic_category().message(errno) +
                  ". Set TMPDIR to a folder that has room");
}

}  // namespace

TemporaryFolder::TemporaryFolder() {
  const char* named = std::getenv("TMPDIR");
  folder_ = std::string(named != nullptr && *named != '\0' ? named : "/tmp") + "/twinbench-XXXXXX";
  if (mkdtemp(folder_.data()) == nullptr) {
    fail(folder_);
  }
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

void TemporaryFolder::append(const std::string& name, std::string_view bytes) const {
  std::ofstream file(path(name), std::ios::binary | std::ios::app);
  if (!(file << bytes).flush()) {
    fail(path(name));
  }
}

}  // namespace twinbench
