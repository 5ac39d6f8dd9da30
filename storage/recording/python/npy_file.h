#pragma once

#include "storage/recording/arrays/array.h"

namespace twinbench::python {

bool isNpy(std::string_view bytes);

/// The arrays of an .npy file of version 1 to 3, with paths as `arraysIn` gives them. `cells` counts the
/// values. Throws InputError.
std::vector<Array> arraysInNpy(std::string_view bytes, std::size_t& cells);

}  // namespace twinbench::python
