#pragma once

#include <utility>

#include "app/live/journal.h"
#include "app/live/signal_log.h"

namespace twinbench {

/// What a shadow keeps of its stream: the messages as they came, in a file; the mapped frames, in the
/// project, a part at a time; and the latest measurements, for the plots. It holds one part, and a few
/// more while the project refuses them.
class StreamKeeper {
 public:
  /// `bundle` is `withoutPlan`. `options` must outlive this. Throws InputError.
  StreamKeeper(const ExperimentBundle& bundle, const LiveOptions& options);

  void takeMessage(std::string json);
  /// The frame has the commands that are in force. `gap` is as a `RigFrame` has it.
  void takeFrame(const Frame& frame, double gap);

  /// See `LiveUpdate::rig`.
  Trace takeMeasured() { return std::exchange(measured_, empty_); }
  /// Gives the journal the writing that is due. It never waits: if the disk hangs for so long that memory
  /// would run out, what has gathered is reported as lost.
  void store(Journal& journal, bool synthetic, bool isLast);

  [[nodiscard]] const std::string& name() const { return name_; }
  /// The names of the experiments that have been stored.
  [[nodiscard]] const std::vector<std::string>& experiments() const { return experiments_; }

 private:
  struct Part {
    std::string name;
    std::shared_ptr<const SignalLog> log;
  };

  void add(const Frame& frame);
  void dropIfFull(Journal& journal);
  void saveParts(Journal& journal, bool synthetic, bool isLast);

  const LiveOptions& options_;
  std::string name_;
  ExperimentBundle bundle_;
  GrowingFile record_;
  std::string messages_;
  SignalLog part_;
  Trace empty_;
  Trace measured_;
  Frame last_;
  int parts_ = 0;
  std::deque<Part> unsaved_;  ///< `unsaved_` and `experiments_` belong to the writing thread.
  std::vector<std::string> experiments_;
};

}  // namespace twinbench
