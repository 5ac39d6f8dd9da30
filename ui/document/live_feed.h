#pragma once

#include <deque>

#include "app/live/live.h"

namespace twinbench {

/// What the window keeps of a live session. Its size is bounded, however much it is given.
struct LiveFeed {
  static constexpr double span = 10;                   ///< s of samples that are kept.
  static constexpr std::size_t maxBytes = 16'000'000;  ///< For each trace. A denser one spans less.
  static constexpr std::size_t maxEvents = 200;

  /// Overruns and dropped messages come in bursts, so consecutive ones make one entry.
  struct Entry {
    LiveEvent latest;
    std::int64_t count = 1;
  };

  Trace twin;
  Trace rig;
  std::deque<Entry> events;  ///< Oldest first.
  std::int64_t eventCount = 0;
  std::vector<StudyResult::Section> status;
  double time = 0.0;
  // Copied from the latest `LiveUpdate`.
  bool isAlarmed = false;
  bool isBlind = false;
  bool isDone = false;

  // The latest event of each kind.
  std::optional<LiveEvent> alarm;
  std::optional<LiveEvent> prediction;
  std::optional<LiveEvent> stop;
  std::optional<LiveEvent> watchdog;
  std::optional<LiveEvent> storage;

  void take(const LiveUpdate& update);
  /// Moves the samples that `inbox` has gathered to the end of this feed's, and copies the rest of it.
  void takeOver(LiveFeed& inbox);
};

/// The channel's last value that is not missing; nothing if that is from before `since`.
std::optional<double> latestOf(const Trace& trace, std::string_view channel, double since);

}  // namespace twinbench
