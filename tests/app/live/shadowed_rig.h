#pragma once

// A swinging link as a shadow's rig, on a scripted wire.

#include <fmt/core.h>

#include "storage/resolve/resolve.h"
#include "tests/support/rig.h"
#include "tests/support/scripted_wire.h"

namespace twinbench::test {

using Kind = LiveEvent::Kind;

inline constexpr const char* watching =
    "joint = [{ name = 'hinge', band = { position = 0.02, torque = 0.4 } }]\n";

inline Rig swing(double duration = 4) {
  return {.model = linkModel(),
          .duration = duration,
          .reference =
              "{ kind = 'segments', from = 0, segments = [{ kind = 'sine', amplitude = 1.2, frequency = 0.4, "
              "duration = 60 }] }",
          .simulation = "record_rate = 100"};
}

/// The hardware is an offline run, in which the link may get heavier.
inline Result hardware(const Rig& rig, double heavierAt = unlimited) {
  RunOptions options{.engine = EngineKind::Exact};
  if (std::isfinite(heavierAt)) {
    options.replay = {{std::llround(heavierAt * 1e4), heavierAt, "hinge", "body.link.mass", 2.7}};
  }
  return simulate(resolve(rig.bundle()), options);
}

inline std::string telemetry(const Result& run, std::size_t sample, double stamp) {
  return fmt::format(
      R"({{"time": {}, "hinge": {{"reference": {}, "position": {}, "velocity": {}, "torque": {}}}}})", stamp,
      run["hinge.reference_position"][sample], run["hinge.position"][sample], run["hinge.velocity"][sample],
      run["hinge.torque"][sample]);
}

inline void stream(ScriptedWire& wire, const Result& run, const TimeWindow& silent = {"", -2, -1}) {
  for (std::size_t i = 0; i < run.trace.size(); ++i) {
    if (const double time = run.trace.time()[i]; !silent.contains(time)) {
      wire.add(time, telemetry(run, i, time));
    }
  }
}

inline LiveResult follow(ScriptedWire& wire, const ExperimentBundle& bundle, const std::string& connection,
                         LiveOptions options = {}) {
  options.connection = connection.empty() ? Connection() : readConnection(connection, "c.toml", bundle);
  return wire.run(shadow, bundle, options);
}

}  // namespace twinbench::test
