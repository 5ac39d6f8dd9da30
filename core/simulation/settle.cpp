#include "core/simulation/settle.h"

#include <algorithm>
#include <numeric>

#include "core/engine/joint_drive.h"
#include "core/mechanism/plant/plant.h"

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

}  // namespace

bool settle(const Plant& plant, std::span<JointDrive> drives, const Clock& clock,
            const std::function<bool(std::int64_t, std::int64_t)>& advance) {
  std::vector<Excursion> joints;
  std::int64_t period = 1;  // In ticks: of all the outer loops together.
  for (std::size_t i = 0; i < drives.size(); ++i) {
    const ServoParts parts = partsOf(drives[i].actuator());
    period =
        std::lcm(period, drives[i].ticksPerPeriod() * std::llround(parts.drive.rate / parts.outerRate()));
    joints.push_back(
        {plant.position(i), std::max({resolutionCounts * encoderStepOf(drives[i].actuator()),
                                      resolutionDeviations * parts.sensor.outputNoise, minMotion})});
    drives[i].command = holding(drives[i], plant.position(i));
    drives[i].control(0, {plant.position(i), plant.velocity(i)});
  }
  const std::int64_t span = (std::llround(quietSpan * clock.rate) / period + 1) * period;
  bool atRest = false;
  for (std::int64_t tick = 1; !atRest && clock.timeOf(tick) < maxSettlingTime;) {
    for (const std::int64_t end = (tick / span + 1) * span; tick < end;) {
      const std::int64_t count = std::min(clock.ticksPerCheck(), end - tick);
      if (!advance(tick, count)) {
        return false;
      }
      tick += count;
      for (std::size_t i = 0; i < joints.size(); ++i) {
        joints[i].low = std::min(joints[i].low, plant.position(i));
        joints[i].high = std::max(joints[i].high, plant.position(i));
      }
    }
    atRest = true;
    for (Excursion& joint : joints) {
      joint.sag = std::max({joint.sag, joint.high - joint.start, joint.start - joint.low});
      atRest = atRest && joint.high - joint.low <= std::max(quietFraction * joint.sag, joint.resolution);
      joint = {joint.start, joint.resolution, joint.sag};
    }
  }
  std::for_each(drives.begin(), drives.end(), std::mem_fn(&JointDrive::forgetHistory));
  return atRest;
}

}  // namespace twinbench
