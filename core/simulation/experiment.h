#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/actuator/per_channel.h"
#include "core/analysis/prediction_error.h"
#include "core/base/error.h"
#include "core/mechanism/fittings.h"
#include "core/mechanism/mechanism.h"
#include "core/simulation/tolerance.h"
#include "core/trajectory/reference.h"

namespace twinbench {

struct TaskPlan;

/// What was recorded at one joint, in SI and on the run's clock. A channel that was not recorded is empty.
struct Measurement {
  std::string recording;   ///< Its name, for display.
  bool synthetic = false;  ///< It was made by a simulation, and not by hardware.
  double shift = 0.0;      ///< What was added to its timestamps, in s.
  PerChannel<Series> series;
  bool atLoadCell = false;       ///< Its torque is what the joint's load cell reads, and not the actuator's.
  PerChannel<double> tolerance;  ///< Each sensor's max error, as its maker states; 0 if unknown.
  TimeWindow window;             ///< The span to which the user has limited the recording.

  /// The joint's channel that predicts this one, such as "position" or "load_cell".
  [[nodiscard]] std::string_view predictedBy(ChannelId id) const {
    return id == Quantity::Torque && atLoadCell ? loadCellChannel : nameOf(id);
  }

  /// The channels that have samples.
  [[nodiscard]] std::vector<ChannelId> recorded() const {
    std::vector<ChannelId> ids = series.channels();
    std::erase_if(ids, [&](ChannelId id) { return series[id].empty(); });
    return ids;
  }
};

struct JointSetup {
  std::string name;
  std::string actuatorKind;
  ParameterValues parameters;
  double initialPosition = 0.0;
  double initialVelocity = 0.0;
  Reference reference;
  Measurement measured;  ///< Has no sample before the run's start.
};

/// Everything that decides a run, with no file left to read.
struct Experiment {
  std::string name;
  std::shared_ptr<const Mechanism> mechanism;
  ParameterValues bodyValues;
  std::vector<JointSetup> joints;
  double start = 0.0;                 ///< s
  double end = 0.0;                   ///< s
  double maxTimeStep = 1e-4;          ///< s
  double recordRate = unlimited;      ///< Hz; never more than once a tick.
  std::vector<std::string> channels;  ///< To record, by their whole or short names; empty for all.
  std::uint32_t seed = 0;
  std::vector<TimeWindow> windows;  ///< Scored beside the whole run.
  Warnings warnings;                ///< From its files and its set-up.
  Fittings fittings;
  std::shared_ptr<const TaskPlan>
      task;  ///< If there is one, there is a tool, and the joints have its references.
  std::vector<Tolerance> tolerances;
  std::vector<std::string> accepted;  ///< Codes of findings that do not fail its results.
  bool startsAtRest = false;          ///< Its actuators already hold their loads when it starts.
  /// Its commands come from a controller that sees each step, so no step may depend on the commands to come.
  bool isSteered = false;
  /// If set, the joints' commanded and measured series are left out to spare memory, and this reads them
  /// again. Such an experiment is run only through `withSignals`.
  std::function<std::vector<JointSetup>()> shelvedJoints;

  /// Its own findings and then `more`, with the errors that it accepts as warnings.
  [[nodiscard]] Warnings with(Warnings more) const;

  /// Throws InputError if no such joint is driven.
  [[nodiscard]] std::size_t jointIndex(std::string_view joint) const;
};

/// With any shelved signals in their places.
Experiment withSignals(Experiment experiment);
/// With none of the signals that can be shelved.
Experiment withoutSignals(Experiment experiment);

/// Whether any driven joint has a load cell.
bool hasLoadCells(const Experiment& experiment);

/// MuJoCo's qpos at the start.
std::vector<double> startingPose(const Experiment& experiment);

}  // namespace twinbench
