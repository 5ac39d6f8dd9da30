#pragma once

#include <QObject>
#include <memory>

#include "core/simulation/runner.h"
#include "ui/document/open_experiment.h"

namespace twinbench {

class Document;
class Jobs;
class Notices;
class RunList;
struct RunRecord;

/// Runs the open experiment in the background, one run at a time, and stores the result. While a run is
/// going, edits to its live parameters reach it, and are logged with it.
class Runner : public QObject {
  Q_OBJECT

 public:
  Runner(const Document& document, RunList& runs, Jobs& jobs, Notices& notices);

  /// Runs at the set speed. An ISO 9283 test goes as fast as it can, and takes no edits meanwhile.
  void run();
  /// Runs the ideal PD with the twin's gains, as fast as it can.
  void runIdealCounterpart();
  /// Runs MuJoCo's dcmotor with the twin's gains, as fast as it can.
  void runDcmotorCounterpart();
  /// A stopped run is not kept.
  void stop();

  void setPaused(bool paused);
  /// Simulated seconds per second; `unlimited` for as fast as it can.
  void setSpeed(double speed);

  /// For the runs and previews to come.
  void setEngine(EngineKind engine);
  [[nodiscard]] EngineKind engine() const { return engine_; }

  /// While it is held nothing runs, so that a live session has the processor.
  void setHeld(bool held);
  [[nodiscard]] bool isBusy() const { return held_ || isRunning(); }

  [[nodiscard]] bool isRunning() const { return control_ != nullptr; }
  [[nodiscard]] bool isPaused() const { return paused_; }
  [[nodiscard]] const RunProgress& progress() const { return progress_; }
  /// The wall time left at the present speed, in s.
  [[nodiscard]] double timeLeft() const;

 signals:
  void stateChanged();
  /// The live run has reached `time`.
  void progressed(double time);

 private:
  void start(const ExperimentBundle& bundle, bool interactive);
  void takeChunk(const Trace& chunk, std::size_t stride, const RunProgress& progress);
  void finish(const RunRecord& record);
  void becomeIdle();
  /// Whether the running experiment is the one that the window shows.
  [[nodiscard]] bool isOpen() const;
  void forwardEdits();

  const Document& document_;
  RunList& runs_;
  Jobs& jobs_;
  Notices& notices_;
  std::shared_ptr<RunControl> control_;
  int runNumber_ = 0;  ///< Tells the chunks of this run from those of one that was stopped.
  ExperimentBundle started_;
  ExperimentBundle forwarded_;  ///< The experiment as the run knows it, after the edits so far.
  bool interactive_ = false;    ///< It is paced, and takes edits.
  bool selects_ = false;        ///< It is selected when it ends.
  bool paused_ = false;
  bool held_ = false;
  double speed_ = 1.0;
  EngineKind engine_ = EngineKind::Auto;
  std::shared_ptr<Trace> live_;
  std::size_t stride_ = 1;
  RunProgress progress_;
};

}  // namespace twinbench
