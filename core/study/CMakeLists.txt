twinbench_library(study
  SOURCES gain_suggestion.cpp gravity_load.cpp
  PUBLIC twinbench::simulation
  PRIVATE Eigen3::Eigen)
