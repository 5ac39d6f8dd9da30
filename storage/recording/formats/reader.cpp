#include "storage/recording/formats/reader.h"

#include "storage/file/text_encoding.h"
#include "storage/file/unpacking.h"
#include "storage/recording/excel/workbook.h"
#include "storage/recording/formats/folder_reader.h"
#include "storage/recording/hdf5/hdf5_reader.h"
#include "storage/recording/matlab/mat_reader.h"
#include "storage/recording/python/python_reader.h"
#include "storage/recording/ros/bag_reader.h"
#include "storage/recording/signals/tables.h"
#include "storage/recording/text/text_reader.h"

namespace twinbench {
namespace {

void refuseOtherFormats(std::string_view bytes) {
  if (bytes.starts_with("\xD0\xCF\x11\xE0")) {
    throw InputError(
        "is an Excel 97 workbook, or one with a password. Save it as .xlsx with none, or as CSV");
  }
  if (bytes.starts_with("#ROSBAG V") && !isBagFile(bytes)) {
    throw InputError("is a ROS 1 bag from before version 2.0. Convert it with `rosbag fix`");
  }
  if (bytes.starts_with("PAR1") && (bytes.ends_with("PAR1") || bytes.starts_with("PAR1\x15"))) {
    throw InputError(
        "is a Parquet file, for which Debian 12 has no library. Convert it with pandas: "
        "pandas.read_parquet(\"in.parquet\").to_json(\"out.jsonl\", orient=\"records\", lines=True, "
        "double_precision=15, date_format=\"iso\", date_unit=\"ns\")");
  }
}

/// How one file is to be read.
struct Request {
  const TableLayouts& stated;
  const ReadProgress& progress;
  bool consumes = false;  ///< Its bytes may be released.
  int depth = 0;          ///< The archives that it lies in.
};

Recording read(std::string_view bytes, const Request& request);

Recording readArchive(std::string_view bytes, const Request& request) {
  const auto& [stated, progress, consumes, depth] = request;
  const ZipArchive archive(bytes);
  if (holdsBag(archive)) {
    return readBagArchive(archive, progress);
  }
  if (holdsTensors(archive)) {
    return readTensors(archive, layoutOf(stated, ""));
  }
  if (!holdsTables(archive)) {
    return readWorkbook(archive, stated, progress);
  }
  if (depth > 1) {  // A folder may hold an .npz file, but an archive may also hold itself.
    throw InputError("is an archive within an archive");
  }
  const auto readTable = [&](std::string_view file, const TableLayout& layout, const ReadProgress& own) {
    return read(file, {{{"", layout}}, own, false, request.depth + 1});
  };
  return readTables(archive, stated, readTable, progress);
}

Recording readUnpacked(std::string_view bytes, const Request& request) {
  const auto& [stated, progress, consumes, depth] = request;
  const TableLayout layout = layoutOf(stated, "");
  refuseOtherFormats(bytes);
  if (isBagFile(bytes)) {
    return readBagFile(bytes, progress);
  }
  if (isZip(bytes)) {
    return readArchive(bytes, request);
  }
  if (isPythonFile(bytes)) {
    return readPythonFile(bytes, layout);
  }
  if (isMatFile(bytes)) {
    return readMatFile(bytes, layout, progress);
  }
  if (isHdf5File(bytes)) {
    return readHdf5File(bytes, layout, progress);
  }
  return arrangeTable(readText(bytes, layout, progress, consumes), layout);
}

Recording read(std::string_view bytes, const Request& request) {
  if (!isZstd(bytes) && !isGzip(bytes)) {
    return readUnpacked(bytes, request);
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
  Recording recording = readUnpacked(content.bytes, {request.stated, request.progress, true, request.depth});
  if (content.integrity == Integrity::CutShort) {
    recording.warnings.push_back(
        Finding::warning("partly-read", "", "the compressed file is cut short, so only its start was read"));
  }
  return recording;
}

}  // namespace

Recording readRecording(std::string_view bytes, const TableLayouts& stated, const ReadProgress& progress) {
  return read(bytes, {stated, progress});
}

Recording consumeRecording(std::string bytes, const TableLayouts& stated, const ReadProgress& progress) {
  return read({bytes.data(), bytes.size()}, {stated, progress, true});
}

}  // namespace twinbench
