#pragma once

#include "storage/recording/progress.h"
#include "storage/recording/recording.h"

namespace twinbench {

class ZipArchive;

/// Reads an Office Open XML workbook (ECMA-376), with a part for each sheet that holds a table. Throws
/// InputError.
Recording readWorkbook(const ZipArchive& archive, const TableLayouts& stated, const ReadProgress& progress);

}  // namespace twinbench
