#pragma once

#include <string>
#include <vector>

#include "core/base/trace.h"

namespace twinbench {

enum class ExportFormat { Csv, Mat, Mcap };

struct Export {
  ExportFormat format = ExportFormat::Csv;
  std::string path;
};

/// By the name's ending; CSV for any but .mat and .mcap.
ExportFormat exportFormatOf(const std::string& path);

/// Calls `produce` with a sink that writes to all these files, or with an empty one if there are none.
/// Throws InputError or WorkError.
void exportSamples(const std::vector<Export>& files, const std::function<void(const TraceSink&)>& produce);

}  // namespace twinbench
