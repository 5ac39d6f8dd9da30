twinbench_library(mechanism
  SOURCES body_parameters.cpp dry_friction.cpp kinematics.cpp loop_closure.cpp mechanism.cpp model_compiler.cpp
          mujoco_handles.cpp plain_tree.cpp plant.cpp plant_fittings.cpp plant_loops.cpp
  PUBLIC twinbench::base MuJoCo::MuJoCo
  PRIVATE Eigen3::Eigen)
