twinbench_library(trajectory
  SOURCES profiles.cpp segment_edits.cpp segments.cpp
  PUBLIC twinbench::base)
