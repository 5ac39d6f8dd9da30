#pragma once

// Libraries that a damaged file can crash read it in a process of their own, and hand its arrays over.

#include <fstream>
#include <functional>

#include "core/base/error.h"
#include "storage/recording/arrays/array.h"
#include "storage/recording/progress.h"

namespace twinbench {

class TemporaryFolder;

class ArrayWriter {
 public:
  explicit ArrayWriter(const std::string& path) : file_(path, std::ios::binary) {}

  /// Throws InputError past a limit.
  void write(Array array);

 private:
  template <class Items>
  void writeCounted(const Items& items);

  std::ofstream file_;
  std::size_t arrays_ = 0;
};

/// The arrays that `extract` writes in another process. It returns whether it came to the file's end; if not,
/// or if it crashes, there is a warning. Its time is limited by the file's `unpackedBytes`. Throws the
/// InputError that `extract` throws.
std::vector<Array> extractIsolated(const TemporaryFolder& folder, std::size_t unpackedBytes,
                                   const std::function<bool(ArrayWriter&)>& extract, Warnings& warnings,
                                   const ReadProgress& progress);

/// For a file whose unpacked size is not known. Assumed.
inline constexpr std::size_t usualCompression = 10;

}  // namespace twinbench
