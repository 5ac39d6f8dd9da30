twinbench_library(base
  SOURCES parameter.cpp series.cpp text.cpp trace.cpp units.cpp
  PUBLIC fmt::fmt)
