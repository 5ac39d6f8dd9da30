#pragma once

#include <array>
#include <cstddef>

namespace twinbench {

/// How much of the time one channel was compared with the twin. Times are in s, on the rig's clock.
///
/// Unwatched time fills a leaky bucket, which each watched second drains by a quarter of a second. The
/// channel is blind once the level reaches `timeout`: after one long loss, or after many short ones that take
/// over a fifth of the time.
class ChannelWatch {
 public:
  /// Values that are at most `persist` apart leave no room for a fault between them.
  ChannelWatch(double timeout, double persist) : timeout_(timeout), persist_(persist) {}

  /// The time before `time` does not count as unwatched.
  void beginAt(double time);
  /// A value has come, and was not compared.
  void noteSettling(double time);
  void noteComparison(double time);
  /// Whether `isBlind` has changed.
  bool changesAt(double time);

  [[nodiscard]] bool isBlind() const { return isBlind_; }
  [[nodiscard]] double watched() const { return watched_; }

 private:
  double timeout_;
  double persist_;
  double last_ = 0.0;  ///< Up to when the time is accounted for.
  double watched_ = 0.0;
  double unwatched_ = 0.0;
  std::array<double, 3> intervals_{};  ///< The latest, which tell a slow sensor from one that drops out.
  std::size_t count_ = 0;
  bool hasSettled_ = false;  ///< Since the last comparison.
  bool isBlind_ = false;
};

}  // namespace twinbench
