#include "core/task/drawn_motion.h"

#include <fmt/core.h>

#include "core/base/error.h"
#include "core/trajectory/sampling.h"

namespace twinbench {

std::array<double, 6> coordinatesOf(const Placement& placement) {
  const auto& [x, y, z] = placement.position;
  const auto [roll, pitch, yaw] = placement.rotation.rollPitchYaw();
  return {x, y, z, roll, pitch, yaw};
}

std::vector<Placement> sampleAxes(const ToolAxes& axes, const Placement& start, double rate) {
  double duration = 0.0;
  for (const std::optional<Segments>& axis : axes) {
    duration = std::max(duration, axis ? axis->duration() : 0.0);
  }
  if (duration > maxTaskDuration || duration * rate > maxTaskSamples) {
    throw InputError(
        fmt::format("the task would last {:g} s and have {:.3g} samples, and the limits are {:g} s and {:g}; "
                    "shorten it, or "
                    "lower simulation.reference_rate",
                    duration, duration * rate, maxTaskDuration, maxTaskSamples));
  }
  std::array<Series, 6> held;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    if (const std::optional<Segments>& axis = axes[i]) {
      held[i] = locateErrors(std::string(toolAxisNames[i]), [&] {
        return sampleProfile(*axis, Quantity::Position, rate, duration).series[Quantity::Position];
      });
    }
  }
  const std::array<double, 6> initial = coordinatesOf(start);
  const bool turns = axes[3] || axes[4] || axes[5];
  std::vector<Placement> placements(static_cast<std::size_t>(std::ceil(duration * rate - 1e-9)) + 1);
  for (std::size_t period = 0; period < placements.size(); ++period) {
    const auto at = [&](std::size_t i) {
      return heldValue(held[i], static_cast<double>(period) / rate, initial[i]);
    };
    placements[period] = {{at(0), at(1), at(2)},
                          turns ? Rotation::fromRollPitchYaw({at(3), at(4), at(5)}) : start.rotation};
  }
  return placements;
}

}  // namespace twinbench
