#pragma once

// A synthetic robot whose true values are known, and its logs.

#include <functional>
#include <string>

#include "storage/experiment/bundle.h"

namespace twinbench::test {

/// Legs in the air, as MJCF: leg0_hip, leg0_knee, leg1_hip and so on. Each link is 0.2 m and 0.6 kg.
/// As a chain, each leg hangs from the one before.
std::string legsModel(int legs = 2, bool isChain = false);

struct LegsLog {
  int legs = 2;
  double duration = 12;  ///< s, at 100 Hz.
  double noise = 5e-4;   ///< rad
  double stiffness = 8;
  double damping = 0.3;
  std::uint32_t seed = 1;  ///< Of the motion and the noise.
  /// Each "[JOINTS:]PATH=VALUE", beyond an armature of 0.004, friction of 0.15 and 0.03, and a delay of 6 ms.
  std::vector<std::string> truth;
  /// Changes what is logged of a joint's position at a time.
  std::function<double(std::size_t joint, double time, double position)> alter;
  bool isChain = false;
  double amplitude = 1;  ///< A factor on the commands.

  /// With the columns time, kp, kd, q0_des, q0, q1_des and so on.
  [[nodiscard]] std::string text() const;
};

}  // namespace twinbench::test
