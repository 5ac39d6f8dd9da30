#pragma once

#include "storage/recording/recording.h"

namespace twinbench {

/// The settings in the lines above a table: pairs such as "kp: 12" or "mass = 0.5 kg", rows of a name, a
/// value and any unit, and a row of names over one row of values.
std::vector<Setting> settingsIn(std::string_view preamble, char delimiter);

/// Turns the last two columns into settings, if they are names and values that a blank column sets apart.
void takeSettingsBeside(Recording& table);

}  // namespace twinbench
