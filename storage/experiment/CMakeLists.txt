file(GLOB catalogue CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/resources/actuators/*.toml")
twinbench_embed("${CMAKE_CURRENT_BINARY_DIR}/catalogue_entries.inc" ${catalogue})

twinbench_library(
  PUBLIC core_datasheet core_metrics core_platform core_robot storage_recording_formats
  PRIVATE tomlplusplus::tomlplusplus)
target_include_directories(storage_experiment PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
