twinbench_library(
  QT
  PUBLIC core_base Qt6::Widgets
  PRIVATE QCustomPlotQt6::QCustomPlotQt6 Qt6::Svg)
