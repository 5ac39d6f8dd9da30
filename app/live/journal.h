#pragma once

#include <fstream>

#include "app/live/live.h"
#include "app/live/work_queue.h"

namespace twinbench {

/// A file that grows while a session lasts, and is whole up to its last line if the program is killed.
class GrowingFile {
 public:
  /// With an empty path it does nothing. Throws InputError.
  explicit GrowingFile(const std::string& path);

  /// Throws WorkError once, and from then on does nothing.
  void append(std::string_view text);

 private:
  std::string path_;
  std::ofstream stream_;
};

/// All that a live loop has to report or to store. One thread does the reporting and another the writing, so
/// that neither a terminal nor a disk can stall or end the loop, or hold up the other.
class Journal {
 public:
  /// `options` must outlive this. Throws InputError.
  explicit Journal(const LiveOptions& options);

  void addEvent(const LiveEvent& event);
  [[nodiscard]] EventSink sink() { return std::bind_front(&Journal::addEvent, this); }
  [[nodiscard]] std::int64_t count(LiveEvent::Kind kind) const {
    return counts_.at(static_cast<std::size_t>(kind));
  }

  [[nodiscard]] bool isEnding() const { return options_.control != nullptr && options_.control->ends; }
  /// Whether it is time for `publish`, at this time of the wall clock.
  bool isDue(double now);
  /// Hands the update on with the events since the last. If its reader is far behind, only the events are
  /// kept for the next.
  void publish(LiveUpdate update);
  /// The last update, once all writing is done. It does not wait for the reader.
  void close(LiveUpdate update);

  /// Runs `job` on the writing thread. If it throws, that is an event and a finding about `what`, which
  /// begins a sentence.
  void store(std::string what, std::function<void()> job);
  /// Reports something that will not be stored. Any thread may call it.
  void reportLoss(const Finding& loss);
  /// Reports a delay in storing that may yet be made up. Any thread may call it.
  void reportDelay(const std::string& text);
  [[nodiscard]] Warnings losses() const;
  [[nodiscard]] bool isWritingBehind() const;

  /// For a loop that would rather wait than lose a sample.
  void waitForRoom();
  void waitForReader() { reporting_.waitUntilSizeIsAtMost(0); }

  /// After `close`: adds the first events as a table, all that fit as the result's rows, and the losses.
  void addEventsTo(StudyResult& result) const;

 private:
  void takeReports(double time);
  void writeLog();
  void postUpdate(LiveUpdate update);

  const LiveOptions& options_;
  GrowingFile log_;
  std::array<std::int64_t, LiveEvent::names.size()> counts_{};
  std::vector<LiveEvent> newEvents_;
  std::vector<LiveEvent> first_;
  double published_ = -unlimited;
  std::string rows_;
  std::string unwritten_;
  std::int64_t unlisted_ = 0;

  mutable std::mutex mutex_;  ///< Guards `losses_` and `reports_`.
  Warnings losses_;
  std::vector<std::string> reports_;

  WorkQueue writing_;  ///< The queues come last, so that their threads end first.
  WorkQueue reporting_;
};

}  // namespace twinbench
