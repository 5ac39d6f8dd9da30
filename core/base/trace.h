#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace twinbench {

struct Channel {
  std::string name;
  std::string unit;
  std::vector<double> values;
};

/// Channels that share one clock: the samples of a run, or a chunk of them. The first channel is the time.
struct Trace {
  std::vector<Channel> channels;

  [[nodiscard]] std::size_t size() const { return channels.empty() ? 0 : time().size(); }
  [[nodiscard]] const std::vector<double>& time() const { return channels.front().values; }

  /// Null if there is no such channel.
  [[nodiscard]] const Channel* find(std::string_view name) const;

  /// The last sample at or before `at`, or else the first. There must be at least one.
  [[nodiscard]] std::size_t indexAt(double at) const;

  /// Adds later samples of the same channels. An empty trace takes on the chunk's channels.
  void append(const Trace& chunk) { append(chunk, 0, chunk.size()); }
  /// Only the samples from `first` to before `end`, in steps of `stride`.
  void append(const Trace& chunk, std::size_t first, std::size_t end, std::size_t stride = 1);
};

/// Takes a run's samples, a chunk at a time.
using TraceSink = std::function<void(const Trace& chunk)>;

/// Decimates a run's samples, so that what is kept fits the memory that it is given.
class Thinner {
 public:
  Thinner(std::size_t samples, std::size_t channels, std::size_t maxBytes)
      : stride_(samples * channels * sizeof(double) / maxBytes + 1) {}

  [[nodiscard]] std::size_t stride() const { return stride_; }
  /// Adds every `stride`th sample of the run's next chunk to `kept`.
  void take(const Trace& chunk, Trace& kept);
  /// Min-max decimation, which loses no peak: of every two strides it keeps each channel's lowest and highest
  /// value, in their order. Their times may be off by two strides. It adds as many samples as `take`, ±2.
  void takeExtremes(const Trace& chunk, Trace& kept) const;

 private:
  std::size_t stride_;
  std::size_t seen_ = 0;
};

}  // namespace twinbench
