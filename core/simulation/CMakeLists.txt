twinbench_library(simulation
  SOURCES clock.cpp joint_drive.cpp recorder.cpp run_control.cpp runner.cpp scorer.cpp simulation.cpp
  PUBLIC twinbench::actuator twinbench::analysis twinbench::mechanism twinbench::trajectory Threads::Threads)
