twinbench_library(plot QT
  SOURCES colours.cpp envelope.cpp handle_plot.cpp plot_picture.cpp signal_plot.cpp xy_marks.cpp xy_plot.cpp
  PUBLIC twinbench::base Qt6::Widgets
  PRIVATE QCustomPlotQt6::QCustomPlotQt6 Qt6::Svg)
