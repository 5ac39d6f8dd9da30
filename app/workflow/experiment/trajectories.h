#pragma once

// A reference as something to edit and to play.

#include "core/base/trace.h"
#include "core/simulation/experiment.h"
#include "storage/experiment/bundle.h"

namespace twinbench {

/// What a trajectory moves: one of the tool's axes, another input of the joint, or else its reference.
struct Mover {
  std::size_t joint = 0;  ///< An index into `spec.joints`.
  std::optional<std::size_t> toolAxis;
  std::optional<JointInput> input;
};

/// The mover's reference as segments, whatever kind it is now, with what they play read. A recorded one
/// becomes one segment, which lacks any feed-forward, and a mover with none gets a hold.
GeneratedReference asSegments(const ExperimentBundle& bundle, const Experiment& resolved, const Mover& mover);

/// A segment that plays the whole of a channel. `use` joins the reference's recordings, and its file is in
/// `bundle`. Throws InputError.
Segment playing(const RecordingUse& use, const ExperimentBundle& bundle, Motion motion,
                GeneratedReference& reference);

/// A stated duration follows the reference if it ended with the old one, and grows to hold the new one. An
/// axis of the tool replaces any moves or test that the tool had.
void setTrajectory(ExperimentBundle& bundle, const Mover& mover, GeneratedReference reference);

/// After a change of its control mode, takes the numbers of the joint's segments for what it now follows.
void reinterpretSegments(ExperimentBundle& bundle, std::size_t joint);

/// What is streamed to each joint at `rate` Hz, from time 0 to the end. Throws InputError if that is too
/// much.
Trace streamedReference(const Experiment& experiment, double rate);

}  // namespace twinbench
