#pragma once

#include <string>
#include <vector>

#include "storage/recording/excel/xml_stream.h"

namespace twinbench::excel {

/// What a workbook's sheets refer to.
struct Shared {
  std::vector<std::string> strings;
  std::vector<bool> showsTime;  ///< For each style: whether it shows a number as a date or a time.
  bool from1904 = false;        ///< Whether dates count days from 1904, in place of 1900.
};

/// A range includes its last row and column. Rows count from 1, as lines do.
struct CellRange {
  std::size_t top = 0;
  std::size_t bottom = 0;
  std::size_t left = 0;
  std::size_t right = 0;
};

struct SheetText {
  std::string text;
  std::vector<CellRange> merges;  ///< Within the text's columns, from 0; in the order of their top rows.
};

/// Adds to a cell's text, which stays on one line and within what a cell can hold.
void appendCellText(std::string& cell, std::string_view piece);

/// A sheet as tab-separated text with a line for each row, so that it is read as any table is. Throws
/// InputError.
SheetText sheetWithMerges(const ZipArchive& archive, const ZipArchive::Entry& sheet, const Shared& shared,
                          const ReadProgress& progress);

}  // namespace twinbench::excel
