twinbench_library(scene QT
  SOURCES closed_pose.cpp debug_overlay.cpp scene_renderer.cpp scene_surface.cpp viewport.cpp
  PUBLIC twinbench::mechanism Qt6::Widgets
  PRIVATE Qt6::OpenGL PkgConfig::ImGui OpenGL::GL)
