#pragma once

#include "storage/recording/recording.h"

namespace twinbench {

/// Adds a setting from its heading and its value as text, either of which may have a unit. A list gives one
/// for each element. Past `maxSettings`, or if the name is taken, nothing is added.
void addSetting(std::vector<Setting>& settings, std::string_view heading, std::string_view cell);
void addSetting(std::vector<Setting>& settings, Setting setting);

/// By its name, in any letter case, or by the last part of its path if that is unique. Null if there is none.
const Setting* lookUpSetting(const std::vector<Setting>& settings, const std::string& name);

/// Its value with any unit, or its text.
std::string textOf(const Setting& setting);

}  // namespace twinbench
