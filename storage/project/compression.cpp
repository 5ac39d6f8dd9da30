#include "storage/project/compression.h"

#include <zstd.h>

#include <bit>
#include <cstdint>
#include <memory>

#include "core/base/error.h"
#include "storage/file/snapshot.h"

namespace twinbench {
namespace {

constexpr std::size_t planes = sizeof(double);
constexpr unsigned long long maxFrameBytes = 1'000'000'000;

using Context = std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)>;

Context newContext() {
  Context context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1);
  return context;
}

std::size_t checked(std::size_t result) {
  if (ZSTD_isError(result) != 0) {
    throw WorkError(std::string("cannot compress: ") + ZSTD_getErrorName(result));
  }
  return result;
}

}  // namespace

std::string compress(std::string_view bytes) {
  std::string frame(ZSTD_compressBound(bytes.size()), '\0');
  frame.resize(
      checked(ZSTD_compress2(newContext().get(), frame.data(), frame.size(), bytes.data(), bytes.size())));
  frame.shrink_to_fit();
  return frame;
}

std::string compressBlob(const Blob& blob) {
  if (blob.isInMemory()) {
    return compress(blob.bytes());
  }
  const Context context = newContext();
  checked(ZSTD_CCtx_setPledgedSrcSize(context.get(), blob.size()));  // `decompress` needs it in the frame.
  std::string frame;
  frame.reserve(ZSTD_compressBound(blob.size()));  // Only the pages that are filled take memory.
  std::string buffer(ZSTD_CStreamOutSize(), '\0');
  const auto feed = [&](std::string_view piece, ZSTD_EndDirective directive) {
    ZSTD_inBuffer input{piece.data(), piece.size(), 0};
    for (bool more = true; more;) {
      ZSTD_outBuffer output{buffer.data(), buffer.size(), 0};
      const std::size_t unflushed = checked(ZSTD_compressStream2(context.get(), &output, &input, directive));
      frame.append(buffer, 0, output.pos);
      more = directive == ZSTD_e_end ? unflushed > 0 : input.pos < input.size;
    }
  };
  blob.forEachPiece([&](std::string_view piece) { feed(piece, ZSTD_e_continue); });
  feed({}, ZSTD_e_end);
  return frame;
}

std::string decompress(std::string_view frame) {
  const unsigned long long size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  std::string bytes(size <= maxFrameBytes ? size : 0, '\0');
  if (ZSTD_decompress(bytes.data(), bytes.size(), frame.data(), frame.size()) != size ||
      size > maxFrameBytes) {
    throw InputError("is damaged: stored data fails its checksum. Restore the file from a backup");
  }
  return bytes;
}

std::string decompressStart(std::string_view frame, std::size_t count) {
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  std::string bytes(count, '\0');
  ZSTD_inBuffer input{frame.data(), frame.size(), 0};
  ZSTD_outBuffer output{bytes.data(), bytes.size(), 0};
  ZSTD_decompressStream(context.get(), &output, &input);
  bytes.resize(output.pos);
  return bytes;
}

std::string packSamples(std::span<const double> samples) {
  std::string bytes(planes * samples.size(), '\0');
  for (std::size_t plane = 0; plane < planes; ++plane) {
    for (std::size_t i = 0; i < samples.size(); ++i) {
      bytes[plane * samples.size() + i] =
          static_cast<char>(std::bit_cast<std::uint64_t>(samples[i]) >> (8 * plane));
    }
  }
  return compress(bytes);
}

void unpackSamples(std::string_view frame, std::vector<double>& samples) {
  const std::string bytes = decompress(frame);
  const std::size_t count = bytes.size() / planes;
  for (std::size_t i = 0; i < count; ++i) {
    std::uint64_t bits = 0;
    for (std::size_t plane = 0; plane < planes; ++plane) {
      bits |= std::uint64_t{static_cast<unsigned char>(bytes[plane * count + i])} << (8 * plane);
    }
    samples.push_back(std::bit_cast<double>(bits));
  }
}

}  // namespace twinbench
