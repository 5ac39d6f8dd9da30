#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/error.h"
#include "storage/recording/progress.h"

namespace twinbench::matlab {

enum class Content : std::uint8_t {
  Numbers,
  Counts,  ///< 64-bit integers, which may have more digits than a double.
  Text,
  Unread,    ///< `text` says what it is.
  Finished,  ///< No array, but the mark after the last. Any `text` is the limit that was passed.
};

/// One array of a MAT file, wherever it lies in structs and cells.
struct Array {
  Content content = Content::Numbers;
  std::string path;               ///< As MATLAB writes it: "scope.signals(2).values".
  std::vector<std::size_t> size;  ///< Without the dimensions that are 1.
  std::vector<double> numbers;    ///< The first index runs fastest.
  std::vector<std::int64_t> counts;
  std::string text;
};

/// The arrays that can be recovered, with a warning if the file is damaged. Throws InputError past a limit.
std::vector<Array> readArrays(std::string_view bytes, Warnings& warnings, const ReadProgress& progress);

/// The half of `readArrays` that calls matio, in a process of its own. It writes each array to `to` as its
/// content, then its path, its size and its values, each after a 64-bit count.
void extractArrays(const std::string& from, const std::string& to);

}  // namespace twinbench::matlab
