#pragma once

// Editing a reference as segments, and sampling it for export.

#include "core/base/trace.h"
#include "core/simulation/experiment.h"
#include "storage/experiment/bundle.h"

namespace twinbench {

/// What a trajectory moves: one of the tool's axes, another input of the joint, or else its reference.
struct TrajectoryTarget {
  std::size_t joint = 0;  ///< An index into `spec.joints`.
  std::optional<std::size_t> toolAxis;
  std::optional<JointInput> input;
};

/// The target's reference as segments, with the samples of any recorded segment loaded. A recorded reference
/// becomes one segment without feed-forward, and a target with no reference gets a hold.
GeneratedReference asSegments(const ExperimentBundle& bundle, const Experiment& resolved,
                              const TrajectoryTarget& target);

/// A segment that plays the whole of a channel. `use` joins the reference's recordings, and its file is in
/// `bundle`. Throws InputError.
Segment recordedSegmentOf(const RecordingUse& use, const ExperimentBundle& bundle, Motion motion,
                          GeneratedReference& reference);

/// A stated duration follows the reference if it ended with the old one, and grows to hold the new one. An
/// axis of the tool replaces any moves or test that the tool had.
void setTrajectory(ExperimentBundle& bundle, const TrajectoryTarget& target, GeneratedReference reference);

/// The segments of joints' references that played the whole of a recording in `before` play the whole of the
/// one that has replaced it. Throws InputError.
void keepPlayingWhole(ExperimentBundle& bundle, const ExperimentBundle& before);

/// After a change of control mode, reads the values of the joint's segments as the newly commanded quantity.
void reinterpretSegments(ExperimentBundle& bundle, std::size_t joint);

/// What is streamed to each joint at `rate` Hz, from time 0 to the end. Throws InputError if the trace is too
/// large.
Trace streamedReference(const Experiment& experiment, double rate);

/// Makes the gains that the joint's recorded reference sends its own, before that reference is replaced.
void keepSentGains(JointSpec& joint, const JointSetup& resolved);

}  // namespace twinbench
