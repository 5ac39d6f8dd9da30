#include "storage/recording/text/text_reader.h"

#include <algorithm>

#include "core/base/text.h"
#include "storage/file/large_memory.h"
#include "storage/file/text_encoding.h"
#include "storage/recording/channel_builder.h"
#include "storage/recording/text/csv_reader.h"
#include "storage/recording/text/csv_rows.h"
#include "storage/recording/text/json_reader.h"
#include "storage/recording/text/labelled_rows.h"
#include "storage/recording/text/line_stamps.h"
#include "storage/recording/text/twincat_reader.h"

namespace twinbench {
namespace {

/// A spreadsheet that quotes its cells takes the stamp for a part of the first.
std::string_view takeQuote(std::string_view& line) {
  const std::string_view quote = line.substr(0, line.starts_with('"') ? 1 : 0);
  line.remove_prefix(quote.size());
  return quote;
}

bool looksStamped(std::string_view text) {
  constexpr int maxLines = 100;
  int lead = 0;
  for (int count = 0; count < maxLines && !text.empty(); ++count) {
    if (std::string_view line = takeLine(text); !line.empty()) {
      takeQuote(line);
      lead += takeStamp(line).time.empty() ? -1 : 1;
    }
  }
  return lead > 0;
}

/// `text` may have "\r\n" line ends.
Recording readUnstamped(std::string_view text, TableLayout layout, const ReadProgress& progress,
                        bool consumes) {
  // A delimiter says that it is a table of cells.
  if (!layout.delimiter && layout.labelled != true) {
    if (looksLikeTwinCat(text)) {
      return readTwinCat(decodeText(text), progress);
    }
    if (looksLikeJson(text)) {
      std::string copy(text);
      if (consumes) {
        releasePages(text);
      }
      return readJson(std::move(copy), progress);
    }
  }
  if (!layout.labelled.value_or(!layout.delimiter && looksLabelled(text))) {
    return readCsv(text, layout, progress, consumes ? releasePages : nullptr);
  }
  Recording recording = readLabelledRows(text, progress);
  layout.labelled = true;
  recording.layouts[""] = std::move(layout);
  return recording;
}

/// The stamps become the last channel, so that the others keep their numbers.
Recording readStamped(std::string_view text, const TableLayout& layout, const ReadProgress& progress) {
  std::string plain;
  plain.reserve(text.size());
  std::vector<std::string_view> stamps;
  std::string_view unit;
  const bool isTerminated = text.ends_with('\n');
  while (!text.empty()) {
    std::string_view line = takeLine(text);
    plain.append(takeQuote(line));
    const LineStamp stamp = takeStamp(line);
    stamps.push_back(stamp.time);
    unit = stamp.time.empty() ? unit : stamp.unit;
    plain.append(line).append(text.empty() && !isTerminated ? "" : "\n");
  }
  Recording recording = readUnstamped(plain, layout, progress, true);
  ChannelBuilder clock({.name = "received", .heading = "received", .unit = std::string(unit)});
  for (const std::uint32_t line : recording.lines) {
    clock.add(line >= 1 && line <= stamps.size() ? stamps[line - 1] : "", line);
  }
  recording.channels.push_back(clock.finish());
  recording.layouts[""].stamped = true;
  return recording;
}

Recording readDecoded(std::string_view text, const TableLayout& stated, const ReadProgress& progress,
                      bool consumes) {
  return stated.stamped.value_or(looksStamped(text)) ? readStamped(text, stated, progress)
                                                     : readUnstamped(text, stated, progress, consumes);
}

}  // namespace

Recording readText(std::string_view bytes, const TableLayout& stated, const ReadProgress& progress,
                   bool consumes) {
  if (const std::optional<std::string_view> inPlace = textInPlace(bytes)) {
    return readDecoded(*inPlace, stated, progress, consumes);
  }
  std::string text;
  try {
    text = decodeText(bytes);
  } catch (const InputError& error) {
    throw InputError(error.what() +
                     std::string(", nor a workbook, a ROS bag, or a file of MATLAB, HDF5, NumPy or PyTorch"));
  }
  if (consumes) {
    releasePages(bytes);
  }
  return readDecoded(text, stated, progress, true);
}

}  // namespace twinbench
