#include "storage/file/unpacking.h"

#define ZLIB_CONST
#include <bzlib.h>
#include <fmt/core.h>
#include <lz4frame.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <memory>
#include <span>

#include "core/base/error.h"

namespace twinbench {
namespace {

/// What one call of a decoder did.
struct Step {
  std::size_t read = 0;
  std::size_t written = 0;
  bool frameEnded = false;
  bool failed = false;
};

/// Stops as soon as it has more than `maxBytes` bytes.
template <class Decode>
Unpacked drain(std::string_view packed, std::uint64_t maxBytes, const Decode& decode) {
  Unpacked result;
  // Heuristic, and only for speed: a small message should not pay for a large buffer.
  constexpr std::size_t expectedRatio = 8;
  constexpr std::size_t minBufferBytes = 256;
  constexpr std::size_t maxBufferBytes = 1 << 18;
  std::string buffer(std::clamp(expectedRatio * packed.size(), minBufferBytes, maxBufferBytes), '\0');
  while (result.bytes.size() <= maxBytes) {
    const Step step = decode(packed, std::span(buffer));
    if (step.failed) {
      break;
    }
    result.bytes.append(buffer, 0, step.written);
    packed.remove_prefix(step.read);
    const bool ended = step.frameEnded && packed.find_first_not_of('\0') == std::string_view::npos;
    if ((ended || step.read + step.written == 0) && result.bytes.size() <= maxBytes) {
      result.integrity = ended ? Integrity::Whole : Integrity::CutShort;
      return result;
    }
  }
  result.integrity = Integrity::Damaged;
  return result;
}

Unpacked unpackZstd(std::string_view packed, std::uint64_t maxBytes) {
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  return drain(packed, maxBytes, [&](std::string_view from, std::span<char> to) {
    ZSTD_inBuffer input{from.data(), from.size(), 0};
    ZSTD_outBuffer output{to.data(), to.size(), 0};
    const std::size_t status = ZSTD_decompressStream(context.get(), &output, &input);
    return Step{input.pos, output.pos, status == 0, ZSTD_isError(status) != 0};
  });
}

Unpacked unpackLz4(std::string_view packed, std::uint64_t maxBytes) {
  LZ4F_dctx* created = nullptr;
  if (LZ4F_isError(LZ4F_createDecompressionContext(&created, LZ4F_VERSION)) != 0) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<LZ4F_dctx, decltype(&LZ4F_freeDecompressionContext)> context(
      created, LZ4F_freeDecompressionContext);
  return drain(packed, maxBytes, [&](std::string_view from, std::span<char> to) {
    std::size_t read = from.size();
    std::size_t written = to.size();
    const std::size_t status = LZ4F_decompress(created, to.data(), &written, from.data(), &read, nullptr);
    return Step{read, written, status == 0, LZ4F_isError(status) != 0};
  });
}

Unpacked unpackBzip2(std::string_view packed, std::uint64_t maxBytes) {
  bz_stream stream{};
  if (BZ2_bzDecompressInit(&stream, 0, 0) != BZ_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<bz_stream, decltype(&BZ2_bzDecompressEnd)> closer(&stream, BZ2_bzDecompressEnd);
  return drain(packed, maxBytes, [&](std::string_view from, std::span<char> to) {
    stream.next_in =
        const_cast<char*>(from.data());  // NOLINT(cppcoreguidelines-pro-type-const-cast): it only reads.
    stream.avail_in = static_cast<unsigned>(from.size());
    stream.next_out = to.data();
    stream.avail_out = static_cast<unsigned>(to.size());
    const int status = BZ2_bzDecompress(&stream);
    return Step{from.size() - stream.avail_in, to.size() - stream.avail_out, status == BZ_STREAM_END,
                status < 0};
  });
}

Unpacked unpackDeflate(std::string_view packed, std::uint64_t maxBytes) {
  constexpr int eitherWrapping = MAX_WBITS + 32;
  z_stream stream{};
  if (inflateInit2(&stream, eitherWrapping) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> closer(&stream, inflateEnd);
  return drain(packed, maxBytes, [&](std::string_view from, std::span<char> to) {
    stream.next_in = reinterpret_cast<const Bytef*>(from.data());
    stream.avail_in = static_cast<uInt>(from.size());
    stream.next_out = reinterpret_cast<Bytef*>(to.data());
    stream.avail_out = static_cast<uInt>(to.size());
    const int status = inflate(&stream, Z_NO_FLUSH);
    const Step step{from.size() - stream.avail_in, to.size() - stream.avail_out, status == Z_STREAM_END,
                    status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR};
    if (step.frameEnded) {
      inflateReset(&stream);  // Files that were appended to have several.
    }
    return step;
  });
}

}  // namespace

void checkUnpackedSize(std::uint64_t size, std::uint64_t maxBytes) {
  if (size > maxBytes) {
    throw InputError(fmt::format("unpacks to more than {} MB, which is the maximum", maxBytes / 1'000'000));
  }
}

bool isZstd(std::string_view bytes) {
  return bytes.starts_with("\x28\xB5\x2F\xFD");
}

bool isGzip(std::string_view bytes) {
  return bytes.starts_with("\x1F\x8B\x08");
}

Unpacked unpack(Packing packing, std::string_view packed) {
  if (const auto size = ZSTD_getFrameContentSize(packed.data(), packed.size());
      packing == Packing::Zstd && size < ZSTD_CONTENTSIZE_ERROR) {
    checkUnpackedSize(size, maxUnpackedAtOnce);
  }
  Unpacked result = unpack(packing, packed, maxUnpackedAtOnce);
  checkUnpackedSize(result.bytes.size(), maxUnpackedAtOnce);
  return result;
}

Unpacked unpack(Packing packing, std::string_view packed, std::uint64_t declared) {
  checkUnpackedSize(declared, maxUnpackedAtOnce);
  if (packing == Packing::Deflate) {
    return unpackDeflate(packed, declared);
  }
  if (packing == Packing::Bzip2) {
    return unpackBzip2(packed, declared);
  }
  return packing == Packing::Zstd ? unpackZstd(packed, declared) : unpackLz4(packed, declared);
}

std::string packZstd(std::string_view bytes) {
  std::string frame(ZSTD_compressBound(bytes.size()), '\0');
  const std::size_t size = ZSTD_compress(frame.data(), frame.size(), bytes.data(), bytes.size(), 1);
  if (ZSTD_isError(size) != 0) {
    throw WorkError(std::string("cannot compress: ") + ZSTD_getErrorName(size));
  }
  frame.resize(size);
  return frame;
}

std::uint32_t crc32Of(std::string_view bytes) {
  return static_cast<std::uint32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

}  // namespace twinbench
