#include <SQLiteCpp/Column.h>
#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>
#include <fmt/core.h>
#include <sqlite3.h>

#include "storage/file/byte_cursor.h"
#include "storage/file/temporary_folder.h"
#include "storage/file/text_encoding.h"
#include "storage/recording/ros/bag_storage.h"

namespace twinbench::ros {
namespace {

/// SQLite would fill the rest of a page that is cut off with zeros, and read those as messages.
std::string_view wholePages(std::string_view bytes) {
  ByteCursor header(bytes, std::endian::big);
  header.take(sqliteMagic.size());
  const std::size_t stated = header.read<std::uint16_t>();
  const std::size_t page = stated <= 1 ? 65536 : stated;  // The header writes 65536 as 1.
  return bytes.substr(0, bytes.size() / page * page);
}

/// The file is untrusted, so nothing in it may run as a query.
void disableEmbeddedSql(SQLite::Database& database) {
  for (const int option :
       {SQLITE_DBCONFIG_ENABLE_VIEW, SQLITE_DBCONFIG_ENABLE_TRIGGER, SQLITE_DBCONFIG_TRUSTED_SCHEMA}) {
    sqlite3_db_config(database.getHandle(), option, 0, nullptr);
  }
  sqlite3_drop_modules(database.getHandle(), nullptr);
  database.exec("PRAGMA cell_size_check = ON");
  database.exec("PRAGMA writable_schema = ON");  // So that a file that is cut short still opens.
}

std::map<std::int64_t, std::size_t> declareTopics(SQLite::Database& database, BagTopics& topics) {
  std::map<std::string, TopicInfo> definitions;
  if (database.tableExists("message_definitions")) {
    SQLite::Statement rows(
        database,
        "SELECT topic_type, encoding, encoded_message_definition FROM message_definitions LIMIT 10000");
    while (rows.executeStep()) {
      definitions[rows.getColumn(0).getString()] = {
          .definitionEncoding = rows.getColumn(1).getString(),
          .definition = std::make_shared<const std::string>(rows.getColumn(2).getString())};
    }
  }
  std::map<std::int64_t, std::size_t> numbers;
  SQLite::Statement rows(database, "SELECT id, name, type, serialization_format FROM topics LIMIT 10000");
  while (rows.executeStep()) {
    TopicInfo info = definitions[rows.getColumn(2).getString()];
    info.name = rows.getColumn(1).getString();
    info.type = rows.getColumn(2).getString();
    info.encoding = rows.getColumn(3).getString();
    numbers[rows.getColumn(0).getInt64()] = topics.declare(info);
  }
  return numbers;
}

/// Counts the messages that were `read`, even if it throws.
void readMessages(SQLite::Database& database, std::size_t size, BagTopics& topics,
                  const ReadProgress& progress, std::size_t& read) {
  constexpr std::size_t minOverhead = 6;  // Bytes that the file needs for a row.
  const auto numbers = declareTopics(database, topics);
  ProgressMeter meter(progress, size);
  SQLite::Statement rows(database, "SELECT topic_id, timestamp, data FROM messages NOT INDEXED");
  for (std::size_t passed = 0; rows.executeStep(); ++read) {
    const SQLite::Column data = rows.getColumn(2);
    const std::string_view message(static_cast<const char*>(data.getBlob()), data.getBytes());
    const auto topic = numbers.find(rows.getColumn(0).getInt64());
    meter.reach(passed += message.size() + minOverhead);
    if (passed > size || topic == numbers.end()) {
      throw SQLite::Exception("its tables contradict themselves");
    }
    topics.add(topic->second, rows.getColumn(1).getInt64(), message);
  }
}

}  // namespace

void readSqliteBag(std::string_view bytes, std::string_view log, const std::string& place, BagTopics& topics,
                   const ReadProgress& progress) {
  const TemporaryFolder folder;
  folder.append("bag", wholePages(bytes));
  folder.append("bag-wal", log);
  std::size_t read = 0;
  try {
    SQLite::Database database(folder.path("bag"), SQLite::OPEN_READWRITE);
    disableEmbeddedSql(database);
    if (!database.tableExists("messages") || !database.tableExists("topics")) {
      throw InputError(place + "is an SQLite database, but not a ROS 2 bag");
    }
    readMessages(database, bytes.size() + log.size(), topics, progress, read);
  } catch (const SQLite::Exception& error) {
    topics.warn(
        fmt::format("{}the database is cut short or damaged ({}), so only its first {} messages were read",
                    place, printableName(error.what()), read));
  }
}

}  // namespace twinbench::ros
