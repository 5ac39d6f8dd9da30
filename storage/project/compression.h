#pragma once

// zstd frames with a checksum. Each function that reads one throws InputError if it is damaged.

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace twinbench {

class Blob;

std::string compress(std::string_view bytes);
/// As `compress`, without bringing a large blob into memory.
std::string compressBlob(const Blob& blob);
std::string decompress(std::string_view frame);
/// At most the first `count` bytes, which are not checked.
std::string decompressStart(std::string_view frame, std::size_t count);

/// Lossless. The little-endian doubles are split into eight planes, first bytes first, so that the
/// signs and exponents, which change slowly, lie together.
std::string packSamples(std::span<const double> samples);

/// Adds the unpacked samples to the end of `samples`.
void unpackSamples(std::string_view frame, std::vector<double>& samples);

}  // namespace twinbench
