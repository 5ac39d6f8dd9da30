#pragma once

// ROS bags. A bag's folder is read and kept as a zip archive of its files. Readers throw InputError.

#include <string_view>

#include "storage/recording/progress.h"
#include "storage/recording/recording.h"

namespace twinbench {

class ZipArchive;

inline constexpr std::string_view bagMetadataName = "metadata.yaml";
inline constexpr std::string_view bagLogSuffix = "-wal";

/// Whether a file of this name holds a bag's messages.
bool isBagFileName(std::string_view name);

/// Whether the bytes are MCAP, SQLite or a ROS 1 bag.
bool isBagFile(std::string_view bytes);
Recording readBagFile(std::string_view bytes, const ReadProgress& progress);

bool holdsBag(const ZipArchive& archive);
Recording readBagArchive(const ZipArchive& archive, const ReadProgress& progress);

}  // namespace twinbench
