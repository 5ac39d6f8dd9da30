#pragma once

// What every table goes through after its reader.

#include "storage/recording/recording.h"

namespace twinbench {

/// Names its lists' elements and settles its clocks, which may give it parts. Its layout gets those clocks.
/// Throws InputError.
Recording arrangeTable(Recording table, const TableLayout& stated);

/// One recording of named tables that `arrangeTable` has given, with their layouts and settings. Tables whose
/// times overlap share a time zero. Throws InputError past the limit on cells.
Recording joinTables(std::vector<Recording> tables, Warnings warnings);

}  // namespace twinbench
