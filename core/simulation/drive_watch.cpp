#include "core/simulation/drive_watch.h"

#include <fmt/core.h>

#include "core/engine/drives.h"

namespace twinbench {

DriveWatch::DriveWatch(const ServoParts& parts, const Drives& drives, std::size_t slot)
    : position_(&drives.sample(slot, &Telemetry<double>::position)),
      currentQ_(&drives.sample(slot, &Telemetry<double>::currentQ)),
      current_(&drives.sample(slot, &Telemetry<double>::current)),
      temperature_(&drives.sample(slot, &Telemetry<double>::windingTemperature)),
      maxCurrent_(overcurrentRatio * parts.drive.currentLimit),
      maxTemperature_(parts.heat.limit) {
  if (const std::optional<CylinderModel>& cylinder = parts.source.cylinder) {
    const double allowance = 0.01 * (cylinder->high - cylinder->low);  // For MuJoCo's soft limits.
    low_ = cylinder->low - allowance;
    high_ = cylinder->high + allowance;
  }
}

Warnings DriveWatch::findings(const std::string& joint, const JointDrive& drive, double start) const {
  Warnings found = warningsAbout(drive.actuator());
  if (overcurrent_) {
    found.push_back(Finding::warning(
        "overcurrent", joint,
        fmt::format("its current passes 1.5 times the limit at {:.4g} s. The current loop has lost control, "
                    "as it does when a load drives the motor to its top speed.",
                    *overcurrent_)));
  }
  if (overheated_) {
    found.push_back(Finding::warning(
        "overheats", joint, fmt::format("its winding passes heat.limit at {:.4g} s.", *overheated_)));
  }
  if (overtravel_) {
    found.push_back(Finding::error(
        "beyond-stroke", joint,
        fmt::format("it leaves the cylinder's stroke at {:.4g} s. Give the joint that range, and a "
                    "solreflimit that is stiff enough.",
                    *overtravel_)));
  }
  found = foundIn(joint, std::move(found));
  if (const ChatterDetector& chatter = drive.chatter; chatter.chatters()) {
    found.push_back(Finding::warning(
        "chatter", joint,
        fmt::format("{} chatters between its torque limits from {:.4g} s on ({} reversals). The loop is "
                    "unstable with these gains and this inertia.",
                    joint, start + chatter.began(), chatter.reversals())));
  }
  return found;
}

}  // namespace twinbench
