#pragma once

// The twin's two connections, and a rig to try the shadow with, shared by the window and the command line.
// Each runs on the calling thread until it is stopped or its time is up. Each throws InputError before it
// takes a datagram. What cannot be stored is a finding, and ends nothing.

#include <atomic>

#include "app/live/connection.h"
#include "app/workflow/runs/synthetic.h"
#include "core/study/study_result.h"
#include "storage/project/project.h"
#include "storage/wire/wire.h"

namespace twinbench {

/// Any thread, or a signal's handler, may set these.
struct LiveControl {
  std::atomic<bool> ends = false;
  std::atomic<bool> armed = false;  ///< A shadow tells the rig to stop on an alarm or a prediction.
  std::atomic<int> signal = 0;      ///< The one that ends it, if any.
};

/// What is new since the last update.
struct LiveUpdate {
  double time = 0.0;
  Trace twin;  ///< With a run's channels.
  /// A shadow's: what the rig measured, with the channels JOINT.position, .velocity, .torque and .load_cell
  /// of every joint. What a message lacked is NaN, and a gap is a sample that is NaN in every channel.
  Trace rig;
  std::vector<LiveEvent> events;
  std::vector<StudyResult::Section> status;  ///< The whole of it, as it is now.
  bool isAlarmed = false;                    ///< A residual is beyond its band now.
  bool isBlind = false;  ///< A shadow is unable to watch, and has raised an alarm for that.
  bool isDone = false;   ///< The rig has said that it is done, and has sent nothing since.
};

struct LiveOptions {
  Connection connection;
  std::string key;  ///< Empty for none.
  bool lockstep = false;
  double duration = unlimited;     ///< s on the twin's clock.
  LiveControl* control = nullptr;  ///< May be null.
  std::string project;             ///< Where it is stored; empty for nowhere. It must exist.
  std::string log;                 ///< A CSV file for every event; empty for none.
  std::string record;              ///< A shadow's: a JSON Lines file for every message, as it came.
  /// A shadow keeps its stream in parts of so many numbers, and a served plant that is stored ends at eight
  /// times as many.
  std::size_t partSize = 4'000'000;
  /// Called about 25 times a second, and once at the end, on a thread of its own. If it is slow, a served
  /// plant waits, and a shadow leaves samples out. It must not throw.
  std::function<void(const LiveUpdate&)> onUpdate;
};

struct LiveResult {
  /// Its `rows` are the events, and its `proposal` the values that have drifted. It has not succeeded if
  /// there was an alarm or a prediction, or the twin diverged.
  StudyResult summary;
  std::int64_t study = 0;                ///< Its number in the project, if it is stored.
  std::optional<RunRecord> run;          ///< A served plant's, once a command has come.
  std::vector<std::string> experiments;  ///< A shadow's in the project: one for each part of the stream.
  std::vector<ParameterSet> proposed;    ///< For each joint, if anything has drifted. Nothing uses them yet.
};

/// The twin as a controller's plant.
LiveResult serve(const ExperimentBundle& bundle, Wire& wire, const LiveOptions& options);

/// The twin as a rig's shadow.
LiveResult shadow(const ExperimentBundle& bundle, Wire& wire, const LiveOptions& options);

/// Plays the experiment against the wall clock, with the connection's faults, and sends synthetic telemetry
/// until it ends or is told to stop. It stores nothing.
StudyResult standIn(const ExperimentBundle& bundle, Wire& wire, const Endpoint& shadow,
                    const LiveOptions& options, const SyntheticOptions& telemetry);

}  // namespace twinbench
