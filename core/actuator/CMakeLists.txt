twinbench_library(actuator
  SOURCES actuator.cpp capability.cpp parameter_set.cpp
  PUBLIC twinbench::base)
