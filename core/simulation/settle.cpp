#include "core/simulation/settle.h"

#include <algorithm>
#include <numeric>

#include "core/engine/engine.h"

namespace twinbench {
namespace {

// A joint is at rest when, for this long, it moves by no more than a small fraction of its furthest sag, or
// than its sensor can tell. With a time constant of 1 s, 0.5 % of the sag is then left.
constexpr double quietSpan = 0.2;  // s
constexpr double quietFraction = 1e-3;
constexpr double minMotion = 1e-7;          // rad or m
constexpr double resolutionCounts = 2;      // A sensor cannot tell a motion of this many encoder steps.
constexpr double resolutionDeviations = 3;  // A sensor cannot tell a motion of this many σ of its noise.

struct Excursion {
  const double* position = nullptr;
  double start = 0.0;
  double resolution = 0.0;
  double sag = 0.0;
  double low = unlimited;
  double high = -unlimited;
};

Command<double> holding(const JointDrive& drive, double position) {
  Command<double> command = drive.command;
  command.position = position;
  command.velocity = 0;
  if (modeOf(drive.actuator()) == ControlMode::Torque) {
    command.torque = 0.0;
  }
  return command;
}

/// Sets the rig's drives to hold their joints.
std::vector<Excursion> hold(Engine& engine, std::size_t index, const Rig& rig) {
  std::vector<Excursion> joints;
  for (const JointDrive& drive : rig.drives) {
    const std::size_t slot = engine.slotOf(index, joints.size());
    const double& position = engine.port(Ports::Position, slot);
    joints.push_back({&position, position,
                      std::max({resolutionCounts * encoderStepOf(drive.actuator()),
                                resolutionDeviations * drive.parts().sensor.outputNoise, minMotion})});
    engine.drives().setCommand(slot, holding(drive, position));
  }
  return joints;
}

/// Whether the joints have stood still since the last call.
bool endSpan(std::vector<Excursion>& joints) {
  bool atRest = true;
  for (Excursion& joint : joints) {
    joint.sag = std::max({joint.sag, joint.high - joint.start, joint.start - joint.low});
    atRest = atRest && joint.high - joint.low <= std::max(quietFraction * joint.sag, joint.resolution);
    joint = {joint.position, joint.start, joint.resolution, joint.sag};
  }
  return atRest;
}

/// A rig that is at rest is put aside, so whatever becomes of its lanes after that does not count.
void advanceSpan(Engine& engine, std::span<Rig> rigs, std::int64_t ticks, const Clock& clock,
                 std::vector<std::vector<Excursion>>& joints) {
  const auto isLeft = [](const Rig& rig) { return !rig.runaway; };
  for (std::int64_t done = 0; done < ticks && std::ranges::any_of(rigs, isLeft);) {
    const std::int64_t count = std::min(clock.ticksPerCheck() - done % clock.ticksPerCheck(), ticks - done);
    const std::int64_t taken = engine.advance(count, {}).ticks;
    done += taken;
    for (std::size_t rig = 0; rig < rigs.size() && taken == count; ++rig) {
      for (Excursion& joint : joints[rig]) {
        joint.low = std::min(joint.low, *joint.position);
        joint.high = std::max(joint.high, *joint.position);
      }
    }
  }
}

}  // namespace

std::vector<bool> settle(Engine& engine, std::span<Rig> rigs, const Clock& clock) {
  std::vector<std::vector<Excursion>> joints;
  for (const Rig& rig : rigs) {
    joints.push_back(hold(engine, joints.size(), rig));
  }
  std::int64_t period = 1;  // In ticks: of all the outer loops together.
  for (const JointDrive& drive : rigs.front().drives) {
    period = std::lcm(period, drive.ticksPerOuterPeriod());
  }
  const std::int64_t span = (std::llround(quietSpan * clock.rate) / period + 1) * period;
  engine.runFirmware({});
  std::vector<bool> atRest(rigs.size());
  bool anyMoves = true;
  for (std::int64_t tick = 1; anyMoves; tick += span - tick % span) {
    advanceSpan(engine, rigs, span - tick % span, clock, joints);
    anyMoves = false;
    for (std::size_t rig = 0; rig < rigs.size(); ++rig) {
      if (!atRest[rig] && !rigs[rig].runaway) {
        engine.save(rig);
        atRest[rig] = endSpan(joints[rig]);
        anyMoves = anyMoves || (!atRest[rig] && clock.timeOf(tick + span) < maxSettlingTime);
      }
    }
  }
  for (std::size_t rig = 0; rig < rigs.size(); ++rig) {
    std::ranges::for_each(rigs[rig].drives, &JointDrive::forgetHistory);
    rigs[rig].runaway = atRest[rig] ? std::nullopt : rigs[rig].runaway;
  }
  engine.load();
  engine.drives().seek(0);
  return atRest;
}

}  // namespace twinbench
