#include "app/workflow/exports.h"

#include "core/base/text.h"
#include "storage/recording/csv_writer.h"
#include "storage/recording/matlab/mat_writer.h"
#include "storage/recording/ros/mcap_writer.h"

namespace twinbench {

ExportFormat exportFormatOf(const std::string& path) {
  if (lowerCase(path).ends_with(".mat")) {
    return ExportFormat::Mat;
  }
  return lowerCase(path).ends_with(".mcap") ? ExportFormat::Mcap : ExportFormat::Csv;
}

void exportSamples(const std::vector<Export>& files, const std::function<void(const TraceSink&)>& produce) {
  if (files.empty()) {
    produce({});
    return;
  }
  const auto produceForAll = [&](const TraceSink& first) {
    exportSamples({files.begin() + 1, files.end()}, [&](const TraceSink& others) {
      produce([&](const Trace& chunk) {
        first(chunk);
        if (others) {
          others(chunk);
        }
      });
    });
  };
  switch (const auto& [format, path] = files.front(); format) {
    case ExportFormat::Csv:
      return streamCsv(path, produceForAll);
    case ExportFormat::Mat:
      return streamMat(path, produceForAll);
    case ExportFormat::Mcap:
      return streamMcap(path, produceForAll);
  }
}

}  // namespace twinbench
