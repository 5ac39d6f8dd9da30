#pragma once

// A folder of tables on one clock, which is read and kept as a zip archive. An .npz file is one too.

#include "storage/file/zip_archive.h"
#include "storage/recording/progress.h"
#include "storage/recording/recording.h"

namespace twinbench {

inline constexpr std::size_t maxFolderFiles = 1000;

/// Whether a file of this name, in a folder, may hold a table.
bool isTableFileName(std::string_view name);

bool holdsTables(const ZipArchive& archive);

using TableReader =
    std::function<Recording(std::string_view bytes, const TableLayout& stated, const ReadProgress&)>;

/// Each file's channels are "FILE/CHANNEL", with no extension in FILE. The .npy files are one table together.
/// A file that is no table is left out, with a finding. Throws InputError.
Recording readTables(const ZipArchive& archive, const TableLayouts& stated, const TableReader& readTable,
                     const ReadProgress& progress);

}  // namespace twinbench
