#pragma once

#include "core/simulation/outcome.h"
#include "storage/experiment/bundle.h"

namespace twinbench {

/// "speeds up to 3 rad/s, torques up to 2 N·m, control.stiffness from 5 to 20 N·m/rad". The set has a record.
std::string describeEnvelope(const ParameterSet& set, Motion motion);

/// A warning for each joint whose run left the envelope in which its set was identified.
Warnings envelopeFindings(const ExperimentBundle& bundle, const RunOutcome& outcome);

}  // namespace twinbench
