#pragma once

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
  void append(const Trace& chunk);
};

}  // namespace twinbench
