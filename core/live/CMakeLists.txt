twinbench_library(live
  SOURCES faults.cpp forecast.cpp resequencer.cpp served_plant.cpp shadow_twin.cpp spread.cpp steered_run.cpp
  PUBLIC twinbench::study)
