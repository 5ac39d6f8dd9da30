twinbench_library(document QT
  SOURCES document.cpp jobs.cpp notices.h playhead.cpp previewer.cpp run_list.cpp runner.cpp workspace.cpp
  PUBLIC twinbench::workflow Qt6::Gui)
