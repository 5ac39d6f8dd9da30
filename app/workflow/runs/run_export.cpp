#include "app/workflow/runs/run_export.h"

#include <optional>

#include "app/workflow/storing.h"
#include "core/base/text.h"
#include "storage/recording/matlab/mat_writer.h"
#include "storage/recording/ros/mcap_writer.h"
#include "storage/recording/text/csv_writer.h"

namespace twinbench {
namespace {

/// `second` may be empty. Both must outlive the result.
TraceSink both(const TraceSink& first, const TraceSink& second) {
  return [&](const Trace& chunk) {
    first(chunk);
    second ? second(chunk) : void();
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
                  [&](const TraceSink& others) { produce(both(first, others)); });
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
      failure ? void() : take(chunk);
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
  std::optional<Warnings> lost;  // From the end of the work on.
  try {
    exportSamples({files.front()}, [&](const TraceSink& sink) {
      std::exception_ptr failure;
      const TraceSink first = untilFailure(sink, failure);
      lost = exportWhileWorking({files.begin() + 1, files.end()},
                                [&](const TraceSink& others) { produce(both(first, others)); });
      if (failure) {
        std::rethrow_exception(failure);
      }
    });
  } catch (const Error& error) {
    if (!lost) {
      throw;
    }
    lost->push_back(notStored("The samples", error.what()));
  }
  return lost.value_or(Warnings());
}

}  // namespace twinbench
