#include "storage/project/database.h"

#include <fmt/core.h>
#include <sqlite3.h>

#include <filesystem>

namespace twinbench {
namespace {

constexpr int busyMilliseconds = 30'000;

void checkIdentity(std::uint32_t applicationId, std::size_t version, std::size_t newestVersion) {
  if (applicationId != projectApplicationId) {
    throw InputError("is not a Twinbench project, and was left untouched");
  }
  if (version > newestVersion) {
    throw InputError(
        fmt::format("has format version {}, from a newer Twinbench; this one reads up to version {}. It was "
                    "left untouched",
                    version, newestVersion));
  }
}

/// Reads the identity from the file's header. An ordinary connection might roll back or checkpoint another
/// program's journal; an immutable one reads the main file alone. It goes through SQLite, because closing a
/// file descriptor of our own would drop the locks that other connections in this process hold.
void checkHeader(const std::filesystem::path& path, std::size_t newestVersion) {
  std::string uri = "file:";
  for (const char letter : path.string()) {
    uri += std::string_view("%?#").find(letter) == std::string_view::npos
               ? std::string(1, letter)
               : fmt::format("%{:02X}", static_cast<int>(letter));
  }
  const SQLite::Database peek(uri + "?immutable=1", SQLite::OPEN_READONLY | SQLite::OPEN_URI);
  sqlite3_file* file = nullptr;
  sqlite3_file_control(peek.getHandle(), "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file));
  // Offsets in SQLite's file header.
  constexpr std::size_t userVersionAt = 60;
  constexpr std::size_t applicationIdAt = 68;
  constexpr std::size_t headerBytes = 100;
  std::string header(headerBytes, '\0');
  if (file != nullptr && file->pMethods != nullptr) {
    file->pMethods->xRead(file, header.data(), static_cast<int>(header.size()), 0);
  }
  const auto numberAt = [&](std::size_t offset) {
    std::uint32_t number = 0;
    for (const char byte : header.substr(offset, 4)) {
      number = number << 8U | static_cast<unsigned char>(byte);
    }
    return number;
  };
  checkIdentity(header.starts_with("SQLite format 3") ? numberAt(applicationIdAt) : 0,
                numberAt(userVersionAt), newestVersion);
}

}  // namespace

Database::Database(const std::string& path, bool create, std::span<const Migration> migrations)
    : path_(path), connection_(connect(path, create, migrations.size())) {
  const std::size_t found = read([&] {
    // A rollback journal leaves one file behind; EXTRA also syncs the journal's removal, which is the commit.
    connection_.exec("PRAGMA synchronous = EXTRA; PRAGMA foreign_keys = ON; PRAGMA trusted_schema = OFF");
    return checkedVersion(migrations.size());
  });
  if (found == migrations.size()) {
    return;
  }
  write([&] {
    // Another program may have got here first.
    for (const Migration& migration : migrations.subspan(checkedVersion(migrations.size()))) {
      connection_.exec(migration.script);
      if (migration.convert != nullptr) {
        migration.convert(*this);
      }
    }
    connection_.exec(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", projectApplicationId,
                                 migrations.size()));
  });
}

SQLite::Database Database::connect(const std::string& path, bool create, std::size_t newestVersion) {
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::path absolute = fs::absolute(path, error);  // So that ":memory:" and "file:a" are names too.
  try {
    return locateErrors(path, [&] {
      const bool exists = fs::exists(absolute, error);
      if (!exists && !(create && fs::is_directory(absolute.parent_path(), error))) {
        throw InputError(create ? "its folder does not exist" : "there is no such project file");
      }
      if (exists && !fs::is_regular_file(absolute, error)) {
        throw InputError("is not a file");
      }
      // An empty file is what a kill during creation leaves.
      if (exists && fs::file_size(absolute, error) > 0) {
        checkHeader(absolute, newestVersion);
      } else if (!create) {
        throw InputError("is empty, and not a Twinbench project");
      }
      return SQLite::Database(absolute.string(), SQLite::OPEN_READWRITE | (create ? SQLite::OPEN_CREATE : 0),
                              busyMilliseconds);
    });
  } catch (const SQLite::Exception& failure) {
    rethrow(path, failure);
  }
}

std::size_t Database::checkedVersion(std::size_t newestVersion) {
  SQLite::Statement identity = query(
      "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) "
      "FROM pragma_application_id, pragma_user_version");
  identity.executeStep();
  const std::size_t version = identity.getColumn(1).getUInt();
  if (version > 0 || identity.getColumn(2).getInt() > 0) {
    checkIdentity(identity.getColumn(0).getUInt(), version, newestVersion);
  }
  return version;
}

void Database::rethrow(const std::string& path, const SQLite::Exception& error) {
  switch (error.getErrorCode()) {
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
      throw InputError(fmt::format("{}: is damaged ({}). Restore it from a backup", path, error.what()));
    case SQLITE_FULL:
      throw WorkError(path +
                      ": the disk is full. What was stored before is safe. Free some space, and try again");
    case SQLITE_BUSY:
      throw WorkError(path + ": another program has kept it locked for too long. Try again");
    case SQLITE_READONLY:
    case SQLITE_CANTOPEN:
      throw WorkError(path +
                      ": cannot be opened for writing. Check the permissions of the file and its folder, or "
                      "copy it to a folder that you can write to");
    default:
      throw WorkError(fmt::format("{}: {}", path, error.what()));
  }
}

std::string_view bytesOf(const SQLite::Column& column) {
  const void* data = column.getBlob();
  return {static_cast<const char*>(data), static_cast<std::size_t>(column.getBytes())};
}

}  // namespace twinbench
