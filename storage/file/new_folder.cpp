#include "storage/file/new_folder.h"

#include <fmt/core.h>

#include <filesystem>
#include <vector>

#include "core/base/error.h"
#include "storage/file/files.h"
#include "storage/file/write_fault.h"

namespace twinbench {
namespace {

namespace fs = std::filesystem;

std::string freePath(const std::string& path) {
  std::error_code fault;
  const fs::path whole = (fs::weakly_canonical(fs::absolute(path, fault), fault) / "").parent_path();
  if (path.empty() ||
      (fs::exists(whole, fault) && (!fs::is_directory(whole, fault) || !fs::is_empty(whole, fault)))) {
    throw InputError(path + ": is in use already; choose a new name or an empty folder");
  }
  return whole;
}

std::string createDraft(const std::string& path, const std::string& shownAs) {
  std::error_code fault;
  std::string draft;
  int number = 0;
  do {
    draft = fmt::format("{}.part{}", path, ++number);
  } while (!fs::create_directory(draft, fault) && (!fault || fault == std::errc::file_exists));
  if (fault) {
    throw InputError(fmt::format("{}: cannot be created: {}", shownAs, writeFault(fault.value())));
  }
  return draft;
}

}  // namespace

NewFolder::NewFolder(const std::string& path)
    : path_(freePath(path)), draft_([&] { return createDraft(path_, path); }) {}

void NewFolder::write(const std::string& name, std::string_view bytes) const {
  const fs::path target = fs::path(draft_.path()) / name;
  {
    const SignalHold hold;    // Or this could bring back a draft that has been removed.
    std::error_code ignored;  // Writing the file reports it.
    fs::create_directories(target.parent_path(), ignored);
  }
  writeFile(target, [&](const WriteText& take) { take(bytes); });
}

void NewFolder::finish() const {
  const SignalHold hold;
  std::error_code fault;
  if (fs::equivalent(path_, ".", fault)) {  // A shell that is in it would be left in a deleted folder.
    for (const fs::path& entry : std::vector<fs::path>(fs::directory_iterator(draft_.path(), fault), {})) {
      if (!fault) {
        fs::rename(entry, path_ / entry.filename(), fault);
      }
    }
  } else {
    fs::rename(draft_.path(), path_, fault);
  }
  if (fault) {
    throw WorkError(fmt::format("{}: cannot be put in place: {}", path_, fault.message()));
  }
}

}  // namespace twinbench
