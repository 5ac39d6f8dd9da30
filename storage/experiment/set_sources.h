#pragma once

// A value may only be called identified while it is the one that was fitted, in the set that it was fitted
// for.

#include "core/actuator/parameter_set.h"

namespace twinbench {

/// The beginnings of the details of two sources that Twinbench gives.
inline constexpr std::string_view setByHand = "set by hand";
inline constexpr std::string_view setInExperiment = "set in the experiment ";

/// The SHA-256 of its kind and of the actuator's own values: not the gains, nor any body's.
std::string fingerprintOf(const ParameterSet& set);

/// Drops the set's record, and makes each identified value an assumed one. `reason` begins its new detail.
void dropIdentification(ParameterSet& set, const std::string& reason);

/// Drops the set's identification if it no longer has the values that its record was made for.
void dropIdentificationIfChanged(ParameterSet& set);

}  // namespace twinbench
