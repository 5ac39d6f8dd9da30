#include "storage/recording/matlab/mat_arrays.h"

#include <fmt/core.h>

#include <filesystem>
#include <fstream>

#include "storage/file/byte_cursor.h"
#include "storage/file/isolation.h"
#include "storage/file/temporary_folder.h"
#include "storage/file/text_encoding.h"
#include "storage/file/unpacking.h"
#include "storage/recording/matlab/hdf5_repair.h"

namespace twinbench::matlab {
namespace {

constexpr std::size_t headerSize = 128;
constexpr std::size_t tagSize = 8;
constexpr std::uint32_t matrixTag = 14;
constexpr std::uint32_t compressedTag = 15;

/// The element that a compressed one holds; empty if it is damaged.
std::string inflated(std::string_view packed, std::endian order) {
  const Unpacked start = unpack(Packing::Deflate, packed, tagSize);
  if (start.bytes.size() < tagSize) {
    return {};
  }
  ByteCursor tag(start.bytes, order);
  const bool isMatrix = tag.read<std::uint32_t>() == matrixTag;
  const std::size_t size = tagSize + tag.read<std::uint32_t>();
  Unpacked whole = unpack(Packing::Deflate, packed, size);
  return isMatrix && whole.integrity == Integrity::Whole && whole.bytes.size() == size
             ? std::move(whole.bytes)
             : "";
}

/// Copies the variables of a version 5 file that are whole, unpacked. matio would fill one that is cut short
/// with zeros, and does not look at checksums. Returns their size.
std::size_t copyWholeVariables(std::string_view bytes, const TemporaryFolder& folder, Warnings& warnings,
                               const ReadProgress& progress) {
  const std::endian order = bytes[headerSize - 1] == 'M' ? std::endian::little : std::endian::big;
  ByteCursor cursor(bytes, order);
  folder.append("file.mat", cursor.take(headerSize));
  ProgressMeter meter(progress, bytes.size());
  std::size_t total = 0;
  std::vector<int> damaged;
  for (int number = 1; cursor.rest().find_first_not_of('\0') != std::string_view::npos; ++number) {
    meter.reach(cursor.position());
    const std::string_view start = cursor.rest();
    const std::uint32_t type = start.size() < tagSize ? 0 : cursor.read<std::uint32_t>();
    const std::uint32_t size = type == 0 ? 0 : cursor.read<std::uint32_t>();
    if ((type != matrixTag && type != compressedTag) || size > cursor.rest().size()) {
      warnings.push_back(Finding::warning(
          "partly-read", "",
          fmt::format("the file is cut short or damaged in variable {}, so only those before it were read",
                      number)));
      break;
    }
    const std::string unpacked = type == compressedTag ? inflated(cursor.rest().substr(0, size), order) : "";
    const std::string_view element = type == compressedTag ? unpacked : start.substr(0, tagSize + size);
    cursor.take(size);
    checkUnpackedSize(total += element.size(), maxUnpackedInAll);
    if (element.empty()) {
      damaged.push_back(number);
    } else {
      folder.append("file.mat", element);
    }
  }
  if (!damaged.empty()) {
    warnings.push_back(
        Finding::warning("partly-read", "",
                         fmt::format("variable {} fails its checksum, so it is left out ({} in all)",
                                     damaged.front(), damaged.size())));
  }
  return total;
}

/// Reads what extractArrays wrote, which may break off anywhere.
class Extract {
 public:
  explicit Extract(const std::string& path) : file_(path, std::ios::binary) {
    std::error_code error;
    left_ = std::filesystem::file_size(path, error);
    if (error) {
      left_ = 0;
    }
  }

  /// Throws DamagedData.
  Array next() {
    Array array{.content = take<std::vector<Content>>(1).front()};
    array.path = printableName(takeCounted<std::string>());
    array.size = takeCounted<std::vector<std::size_t>>();
    if (array.content == Content::Numbers) {
      array.numbers = takeCounted<std::vector<double>>();
    } else if (array.content == Content::Counts) {
      array.counts = takeCounted<std::vector<std::int64_t>>();
    } else {
      array.text = printableName(takeCounted<std::string>());
    }
    return array;
  }

 private:
  template <class Items>
  Items take(std::uint64_t count) {
    constexpr std::size_t each = sizeof(typename Items::value_type);
    if (count > left_ / each) {
      throw DamagedData();
    }
    left_ -= count * each;
    Items items(count, {});
    file_.read(reinterpret_cast<char*>(items.data()), static_cast<std::streamsize>(count * each));
    return items;
  }

  template <class Items>
  Items takeCounted() {
    return take<Items>(take<std::vector<std::uint64_t>>(1).front());
  }

  std::ifstream file_;
  std::uint64_t left_ = 0;
};

}  // namespace

std::vector<Array> readArrays(std::string_view bytes, Warnings& warnings, const ReadProgress& progress) {
  const TemporaryFolder folder;
  const ProgressMeter stages(progress, 2);
  // The time limit grows with the unpacked size, which for version 7.3 is not known. The values are assumed.
  constexpr std::size_t compressionRatio = 10;
  constexpr std::size_t baseSeconds = 10;
  constexpr std::size_t minBytesPerSecond = 2'000'000;
  std::size_t size = compressionRatio * bytes.size();
  const bool isHdf5 = bytes.substr(headerSize - 4, 2).find('\2') != std::string_view::npos;
  if (isHdf5) {
    folder.append("file.mat", bytes);
  } else {
    size = copyWholeVariables(bytes, folder, warnings, stages.piece(0, 1));
  }
  const IsolationLimits limits{.seconds = static_cast<unsigned>(baseSeconds + size / minBytesPerSecond),
                               .bytes = 2 * maxUnpackedInAll};
  const auto work = [&] {
    if (isHdf5) {
      repairForMatio(folder.path("file.mat"));
    }
    extractArrays(folder.path("file.mat"), folder.path("arrays"));
  };
  runIsolated(work, limits, [&] {
    if (progress) {
      progress(0.5);
    }
  });

  std::vector<Array> arrays;
  Extract extract(folder.path("arrays"));
  try {
    for (Array array = extract.next();; array = extract.next()) {
      if (array.content != Content::Finished) {
        arrays.push_back(std::move(array));
      } else if (array.text.empty()) {
        return arrays;
      } else {
        throw InputError(array.text);
      }
    }
  } catch (const DamagedData&) {
    warnings.push_back(Finding::warning(
        "partly-read", "",
        arrays.empty() ? "the file is cut short or damaged"
                       : "the file is damaged after " + arrays.back().path + ", so the rest is left out"));
  }
  return arrays;
}

}  // namespace twinbench::matlab
