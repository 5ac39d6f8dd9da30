#pragma once

#include <string>
#include <vector>

#include "storage/recording/excel/xml_stream.h"

namespace twinbench::excel {

/// What a workbook's sheets refer to.
struct Shared {
  std::vector<std::string> strings;
  std::vector<bool> showsTime;  ///< For each style: whether it shows a number as a date or a time.
  bool from1904 = false;        ///< Where its days are counted from, in place of 1900.
};

/// Adds to a cell's text, which stays on one line and within what a cell can hold.
void appendCellText(std::string& cell, std::string_view piece);

/// A sheet as tab-separated text with a line for each row, so that it is read as any table is. Throws
/// InputError.
std::string sheetText(const ZipArchive& archive, const ZipArchive::Entry& sheet, const Shared& shared,
                      const ReadProgress& progress);

}  // namespace twinbench::excel
