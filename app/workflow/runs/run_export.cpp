#include "app/workflow/runs/run_export.h"

#include <optional>

#include "app/workflow/storing.h"
#include "core/base/text.h"
#include "storage/recording/matlab/mat_writer.h"
#include "storage/recording/ros/mcap_writer.h"
#include "storage/recording/text/csv_writer.h"

namespace twinbench {
namespace {

/// A sink that feeds two sinks. `second` may be empty. Both must outlive the result.
TraceSink teeSink(const TraceSink& first, const TraceSink& second) {
  return [&](const Trace& chunk) {
    first(chunk);
    if (second) {
      second(chunk);
    }
  };
}

}  // namespace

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
    exportSamples({files.begin() + 1, files.end()},
                  [&](const TraceSink& others) { produce(teeSink(first, others)); });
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

TraceSink untilFailure(TraceSink take, std::exception_ptr& failure) {
  return [take = std::move(take), &failure](const Trace& chunk) {
    try {
      if (!failure) {
        take(chunk);
      }
    } catch (const Error&) {
      failure = std::current_exception();
    }
  };
}

Warnings exportWhileWorking(const std::vector<Export>& files,
                            const std::function<void(const TraceSink&)>& produce) {
  if (files.empty()) {
    produce({});
    return {};
  }
  std::optional<Warnings> unwritten;  // Has a value once `produce` has finished.
  try {
    exportSamples({files.front()}, [&](const TraceSink& sink) {
      std::exception_ptr failure;
      const TraceSink first = untilFailure(sink, failure);
      unwritten = exportWhileWorking({files.begin() + 1, files.end()},
                                     [&](const TraceSink& others) { produce(teeSink(first, others)); });
      if (failure) {
        std::rethrow_exception(failure);
      }
    });
  } catch (const Error& error) {
    if (!unwritten) {
      throw;
    }
    unwritten->push_back(notStored("The samples", error.what()));
  }
  return unwritten.value_or(Warnings());
}

}  // namespace twinbench
