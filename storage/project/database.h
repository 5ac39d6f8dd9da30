#pragma once

#include <SQLiteCpp/Column.h>
#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>

#include <span>
#include <string>
#include <string_view>

#include "core/base/error.h"
#include "storage/file/unfinished.h"
#include "storage/project/schema.h"

namespace twinbench {

/// Marks bytes to be bound as a BLOB.
struct Bytes {
  std::string_view bytes;
};

/// One connection to a project file. It belongs to one thread at a time.
class Database {
 public:
  /// Opens the file and brings it to the version of the last of `migrations`, all or nothing. A foreign or
  /// newer file is refused before SQLite has touched it. Throws InputError or WorkError.
  Database(const std::string& path, bool create, std::span<const Migration> migrations);

  /// A statement with `values` bound to its ?s in order. No user's text is ever part of `sql`.
  template <class... Values>
  SQLite::Statement query(const char* sql, const Values&... values) {
    SQLite::Statement statement(connection_, sql);
    [[maybe_unused]] int index = 0;
    (bind(statement, ++index, values), ...);
    return statement;
  }

  template <class... Values>
  void execute(const char* sql, const Values&... values) {
    query(sql, values...).exec();
  }

  [[nodiscard]] std::int64_t lastRowId() const { return connection_.getLastInsertRowid(); }

  /// Calls `action`, and turns its failures into errors that name the file.
  template <class Action>
  auto read(const Action& action) {
    try {
      return locateErrors(path_, action);
    } catch (const SQLite::Exception& error) {
      rethrow(path_, error);
    }
  }

  /// As `read`, in one transaction: when this returns, all of it is on the disk; otherwise none of it is.
  template <class Action>
  void write(const Action& action) {
    read([&] {
      connection_.exec("BEGIN IMMEDIATE");
      const SignalHold hold;  // Or Ctrl+C would leave a journal beside the project.
      try {
        action();
        connection_.exec("COMMIT");
      } catch (...) {
        connection_.tryExec("ROLLBACK");
        throw;
      }
    });
  }

 private:
  template <class Value>
  static void bind(SQLite::Statement& statement, int index, const Value& value) {
    if constexpr (std::is_same_v<Value, Bytes>) {
      statement.bindNoCopy(index, value.bytes.data(), static_cast<int>(value.bytes.size()));
    } else if constexpr (std::is_integral_v<Value>) {
      statement.bind(index, static_cast<std::int64_t>(value));
    } else if constexpr (std::is_floating_point_v<Value>) {
      statement.bind(index, value);
    } else {
      statement.bind(index, std::string(value));
    }
  }

  static SQLite::Database connect(const std::string& path, bool create, std::size_t newestVersion);
  [[noreturn]] static void rethrow(const std::string& path, const SQLite::Exception& error);
  std::size_t checkedVersion(std::size_t newestVersion);

  std::string path_;
  SQLite::Database connection_;
};

/// A BLOB column, valid until the statement's next step.
std::string_view bytesOf(const SQLite::Column& column);

}  // namespace twinbench
