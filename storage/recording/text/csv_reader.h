#pragma once

#include <string_view>

#include "storage/recording/progress.h"
#include "storage/recording/recording.h"

namespace twinbench {

/// Reads delimited text that decodeText or textInPlace has returned. `finished` is given the pieces of the
/// text that will not be looked at again. Throws InputError.
Recording readCsv(std::string_view text, const TableLayout& stated = {}, const ReadProgress& progress = {},
                  void (*finished)(std::string_view) = nullptr);

}  // namespace twinbench
