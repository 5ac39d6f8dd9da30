#pragma once

#include <memory>
#include <span>

#include "core/engine/engine.h"
#include "core/engine/lone_joint.h"

namespace twinbench {

/// One variant of a rig that has a lone joint.
struct JointLane {
  JointDrive drive;  ///< As it is after tick 0, but for its watch for chatter, which goes on.
  LoneJointTerms terms;
  JointState<double> start;
};

/// Variants of one kind of actuator and one firmware rate, side by side. Each gives the same bits as the
/// single-joint engine would.
class LaneGroup {
 public:
  virtual ~LaneGroup() = default;

  /// As `Engine::advance`, with one command for all.
  virtual void advance(const Command<double>& command, std::int64_t tick, std::int64_t count,
                       TickLog log) = 0;
  /// As `advance`, with one command for each lane.
  virtual void advanceEach(std::span<const Command<double>> commands, std::int64_t tick, std::int64_t count,
                           TickLog log) = 0;
  /// Fills in each lane's position, velocity and torque, and the command.
  virtual void report(const Command<double>& command, std::span<Telemetry<double>> samples) const = 0;
  /// Writes these members of each lane's `Telemetry`, lane after lane, to every `stride`th place of `values`.
  /// A member is given by its place in the struct. The references are those of the last `advance`.
  virtual void record(std::span<const std::size_t> members, double* values, std::size_t stride) const = 0;
  /// Whether the lane has run away or reached a joint limit, so that its samples mean nothing.
  [[nodiscard]] virtual bool hasDroppedOut(std::size_t lane) const = 0;
};

/// The engines that use SIMD lanes, as built for one instruction set.
struct VectorEngines {
  std::string_view name;
  std::size_t lanesPerGroup;  ///< What keeps the processor busiest.
  std::unique_ptr<Engine> (*makeMultiRate)(Plant& plant, std::span<JointDrive> drives);
  /// `lanes` outlive the group.
  std::unique_ptr<LaneGroup> (*makeLanes)(std::span<JointLane> lanes);
};

const VectorEngines& vectorEngines(VectorPath path);

}  // namespace twinbench
