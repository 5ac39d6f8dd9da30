#pragma once

#include <string>
#include <string_view>

#include "storage/recording/recording.h"

namespace twinbench {

struct Heading {
  std::string name;
  std::string unit;
  /// The unit is read out of the name, or out of round brackets that might hold something else. So the user
  /// may not think of it as stated, and may have put the conversion into a `scale`.
  bool isUnitImplied = false;
};

/// Reads "angle [deg]", "angle (deg)", "angle_deg", "torque_mNm" and "MotorRPM". A unit within the name stays
/// part of it. So does an unknown unit in round brackets, which is still returned, to be asked about.
Heading parseHeading(std::string_view cell);

/// A channel with no values, under this heading.
RecordedChannel channelHeaded(const std::string& heading);

/// A cell of a row of units, without its brackets. A dash is no unit, and "Volt" is "V".
std::string_view bareUnit(std::string_view cell);

/// Whether the unit is a sensor's own step, such as "counts" or "ticks/s", whose size no file gives.
bool isCountUnit(std::string_view unit);

/// As `isUnit`, with the rare units and counts.
bool isAnyUnit(std::string_view text);

}  // namespace twinbench
