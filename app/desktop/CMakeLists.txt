add_executable(twinbench main.cpp)
target_link_libraries(twinbench PRIVATE twinbench::window)
qt_add_resources(twinbench icons PREFIX / BASE "${PROJECT_SOURCE_DIR}/resources"
  FILES "${PROJECT_SOURCE_DIR}/resources/icons/twinbench.svg")
