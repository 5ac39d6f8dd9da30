#include "storage/recording/formats/folder_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/text.h"
#include "storage/file/files.h"
#include "storage/file/text_encoding.h"
#include "storage/recording/channel_builder.h"
#include "storage/recording/python/python_reader.h"
#include "storage/recording/settings.h"
#include "storage/recording/signals/element_names.h"
#include "storage/recording/signals/parts.h"
#include "storage/recording/signals/tables.h"
#include "storage/recording/signals/timeline.h"
#include "storage/recording/text/csv_rows.h"
#include "storage/recording/text/json_table.h"

namespace twinbench {
namespace {

using Entries = std::vector<ZipArchive::Entry>;

std::string_view withoutCompression(std::string_view name) {
  return name.ends_with(".gz") || name.ends_with(".zst") ? name.substr(0, name.rfind('.')) : name;
}

/// By name, and named as from the one folder that holds them all.
Entries tableFilesOf(const ZipArchive& archive) {
  Entries files = archive.entries();
  std::erase_if(files,
                [](const ZipArchive::Entry& entry) { return !isTableFileName(fileNameOf(entry.name)); });
  std::ranges::sort(files, {}, &ZipArchive::Entry::name);
  const std::string folder = files.empty() ? "" : besideFile(files.front().name, "");
  if (std::ranges::all_of(files,
                          [&](const ZipArchive::Entry& file) { return file.name.starts_with(folder); })) {
    for (ZipArchive::Entry& file : files) {
      file.name.erase(0, folder.size());
    }
  }
  return files;
}

void prefixChannels(Recording& part, const std::string& prefix) {
  if (const RecordedChannel* time = detectTimeChannel(part)) {
    part.clock = time - part.channels.data();
  }
  for (RecordedChannel& channel : part.channels) {
    channel.aliases.push_back(channel.name);
    for (std::size_t i = 0, count = channel.aliases.size() - 1; i < count; ++i) {
      channel.aliases.push_back(prefix + channel.aliases[i]);
    }
    channel.name.insert(0, prefix);
    channel.heading.insert(0, channel.heading.empty() ? "" : prefix);
  }
}

/// Whether it has more than a time and texts, as a list of events has.
bool hasSignals(const Recording& table) {
  return std::ranges::any_of(partsOf(table), [](const Recording* part) {
    const RecordedChannel* time = detectTimeChannel(*part);
    return std::ranges::any_of(part->channels, [&](const RecordedChannel& channel) {
      return &channel != time &&
             std::ranges::any_of(channel.values, [](double value) { return !std::isnan(value); });
    });
  });
}

class FolderReader {
 public:
  FolderReader(const ZipArchive& archive, const TableLayouts& stated, const TableReader& readTable)
      : archive_(archive), stated_(stated), readTable_(readTable) {}

  Recording read(const ReadProgress& progress) {
    Entries files = tableFilesOf(archive_);
    Entries arrays;
    std::ranges::copy_if(files, std::back_inserter(arrays), isNpyFile);
    std::erase_if(files, isNpyFile);
    if (files.size() > maxFolderFiles) {
      throw InputError(fmt::format("has more than {} tables, which is the maximum", maxFolderFiles));
    }
    if (!arrays.empty()) {
      tables_.push_back(
          readNpyFiles(archive_, arrays, layoutOf(stated_, ""), files.empty() ? progress : nullptr));
      if (files.empty()) {
        return std::move(tables_.front());
      }
      tables_.front().layouts.clear();  // Under no name, it would hold for every table.
    }
    const ProgressMeter meter(progress, files.size());
    for (const ZipArchive::Entry& file : files) {
      add(file, meter.piece(&file - files.data(), 1));
    }
    return finish();
  }

 private:
  static bool isNpyFile(const ZipArchive::Entry& file) { return lowerCase(file.name).ends_with(".npy"); }

