twinbench_library(analysis
  SOURCES difference.cpp lag.cpp prediction_error.cpp scale_check.cpp
  PUBLIC twinbench::base
  PRIVATE Eigen3::Eigen)
