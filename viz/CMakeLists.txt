add_subdirectory(plot)
add_subdirectory(scene)
add_subdirectory(report)
