#pragma once

#include <string>

namespace twinbench::matlab {

/// Changes a copy of a version 7.3 file where other writers differ from MATLAB and matio 1.5 would lose data:
/// it needs a class, drops the last letter of one that is marked as padded, and reads only the first field of
/// a struct that does not list them. It calls HDF5, so it belongs in a process of its own.
void repairForMatio(const std::string& path);

}  // namespace twinbench::matlab
