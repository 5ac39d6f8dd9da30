twinbench_library(panels QT
  SOURCES actuator_chooser.cpp fields.cpp gain_dialog.cpp gain_panel.cpp icons.cpp notice_bar.cpp parameter_row.cpp
          plot_lanes.cpp plot_panel.cpp project_tree.cpp recording_dialog.cpp results_panel.cpp sampling_dialog.cpp
          scene_builder.cpp slider_scale.cpp timeline_bar.cpp viewport_panel.cpp
  PUBLIC twinbench::document twinbench::plot twinbench::scene)
