#pragma once

#include <functional>
#include <string_view>

#include "storage/file/zip_archive.h"
#include "storage/recording/progress.h"

namespace twinbench::excel {

/// Names are without their namespace's prefix.
struct XmlElement {
  std::string_view name;
  const char* const* attributes = nullptr;

  /// Empty if it has none.
  [[nodiscard]] std::string_view attribute(std::string_view wanted) const;
};

/// Each handler may be empty, and may throw.
struct XmlHandlers {
  std::function<void(const XmlElement&)> open;
  std::function<void(std::string_view name)> close;
  std::function<void(std::string_view piece)> text;
};

/// Reads a part of an archive without holding it in memory, as a sheet may be a gigabyte of XML. Throws
/// InputError.
void streamXml(const ZipArchive& archive, const ZipArchive::Entry& entry, const XmlHandlers& handlers,
               const ReadProgress& progress = {});

}  // namespace twinbench::excel
