#pragma once

#include <utility>

#include "app/live/journal.h"
#include "app/live/signal_log.h"

namespace twinbench {

/// What a shadow keeps of its stream: the messages as they came, in a file; the mapped frames, in the
/// project, a part at a time; and the latest measurements, for the plots. It holds at most one part.
class StreamKeeper {
 public:
  /// `bundle` is `withoutPlan`. `options` must outlive this. Throws InputError.
  StreamKeeper(const ExperimentBundle& bundle, const LiveOptions& options);

  void takeMessage(std::string json);
  /// The frame has the commands that are in force. `gap` is as a `RigFrame` has it.
  void takeFrame(const Frame& frame, double gap);

  /// See `LiveUpdate::rig`.
  Trace takeMeasured() { return std::exchange(measured_, empty_); }
  /// The writing that is due, for the journal's thread.
  std::function<void()> takeWriting(bool synthetic, bool isLast);

  [[nodiscard]] const std::string& name() const { return name_; }
  /// Those that the writing has stored.
  [[nodiscard]] const std::vector<std::string>& experiments() const { return experiments_; }

 private:
  void add(const Frame& frame);

  const LiveOptions& options_;
  std::string name_;
  ExperimentBundle bundle_;
  GrowingFile record_;
  std::string messages_;
  SignalLog part_;
  Trace empty_;
  Trace measured_;
  Frame last_;
  std::vector<std::string> experiments_;
};

}  // namespace twinbench
