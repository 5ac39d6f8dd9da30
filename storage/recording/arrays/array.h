#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace twinbench {

enum class Content : std::uint8_t {
  Numbers,
  Counts,  ///< 64-bit integers, which may have more digits than a double.
  Texts,
  Unread,    ///< Its one text says what it is.
  Finished,  ///< No array, but the mark after the last. A text is the limit that was passed.
};

/// How a family of formats names and orders its arrays.
enum class Notation {
  Matlab,  ///< "log.q(1)". The first index runs fastest.
  Python,  ///< "log/q[0]". The last index runs fastest. HDF5 has it too.
};

/// One array of a file, wherever it lies in structs, groups or dictionaries.
struct Array {
  Content content = Content::Numbers;
  std::string path;
  std::vector<std::size_t> size;  ///< Without the dimensions that are 1.
  std::vector<double> numbers;
  std::vector<std::int64_t> counts;
  std::vector<std::string> texts;

  [[nodiscard]] std::size_t elements() const { return numbers.size() + counts.size() + texts.size(); }

  static Array unread(std::string path, std::string reason) {
    return {.content = Content::Unread, .path = std::move(path), .texts = {std::move(reason)}};
  }
};

inline constexpr std::size_t maxArrays = 100'000;
inline constexpr int maxArrayNesting = 32;

/// The product of the dimensions. It saturates well past every limit, so that it cannot overflow.
inline std::size_t elementsIn(const std::vector<std::size_t>& size) {
  constexpr std::size_t maxCount = std::size_t{1} << 31;
  std::size_t count = 1;
  for (const std::size_t length : size) {
    count = std::min(count * std::min(length, maxCount), maxCount);
  }
  return count;
}

/// Whether each sample of such an array has so many values that it is a camera's frame, and no set of
/// signals.
inline bool isImage(const std::vector<std::size_t>& size) {
  constexpr std::size_t maxValuesInSample = 2000;
  return size.size() > 2 && elementsIn({size.begin() + 1, size.end()}) > maxValuesInSample &&
         elementsIn({size.begin(), size.end() - 1}) > maxValuesInSample;
}

inline constexpr std::string_view imageReason = "has more than 2000 values in each sample, as images do";

}  // namespace twinbench
