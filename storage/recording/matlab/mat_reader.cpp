#include "storage/recording/matlab/mat_reader.h"

#include <fmt/core.h>

#include <array>

#include "storage/file/byte_cursor.h"
#include "storage/file/temporary_folder.h"
#include "storage/file/unpacking.h"
#include "storage/recording/arrays/array_parts.h"
#include "storage/recording/matlab/hdf5_repair.h"
#include "storage/recording/matlab/mat_extraction.h"

namespace twinbench {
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

/// The size of the version 4 variable that starts `bytes`; 0 if none does. It has five numbers, and a name:
/// its type, whose digits are the byte order, 0, the precision and the kind; its rows, its columns, whether
/// it is complex, and the name's length.
std::uint64_t version4Size(std::string_view bytes) {
  constexpr std::size_t numbersSize = 20;
  constexpr std::uint32_t maxNameBytes = 256;
  constexpr std::array<std::uint64_t, 6> precisions{8, 4, 4, 2, 2, 1};  // Bytes.
  for (const auto& [order, base] : {std::pair{std::endian::little, 0U}, {std::endian::big, 1000U}}) {
    if (bytes.size() < numbersSize) {
      break;
    }
    ByteCursor cursor(bytes, order);
    const std::uint32_t type = cursor.read<std::uint32_t>() - base;
    const std::uint64_t rows = cursor.read<std::uint32_t>();
    const std::uint64_t count = std::min(rows * cursor.read<std::uint32_t>(), maxUnpackedInAll);
    const auto isComplex = cursor.read<std::uint32_t>();
    const auto nameBytes = cursor.read<std::uint32_t>();
    if (type / 10 < precisions.size() && type % 10 <= 2 && isComplex <= 1 && nameBytes > 1 &&
        nameBytes <= maxNameBytes && cursor.rest().find('\0') == nameBytes - 1) {
      return numbersSize + nameBytes + count * (1 + isComplex) * precisions.at(type / 10);
    }
  }
  return 0;
}

/// The variables of a version 4 file that are whole.
std::string_view wholeVersion4(std::string_view bytes, Warnings& warnings) {
  std::size_t end = 0;
  for (std::uint64_t size = version4Size(bytes); size > 0 && size <= bytes.size() - end;
       size = version4Size(bytes.substr(end))) {
    end += size;
  }
  if (end < bytes.size()) {
    warnings.push_back(Finding::warning(
        "partly-read", "",
        fmt::format("the file is cut short or damaged after byte {}, so only its start was read", end)));
  }
  return bytes.substr(0, end);
}

/// The header's last bytes, from version 5 on.
bool hasVersionMark(std::string_view bytes) {
  using namespace std::string_view_literals;
  const std::string_view mark = bytes.substr(std::min(headerSize - 4, bytes.size()), 4);
  return mark == "\0\1IM"sv || mark == "\0\2IM"sv || mark == "\1\0MI"sv || mark == "\2\0MI"sv;
}

}  // namespace

bool isMatFile(std::string_view bytes) {
  return hasVersionMark(bytes) || version4Size(bytes) > 0;
}

Recording readMatFile(std::string_view bytes, const TableLayout& stated, const ReadProgress& progress) {
  const TemporaryFolder folder;
  Warnings warnings;
  const bool isHdf5 =
      hasVersionMark(bytes) && bytes.substr(headerSize - 4, 2).find('\2') != std::string_view::npos;
  std::size_t size = usualCompression * bytes.size();
  if (!hasVersionMark(bytes)) {
    folder.append("file.mat", wholeVersion4(bytes, warnings));
  } else if (isHdf5) {
    folder.append("file.mat", bytes);
  } else {
    size = copyWholeVariables(bytes, folder, warnings, ProgressMeter(progress, 2).piece(0, 1));
  }
  const auto extract = [&](ArrayWriter& writer) {
    if (isHdf5) {
      matlab::repairForMatio(folder.path("file.mat"));
    }
    return matlab::extractArrays(folder.path("file.mat"), writer);
  };
  std::vector<Array> arrays = extractIsolated(folder, size, extract, warnings, progress);
  return recordingOfArrays(std::move(arrays), {Notation::Matlab, "a MAT file"}, stated, std::move(warnings));
}

}  // namespace twinbench
