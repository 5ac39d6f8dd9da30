#pragma once

#include "storage/recording/arrays/array.h"
#include "storage/recording/recording.h"

namespace twinbench {

struct ArrayFormat {
  Notation notation;
  std::string_view name;  ///< For messages: "a MAT file".
};

/// Sorts a file's arrays into parts and settings. An array goes with the nearest clock of its length, in its
/// own group or one above. Single values are settings, and so are short arrays that have no clock. Throws
/// InputError if no array has samples.
Recording recordingOfArrays(std::vector<Array> arrays, const ArrayFormat& format, const TableLayout& stated,
                            Warnings warnings);

}  // namespace twinbench
