#pragma once

// How a twin is connected, as a connection file states it. docs/tasks/live.md gives each key.

#include "core/live/served_plant.h"
#include "core/live/shadow_twin.h"
#include "core/study/varied_parameter.h"
#include "storage/experiment/bundle.h"

namespace twinbench {

/// Where one joint is in the rig's telemetry, and what to watch.
struct JointTelemetry {
  std::string name;
  /// What is not named here is looked for as the experiment's recordings have it, and as JOINT/SIGNAL.
  PerSignal<std::optional<ChannelChoice>> channels;
  PerSignal<double>
      bands;  ///< Each measurement's alarm band. With 0 it is the tolerance of the experiment's sensor.
  double overload = unlimited;  ///< See `Forecast`.
};

struct Refit {
  std::vector<VariedParameter> parameters;  ///< With none, nothing is refitted.
  double window = 10;                       ///< s of the latest data.
  double every = 10;                        ///< s
};

struct Connection {
  std::optional<double> rate;  ///< Hz, of a served plant or a stand-in rig. By default, the reference's.
  Watchdog watchdog;
  std::vector<Fault> faults;

  std::optional<ChannelChoice> time;  ///< By default it is detected.
  ShadowTimes times;
  /// s that the twin runs ahead. 0 if the rig does not follow the experiment's references.
  double ahead = 0.0;
  /// s after the first message at which the rig starts the references, if it sends no `plan_time`.
  double planStart = 0.0;
  std::uint16_t stopPort = 0;  ///< 0 for the port that the telemetry comes from.
  std::vector<JointTelemetry> joints;
  Refit refit;

  /// The joint's entry, which is added if it is not there.
  JointTelemetry& joint(const std::string& name);
};

inline constexpr Range liveRateRange = atLeast(0.1).upTo(1e4);
inline constexpr double maxWallRate = 1000;  // Hz
inline constexpr Range faultTimeRange = atLeast(0).upTo(maxRunDuration);
inline constexpr Range timeoutRange = above(0).upTo(3600);
inline constexpr Range shadowTimeoutRange = atLeast(0.25).upTo(3600);
inline constexpr Range waitRange = atLeast(0).upTo(1);
inline constexpr Range persistRange = atLeast(1e-3).upTo(60);
inline constexpr Range aheadRange = atLeast(0).upTo(600);
inline constexpr Range refitTimeRange = atLeast(1).upTo(600);

/// `file` is its name in messages. Throws InputError, also if it does not suit the experiment.
Connection readConnection(std::string_view bytes, const std::string& file, const ExperimentBundle& bundle);
Connection loadConnection(const std::string& path, const ExperimentBundle& bundle);

std::string writeConnection(const Connection& connection);

/// Applies "[JOINT:]SIGNAL=VALUE". Without a joint it applies to all. Throws InputError.
void applyBand(Connection& connection, const ExperimentBundle& bundle, const std::string& assignment);

/// For each of the experiment's joints, with the sensors' tolerances where the connection has no band.
std::vector<JointTelemetry> telemetryOf(Connection connection, const ExperimentBundle& bundle);

}  // namespace twinbench
