#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/engine/joint_drive.h"
#include "core/mechanism/plant/limb.h"

namespace twinbench {

class Plant;

/// A mechanism with its drives, as an engine takes it over and gives it back. The rigs of one engine are
/// variants of one robot: they have the same joints, kinds of actuator and firmware rates.
struct Rig {
  std::vector<JointDrive> drives;  ///< In the order of the plant's joints.
  /// The engines that call MuJoCo step this. The others step `limbs`, and their rigs may share a plant.
  std::shared_ptr<Plant> plant;
  std::vector<Limb> limbs;
  std::vector<double> pose;   ///< With `limbs`: the whole mechanism's qpos.
  bool isWellDamped = false;  ///< Whether servos damp the small errors of every joint.
  double coarseness = 1.0;    ///< Of the long steps. It falls with `simulation.step`, so that runs converge.
  std::optional<std::string> runaway;  ///< The joint to blame, once a speed has grown without bound.
};

}  // namespace twinbench
