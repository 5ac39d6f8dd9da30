twinbench_library(scene QT
  SOURCES debug_overlay.cpp scene_renderer.cpp viewport.cpp
  PUBLIC twinbench::mechanism Qt6::Widgets
  PRIVATE Qt6::OpenGL PkgConfig::ImGui OpenGL::GL)
