twinbench_library(task
  SOURCES drawn_motion.cpp inverse_kinematics.cpp iso_test.cpp joint_paths.cpp task_plan.cpp tool_motion.cpp
          working_space.cpp
  PUBLIC twinbench::accuracy twinbench::mechanism twinbench::trajectory
  PRIVATE Eigen3::Eigen)
