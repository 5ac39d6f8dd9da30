twinbench_library(
  QT
  PUBLIC core_mechanism Qt6::Widgets
  PRIVATE Qt6::OpenGL PkgConfig::ImGui OpenGL::GL)
