#pragma once

#include <condition_variable>
#include <deque>
#include <fstream>
#include <mutex>
#include <thread>

#include "app/live/live.h"

namespace twinbench {

/// A file that grows while a session lasts, and is whole up to its last line if the program is killed.
class GrowingFile {
 public:
  /// With an empty path it does nothing. Throws InputError.
  explicit GrowingFile(const std::string& path);

  /// Throws WorkError.
  void append(std::string_view text);

 private:
  std::string path_;
  std::ofstream stream_;
};

/// All that a live loop has to tell or to keep. A thread of its own does the writing, so that a slow disk or
/// terminal costs the loop no deadline.
class Journal {
 public:
  /// `options` must outlive this. Throws InputError.
  explicit Journal(const LiveOptions& options);
  ~Journal();
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;

  void tell(const LiveEvent& event);
  [[nodiscard]] EventSink sink() { return std::bind_front(&Journal::tell, this); }
  [[nodiscard]] std::int64_t count(LiveEvent::Kind kind) const {
    return counts_.at(static_cast<std::size_t>(kind));
  }

  [[nodiscard]] bool isEnding() const { return options_.control != nullptr && options_.control->ends; }
  /// Whether it is time for `publish`, at this time of the wall clock.
  bool isDue(double now);
  /// Hands the update on with the events since the last, and its twin's samples to `keep` if that is not
  /// empty.
  void publish(LiveUpdate update, const TraceSink& keep = {});

  /// Runs `job` on the journal's thread. If too many wait, so does this. It throws what an earlier job threw.
  void post(std::function<void()> job);
  /// Waits for every job, and throws likewise.
  void drain();

  /// Adds the first events as a table, and all that fit as the result's rows.
  void addEventsTo(StudyResult& result) const;

 private:
  void work();

  const LiveOptions& options_;
  GrowingFile log_;
  std::array<std::int64_t, LiveEvent::names.size()> counts_{};
  std::vector<LiveEvent> fresh_;
  std::vector<LiveEvent> first_;
  double published_ = -unlimited;
  std::string rows_;  ///< This and the next belong to the journal's thread.
  std::int64_t unlisted_ = 0;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> jobs_;  ///< The first is being done.
  std::exception_ptr failure_;
  bool closing_ = false;
  std::thread thread_;
};

}  // namespace twinbench
