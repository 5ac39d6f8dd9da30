#pragma once

#include "storage/recording/progress.h"
#include "storage/recording/recording.h"

namespace twinbench {

/// Whether the bytes have HDF5's signature. So has a MAT file of version 7.3.
bool isHdf5File(std::string_view bytes);

/// Reads datasets and attributes, as docs/reference/recording-formats.md describes. Throws InputError.
Recording readHdf5File(std::string_view bytes, const TableLayout& stated, const ReadProgress& progress);

}  // namespace twinbench
