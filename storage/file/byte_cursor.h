#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "core/base/error.h"

namespace twinbench {

/// Binary data does not hold what it promises. A reader may catch this, and keep what came before.
class DamagedData : public InputError {
 public:
  DamagedData() : InputError("is cut short or damaged") {}
};

/// Reads binary data from front to back. Each function throws DamagedData at the end.
class ByteCursor {
 public:
  explicit ByteCursor(std::string_view bytes, std::endian order = std::endian::little)
      : rest_(bytes), size_(bytes.size()), swaps_(order != std::endian::native) {}

  [[nodiscard]] std::string_view rest() const { return rest_; }
  [[nodiscard]] std::size_t position() const { return size_ - rest_.size(); }

  std::string_view take(std::uint64_t count) {
    if (count > rest_.size()) {
      throw DamagedData();
    }
    return takeUpTo(count);
  }

  std::string_view takeUpTo(std::uint64_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  template <class Number>
  Number read() {
    std::array<char, sizeof(Number)> bytes{};
    std::memcpy(bytes.data(), take(bytes.size()).data(), bytes.size());
    if (swaps_) {
      std::reverse(bytes.begin(), bytes.end());
    }
    return std::bit_cast<Number>(bytes);
  }

  /// Bytes after a 32-bit count of them.
  std::string_view readCounted() { return take(read<std::uint32_t>()); }

 private:
  std::string_view rest_;
  std::size_t size_;
  bool swaps_;
};

/// The inverses of a little-endian cursor's `read` and `readCounted`.
template <class Number>
void appendNumber(std::string& bytes, Number value) {
  static_assert(std::endian::native == std::endian::little);
  bytes.append(std::bit_cast<std::array<char, sizeof(Number)>>(value).data(), sizeof(Number));
}

inline void appendCounted(std::string& bytes, std::string_view content) {
  appendNumber(bytes, static_cast<std::uint32_t>(content.size()));
  bytes += content;
}

}  // namespace twinbench
