twinbench_library(study
  SOURCES demand.cpp gain_suggestion.cpp gravity_load.cpp joint_analysis.cpp tolerances.cpp
  PUBLIC twinbench::simulation
  PRIVATE Eigen3::Eigen)
