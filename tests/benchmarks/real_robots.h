#pragma once

#include "app/workflow/robot/robot_fitting.h"

namespace twinbench::bench {

struct RealRobot {
  std::string name;
  RobotRequest request;
  double maxError = 0.0;  ///< rad, on the validation data.
};

/// `projects` is the folder of the examples, with their data.
inline std::vector<RealRobot> realRobots(const std::string& projects) {
  const std::string go2 = projects + "/go2/data/urdf/go2.urdf";
  const std::string motions = projects + "/so101/data/";
  std::vector<RealRobot> robots{
      {"Go2", {.model = go2, .logs = {projects + "/go2/data/20250617_motor_response_real_200Hz.csv"}}, 0.012},
      {"Another Go2", {.model = go2, .logs = {projects + "/go2-iit/data/traj_0.pt"}}, 0.0095},
      {"SO-101",
       {.model = projects + "/so101-model/data/so101_new_calib.xml",
        .logs = {motions + "chirp_sweep", motions + "prbs_excitation", motions + "step_response",
                 motions + "friction_gravity"},
        .validate = {motions + "pick_place", motions + "random_waypoints", motions + "figure_eight",
                     motions + "fast_transitions"},
        .joints = {"shoulder_pan", "shoulder_lift", "elbow_flex", "wrist_flex", "wrist_roll"}},
       0.014}};
  RobotRequest touching = robots.back().request;
  touching.logs.push_back(touching.validate.front());
  touching.validate.erase(touching.validate.begin());
  robots.push_back({"SO-101 on its table", touching, 0.011});
  return robots;
}

}  // namespace twinbench::bench
