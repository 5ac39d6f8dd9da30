#pragma once

#include <cstdio>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/base/trace.h"

namespace twinbench {

/// Takes a run's samples as they come, and keeps them compressed in a nameless file beside the project. A run
/// of any length thus needs little memory, locks the project only while it is copied in, and leaves nothing
/// behind if it is stopped or killed. Each function throws WorkError.
class SampleSpool {
 public:
  explicit SampleSpool(std::string projectPath);

  void append(const Trace& chunk);

  /// The names and units of the channels so far.
  [[nodiscard]] const std::vector<Channel>& channels() const { return pending_.channels; }

  /// Compresses the samples that do not fill a frame.
  void flush();
  using TakeFrame = std::function<void(std::size_t channel, std::size_t firstSample, std::string_view frame)>;
  void forEachFrame(const TakeFrame& take);

 private:
  void check(bool done) const;

  std::string projectPath_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  Trace pending_;
  std::size_t flushed_ = 0;  ///< Samples.
};

}  // namespace twinbench
