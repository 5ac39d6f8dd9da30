twinbench_library(analysis
  SOURCES difference.cpp frequency_response.cpp lag.cpp prediction_error.cpp scale_check.cpp step_response.cpp
  PUBLIC twinbench::base
  PRIVATE Eigen3::Eigen)
