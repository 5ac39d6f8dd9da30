#pragma once

// What a serial monitor or a logging library puts before each line that a program prints.

#include <string_view>

namespace twinbench {

struct LineStamp {
  std::string_view time;  ///< Empty if the line has no stamp.
  std::string_view unit;  ///< Empty for a clock time.
};

/// Removes the stamp from the start of `line`, with a logger's level and name.
///
///     10:15:00.100 ->                       Arduino; PlatformIO has ">"
///     [10:15:00.100]                        terminals
///     2025-03-01 10:15:00,100 - INFO -      Python's logging, in any of its usual formats
///     [INFO] [1700000000.100] [node]:       ROS
///     I (1000) motor:                       ESP-IDF, in ms since the start
LineStamp takeStamp(std::string_view& line);

}  // namespace twinbench
