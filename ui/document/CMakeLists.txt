twinbench_library(document QT
  SOURCES document.cpp jobs.cpp measurement_list.cpp notices.h playhead.cpp previewer.cpp run_list.cpp runner.cpp workspace.cpp
  PUBLIC twinbench::workflow Qt6::Gui)
