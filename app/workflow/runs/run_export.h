#pragma once

#include <exception>
#include <string>
#include <vector>

#include "core/base/error.h"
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

/// Exports samples that are costly to produce. A file that cannot be finished is abandoned and returned as a
/// finding, while `produce` and the other files go on.
Warnings exportWhileWorking(const std::vector<Export>& files,
                            const std::function<void(const TraceSink&)>& produce);

/// A sink that calls `take` until that throws. The exception is kept in `failure`, which must outlive the
/// sink.
TraceSink untilFailure(TraceSink take, std::exception_ptr& failure);

}  // namespace twinbench
