#include "storage/recording/formats/reader.h"

#include <array>

#include "storage/file/large_memory.h"
#include "storage/file/text_encoding.h"
#include "storage/file/unpacking.h"
#include "storage/file/zip_archive.h"
#include "storage/recording/excel/workbook.h"
#include "storage/recording/matlab/mat_reader.h"
#include "storage/recording/ros/bag_reader.h"
#include "storage/recording/text/csv_reader.h"
#include "storage/recording/text/json_reader.h"
#include "storage/recording/text/twincat_reader.h"

namespace twinbench {
namespace {

void refuseOtherFormats(std::string_view bytes) {
  static constexpr std::array<std::pair<std::string_view, const char*>, 4> others{{
      {"\xD0\xCF\x11\xE0",
       "is an Excel 97 workbook, or one with a password. Save it as .xlsx with none, or as CSV"},
      {"#ROSBAG V", "is a ROS 1 bag. Convert it to a ROS 2 bag, or export it as CSV"},
      {"\x89HDF", "is an HDF5 file, but not MATLAB's. Save it as a MAT file or as CSV"},
      {"PAR1\x15", "is a Parquet file. Save it as CSV"},
  }};
  for (const auto& [start, advice] : others) {
    if (bytes.starts_with(start)) {
      throw InputError(advice);
    }
  }
}

Recording readText(std::string_view bytes, bool consumes, const ReadProgress& progress) {
  const std::optional<std::string_view> inPlace = textInPlace(bytes);
  if (inPlace && !looksLikeTwinCat(*inPlace) && !looksLikeJson(*inPlace)) {
    return readDecodedCsv(*inPlace, progress, consumes ? releasePages : nullptr);
  }
  std::string text;
  try {
    text = decodeText(bytes);
  } catch (const InputError& error) {
    throw InputError(error.what() +
                     std::string(", nor a workbook, a ROS 2 bag or a MAT file of version 5 or later"));
  }
  if (consumes) {
    releasePages(bytes);
  }
  if (looksLikeTwinCat(text)) {
    return readTwinCat(text, progress);
  }
  return looksLikeJson(text) ? readJson(std::move(text), progress)
                             : readDecodedCsv(text, progress, releasePages);
}

Recording readUnpacked(std::string_view bytes, bool consumes, const ReadProgress& progress) {
  refuseOtherFormats(bytes);
  if (isBagFile(bytes)) {
    return readBagFile(bytes, progress);
  }
  if (isMatFile(bytes)) {
    return readMatFile(bytes, progress);
  }
  if (isZip(bytes)) {
    const ZipArchive archive(bytes);
    return holdsBag(archive) ? readBagArchive(archive, progress) : readWorkbook(archive, progress);
  }
  return readText(bytes, consumes, progress);
}

Recording read(std::string_view bytes, bool consumes, const ReadProgress& progress) {
  if (!isZstd(bytes) && !isGzip(bytes)) {
    return readUnpacked(bytes, consumes, progress);
  }
  Unpacked content = unpack(isZstd(bytes) ? Packing::Zstd : Packing::Deflate, bytes);
  if (content.integrity == Integrity::Damaged ||
      (content.integrity == Integrity::CutShort && content.bytes.empty())) {
    throw InputError("is compressed, and too damaged to unpack");
  }
  constexpr std::size_t probeBytes = 64;  // Enough to tell text from a binary format.
  if (content.integrity == Integrity::CutShort && textInPlace(content.bytes.substr(0, probeBytes))) {
    content.bytes.resize(content.bytes.rfind('\n') + 1);  // The last number may lack digits.
  }
  Recording recording = readUnpacked(content.bytes, true, progress);
  if (content.integrity == Integrity::CutShort) {
    recording.warnings.push_back(
        Finding::warning("partly-read", "", "the compressed file is cut short, so only its start was read"));
  }
  return recording;
}

}  // namespace

Recording readRecording(std::string_view bytes, const ReadProgress& progress) {
  return read(bytes, false, progress);
}

Recording consumeRecording(std::string bytes, const ReadProgress& progress) {
  return read({bytes.data(), bytes.size()}, true, progress);
}

}  // namespace twinbench
