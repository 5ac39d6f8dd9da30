twinbench_library(trajectory
  SOURCES profiles.cpp
  PUBLIC twinbench::base)
