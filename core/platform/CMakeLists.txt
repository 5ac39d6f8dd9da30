twinbench_library(platform
  SOURCES boundary_mesh.cpp design.cpp leg_lines.cpp platform_model.cpp platform_pose.cpp reach.cpp workspace.cpp
  PUBLIC twinbench::base
  PRIVATE Eigen3::Eigen)
