#include "storage/project/sample_spool.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "core/base/error.h"
#include "storage/file/write_fault.h"
#include "storage/project/compression.h"

namespace twinbench {
namespace {

constexpr std::size_t maxPendingValues = 2'000'000;
constexpr std::size_t maxSamplesInFrame = 65'536;

/// What stands before each frame in the file.
struct FrameHeader {
  std::size_t channel;
  std::size_t firstSample;
  std::size_t size;
};

}  // namespace

/// Not in the system's folder for temporary files, which may be memory.
SampleSpool::SampleSpool(std::string projectPath)
    : projectPath_(std::move(projectPath)), file_(nullptr, std::fclose) {
  std::string name = projectPath_ + "-XXXXXX";
  const int descriptor = mkstemp(name.data());
  check(descriptor >= 0);
  unlink(name.c_str());
  file_.reset(fdopen(descriptor, "w+b"));
  check(file_ != nullptr);
}

void SampleSpool::check(bool done) const {
  if (!done) {
    throw WorkError(
        fmt::format("{}: cannot keep the run's samples in its folder: {}", projectPath_, writeFault(errno)));
  }
}

void SampleSpool::append(const Trace& chunk) {
  const std::size_t perFrame =
      std::clamp<std::size_t>(maxPendingValues / chunk.channels.size(), 1, maxSamplesInFrame);
  for (std::size_t first = 0; first < chunk.size();) {
    const std::size_t count = std::min(chunk.size() - first, perFrame - pending_.size());
    pending_.append(chunk, first, first + count);
    first += count;
    if (pending_.size() == perFrame) {
      flush();
    }
  }
}

void SampleSpool::flush() {
  const std::size_t count = pending_.size();
  for (std::size_t channel = 0; count > 0 && channel < pending_.channels.size(); ++channel) {
    const std::string frame = packSamples(pending_.channels[channel].values);
    const FrameHeader header{channel, flushed_, frame.size()};
    check(std::fwrite(&header, sizeof header, 1, file_.get()) == 1 &&
          std::fwrite(frame.data(), frame.size(), 1, file_.get()) == 1);
    pending_.channels[channel].values.clear();
  }
  flushed_ += count;
  check(std::fflush(file_.get()) == 0);
}

void SampleSpool::forEachFrame(const TakeFrame& take) {
  check(std::fseek(file_.get(), 0, SEEK_SET) == 0);
  std::string frame;
  for (FrameHeader header{}; std::fread(&header, sizeof header, 1, file_.get()) == 1;) {
    frame.resize(header.size);
    check(std::fread(frame.data(), frame.size(), 1, file_.get()) == 1);
    take(header.channel, header.firstSample, frame);
  }
  check(std::ferror(file_.get()) == 0);
}

}  // namespace twinbench
