#include "storage/project/format7.h"

#include <pugixml.hpp>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>

#include "core/base/text.h"
#include "storage/file/files.h"
#include "storage/project/compression.h"
#include "storage/project/result_packing.h"
#include "storage/project/stored_files.h"

namespace twinbench {
namespace {

template <class... Values>
std::vector<std::string> textsOf(Database& database, const char* sql, const Values&... values) {
  std::vector<std::string> texts;
  for (auto row = database.query(sql, values...); row.executeStep();) {
    texts.push_back(row.getColumn(0).getString());
  }
  return texts;
}

/// One damaged item must not keep the rest of a project from opening.
template <class Action>
void unlessDamaged(const Action& action) {
  try {
    action();
  } catch (const InputError&) {
    return;
  }
}

/// Calls `action` with a trigger that keeps rows from changing out of the way.
template <class Action>
void withoutTrigger(Database& database, const std::string& name, const Action& action) {
  const std::vector<std::string> definitions =
      textsOf(database, "SELECT sql FROM sqlite_schema WHERE type = 'trigger' AND name = ?", name);
  database.execute(("DROP TRIGGER IF EXISTS " + name).c_str());
  action();
  for (const std::string& definition : definitions) {
    database.execute(definition.c_str());
  }
}

/// A run's basis is that of its snapshot, if that is a version of an experiment. If it is a variant's, it is
/// that of the version which was the latest then.
void addBases(Database& database) {
  std::map<std::string, std::vector<std::int64_t>> runsBySnapshot;
  for (auto row = database.query(R"sql(
SELECT id, coalesce(
  (SELECT snapshot FROM item WHERE snapshot = run.snapshot),
  (SELECT snapshot FROM item WHERE role = 'experiment' AND created <= run.created
     AND name = coalesce((SELECT filed_under FROM run_filing WHERE run_filing.run = run.id), run.experiment)
   ORDER BY version DESC),
  snapshot)
FROM run WHERE basis = '')sql");
       row.executeStep();) {
    runsBySnapshot[row.getColumn(1).getString()].push_back(row.getColumn(0).getInt64());
  }
  for (const auto& entry : runsBySnapshot) {
    unlessDamaged([&] {
      const std::string basis = readSnapshot(database, entry.first).basis();
      for (const std::int64_t run : entry.second) {
        database.execute("UPDATE run SET basis = ? WHERE id = ?", basis, run);
      }
    });
  }
}

/// Stores `after` in place of `before`, and lets all that named the one name the other.
void replaceSnapshot(Database& database, const Snapshot& before, const Snapshot& after) {
  const std::string old = before.hash();
  const std::string hash = after.hash();
  database.execute("DELETE FROM snapshot_file WHERE snapshot = ?", old);
  for (std::size_t position = 0; position < after.files.size(); ++position) {
    const InputFile& file = after.files[position];
    database.execute("INSERT OR IGNORE INTO snapshot_file VALUES (?, ?, ?, ?, ?, ?, ?)", hash, position,
                     nameOf(file.role), file.name, file.title, file.synthetic, file.blob.hash());
  }
  for (const char* table : {"item", "run", "measurement", "study_experiment"}) {
    database.execute(("UPDATE " + std::string(table) + " SET snapshot = ? WHERE snapshot = ?").c_str(), hash,
                     old);
  }
  for (const char* update :
       {"UPDATE run SET basis = ? WHERE basis = ?", "UPDATE study_experiment SET basis = ? WHERE basis = ?",
        "UPDATE study_experiment SET accepted_basis = ? WHERE accepted_basis = ?"}) {
    database.execute(update, after.basis(), before.basis());
  }
}

/// For each mesh of the URDF `model` that `names` lacks, the name among them that MuJoCo's own loader gave
/// it: the mesh's path or its file's name, under `meshdir`, beside the model.
std::map<std::string, std::string> oldMeshNames(const std::string& model, const std::string& text,
                                                const std::vector<std::string>& names) {
  pugi::xml_document document;
  document.load_buffer(text.data(), text.size());
  const pugi::xml_node robot = document.child("robot");
  const std::filesystem::path folder = robot.child("mujoco").child("compiler").attribute("meshdir").value();
  std::map<std::string, std::string> old;
  for (const pugi::xpath_node& mesh : robot.select_nodes("link/*/geometry/mesh")) {
    const std::string name = mesh.node().attribute("filename").value();
    const std::array candidates{name, besideFile(model, folder / name),
                                besideFile(model, folder / fileNameOf(name))};
    if (const auto* const found = std::ranges::find_first_of(candidates, names);
        found != candidates.end() && *found != name) {
      old[name] = *found;
    }
  }
  return old;
}

/// A snapshot's model files lie together, in the order of their names.
Snapshot withMeshNames(Snapshot snapshot, const std::map<std::string, std::string>& old) {
  std::map<std::string, InputFile> models;
  for (const InputFile& file : snapshot.files) {
    if (file.role == FileRole::Model &&
        std::ranges::none_of(old, [&](const auto& each) { return each.second == file.name; })) {
      models[file.name] = file;
    }
  }
  for (const auto& [name, oldName] : old) {
    models[name] = {FileRole::Model, name, name, false, snapshot.find(FileRole::Model, oldName)->blob};
  }
  std::erase_if(snapshot.files, [](const InputFile& file) { return file.role == FileRole::Model; });
  for (std::ptrdiff_t position = 1; const auto& entry : models) {
    snapshot.files.insert(snapshot.files.begin() + position++, entry.second);
  }
  return snapshot;
}

void renameMeshes(Database& database, const std::string& hash) {
  const std::vector<std::string> names =
      textsOf(database, "SELECT name FROM snapshot_file WHERE snapshot = ? AND role = 'model'", hash);
  std::map<std::string, std::string> old;
  for (auto row = database.query("SELECT name, data FROM snapshot_file JOIN blob USING (sha256) WHERE "
                                 "snapshot = ? AND role = 'model' "
                                 "AND (name LIKE '%.urdf' OR name LIKE '%.xml')",
                                 hash);
       row.executeStep();) {
    old.merge(oldMeshNames(row.getColumn(0).getString(), decompress(bytesOf(row.getColumn(1))), names));
  }
  if (!old.empty()) {
    const Snapshot before = readSnapshot(database, hash);
    replaceSnapshot(database, before, withMeshNames(before, old));
  }
}

/// The mark that a text lacks, going by the zero halves of its first two characters; empty if it is not
/// UTF-16.
std::string_view missingMark(std::string_view start) {
  if (start.size() < 4 || (start[0] == 0) == (start[1] == 0) || (start[2] == 0) == (start[3] == 0)) {
    return {};
  }
  return start[0] == 0 ? "\xFE\xFF" : "\xFF\xFE";
}

void addByteOrderMark(Database& database, const std::string& sha256) {
  Blob marked;
  {
    auto row = database.query("SELECT data FROM blob WHERE sha256 = ?", sha256);
    const std::string_view frame = row.executeStep() ? bytesOf(row.getColumn(0)) : "";
    const std::string_view mark = missingMark(decompressStart(frame, 4));
    if (mark.empty()) {
      return;
    }
    marked = Blob(std::string(mark) + verifiedBlob(sha256, frame).copy());
  }
  insertBlob(database, marked);  // The original bytes stay too, under their own hash.
  database.execute("UPDATE item SET sha256 = ? WHERE sha256 = ?", marked.hash(), sha256);
  for (const std::string& hash :
       textsOf(database, "SELECT DISTINCT snapshot FROM snapshot_file WHERE sha256 = ?", sha256)) {
    const Snapshot before = readSnapshot(database, hash);
    Snapshot after = before;
    for (InputFile& file : after.files) {
      if (file.blob.hash() == sha256) {
        file.blob = marked;
      }
    }
    replaceSnapshot(database, before, after);
  }
}

StudyResult earlierResult(std::string_view bytes) {
  constexpr std::string_view format6Mark = "\xff\xff\xff\xff\xff\xff\xff\xff";
  const bool isFormat6 = bytes.starts_with(format6Mark);
  StudyResult result = isFormat6 ? unpackResult(bytes.substr(format6Mark.size()), ResultLayout::Format6)
                                 : unpackResult(bytes, ResultLayout::Format5);
  if (!isFormat6) {
    for (Finding& finding : result.warnings) {
      finding.code = "unclassified";
    }
  }
  constexpr std::string_view bandTitle =
      "Prediction of ";  // The channel followed, and the band was the last series.
  for (Chart& chart : result.charts) {
    if (chart.title.starts_with(bandTitle) && !chart.series.empty()) {
      chart.series.back().predictedChannel = chart.title.substr(bandTitle.size());
    }
  }
  return result;
}

void repackResult(Database& database, const std::string& study) {
  std::string frame;
  if (auto row = database.query("SELECT result FROM study_result WHERE study = ?", study);
      row.executeStep()) {
    frame = compress(packResult(earlierResult(decompress(bytesOf(row.getColumn(0))))));
  }
  database.execute("UPDATE study_result SET result = ? WHERE study = ?", Bytes{frame}, study);
}

void convertEach(Database& database, const char* listing, void (*convert)(Database&, const std::string&)) {
  for (const std::string& key : textsOf(database, listing)) {
    unlessDamaged([&] { convert(database, key); });
  }
}

}  // namespace

void convertToFormat7(Database& database) {
  withoutTrigger(database, "runs_are_immutable", [&] {
    addBases(database);
    convertEach(database, "SELECT DISTINCT snapshot FROM snapshot_file", renameMeshes);
    convertEach(
        database,
        "SELECT DISTINCT sha256 FROM item WHERE role IN ('recording', 'tracker') OR role = 'model' AND "
        "(name LIKE '%.urdf' OR name LIKE '%.xml' OR name LIKE '%.mjcf' OR name LIKE '%.toml')",
        addByteOrderMark);
  });
  withoutTrigger(database, "results_are_immutable",
                 [&] { convertEach(database, "SELECT study FROM study_result", repackResult); });
}

}  // namespace twinbench
