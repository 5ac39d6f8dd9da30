#pragma once

#include "storage/recording/excel/sheet_text.h"
#include "storage/recording/recording.h"

namespace twinbench::excel {

/// Reads a sheet's table. A header that merged cells spread over several rows counts as one row, and its
/// groups give their names and units to the channels below them. Throws InputError.
Recording readSheet(const SheetText& sheet, const TableLayout& stated);

}  // namespace twinbench::excel
