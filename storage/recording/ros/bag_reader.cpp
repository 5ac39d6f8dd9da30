#include "storage/recording/ros/bag_reader.h"

#include <algorithm>
#include <set>

#include "core/base/text.h"
#include "storage/file/files.h"
#include "storage/file/text_encoding.h"
#include "storage/file/unpacking.h"
#include "storage/file/zip_archive.h"
#include "storage/recording/ros/bag_storage.h"
#include "storage/recording/ros/mcap_file.h"

namespace twinbench {
namespace {

void addFile(std::string_view bytes, std::string_view log, const std::string& place, ros::BagTopics& topics,
             const ReadProgress& progress) {
  constexpr std::size_t sqliteHeader = 100;
  Unpacked unpacked;
  if (isZstd(bytes)) {
    unpacked = unpack(Packing::Zstd, bytes);
    topics.countUnpacked(unpacked.bytes.size());
    bytes = unpacked.integrity == Integrity::Damaged ? std::string_view() : unpacked.bytes;
  }
  if (bytes.starts_with(ros::mcapMagic)) {
    ros::readMcap(bytes, place, topics, progress);
  } else if (bytes.starts_with(ros::ros1Magic)) {
    ros::readRos1Bag(bytes, place, topics, progress);
  } else if (bytes.starts_with(ros::sqliteMagic) && bytes.size() >= sqliteHeader) {
    ros::readSqliteBag(bytes, log, place, topics, progress);
  } else {
    topics.warn(place + "the file is empty or damaged, so it is left out");
  }
}

std::string withoutZstd(const std::string& name) {
  return name.ends_with(".zstd") ? name.substr(0, name.rfind('.')) : name;
}

/// In the recorder's order, in which "bag_10" follows "bag_9". A file's compressed copy is left out.
std::vector<ZipArchive::Entry> filesOf(const ZipArchive& archive) {
  std::vector<ZipArchive::Entry> files = archive.entries();
  std::erase_if(files, [](const ZipArchive::Entry& entry) { return !isBagFileName(fileNameOf(entry.name)); });
  const auto place = [](const ZipArchive::Entry& entry) {
    const std::string name = withoutZstd(entry.name);
    return std::tuple(name.size(), name, entry.name);
  };
  std::sort(files.begin(), files.end(), [&](const auto& a, const auto& b) { return place(a) < place(b); });
  files.erase(
      std::unique(files.begin(), files.end(),
                  [](const auto& a, const auto& b) { return withoutZstd(a.name) == withoutZstd(b.name); }),
      files.end());
  return files;
}

/// The metadata lists the files as "- NAME", under `relative_file_paths`.
void warnOfMissingFiles(std::string_view metadata, const std::vector<ZipArchive::Entry>& files,
                        ros::BagTopics& topics) {
  std::set<std::string> present;
  for (const ZipArchive::Entry& file : files) {
    present.insert(withoutZstd(fileNameOf(file.name)));
  }
  while (!metadata.empty()) {
    const std::string_view line = metadata.substr(0, metadata.find('\n'));
    metadata.remove_prefix(std::min(line.size() + 1, metadata.size()));
    if (const std::string_view item = trim(line);
        item.starts_with("- ") && item.find(": ") == std::string_view::npos) {
      if (const std::string name = fileNameOf(std::string(item.substr(2)));
          isBagFileName(name) && present.insert(withoutZstd(name)).second) {
        topics.warn("the bag's metadata lists " + inQuotes(printableName(name)) + ", which is not there");
      }
    }
  }
}

}  // namespace

bool isBagFileName(std::string_view name) {
  const std::string plain = withoutZstd(lowerCase(name));
  return (plain.ends_with(".mcap") || plain.ends_with(".db3") || plain.ends_with(".bag")) &&
         !plain.starts_with("._");  // "._" starts the metadata files of macOS.
}

bool isBagFile(std::string_view bytes) {
  return bytes.starts_with(ros::mcapMagic) || bytes.starts_with(ros::sqliteMagic) ||
         bytes.starts_with(ros::ros1Magic);
}

Recording readBagFile(std::string_view bytes, const ReadProgress& progress) {
  ros::BagTopics topics;
  addFile(bytes, {}, "", topics, progress);
  return topics.finish();
}

bool holdsBag(const ZipArchive& archive) {
  return !filesOf(archive).empty();
}

Recording readBagArchive(const ZipArchive& archive, const ReadProgress& progress) {
  const std::vector<ZipArchive::Entry> files = filesOf(archive);
  std::size_t total = 0;
  for (const ZipArchive::Entry& file : files) {
    total += file.size;
    if (besideFile(file.name, "") != besideFile(files.front().name, "")) {
      throw InputError("is an archive of several bags. Unpack it, and open one of them");
    }
  }
  ros::BagTopics topics;
  if (const auto* metadata = archive.find(besideFile(files.front().name, std::string(bagMetadataName)))) {
    warnOfMissingFiles(archive.read(*metadata), files, topics);
  }
  const ProgressMeter meter(progress, total);
  std::size_t done = 0;
  for (const ZipArchive::Entry& file : files) {
    const ZipArchive::Entry* log = archive.find(file.name + std::string(bagLogSuffix));
    addFile(archive.read(file), log != nullptr ? archive.read(*log) : "",
            files.size() > 1 ? printableName(fileNameOf(file.name)) + ": " : "", topics,
            meter.piece(done, file.size));
    done += file.size;
  }
  return topics.finish();
}

}  // namespace twinbench
