twinbench_library(study
  SOURCES gain_suggestion.cpp
  PUBLIC twinbench::simulation
  PRIVATE Eigen3::Eigen)
