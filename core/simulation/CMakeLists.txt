twinbench_library(simulation
  SOURCES batch.cpp batch_samples.cpp channels.cpp clock.cpp command_stream.cpp engine_choice.cpp
          experiment.cpp overrun_watch.cpp recorder.cpp run_control.cpp runner.cpp scorer.cpp simulation.cpp
          tool_tracker.cpp
  PUBLIC twinbench::analysis twinbench::engine twinbench::task Threads::Threads)
