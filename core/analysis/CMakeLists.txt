twinbench_library(analysis
  SOURCES difference.cpp prediction_error.cpp
  PUBLIC twinbench::base)