  void add(const ZipArchive::Entry& file, const ReadProgress& progress) {
    const std::string_view plain = withoutCompression(file.name);
    const std::string name = unusedName(printableName(plain.substr(0, plain.rfind('.'))), namesOf(tables_));
    const std::string bytes = archive_.read(file);
    try {
      Recording table = readTable_(bytes, layoutOf(stated_, name), progress);
      if (hasSignals(table)) {
        table.name = name;
        prefixChannels(table, name + '/');
        for (Recording& part : table.parts) {
          prefixChannels(part, name + '/');
        }
        tables_.push_back(std::move(table));
      }
    } catch (const InputError& error) {
      if (!addNames(name, bytes) && !addSettings(name, bytes)) {
        faults_.push_back(Finding::warning(
            "partly-read", "", fmt::format("{} is left out: {}", printableName(file.name), error.what())));
      }
    }
    std::size_t cells = 0;
    for (const Recording& table : tables_) {
      for (const Recording* part : partsOf(table)) {
        checkCells(cells += part->channels.size() * part->rows());
      }
    }
  }

  /// Takes a file such as joint_list.txt, which has a name on each line.
  bool addNames(const std::string& file, std::string_view bytes) {
    constexpr std::size_t maxBytes = 4096;
    const std::string lower = lowerCase(file);
    if (bytes.size() > maxBytes ||
        (lower.find("joint") == std::string::npos && lower.find("name") == std::string::npos)) {
      return false;
    }
    const std::string decoded = decodeText(bytes);
    std::vector<std::string> names;
    for (std::string_view text = decoded; !text.empty();) {
      if (const std::string_view line = trim(takeLine(text)); !line.empty()) {
        addSetting(settings_, Setting{fmt::format("{}[{}]", file, names.size()), {}, "", std::string(line)});
        names.emplace_back(line);
      }
    }
    nameLists_.push_back(std::move(names));
    return true;
  }

  /// Takes a JSON file that has no samples.
  bool addSettings(const std::string& file, std::string_view bytes) {
    KeyedTable::Cells cells;
    const std::optional<std::string_view> text =
        bytes.size() <= maxSettingsBytes ? textInPlace(bytes) : std::nullopt;
    if (!text || !readJsonCells(*text, 1, cells)) {
      return false;
    }
    for (const auto& [path, cell] : cells) {
      addSetting(settings_, fmt::format("{}/{}", file, path), cell);
    }
    return true;
  }

  Recording finish() {
    if (tables_.empty()) {
      throw InputError("holds no table of numbers" + (faults_.empty() ? "" : ": " + faults_.front().text));
    }
    for (Recording& table : tables_) {
      for (const std::vector<std::string>& names : nameLists_) {
        aliasElements(table, names, table.name.empty() ? "" : table.name + '/');
      }
    }
    Recording whole = joinTables(std::move(tables_), std::move(faults_));
    for (Setting& setting : settings_) {
      addSetting(whole.settings, std::move(setting));
    }
    return whole;
  }

  static constexpr std::size_t maxSettingsBytes = 100'000;

  const ZipArchive& archive_;
  const TableLayouts& stated_;
  const TableReader& readTable_;
  std::vector<Recording> tables_;
  std::vector<std::vector<std::string>> nameLists_;
  std::vector<Setting> settings_;
  Warnings faults_;
};

}  // namespace

bool isTableFileName(std::string_view name) {
  const std::string lower = lowerCase(name);
  const std::string_view plain = withoutCompression(lower);
  // "." starts hidden files, and "~" Excel's locks.
  return name.find_first_of(".~") != 0 && !lower.starts_with("readme") && !lower.starts_with("licen") &&
         std::ranges::any_of(std::array{".csv", ".tsv", ".txt", ".dat", ".log", ".json", ".jsonl", ".xlsx",
                                        ".mat", ".h5", ".hdf5", ".npy", ".npz", ".pt", ".pkl", ".parquet"},
                             [&](const char* ending) { return plain.ends_with(ending); });
}

bool holdsTables(const ZipArchive& archive) {
  return archive.find("_rels/.rels") == nullptr && !tableFilesOf(archive).empty();
}

Recording readTables(const ZipArchive& archive, const TableLayouts& stated, const TableReader& readTable,
                     const ReadProgress& progress) {
  return FolderReader(archive, stated, readTable).read(progress);
}

}  // namespace twinbench
