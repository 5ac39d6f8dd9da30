twinbench_library(actuator
  SOURCES actuator.cpp capability.cpp consistency.cpp counterparts.cpp parameter_set.cpp
  PUBLIC twinbench::base)
