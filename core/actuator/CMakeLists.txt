twinbench_library(actuator
  SOURCES actuator.cpp parameter_set.cpp
  PUBLIC twinbench::base)
