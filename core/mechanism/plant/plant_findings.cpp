// What a Plant has to say of its start and of its steps.

#include <fmt/core.h>
#include <mujoco/mujoco.h>

#include <algorithm>

#include "core/mechanism/plant/plant.h"

namespace twinbench {
namespace {

// Heuristics.
constexpr double warningGap = 10e-6;          // m
constexpr double errorGapFraction = 0.05;     // A loop's gap over the model's extent.
constexpr double errorExcessFraction = 0.05;  // How far outside a joint starts, over its range.

}  // namespace

/// A log may start a little past a stop, by its sensor's offset or the stop's give.
void Plant::checkStart(const Joint& joint, double position) {
  const JointInfo& info = joint.info;
  const double excess = std::max(info.low - position, position - info.high);
  if (excess <= 0 || (model_->opt.disableflags & (mjDSBL_LIMIT | mjDSBL_CONSTRAINT)) != 0) {
    return;
  }
  const std::string text = fmt::format(
      "{} starts at {:g}, outside its range of {:g} to {:g}, and is thrown back. Correct its "
      "initial_position, "
      "its recording's offset or the model's range.",
      info.name, position, info.low, info.high);
  warnings_.push_back(excess > errorExcessFraction * (info.high - info.low)
                          ? Finding::error("start-outside-range", info.name, text)
                          : Finding::warning("start-outside-range", info.name, text));
}

Warnings Plant::warnings() const {
  Warnings all = warnings_;
  if (const double gap = largestLoopGap().value_or(0); gap > warningGap) {
    const std::string text = fmt::format(
        "The mechanism's loops came apart by up to {:.3g} µm, which looks like positioning error. Check the "
        "initial positions and the forces, and any solref or solimp that the model gives its constraints.",
        1e6 * gap);
    all.push_back(gap > errorGapFraction * model_->stat.extent ? Finding::error("loop-gap", "", text)
                                                               : Finding::warning("loop-gap", "", text));
  }
  for (const mjtWarning kind : {mjWARN_INERTIA, mjWARN_CONTACTFULL, mjWARN_CNSTRFULL}) {
    if (data_->warning[kind].number > 0) {
      all.push_back(
          Finding::error("mujoco-solver", "",
                         std::string("MuJoCo: ") + mju_warningText(kind, data_->warning[kind].lastinfo)));
    }
  }
  return all;
}

}  // namespace twinbench
