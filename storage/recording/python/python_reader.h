#pragma once

// NumPy's and PyTorch's files, and plain pickles. Nothing in them is ever run. Readers throw InputError.

#include "storage/file/zip_archive.h"
#include "storage/recording/progress.h"
#include "storage/recording/recording.h"

namespace twinbench {

/// Whether the bytes are an .npy file, a pickle, or PyTorch's format from before its zip archives.
bool isPythonFile(std::string_view bytes);
Recording readPythonFile(std::string_view bytes, const TableLayout& stated);

bool holdsTensors(const ZipArchive& archive);
Recording readTensors(const ZipArchive& archive, const TableLayout& stated);

/// Reads .npy files as the arrays of one recording, named as the files are.
Recording readNpyFiles(const ZipArchive& archive, const std::vector<ZipArchive::Entry>& files,
                       const TableLayout& stated, const ReadProgress& progress);

}  // namespace twinbench
