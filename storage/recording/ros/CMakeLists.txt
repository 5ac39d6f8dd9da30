twinbench_embed("${CMAKE_CURRENT_BINARY_DIR}/ros_types.inc" "${PROJECT_SOURCE_DIR}/resources/ros/common-types.txt")

twinbench_library(PUBLIC storage_recording_signals storage_recording_text PRIVATE SQLiteCpp)
target_include_directories(storage_recording_ros PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
