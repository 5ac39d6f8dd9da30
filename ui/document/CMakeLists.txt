twinbench_library(document QT
  SOURCES call_queue.cpp document.cpp jobs.cpp measurement_list.cpp notices.h overlays.cpp playhead.cpp prediction_bands.cpp
          previewer.cpp remembered_mappings.cpp run_list.cpp runner.cpp study_job.cpp workspace.cpp
          live_feed.cpp live_session.cpp platform_draft.cpp stored_designs.cpp
  PUBLIC twinbench::sessions twinbench::workflow Qt6::Gui)
