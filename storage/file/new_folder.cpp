#include "storage/file/new_folder.h"

#include <fmt/core.h>

#include <filesystem>
#include <vector>

#include "core/base/error.h"
#include "storage/file/files.h"
#include "storage/file/write_fault.h"

namespace twinbench {

namespace fs = std::filesystem;

NewFolder::NewFolder(const std::string& path) {
  std::error_code fault;
  path_ = (fs::weakly_canonical(fs::absolute(path, fault), fault) / "").parent_path();
  if (path.empty() ||
      (fs::exists(path_, fault) && (!fs::is_directory(path_, fault) || !fs::is_empty(path_, fault)))) {
    throw InputError(path + ": is in use already; choose a new name or an empty folder");
  }
  int number = 0;
  do {
    draft_ = fmt::format("{}.part{}", path_, ++number);
  } while (!fs::create_directory(draft_, fault) && (!fault || fault == std::errc::file_exists));
  if (fault) {
    throw InputError(fmt::format("{}: cannot be created: {}", path, writeFault(fault.value())));
  }
}

NewFolder::~NewFolder() {
  std::error_code ignored;
  fs::remove_all(draft_, ignored);
}

void NewFolder::write(const std::string& name, std::string_view bytes) const {
  const fs::path target = fs::path(draft_) / name;
  std::error_code ignored;  // Writing the file reports it.
  fs::create_directories(target.parent_path(), ignored);
  writeFile(target, [&](const WriteText& take) { take(bytes); });
}

void NewFolder::finish() const {
  std::error_code fault;
  if (fs::equivalent(path_, ".", fault)) {  // A shell that is in it would be left in a deleted folder.
    for (const fs::path& entry : std::vector<fs::path>(fs::directory_iterator(draft_, fault), {})) {
      fault ? void() : fs::rename(entry, path_ / entry.filename(), fault);
    }
  } else {
    fs::rename(draft_, path_, fault);
  }
  if (fault) {
    throw WorkError(fmt::format("{}: cannot be put in place: {}", path_, fault.message()));
  }
}

}  // namespace twinbench
