#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/actuator/actuator.h"

namespace twinbench {

struct Experiment;

/// A channel that a run can record, apart from the time.
struct RunChannel {
  enum class Source { Joint, Coordinate, Solver, Tool, LoadCell, LoopGap };

  std::string name;
  std::string unit;
  Source source = Source::Joint;
  std::size_t index = 0;  ///< Among the joints, the coordinates, `solverChannels` or `toolChannels`.
  double Telemetry<double>::*member = nullptr;

  /// What follows the last dot, such as "torque".
  [[nodiscard]] std::string shortName() const { return name.substr(name.rfind('.') + 1); }
  /// Whether `choice` has its whole name, or its short one.
  [[nodiscard]] bool isAmong(const std::vector<std::string>& choice) const;
};

std::vector<RunChannel> availableChannels(const Experiment& experiment);

/// The available channels that the experiment asks for.
std::vector<RunChannel> recordedChannels(const Experiment& experiment);
/// With these actuators in place of its own.
std::vector<RunChannel> recordedChannels(const Experiment& experiment,
                                         std::span<const ActuatorParameters> actuators);

/// Throws InputError, with a suggestion, if no kind of actuator could give the experiment such a channel.
void checkChannelName(const Experiment& experiment, const std::string& name);

}  // namespace twinbench
