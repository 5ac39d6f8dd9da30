#include "storage/file/zip_archive.h"

#include <fmt/core.h>
#include <zip.h>

#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"
#include "storage/file/unpacking.h"

namespace twinbench {
namespace {

using Source = std::unique_ptr<zip_source_t, decltype(&zip_source_free)>;

Source sourceOver(std::string_view bytes) {
  Source source(zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr), zip_source_free);
  if (!source) {
    throw std::bad_alloc();
  }
  return source;
}

/// The archive holds a reference of its own to `source`. Null if it does not open.
zip_t* openOn(const Source& source, int flags) {
  zip_t* archive = zip_open_from_source(source.get(), flags, nullptr);
  if (archive != nullptr) {
    zip_source_keep(source.get());
  }
  return archive;
}

void require(bool done) {
  if (!done) {
    throw WorkError("cannot gather the files into one archive");
  }
}

std::string archiveOf(const std::map<std::string, std::string>& files, zip_int32_t method) {
  constexpr zip_uint16_t firstOf1980 = (1 << 5) | 1;
  constexpr zip_uint32_t deflateLevel = 6;
  const Source target = sourceOver({});
  std::unique_ptr<zip_t, decltype(&zip_discard)> archive(openOn(target, ZIP_TRUNCATE), zip_discard);
  require(archive != nullptr);
  for (const auto& [name, bytes] : files) {
    const Source content = sourceOver(bytes);
    const zip_int64_t index = zip_file_add(archive.get(), name.c_str(), content.get(), ZIP_FL_ENC_GUESS);
    require(index >= 0);
    zip_source_keep(content.get());
    require(zip_set_file_compression(archive.get(), index, method,
                                     method == ZIP_CM_STORE ? 0 : deflateLevel) == 0 &&
            zip_file_set_dostime(archive.get(), index, 0, firstOf1980, 0) == 0);
  }
  require(zip_close(archive.get()) == 0);
  static_cast<void>(archive.release());  // Closing has freed it.

  zip_stat_t stat;
  require(zip_source_stat(target.get(), &stat) == 0 && zip_source_open(target.get()) == 0);
  std::string bytes(stat.size, '\0');
  require(zip_source_read(target.get(), bytes.data(), bytes.size()) == std::ssize(bytes));
  return bytes;
}

}  // namespace

bool isZip(std::string_view bytes) {
  return bytes.starts_with("PK\x03\x04");
}

ZipArchive::ZipArchive(std::string_view bytes)
    : archive_(openOn(sourceOver(bytes), ZIP_RDONLY), zip_discard) {
  if (!archive_) {
    throw InputError(
        "is a workbook or zip archive that is cut short or damaged: it has no list of its contents");
  }
  std::uint64_t total = 0;
  const auto count = static_cast<std::uint64_t>(zip_get_num_entries(archive_.get(), 0));
  for (std::uint64_t index = 0; index < count; ++index) {
    if (zip_stat_t stat; zip_stat_index(archive_.get(), index, 0, &stat) == 0 && stat.name != nullptr) {
      checkUnpackedSize(stat.size, maxUnpackedInAll);
      checkUnpackedSize(total += stat.size, maxUnpackedInAll);
      entries_.push_back({stat.name, stat.size, index});
    }
  }
}

const ZipArchive::Entry* ZipArchive::find(std::string_view name) const {
  const std::string wanted = lowerCase(name);
  const auto found = std::find_if(entries_.begin(), entries_.end(),
                                  [&](const Entry& entry) { return lowerCase(entry.name) == wanted; });
  return found == entries_.end() ? nullptr : &*found;
}

void ZipArchive::stream(const Entry& entry, const std::function<void(std::string_view)>& take) const {
  const auto fail = [&](const char* cause) {
    throw InputError(fmt::format("its part {} cannot be unpacked: {}", inQuotes(entry.name), cause));
  };
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
      zip_fopen_index(archive_.get(), entry.index, 0), zip_fclose);
  if (!file) {
    fail(zip_strerror(archive_.get()));
  }
  std::string buffer(1 << 16, '\0');
  for (std::uint64_t total = 0;;) {
    const zip_int64_t size = zip_fread(file.get(), buffer.data(), buffer.size());
    if (size == 0) {
      return;
    }
    total += static_cast<std::uint64_t>(size);
    if (size < 0 || total > entry.size) {
      fail(size < 0 ? zip_file_strerror(file.get()) : "it is larger than the archive says");
    }
    take({buffer.data(), static_cast<std::size_t>(size)});
  }
}

std::string ZipArchive::read(const Entry& entry) const {
  checkUnpackedSize(entry.size, maxUnpackedAtOnce);
  std::string bytes;
  bytes.reserve(entry.size);
  stream(entry, [&](std::string_view piece) { bytes += piece; });
  return bytes;
}

std::string zipOf(const std::map<std::string, std::string>& files) {
  return archiveOf(files, ZIP_CM_STORE);
}

std::string packedZipOf(const std::map<std::string, std::string>& files) {
  return archiveOf(files, ZIP_CM_DEFLATE);
}

}  // namespace twinbench
