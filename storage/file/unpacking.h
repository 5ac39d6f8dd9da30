#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace twinbench {

/// What one compressed piece of a file may grow to, and all its pieces together.
inline constexpr std::uint64_t maxUnpackedAtOnce = 900'000'000;
inline constexpr std::uint64_t maxUnpackedInAll = 4'000'000'000;

/// Throws InputError if `size` is more than `maxBytes`.
void checkUnpackedSize(std::uint64_t size, std::uint64_t maxBytes);

enum class Packing {
  Zstd,
  Bzip2,
  Lz4,      ///< In frames.
  Deflate,  ///< In zlib's wrapping or gzip's.
};

bool isZstd(std::string_view bytes);
bool isGzip(std::string_view bytes);

enum class Integrity {
  Whole,
  CutShort,  ///< The bytes are right as far as they go.
  Damaged,
};

struct Unpacked {
  std::string bytes;
  Integrity integrity = Integrity::Whole;
};

/// Throws InputError if it grows past `maxUnpackedAtOnce`.
Unpacked unpack(Packing packing, std::string_view packed);

/// The result is damaged if it grows past the size that its container has `declared`.
Unpacked unpack(Packing packing, std::string_view packed, std::uint64_t declared);

std::string packZstd(std::string_view bytes);

std::uint32_t crc32Of(std::string_view bytes);

}  // namespace twinbench
